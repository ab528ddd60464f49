package wttest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/machine"
)

// Main runs a package's tests, and returns the exit code. It warns if WT_SCENARIO,
// WT_TAG, WT_PACK, WT_OWNER or -run selected no scenario, or if an entry of one of
// those variables fits none. Under WT_STRICT that fails the run. The run also fails
// if WT_FORK or WT_WHY names a trial of this package, and its scenario did not run.
//
//	func TestMain(m *testing.M) { os.Exit(wttest.Main(m)) }
//
// Only the end of a run can tell that, and no test knows that it is the last. Main
// sees one package, so it suits a suite that is one package.
func Main(m *testing.M) int {
	code := m.Run()
	if err := unownedTarget(); err != nil && code == 0 && testFlag("list") == "" {
		fmt.Println(display.Block(err.Error(), logLimit))
		return 1
	}
	e := &envReader{errs: []error{machine.CheckVariables()}}
	warnings, strict := selected.warnings(readSelection(e)), e.flag("WT_STRICT")
	if len(warnings) == 0 || e.fork() != (forkSetting{}) || testFlag("list") != "" {
		return code
	}
	defeatCache() // or a strict run would get this one's result
	for _, w := range warnings {
		fmt.Println("warning:", display.Line(w, 1000))
	}
	if err := errors.Join(e.errs...); err != nil { // no test may have run to report it
		fmt.Println(display.Block(err.Error(), logLimit))
		return max(code, 1)
	}
	if strict {
		fmt.Println(strictNote)
		return max(code, 1)
	}
	return code
}

// unownedTarget says so if no scenario took the trial that was to be forked, unless that is of another package.
func unownedTarget() error {
	saved, err := lookUpTarget()
	if saved == nil {
		return err
	}
	if _, here := testName(saved.batch.Test); !here && saved.batch.Test != "" {
		return nil
	}
	return saved.unowned()
}

// selected is what the filters have met in this test binary.
var selected = census{values: map[string]map[string]bool{}}

// A census notes the scenarios that tests have asked to run.
type census struct {
	mu     sync.Mutex
	values map[string]map[string]bool // by variable: the names, tags and so on that it was held against
	passed bool                       // some scenario passed every filter
}

func (c *census) noteValues(variable string, values []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.values[variable] == nil {
		c.values[variable] = map[string]bool{}
	}
	for _, value := range values {
		c.values[variable][value] = true
	}
}

func (c *census) notePassed() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.passed = true
}

// warnings names the filters that selected nothing. An empty shard is no fault.
func (c *census) warnings(sel selection) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var set, unmet []string
	for _, f := range sel.filters {
		set = append(set, f.String())
		values := slices.Collect(maps.Keys(c.values[f.variable]))
		for _, glob := range f.globs {
			if !slices.ContainsFunc(values, filter{globs: []string{glob}}.matches) {
				unmet = append(unmet, fmt.Sprintf("nothing_selected: %q in %s fits no scenario of this run", glob, f.variable))
			}
		}
	}
	if c.passed {
		return unmet
	}
	for _, name := range []string{"run", "skip"} {
		if pattern := testFlag(name); pattern != "" {
			set = append(set, "-"+name+" "+pattern)
		}
	}
	if len(set) == 0 {
		return []string{"nothing_selected: no test of this package ran a scenario"}
	}
	return []string{"nothing_selected: no scenario of this package is selected by " + strings.Join(set, " and ")}
}
