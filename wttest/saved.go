package wttest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// savedBatches returns a scenario's batches under a label, the narrowed ones first
// and then the oldest. So the last is the one that decides the test.
func savedBatches(dir, scenario, label, test string) ([]store.Batch, error) {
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
	slices.SortStableFunc(saved, func(a, b store.Batch) int {
		switch {
		case a.Narrowed == b.Narrowed:
			return a.Started.Compare(b.Started)
		case a.Narrowed:
			return -1
		}
		return 1
	})
	return saved, nil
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
