package wttest

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/baseline"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

const suiteSubtest = "suite"

// A Suite says what [RunSuite] holds its scenarios to.
type Suite struct {
	// Baseline is the file that "wtgen baseline" wrote, from the package's folder. It is required.
	Baseline string
	// Risk is the most that an unchanged agent may fail the suite by chance. 0 means 0.05.
	Risk float64
	// MinPassRate, if set, is the share of all trials that must pass, whatever the baseline has.
	MinPassRate float64
}

// RunSuite runs the scenarios as [RunAll] does, and then decides as "wtgen gate" does,
// in one subtest named suite. That fails only if the agent is worse than its baseline.
// A failed trial is shown, and skips. An INVALID batch and a missed Reliability still fail.
//
// If there is no baseline yet, the trials run, and the suite fails with the command
// that writes one. In a replay or a fork, or if -run leaves the suite subtest out, there is no
// gate and failures count as in [RunAll]. Call it once in a test.
func RunSuite(t *testing.T, scenarios []windtunnel.Scenario, o Options, suite Suite) []windtunnel.Batch {
	t.Helper()
	requireDistinct(t, scenarios)
	set, _ := readSettings(o) // each scenario's subtest reports a bad one
	base := suite.load(t, scenarios)
	replayed := o.StandIn.Source == windtunnel.Replayed || o.StandIn.Start == nil && set.ModelMode == Replay
	if findTarget(t) != nil { // forks are no samples, so there is nothing to decide
		return batchesOf(runTogether(t, scenarios, o))
	}
	o.inSuite = !replayed && runFilter(t)(suiteSubtest)
	endings := runTogether(t, scenarios, o)
	batches := batchesOf(endings)

	leftOut := map[string]bool{} // on purpose, so the scenario is not missing
	for i, e := range endings {
		leftOut[scenarios[i].Name] = e.skipped || !e.began
	}
	t.Run(suiteSubtest, func(t *testing.T) {
		switch {
		case !slices.ContainsFunc(endings, func(e ending) bool { return e.began }):
			fatalf(t, "INVALID: -run or -skip left out every scenario")
		case slices.ContainsFunc(batches, func(b windtunnel.Batch) bool { return b.Narrowed }):
			fatalf(t, "INVALID: -run or -skip left trials out, and the suite needs them all")
		case len(batches) == 0:
			skipf(t, "no scenario ran")
		case replayed:
			skipf(t, "a replay has no noise to allow for, so each scenario's own verdict decides")
		case base == nil:
			fatalf(t, "there is no baseline yet. To make these runs the first, commit the file that this writes:\n%s",
				display.Name(suite.command(batches[0].Label)))
		}
		// Each shard decides alone, and the risk is for all of them.
		suite.Risk = cmp.Or(suite.Risk, baseline.DefaultRisk) / float64(max(1, set.selection.shard.of))
		suite.decide(t, base.Only(func(name, _ string) bool { return !leftOut[name] }), batches)
	})
	return batches
}

func (s Suite) options() baseline.Options {
	return baseline.Options{Risk: s.Risk, MinPassRate: s.MinPassRate}
}

// load returns the part of the baseline that is this test's, or nil if there is no file.
// It ends the test for any other fault, before a trial is paid for.
func (s Suite) load(t *testing.T, scenarios []windtunnel.Scenario) *baseline.Baseline {
	t.Helper()
	listed := func(name string) bool {
		return slices.ContainsFunc(scenarios, func(s windtunnel.Scenario) bool { return s.Name == name })
	}
	switch err := s.options().Validate(); {
	case err != nil:
		fatalf(t, "the Suite is wrong: %v", err)
	case s.Baseline == "":
		fatalf(t, "Suite.Baseline must name a file, such as testdata/baseline.json")
	case listed(suiteSubtest):
		fatalf(t, "a scenario is named %q, as the suite's own subtest is; rename it", suiteSubtest)
	}
	all, err := baseline.Load(s.Baseline)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		fatalf(t, "%v", err)
	}
	owners := map[string]bool{} // the tests whose lines count
	for name, test := range all.Scenarios() {
		if parentTest(test) == testID(t) {
			owners = map[string]bool{testID(t): true}
			break
		}
		if listed(name) { // this test may be that one under a new name
			owners[parentTest(test)] = true
		}
	}
	if len(owners) == 0 {
		fatalf(t, "the baseline %s has none of this test's scenarios; name another file, or delete it to start anew", display.Name(s.Baseline))
	}
	return all.Only(func(_, test string) bool { return owners[parentTest(test)] })
}

// command returns the command that writes the baseline, from the module's root.
func (s Suite) command(label string) string {
	path, _ := filepath.Abs(s.Baseline) // it fails only without a working folder
	return "go tool wtgen baseline --runs " + display.ShellWord(disk.FromModule(store.DefaultDir())) +
		" --label " + display.ShellWord(label) + " --out " + display.ShellWord(disk.FromModule(path))
}

func (s Suite) decide(t *testing.T, base *baseline.Baseline, batches []windtunnel.Batch) {
	decision, err := base.Gate(store.RunsOf(batches...), s.options())
	if err != nil {
		fatalf(t, "%v", err)
	}
	var text strings.Builder
	if err := decision.Write(&text, "text"); err != nil {
		fatalf(t, "%v", err)
	}
	attr(t, "verdict", string(decision.Verdict))
	if logf(t, "%s", strings.TrimSpace(text.String())); decision.Verdict == baseline.Worse {
		t.Fail()
	}
}
