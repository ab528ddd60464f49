// Package store keeps runs on disk: a trace and a score for each trial, and a
// ledger with a row for each batch.
//
// [Open] returns the [windtunnel.Store] that writes them. [Scan] and [Load]
// read them back, whichever tool wrote them.
package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// DefaultDir returns WT_RUNS_DIR, or else windtunnel/runs. A relative path is
// taken from the root of the Go module that holds the working folder.
func DefaultDir() string {
	return disk.InModule(cmp.Or(os.Getenv("WT_RUNS_DIR"), filepath.Join("windtunnel", "runs")))
}

// A Folder is a runs folder that is open for writing. Any number of goroutines
// and processes may write to one.
type Folder struct {
	dir      string
	selfTest bool
}

// Open makes the folder if need be. A new or empty one is made to git-ignore itself.
func Open(dir string) (*Folder, error) {
	f := &Folder{dir: dir}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, f.explain(err)
	}
	entries, err := os.ReadDir(dir)
	if err == nil && len(entries) == 0 {
		err = os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o666)
	}
	if err != nil {
		return nil, f.explain(err)
	}
	go gitSHA() // it is ready by the time that a batch ends
	return f, nil
}

// SelfTests returns the folder for runs that test a scenario and not an agent.
// They stay out of the ledger and of [Scan].
func (f *Folder) SelfTests() *Folder {
	return &Folder{dir: filepath.Join(f.dir, disk.SelfTestFolder), selfTest: true}
}

func (f *Folder) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write to the runs folder %s (WT_RUNS_DIR moves it): %w", f.dir, err)
}

func (f *Folder) inLedger(b windtunnel.Batch) bool { return !f.selfTest && !b.Narrowed }

// Begin leaves a note that the batch has begun, so that readers know of it
// even if the process is killed before the first trial ends.
func (f *Folder) Begin(b windtunnel.Batch) error {
	if !f.inLedger(b) {
		return nil
	}
	return f.explain(writeJSON(f.notePath(b), encodeNote(b)))
}

// Invalidate adds the reason why a running batch is unsound to the note of [Folder.Begin],
// so that a redo cannot finish the batch if the process is killed. [windtunnel.Run] calls it.
func (f *Folder) Invalidate(b windtunnel.Batch) error { return f.Begin(b) }

// Save writes a trial's score and then its trace, each atomically, so a trace
// is never without its score. A fork's trace stays out of [Scan].
func (f *Folder) Save(t windtunnel.Trial) (path string, err error) {
	path = f.tracePath(t.Trace)
	if err = SaveScore(path, t.Score); err == nil {
		err = writeJSON(path, encodeTrace(t.Trace))
	}
	if err != nil {
		return "", f.explain(err)
	}
	return path, nil
}

// End adds the batch's row to the ledger and removes the note of [Folder.Begin].
// If the batch broke or is incomplete, the note stays, with the reason.
func (f *Folder) End(b windtunnel.Batch) error {
	if !f.inLedger(b) {
		return nil
	}
	if err := appendRow(f.dir, newRow(b)); err != nil {
		return f.explain(err)
	}
	if b.Broken != "" || b.Ran() < b.Planned {
		return f.explain(writeJSON(f.notePath(b), encodeNote(b)))
	}
	if err := os.Remove(f.notePath(b)); !errors.Is(err, fs.ErrNotExist) {
		return f.explain(err)
	}
	return nil
}

// SaveScore writes the score beside the trace at tracePath, in place of any earlier one.
func SaveScore(tracePath string, s windtunnel.Score) error {
	return writeJSON(scorePath(tracePath), encodeScore(s))
}

func writeJSON(path string, v any) error {
	data, err := marshal(v, true)
	if err != nil {
		return err
	}
	return disk.Write(path, data)
}

const (
	scoreSuffix = ".score.json"
	unknown     = "unknown"
	startLayout = "20060102T150405.000000Z" // a file's name leaves the dot out
)

func (f *Folder) tracePath(t *windtunnel.Trace) string {
	folders := []string{t.Scenario, t.Agent, t.Label, t.Config.Model, t.Quant}
	if t.ForkOf != "" { // the second dot keeps it from being read as a sample
		return f.path(t.Started, t.RunID, ".fork.json", append(folders, "forks")...)
	}
	return f.path(t.Started, t.RunID, ".json", folders...)
}

func (f *Folder) notePath(b windtunnel.Batch) string {
	return f.path(b.Started, b.ID, disk.BatchNoteSuffix, b.Scenario.Name, b.Agent, b.Label, b.Model, "")
}

func (f *Folder) path(start time.Time, id, suffix string, folders ...string) string {
	parts := []string{f.dir}
	for _, name := range folders {
		if name = disk.SafeName(cmp.Or(name, unknown)); strings.EqualFold(name, disk.SelfTestFolder) {
			name += "_"
		}
		parts = append(parts, name)
	}
	stem := start.UTC().Format(startLayout) + "_" + shortID(id)
	return filepath.Join(append(parts, strings.ReplaceAll(stem, ".", "")+suffix)...)
}

func shortID(id string) string { return disk.SafeName(id[:min(8, len(id))]) }

func scorePath(tracePath string) string { return strings.TrimSuffix(tracePath, ".json") + scoreSuffix }
