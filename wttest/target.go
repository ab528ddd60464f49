package wttest

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A forkSetting is what WT_FORK or WT_WHY asks for. It is zero if neither is set.
type forkSetting struct {
	id    string // a run's, or the start of it
	after int    // how many responses WT_FORK serves
	why   bool
}

func (f forkSetting) String() string {
	if f.why {
		return "WT_WHY=" + f.id
	}
	return fmt.Sprintf("WT_FORK=%s:%d", f.id, f.after)
}

func (e *envReader) fork() forkSetting {
	set := slices.DeleteFunc([]string{"WT_FORK", "WT_WHY", "WT_REDO", "WT_RESCORE"}, func(name string) bool { return getenv(name) == "" })
	if len(set) > 1 && set[0] != "WT_REDO" {
		e.errs = append(e.errs, fmt.Errorf("%s and %s are both set; set only one", set[0], set[1]))
	}
	if getenv("WT_WHY") != "" {
		return read(e, "WT_WHY", "a run's id, such as 3f9a1c2e", func(s string) (forkSetting, bool) {
			return forkSetting{id: s, why: true}, !strings.ContainsAny(s, `:/\`)
		})
	}
	return read(e, "WT_FORK", "a run's id and a number of responses, such as 3f9a1c2e:2", func(s string) (forkSetting, bool) {
		id, number, _ := strings.Cut(s, ":")
		after, err := strconv.Atoi(strings.TrimSpace(number))
		id = strings.TrimSpace(id)
		return forkSetting{id: id, after: after}, id != "" && err == nil && after >= 0
	})
}

// A target is the saved trial that WT_FORK or WT_WHY names.
type target struct {
	forkSetting
	store.Summary
	batch store.Batch // the trial's
	runs  store.Runs  // all that are saved
}

// findTarget returns nil if neither variable is set. It ends the test unless the id is of exactly one run.
func findTarget(t *testing.T) *target {
	t.Helper()
	saved, err := lookUpTarget()
	if err != nil {
		defeatCache()
		fatalf(t, "%v", err)
	}
	return saved
}

func lookUpTarget() (*target, error) {
	e := &envReader{}
	set := e.fork()
	if err := errors.Join(e.errs...); err != nil || set.id == "" {
		return nil, err
	}
	runs, err := savedRuns(store.DefaultDir())
	if err != nil {
		return nil, fmt.Errorf("%s: there is no saved run with that id: %w", set, err)
	}
	var found []*target
	for _, b := range runs.Batches {
		for _, s := range slices.Concat(b.Trials, b.Unscored) {
			if strings.HasPrefix(strings.ToLower(s.RunID), strings.ToLower(set.id)) {
				found = append(found, &target{set, s, b, runs})
			}
		}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("%s: %s has no run with that id (unreadable files: %d); the id ends the name of a trial's trace, and forks and self-tests cannot be forked",
			set, display.Name(disk.FromModule(store.DefaultDir())), len(runs.Unreadable))
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%s fits %d runs, such as %s and %s; give more of the id", set, len(found), found[0].RunID, found[1].RunID)
}

// owned has, as its keys, the id of each target that a scenario has taken for its own.
var owned sync.Map

// origin says where the trial was run.
func (s *target) origin() string {
	text := fmt.Sprintf("%s is a run of scenario %q", s.forkSetting, s.batch.Scenario.Name)
	if s.batch.Test != "" {
		text += " in " + display.Name(s.batch.Test)
	}
	return text
}

// unowned says so if no scenario has taken the trial.
func (s *target) unowned() error {
	if _, ok := owned.Load(s.RunID); ok {
		return nil
	}
	return fmt.Errorf("%s, and no scenario that ran owns it; if that one is in another test now, choose that test with -run", s.origin())
}

// expectOwner fails t when it ends, if the trial's scenario should have run in it and has not.
// That is so if t made the trial, or if the test that did is gone. It reports whether t must go on for that reason.
func (s *target) expectOwner(t *testing.T) (madeIt bool) {
	if s == nil {
		return false
	}
	madeIt = s.batch.Test == testID(t) || strings.HasPrefix(s.batch.Test, testID(t)+"/")
	if name, here := testName(s.batch.Test); madeIt || here && !hasTest(name) {
		t.Cleanup(func() {
			if err := s.unowned(); err != nil && !t.Failed() {
				errorf(t, "%v", err)
			}
		})
	}
	return madeIt
}

// takes reports whether a scenario owns the trial, and skips the test of any other. Only a test
// that made the trial goes on, since a later call in it may have the right scenario.
func (s *target) takes(t *testing.T, p plan) bool {
	t.Helper()
	if p.scenario.Name == s.batch.Scenario.Name && !s.leftToItsTest(t, p.settings.Options) && !s.ranBeside(t, p.options.Label) {
		owned.Store(s.RunID, nil)
		return true
	}
	if p.settings.inGroup || !s.expectOwner(t) {
		skipf(t, "%s", s.origin())
	}
	return false
}

// leftToItsTest reports whether the test that made the trial is another than t, and will take it.
// Tests may share a scenario, and each has an agent of its own. One that -run leaves out gives way.
func (s *target) leftToItsTest(t *testing.T, o Options) bool {
	name, here := testName(s.batch.Test)
	top := func(name string) string { first, _, _ := strings.Cut(name, "/"); return first }
	switch {
	case s.batch.Test == "" || s.batch.Test == testID(t):
		return false
	case !here:
		return s.ranIn(t) || hasPackage(s.batch.Test)
	case !hasTest(name) || !testFilter()(name):
		return false
	case top(name) != top(t.Name()):
		return true
	}
	// Whether a subtest still exists cannot be known.
	return s.ranIn(t) || o.inGroup && parentTest(name) == parentTest(t.Name())
}

// ranBeside reports whether t ran the scenario under another label in the same run as the trial,
// so that the call with that label is of another agent.
func (s *target) ranBeside(t *testing.T, label string) bool {
	return label != s.batch.Label && s.batch.Test == testID(t) && slices.ContainsFunc(s.runs.Batches, func(b store.Batch) bool {
		return b.Label == label && b.Test == s.batch.Test && b.Invocation == s.batch.Invocation && b.Scenario.Name == s.batch.Scenario.Name &&
			b.Invocation != invocation // else the test has just made the trial, and forks it on purpose
	})
}

// ranIn reports whether t has saved batches of its own of the trial's scenario.
func (s *target) ranIn(t *testing.T) bool {
	return slices.ContainsFunc(s.runs.Batches, func(b store.Batch) bool { return b.Test == testID(t) && b.Scenario.Name == s.batch.Scenario.Name })
}

// load reads the trial's trace.
func (s *target) load(t *testing.T) *windtunnel.Trace {
	t.Helper()
	trace, err := store.LoadTrace(s.Path)
	if err != nil {
		fatalf(t, "%s: %v", s.forkSetting, err)
	}
	return trace
}
