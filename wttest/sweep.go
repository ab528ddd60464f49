package wttest

import (
	"slices"
	"testing"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest/internal/sweep"
)

// Sweep finds one passing trial, and then runs the scenario again for each kind
// of tool fault at each call of that trial, in subtests such as
// card_charge_1/lost_reply. It returns their batches.
//
// Under a fault the agent may recover or admit failure. It may not break a
// policy or a prohibition, repeat a write that took effect, or state a target
// fact that no tool gave it. If it claims success, the scenario's checks of
// state must hold. Tools need effect classes, to tell a repeated write from a
// repeated read.
func Sweep(t *testing.T, s windtunnel.Scenario, o Options) []windtunnel.Batch {
	t.Helper()
	skipIfRescoring(t, "a sweep")
	var passing windtunnel.Trial
	switch saved := findTarget(t); {
	case saved == nil:
		o = o.metered()
		passing = prepare(t, s, o).withSeedOfSavedSweep().firstPass(t)
	case saved.batch.Scenario.Name != s.Name && sweep.BaseName(saved.batch.Scenario) == s.Name:
		passing = saved.savedPass(t, s)
	default:
		Run(t, s, o) // which forks one of the first attempts, or skips
		return nil
	}
	o = o.group(t)
	o.drawnFrom = passing.Trace.Seed
	cases := sweep.Cases(t.Context(), drawOf(s, passing.Trace), passing)
	if len(cases) == 0 {
		fatalf(t, "the passing trial has no witnessed call to put a fault on")
	}
	var batches []windtunnel.Batch
	ran := 0
	for _, c := range cases {
		if c.Moot {
			logf(t, "%s/%s is left out: it would not change the result", c.Call, c.Fault)
			continue
		}
		t.Run(subtestName(c.Call)+"/"+c.Fault, func(t *testing.T) {
			ran++
			batches = append(batches, Run(t, c.Scenario, o))
		})
	}
	if ran == 0 {
		fatalf(t, "-run or -skip left out all of the sweep; its cases are named as in %s/%s", cases[0].Call, cases[0].Fault)
	}
	return batches
}

// firstPass runs trials, outside any subtest so that -run cannot leave them
// out, until one passes. They are no sample, so the ledger gets no row.
func (p plan) firstPass(t *testing.T) windtunnel.Trial {
	t.Helper()
	attempts := p.options.Trials
	p.options.Narrowed = true
	var last windtunnel.Trial
	for range attempts {
		var err error
		if last, err = p.runOnce(t); err != nil {
			fatalf(t, "INVALID: %v", err)
		} else if last.Score.Verdict == windtunnel.Pass {
			return last
		}
	}
	fatalf(t, "a sweep starts from a passing trial, and there was none in %s. The last was %s:%s\ntrace: %s",
		display.Plural(attempts, "attempt"), last.Score.Verdict, failedLayers(last.Score), display.Name(disk.FromModule(last.Path)))
	return last
}

// savedPass returns the passing trial from which a sweep derived the target's case.
func (s *target) savedPass(t *testing.T, base windtunnel.Scenario) windtunnel.Trial {
	t.Helper()
	for _, b := range slices.Backward(s.runs.Batches) {
		if b.Scenario.Name != base.Name || b.Invocation != s.batch.Invocation || b.Test != parentTest(parentTest(s.batch.Test)) ||
			b.Passed == 0 || b.Started.After(s.batch.Started) {
			continue
		}
		trial, err := rescoreTrial(t, base, b.Trials[0], false)
		if err != nil {
			fatalf(t, "%s: %v", s.forkSetting, err)
		} else if trial.Score.Verdict != windtunnel.Pass {
			fatalf(t, "%s, and the trial that its sweep started from is %s today:%s", s.origin(), trial.Score.Verdict, failedLayers(trial.Score))
		}
		return trial
	}
	fatalf(t, "%s, and the passing trial that its sweep started from is no longer saved", s.origin())
	return windtunnel.Trial{}
}
