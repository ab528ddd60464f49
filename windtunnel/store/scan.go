package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Runs are what some runs folders hold.
type Runs struct {
	// Batches are sorted by scenario, test, label and then start.
	Batches []Batch
	// Ledger has the rows of every ledger, oldest first.
	Ledger []Row
	// Unreadable names each file, or line of a ledger, that was left out.
	Unreadable []error
}

// Scan reads runs folders, such as those of several CI shards, as one. A run
// that is in two of them counts once. Runs without a batch id group by the
// ledger's run ids, and otherwise count as one batch.
//
// The error of a folder that is missing or holds no runs wraps [fs.ErrNotExist].
func Scan(dirs ...string) (Runs, error) {
	all, err := listAll(dirs)
	if err != nil {
		return Runs{}, err
	}
	return scanFiles(all, summarise), nil
}

func scanFiles(all disk.RunFiles, summarise func(path string) (*Batch, error)) Runs {
	s := scan{
		batches: map[batchKey]*Batch{}, rows: map[rowKey]*Row{}, seen: map[runKey]bool{},
		named: map[string]bool{}, folders: map[*Batch][]string{}, remains: map[string][]lostFile{},
	}
	s.readLedgers(all.Ledgers)
	for _, path := range all.Unfinished {
		s.readNote(path)
	}
	routine.ForEach(len(all.Traces), func(i int) { s.readTrial(all.Traces[i], summarise) })
	s.addLost()
	for _, b := range slices.SortedFunc(maps.Values(s.batches), bySeries) {
		if b.decide(); b.Verdict == windtunnel.Invalid && !b.Running && s.hasRemains(b) {
			b.loseTrial()
		}
		s.Batches = append(s.Batches, *b)
	}
	slices.SortFunc(s.Unreadable, func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) })
	return s.Runs
}

type noRunsError string

func (e noRunsError) Error() string { return string(e) }
func (noRunsError) Unwrap() error   { return fs.ErrNotExist }

func listAll(dirs []string) (disk.RunFiles, error) {
	var all disk.RunFiles
	if len(dirs) == 0 {
		return all, noRunsError("no runs folder was named")
	}
	for _, dir := range dirs {
		l, err := disk.ListRuns(dir)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return all, noRunsError(fmt.Sprintf("the runs folder %s does not exist", dir))
		case err != nil:
			return all, err
		case len(l.Traces)+len(l.Unfinished) == 0:
			return all, noRunsError(fmt.Sprintf("the folder %s holds no saved runs", dir))
		}
		all.Add(l)
	}
	return all, nil
}

type batchKey struct {
	series
	id string
}

// A rowKey leads from a run to its row. Other tools may use an id again in another scenario or label.
type rowKey struct{ scenario, label, runID string }

// A runKey is the same for two copies of one run. Copies that differ in their
// verdict both count, so that a pass never hides a failure.
type runKey struct {
	series
	id      string
	started int64
	verdict windtunnel.Verdict
}

// A scan gathers trials into batches.
type scan struct {
	mu sync.Mutex
	Runs
	batches map[batchKey]*Batch
	rows    map[rowKey]*Row
	seen    map[runKey]bool
	lost    []lostFile
	named   map[string]bool       // the short id of each run in the ledger
	folders map[*Batch][]string   // where each batch has files
	remains map[string][]lostFile // by folder, as far as they were needed
}

func (s *scan) readLedgers(paths []string) {
	type identity struct { // a batch that was redone has a second row, with other runs or another verdict
		scenario, label, batch, runs string
		verdict                      windtunnel.Verdict
	}
	seen := map[identity]bool{}
	for _, path := range paths {
		rows, err := loadLedger(path)
		if lines, ok := err.(interface{ Unwrap() []error }); ok {
			s.Unreadable = append(s.Unreadable, lines.Unwrap()...)
		} else if err != nil {
			s.Unreadable = append(s.Unreadable, err)
		}
		for _, row := range rows {
			if id := (identity{row.Scenario, row.Label, row.BatchID, cmp.Or(strings.Join(row.RunIDs, " "), row.Time.String()), row.Verdict}); !seen[id] {
				seen[id], s.Ledger = true, append(s.Ledger, row)
			}
		}
	}
	slices.SortStableFunc(s.Ledger, func(a, b Row) int { return a.Time.Compare(b.Time) })
	for i, row := range s.Ledger {
		for _, id := range row.RunIDs {
			s.rows[rowKey{row.Scenario, row.Label, id}], s.named[shortID(id)] = &s.Ledger[i], true
		}
	}
}

func (s *scan) readNote(path string) {
	held := isHeld(path) // asked first, since a batch removes its note and then lets go
	b, err := load(path, decodeNote)
	if errors.Is(err, fs.ErrNotExist) { // its batch has just ended
		return
	} else if err != nil {
		s.Unreadable, s.lost = append(s.Unreadable, err), append(s.lost, newLostFile(path))
		return
	}
	b.Running = held
	s.add(&b, path)
}

func (s *scan) readTrial(path string, summarise func(path string) (*Batch, error)) {
	part, err := summarise(path)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.Unreadable = append(s.Unreadable, err)
	}
	if part == nil {
		s.lost = append(s.lost, newLostFile(path))
		return
	}
	trial := slices.Concat(part.Trials, part.Unscored)[0]
	run := runKey{part.series(), trial.RunID, trial.Started.UnixMicro(), trial.Verdict}
	if s.seen[run] {
		return
	}
	s.seen[run] = true
	if row := s.rows[rowKey{part.Scenario.Name, part.Label, trial.RunID}]; row != nil && part.ID == "" {
		part.ID, part.Planned = row.batchID(), max(row.Runs, len(row.RunIDs))
		part.Scenario.Pack, part.Scenario.Owner = cmp.Or(part.Scenario.Pack, row.Pack), cmp.Or(part.Scenario.Owner, row.Owner)
	}
	s.add(part, path)
}

func (r *Row) batchID() string { return cmp.Or(r.BatchID, cmp.Or(r.RunIDs...)) }

// add adds what the file at path tells of a batch.
func (s *scan) add(part *Batch, path string) {
	key := batchKey{part.series(), part.ID}
	if b := s.batches[key]; b != nil {
		b.absorb(part)
	} else {
		s.batches[key] = part
	}
	if b, dir := s.batches[key], filepath.Dir(path); !slices.Contains(s.folders[b], dir) {
		s.folders[b] = append(s.folders[b], dir)
	}
}
