package store

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A lostFile is a trace or a note that cannot be read, or a score whose trace is gone.
// Only its path tells of it.
type lostFile struct {
	path, shortID string
	started       time.Time // zero if the name is not that of a run
}

func newLostFile(path string) lostFile {
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	start, id, _ := strings.Cut(stem, "_")
	seconds := min(len(start), len("20060102T150405"))
	started, _ := time.Parse(startLayout, start[:seconds]+"."+start[seconds:])
	return lostFile{path, id, started}
}

// addLost accounts for the runs that cannot be read or are gone. Otherwise the
// verdict would come from an older batch, or from the rest of their own.
func (s *scan) addLost() {
	s.addLostTrials()
	s.addLostRows()
	byFolder := map[string][]*Batch{}
	for _, b := range s.batches {
		for _, trial := range slices.Concat(b.Trials, b.Unscored) {
			if dir := filepath.Dir(trial.Path); len(s.lost) > 0 && !slices.Contains(byFolder[dir], b) {
				byFolder[dir] = append(byFolder[dir], b)
			}
		}
	}
	slices.SortFunc(s.lost, func(a, b lostFile) int { return cmp.Compare(a.path, b.path) })
	for _, f := range s.lost {
		if !f.started.IsZero() && !s.named[f.shortID] {
			s.addLostFile(f, byFolder[filepath.Dir(f.path)])
		}
	}
}

// addLostTrials holds each batch against its latest row in the ledger. Its traces alone do not
// show the loss of a sequential test's last trial, of a redo's, or of one in a batch that was stopped.
func (s *scan) addLostTrials() {
	checked := map[*Batch]bool{}
	for _, row := range slices.Backward(s.Ledger) {
		b := s.batches[batchKey{series{row.Scenario, row.Test, row.Label}, row.BatchID}]
		if b == nil || row.BatchID == "" || checked[b] {
			continue
		}
		checked[b], b.Planned = true, max(b.Planned, row.Runs)
		found := map[string]bool{}
		for _, trial := range slices.Concat(b.Trials, b.Unscored) {
			found[trial.RunID] = true
		}
		if slices.ContainsFunc(row.RunIDs, func(id string) bool { return !found[id] }) {
			b.loseTrial()
		}
	}
}

// hasRemains reports whether a batch's folders hold what is left of a trial that may be
// its own. After a kill, no row of the ledger tells that the trial ran.
func (s *scan) hasRemains(b *Batch) bool {
	for _, dir := range s.folders[b] {
		if _, listed := s.remains[dir]; !listed {
			s.remains[dir] = s.remainsIn(dir)
		}
		if slices.ContainsFunc(s.remains[dir], func(f lostFile) bool { return s.isLatestAt(b, f.started) }) {
			return true
		}
	}
	return false
}

// remainsIn returns a folder's torn traces and its scores without a trace, less those that the ledger names.
func (s *scan) remainsIn(dir string) (remains []lostFile) {
	entries, _ := os.ReadDir(dir) // it has just been listed
	present := map[string]bool{}
	for _, entry := range entries {
		present[entry.Name()] = true
	}
	for name := range present {
		if stem, isScore := strings.CutSuffix(name, scoreSuffix); isScore && !present[stem+".json"] {
			remains = append(remains, newLostFile(name))
		}
	}
	for _, f := range s.lost {
		if filepath.Dir(f.path) == dir && !strings.HasSuffix(f.path, disk.BatchNoteSuffix) {
			remains = append(remains, f)
		}
	}
	return slices.DeleteFunc(remains, func(f lostFile) bool { return s.named[f.shortID] })
}

// loseTrial notes that a trial ran whose verdict cannot be read. It may have failed,
// so no redo may finish the batch. A batch that is plainly short of trials needs no other reason.
func (b *Batch) loseTrial() {
	const why = "a trial that ran cannot be read"
	switch {
	case b.Stopped:
		b.Broken, b.Stopped = b.Broken+"; and "+why, false
	case b.Broken == "" && (len(b.Trials) >= b.Planned || slices.ContainsFunc(b.Trials, func(s Summary) bool { return s.Redo })):
		b.Broken = "incomplete: " + why
	}
}

// addLostRows adds each batch of the ledger that has no readable trace, if one of
// its files is there or an older batch is. Old runs may be pruned freely.
func (s *scan) addLostRows() {
	lost, newest := map[string]bool{}, map[series]time.Time{}
	for _, f := range s.lost {
		lost[f.shortID] = true
	}
	for key, b := range s.batches {
		if last, ok := newest[key.series]; !b.Narrowed && (!ok || b.Started.After(last)) {
			newest[key.series] = b.Started
		}
	}
	for _, row := range s.Ledger {
		b := Batch{
			BatchRef: windtunnel.BatchRef{ID: row.batchID(), Test: row.Test, Started: row.Time, Planned: row.Runs},
			Scenario: windtunnel.Scenario{Name: row.Scenario, Pack: row.Pack, Owner: row.Owner},
			Label:    row.Label, Model: row.Model, Source: row.Source,
		}
		last, older := newest[b.series()]
		torn := slices.ContainsFunc(row.RunIDs, func(id string) bool { return lost[shortID(id)] })
		if key := (batchKey{b.series(), b.ID}); b.ID != "" && s.batches[key] == nil && (torn || older && b.Started.After(last)) {
			s.batches[key] = &b
		}
	}
}

// addLostFile makes the batches in a file's folder INVALID, for a file that no ledger
// names. It does not if one of them already misses a trial, which the file may be.
func (s *scan) addLostFile(f lostFile, neighbours []*Batch) {
	for _, b := range neighbours {
		if len(b.Trials)+len(b.Unscored) < b.Planned && !b.Narrowed && s.isLatestAt(b, f.started) {
			b.loseTrial()
			return
		}
	}
	why := "incomplete: " + filepath.Base(f.path) + " cannot be read"
	for _, b := range neighbours {
		switch {
		case b.ID == "":
			b.Broken = cmp.Or(b.Broken, why)
		case !b.Narrowed && s.isLatestAt(b, f.started):
			s.batches[batchKey{b.series(), f.path}] = &Batch{
				BatchRef: windtunnel.BatchRef{ID: f.shortID, Test: b.Test, Started: f.started.Add(time.Nanosecond)}, Broken: why,
				Scenario: b.Scenario, Perturbed: b.Perturbed, Label: b.Label, Agent: b.Agent, Model: b.Model, Source: b.Source,
			}
		}
	}
}

// isLatestAt reports whether b was the last of its series to have started by then.
func (s *scan) isLatestAt(b *Batch, then time.Time) bool {
	for key, other := range s.batches {
		if key.series == b.series() && !other.Narrowed && other.Started.After(b.Started) && !other.Started.After(then) {
			return false
		}
	}
	return !b.Started.After(then)
}
