package wttest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// savedBatches returns a scenario's batches under a label. The last is the
// latest that was not narrowed, if there is one.
func savedBatches(dir, scenario, label, test string) ([]windtunnel.Batch, error) {
	runs, err := savedRuns(dir)
	if err != nil {
		return nil, fmt.Errorf("WT_RESCORE=%s: there is no saved trace: %w", label, err)
	}
	labels := map[string]bool{}
	var saved []store.Batch
	for _, b := range runs.Batches {
		if b.Scenario.Name == scenario {
			if labels[b.Label] = true; b.Label == label {
				saved = append(saved, b)
			}
		}
	}
	// Another test's traces serve only if this one has none, as after a renaming.
	if slices.ContainsFunc(saved, func(b store.Batch) bool { return b.Test == test }) {
		saved = slices.DeleteFunc(saved, func(b store.Batch) bool { return b.Test != test })
	}
	if !slices.ContainsFunc(saved, func(b store.Batch) bool { return len(b.Trials)+len(b.Unscored) > 0 }) {
		return nil, fmt.Errorf("WT_RESCORE=%s: %s has no saved trace of scenario %q under that label (its labels: %s; unreadable files: %d)",
			label, dir, scenario, cmp.Or(strings.Join(slices.Sorted(maps.Keys(labels)), ", "), "none"), len(runs.Unreadable))
	}
	slices.SortStableFunc(saved, func(a, b store.Batch) int { return a.Started.Compare(b.Started) })
	var whole, narrowed []windtunnel.Batch
	for _, s := range saved {
		switch b, err := loadBatch(s); {
		case err != nil:
			return nil, err
		case b.Narrowed:
			narrowed = append(narrowed, b)
		default:
			whole = append(whole, b)
		}
	}
	return append(narrowed, whole...), nil
}

// loadBatch reads a batch's traces, with the verdicts that they have had so far.
func loadBatch(s store.Batch) (windtunnel.Batch, error) {
	b := windtunnel.Batch{BatchRef: s.BatchRef, Broken: s.Broken, Agent: s.Agent, Label: s.Label, Model: s.Model, Source: s.Source}
	for i, saved := range slices.Concat(s.Trials, s.Unscored) {
		trace, err := store.LoadTrace(saved.Path)
		if err != nil {
			return b, err
		}
		trace.Trial = cmp.Or(trace.Trial, i+1)
		b.Trials = append(b.Trials, windtunnel.Trial{Trace: trace, Path: saved.Path, Score: windtunnel.Score{Verdict: cmp.Or(saved.Verdict, windtunnel.Invalid)}})
	}
	slices.SortFunc(b.Trials, func(x, y windtunnel.Trial) int { return x.Trace.Trial - y.Trace.Trial })
	return b, nil
}

// scanned spares each scenario from reading every run again. It serves for as
// long as the folder holds the same files.
var scanned struct {
	sync.Mutex
	files []string
	runs  store.Runs
}

func savedRuns(dir string) (store.Runs, error) {
	listing, err := disk.ListRuns(dir)
	if err != nil {
		return store.Runs{}, err
	}
	scanned.Lock()
	defer scanned.Unlock()
	if files := slices.Concat(listing.Traces, listing.Unfinished); files == nil || !slices.Equal(files, scanned.files) {
		if scanned.runs, err = store.Scan(dir); err == nil {
			scanned.files = files
		}
	}
	return scanned.runs, err
}
