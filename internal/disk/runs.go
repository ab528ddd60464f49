package disk

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/windtunnel/windtunnel/internal/routine"
)

const (
	// SelfTestFolder names the folder for runs that test a scenario and not an agent.
	SelfTestFolder = "selftest"
	// BatchNoteSuffix ends the name of an unfinished batch's note.
	BatchNoteSuffix = ".batch.json"
	// LedgerFile names the ledger.
	LedgerFile = "ledger.ndjsonl"
)

// A RunFiles has the paths of what a runs folder holds, at any depth.
type RunFiles struct {
	Traces     []string
	Unfinished []string
	Ledgers    []string
}

// Add appends another listing.
func (l *RunFiles) Add(more RunFiles) {
	l.Traces, l.Unfinished = append(l.Traces, more.Traces...), append(l.Unfinished, more.Unfinished...)
	l.Ledgers = append(l.Ledgers, more.Ledgers...)
}

// ListRuns finds the saved runs under dir, less those of self-tests.
func ListRuns(dir string) (RunFiles, error) {
	entries, err := os.ReadDir(dir)
	parts, errs := make([]RunFiles, len(entries)), make([]error, len(entries))
	routine.ForEach(len(entries), func(i int) { errs[i] = filepath.WalkDir(filepath.Join(dir, entries[i].Name()), parts[i].visit) })
	var all RunFiles
	for _, part := range parts {
		all.Add(part)
	}
	return all, cmp.Or(err, cmp.Or(errs...))
}

func (l *RunFiles) visit(path string, d fs.DirEntry, err error) error {
	if errors.Is(err, fs.ErrNotExist) { // a writer's temporary file
		return nil
	} else if err != nil {
		return err
	}
	switch name := d.Name(); {
	case d.IsDir():
		if name == SelfTestFolder {
			return filepath.SkipDir
		}
	case name == LedgerFile:
		l.Ledgers = append(l.Ledgers, path)
	case strings.HasSuffix(name, BatchNoteSuffix):
		l.Unfinished = append(l.Unfinished, path)
	case isTrace(name):
		l.Traces = append(l.Traces, path)
	}
	return nil
}

// isTrace reports whether a file's name is a trace's: .json, with no dot in the stem.
func isTrace(name string) bool {
	stem, ok := strings.CutSuffix(name, ".json")
	return ok && !strings.Contains(stem, ".")
}
