// Package runsdir knows which files of a runs folder are what.
package runsdir

import (
	"io/fs"
	"path/filepath"
	"strings"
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

// List finds the saved runs under dir, less those of self-tests.
func List(dir string) (Listing, error) {
	var l Listing
	root := dir + string(filepath.Separator) // so that a link to the folder is followed
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		switch name := d.Name(); {
		case d.IsDir():
			if name == SelfTests && path != root {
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
	})
	return l, err
}

// isTrace reports whether a file's name is a trace's: .json, with no dot in the stem.
func isTrace(name string) bool {
	stem, ok := strings.CutSuffix(name, ".json")
	return ok && !strings.Contains(stem, ".")
}
