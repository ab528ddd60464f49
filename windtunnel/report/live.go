package report

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A Live is a report on runs that are still growing. Give it the runs every second or
// so, as a [store.Scanner] reads them. It tells what is new and how far they have come, and
// as an http.Handler it serves the page, which keeps itself up to date. The zero value is ready.
type Live struct {
	// Options are for the page, which has no base until the runs have that label.
	Options Options

	mu      sync.Mutex
	runs    store.Runs
	edition string // changes whenever the runs do
	batches map[batchKey]*followed
	current []store.Batch   // those of the runs that were watched, oldest first
	active  map[string]bool // by label: one of its batches changed within longestPause
}

// longestPause is how long a run is given to begin its next scenario, before those that it lacks count as missing.
const longestPause = 30 * time.Second

type batchKey struct{ id, scenario, test, label string }

func keyOf(b store.Batch) batchKey { return batchKey{b.ID, b.Scenario.Name, b.Test, b.Label} }

// A followed is what a [Live] remembers of a batch.
type followed struct {
	changed    time.Time       // when it last did, or zero for a batch of a run that ended before the first update
	seen, told standing        // at the last update, and when its end was last told
	trials     map[string]bool // the run ids that were told
	ways       map[string]int  // a fingerprint to the number of the first trial that had it
}

// A standing is all about a batch that changes while it runs.
type standing struct {
	windtunnel.Tally
	verdict windtunnel.Verdict
	problem string
}

func standingOf(b store.Batch) standing { return standing{b.Tally, b.Verdict, b.Incomplete()} }

// mostEarlier is how many of the batches that had ended before the first update are told.
const mostEarlier = 20

// Update takes the runs as they are now. It returns a line for each trial that has
// gone wrong, and for each batch that has ended, since the last update.
func (l *Live) Update(runs store.Runs) (news []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	first, known, latest := l.batches == nil, l.batches, map[batchKey]bool{}
	for _, b := range runs.Latest().Batches {
		latest[keyOf(b)] = true
	}
	// A batch is followed even when a later one has taken its place in the report.
	batches := slices.DeleteFunc(slices.Clone(runs.Batches), func(b store.Batch) bool { return b.Narrowed })
	slices.SortStableFunc(batches, func(a, b store.Batch) int { return a.Started.Compare(b.Started) })
	l.runs, l.batches, l.current, l.active = runs, map[batchKey]*followed{}, nil, map[string]bool{}
	underWay := invocationsOf(batches)
	var earlier []store.Batch
	edition := fnv.New64()
	for _, b := range batches {
		key, now := keyOf(b), standingOf(b)
		f := cmp.Or(known[key], &followed{trials: map[string]bool{}, ways: map[string]int{}})
		if l.batches[key] = f; first && !b.Running && !underWay[b.Invocation] {
			if f.seen, f.told = now, now; latest[key] {
				earlier = append(earlier, b)
			}
		}
		if now != f.seen {
			f.changed = time.Now()
		}
		if !f.changed.IsZero() {
			news, l.current = append(news, f.news(b)...), append(l.current, b)
			l.active[b.Label] = l.active[b.Label] || time.Since(f.changed) < longestPause
		}
		fmt.Fprint(edition, key, now, b.Running)
	}
	for key, f := range known {
		if l.batches[key] == nil && f.seen != f.told {
			news = append(news, "gone: the files of "+shownName(key.scenario+" ("+key.label+")")+" were removed before it ended")
		}
	}
	forked, unreadable := readWhys(runs.Latest().Batches)
	for _, f := range forked {
		fmt.Fprint(edition, *f.Why)
	}
	fmt.Fprint(edition, len(runs.Unreadable), unreadable, l.active)
	l.edition = strconv.FormatUint(edition.Sum64(), 36)
	return append(describeEarlier(earlier), news...)
}

// invocationsOf returns the go test commands that are still running.
func invocationsOf(batches []store.Batch) map[string]bool {
	underWay := map[string]bool{}
	for _, b := range batches {
		if b.Running && b.Invocation != "" {
			underWay[b.Invocation] = true
		}
	}
	return underWay
}

func describeEarlier(batches []store.Batch) (lines []string) {
	slices.SortStableFunc(batches, func(a, b store.Batch) int {
		return slices.Index(states, string(a.Verdict)) - slices.Index(states, string(b.Verdict))
	})
	for _, b := range batches[:min(len(batches), mostEarlier)] {
		lines = append(lines, "earlier: "+describeEnd(b))
	}
	if more := len(batches) - mostEarlier; more > 0 {
		lines = append(lines, fmt.Sprintf("earlier: and %d more", more))
	}
	return lines
}

func (f *followed) news(b store.Batch) (lines []string) {
	for i, t := range b.Trials {
		if t.Verdict != windtunnel.Pass && !f.trials[t.RunID] {
			f.trials[t.RunID] = true
			number := max(t.Trial, i+1)
			lines = append(lines, display.Line(fmt.Sprintf("%s %s, trial %d: ", t.Verdict, titleOf(b), number), 1000)+f.describe(t, number))
		}
	}
	// A batch that ends while its folder is being read seems incomplete, but only that once.
	now := standingOf(b)
	if !b.Running && now != f.told && (now.problem == "" || now == f.seen) {
		lines, f.told = append(lines, "ended: "+describeEnd(b)), now
	}
	f.seen = now
	return lines
}

// describe says how a trial went wrong, or which earlier one went wrong alike.
func (f *followed) describe(t store.Summary, number int) string {
	trial, err := store.Load(t.Path)
	if err != nil {
		return display.Line(err.Error(), 1000)
	}
	fingerprint := trial.Fingerprint()
	if first, ok := f.ways[fingerprint]; ok {
		return fmt.Sprint("the same as trial ", first)
	}
	f.ways[fingerprint] = number
	return causeOf(trial.Score) + "; trace: " + shownName(t.Path)
}

func describeEnd(b store.Batch) string {
	var c count
	c.add(b.Tally)
	line := fmt.Sprintf("%s is %s, passed %s", titleOf(b), b.Verdict, c.Score())
	if !b.Verdict.Passed() {
		line += "; " + digest.Finding(b)
	}
	return display.Line(line, 2000)
}

func titleOf(b store.Batch) string { return display.Name(b.Scenario.Name + " (" + b.Label + ")") }
