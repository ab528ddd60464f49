package wttest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// savedBatches returns a scenario's batches under a label. The last is the
// latest that was not narrowed, if there is one.
func savedBatches(dir, scenario, label, test string) ([]windtunnel.Batch, error) {
	index, err := savedIndex(dir)
	if err != nil {
		return nil, fmt.Errorf("WT_RESCORE: %w", err)
	}
	entries := index.byScenario[scenario]
	labels := map[string]bool{}
	for _, e := range entries {
		labels[e.label] = true
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(e savedEntry) bool { return e.label != label })
	// Another test's traces serve only if this one has none, as after a renaming.
	if slices.ContainsFunc(entries, func(e savedEntry) bool { return e.batch.Test == test }) {
		entries = slices.DeleteFunc(entries, func(e savedEntry) bool { return e.batch.Test != test })
	}
	if !slices.ContainsFunc(entries, func(e savedEntry) bool { return e.path != "" }) {
		return nil, fmt.Errorf("WT_RESCORE=%s: %s has no saved trace of scenario %q under that label (its labels: %s; unreadable files: %d)",
			label, dir, scenario, cmp.Or(strings.Join(slices.Sorted(maps.Keys(labels)), ", "), "none"), index.unreadable)
	}
	byID := map[string]windtunnel.Batch{}
	for _, e := range entries {
		b := byID[e.batch.ID]
		b.BatchRef, b.Label, b.Broken = e.batch, label, cmp.Or(b.Broken, e.broken)
		if e.path != "" {
			trial, err := store.Load(e.path)
			if err != nil { // the score is about to be made anew
				if trial.Trace, err = store.LoadTrace(e.path); err != nil {
					return nil, err
				}
				trial.Path, trial.Score.Verdict = e.path, windtunnel.Invalid
			}
			trial.Trace.Trial = cmp.Or(trial.Trace.Trial, len(b.Trials)+1)
			b.Trials = append(b.Trials, trial)
			b.Agent, b.Model, b.Source = trial.Trace.Agent, trial.Trace.Config.Model, trial.Trace.Source
			b.Planned = max(b.Planned, len(b.Trials)) // traces of other tools plan none
		}
		byID[e.batch.ID] = b
	}
	var whole, narrowed []windtunnel.Batch
	for _, b := range slices.SortedFunc(maps.Values(byID), func(a, b windtunnel.Batch) int { return a.Started.Compare(b.Started) }) {
		slices.SortFunc(b.Trials, func(x, y windtunnel.Trial) int { return x.Trace.Trial - y.Trace.Trial })
		if b.Narrowed {
			narrowed = append(narrowed, b)
		} else {
			whole = append(whole, b)
		}
	}
	return append(narrowed, whole...), nil
}

// A savedEntry is a trace, or the note of a batch that broke.
type savedEntry struct {
	label  string
	batch  windtunnel.BatchRef
	path   string
	broken string
}

type runsIndex struct {
	byScenario map[string][]savedEntry
	unreadable int
}

// indexes spares each scenario from reading every trace again. An index serves
// for as long as its folder holds the same files.
var indexes struct {
	sync.Mutex
	files []string
	index runsIndex
}

func savedIndex(dir string) (runsIndex, error) {
	listing, err := store.List(dir)
	if err != nil {
		return runsIndex{}, err
	}
	indexes.Lock()
	defer indexes.Unlock()
	files := slices.Concat(listing.Traces, listing.Unfinished)
	if slices.Equal(files, indexes.files) {
		return indexes.index, nil
	}
	index := runsIndex{byScenario: map[string][]savedEntry{}}
	for _, path := range listing.Traces {
		if t, err := store.LoadTrace(path); err != nil {
			index.unreadable++
		} else {
			index.byScenario[t.Scenario] = append(index.byScenario[t.Scenario], savedEntry{label: t.Label, batch: t.Batch, path: path})
		}
	}
	for _, path := range listing.Unfinished {
		if b, err := store.LoadUnfinished(path); err != nil {
			index.unreadable++
		} else {
			index.byScenario[b.Scenario.Name] = append(index.byScenario[b.Scenario.Name], savedEntry{label: b.Label, batch: b.BatchRef, broken: b.Broken})
		}
	}
	indexes.files, indexes.index = files, index
	return index, nil
}
