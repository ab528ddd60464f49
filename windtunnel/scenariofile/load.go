// Package scenariofile reads scenarios that are written as YAML files, with
// their cases in a list or a CSV file. docs/scenario-files.md describes the format.
//
// wttest.RunFiles runs such files. [Load] returns them as ordinary scenarios,
// for a self-test, a sweep or a suite.
package scenariofile

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Named holds what is written in Go, for files to name under the key "go".
type Named struct {
	Scorers map[string]windtunnel.Scorer
	// Servers are known by their own names.
	Servers []windtunnel.ToolServer
}

// Load returns the scenarios of the files that fit a pattern of [filepath.Glob],
// in the order of the files' names. A file with cases gives a scenario for each.
// One with generators gives scenarios as [windtunnel.Generate] does.
// It is an error if no file fits, or if two scenarios have the same name.
//
// The error has a line for each fault, which begins with the file and the line.
// Load builds a named Go server once to learn its tools. It starts no server that
// a file gives as a command or an address, so the names of those servers' tools are
// checked when the scenario runs.
func Load(pattern string, named Named) ([]windtunnel.Scenario, error) {
	paths, err := filesOf(pattern)
	if err != nil {
		return nil, err
	}
	l := newLoader(&named)
	for _, path := range paths {
		if err := l.read(path); err != nil {
			l.faults = append(l.faults, err)
		}
	}
	if err := l.err(); err != nil {
		return nil, err
	}
	scenarios := make([]windtunnel.Scenario, len(l.loaded))
	for i, s := range l.loaded {
		scenarios[i] = s.Scenario
	}
	return scenarios, nil
}

// A Validation is what [Validate] has to say of a valid file.
type Validation struct {
	// Scenarios are the names of the file's scenarios.
	Scenarios []string
	// Notes say what could not be checked, and Warnings what is unlikely to be meant.
	// Each begins with the file and the line.
	Notes, Warnings []string
}

// Validate checks one file as [Load] does, and takes the names of what is written in Go on trust.
func Validate(path string) (Validation, error) {
	l, err := readAlone(path)
	if err != nil {
		return Validation{}, err
	}
	v := Validation{Notes: l.notes, Warnings: l.warnings}
	for _, s := range l.loaded {
		v.Scenarios = append(v.Scenarios, s.Name)
	}
	return v, nil
}

// readAlone reads a file without the Go values that it may name.
func readAlone(path string) (*loader, error) {
	l := newLoader(nil)
	if err := l.read(path); err != nil {
		return nil, err
	}
	return l, l.err()
}

// filesOf returns the files that fit a pattern. A scenario that is left out by
// mistake would never fail, so the patterns that invite that are errors.
func filesOf(pattern string) ([]string, error) {
	if strings.Contains(pattern, "**") {
		return nil, fmt.Errorf("the pattern %q has **, which does not reach into further folders here; write */ for each level", pattern)
	}
	paths, err := filepath.Glob(pattern)
	if err != nil {
		return nil, fmt.Errorf("the pattern %q: %w", pattern, err)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return isHidden(path) && !isHidden(pattern) })
	var errs []error
	if ext := filepath.Ext(pattern); disk.IsYAML(pattern) && strings.HasSuffix(pattern, "*"+ext) {
		others, _ := filepath.Glob(strings.TrimSuffix(pattern, ext) + ".[yY]*") // it is as well formed as the pattern
		for _, path := range others {
			if disk.IsYAML(path) && filepath.Ext(path) != ext && !isHidden(path) && isMarked(path) {
				errs = append(errs, fmt.Errorf("%s: the pattern %q leaves this scenario file out; end its name in %s", shown(path), pattern, ext))
			}
		}
	}
	if len(paths)+len(errs) == 0 {
		here, _ := filepath.Abs(".") // it fails only without a working folder
		return nil, fmt.Errorf("no file fits the pattern %q; a relative one starts from %s", pattern, here)
	}
	return paths, errors.Join(errs...)
}

// isHidden reports whether a name is one that a shell's * leaves out, as are an editor's own files.
func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

func isMarked(path string) bool {
	text, _ := disk.ReadTextUpTo(path, maxFileMB) // a file that cannot be read has no mark
	return strings.Contains(text, versionKey)
}
