// Package runsdir knows which files of a runs folder are what.
package runsdir

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/windtunnel/windtunnel/internal/parallel"
)

const (
	// SelfTests names the folder for runs that test a scenario and not an agent.
	SelfTests = "selftest"
	// NoteSuffix ends the name of an unfinished batch's note.
	NoteSuffix = ".batch.json"
	// Ledger names the ledger.
	Ledger = "ledger.ndjsonl"
)

// A Listing has the paths of what a runs folder holds, at any depth.
type Listing struct {
	Traces     []string
	Unfinished []string
	Ledgers    []string
}

// Add appends another listing.
func (l *Listing) Add(more Listing) {
	l.Traces, l.Unfinished = append(l.Traces, more.Traces...), append(l.Unfinished, more.Unfinished...)
	l.Ledgers = append(l.Ledgers, more.Ledgers...)
}

// List finds the saved runs under dir, less those of self-tests.
func List(dir string) (Listing, error) {
	entries, err := os.ReadDir(dir)
	parts, errs := make([]Listing, len(entries)), make([]error, len(entries))
	parallel.For(len(entries), func(i int) { errs[i] = filepath.WalkDir(filepath.Join(dir, entries[i].Name()), parts[i].visit) })
	var all Listing
	for _, part := range parts {
		all.Add(part)
	}
	return all, cmp.Or(err, cmp.Or(errs...))
}

func (l *Listing) visit(path string, d fs.DirEntry, err error) error {
	if errors.Is(err, fs.ErrNotExist) { // a writer's temporary file
		return nil
	} else if err != nil {
		return err
	}
	switch name := d.Name(); {
	case d.IsDir():
		if name == SelfTests {
			return filepath.SkipDir
		}
	case name == Ledger:
		l.Ledgers = append(l.Ledgers, path)
	case strings.HasSuffix(name, NoteSuffix):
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
