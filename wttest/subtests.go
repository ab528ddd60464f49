package wttest

import (
	"cmp"
	"fmt"
	"strconv"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel"
)

const verdictSubtest = "verdict"

// trialName pads the number so that names sort, and -run trial_01 means one trial.
func trialName(number, of int) string {
	return fmt.Sprintf("trial_%0*d", max(2, len(strconv.Itoa(of))), number)
}

// execute runs the plan's trials and its verdict as subtests of t.
func (p plan) execute(t *testing.T) windtunnel.Batch {
	t.Helper()
	selected := runFilter(t)
	p.run.Narrowed = !selected(verdictSubtest)
	for n := 1; n <= p.run.Trials && !p.run.Narrowed; n++ {
		p.run.Narrowed = !selected(trialName(n, p.run.Trials))
	}
	p.announce(t)

	r := &reporter{s: p.s, planned: p.run.Trials}
	batch, err := p.runBatch(t, func(number int, run func() windtunnel.Trial) {
		t.Run(trialName(number, p.run.Trials), func(t *testing.T) { r.report(t, run()) })
	})
	if err != nil && batch.Elapsed == 0 { // it never began
		fatalf(t, "%v", err)
	}
	reportVerdict(t, batch)
	return batch
}

func (p plan) announce(t *testing.T) {
	source := cmp.Or(p.run.StandIn.Source, windtunnel.Live)
	if windtunnel.CapabilitiesOf(p.run.Runtime).Scripted {
		source = windtunnel.Scripted
	}
	logf(t, "%s: %s of %s%s", p.s.Name, plural(p.run.Trials, "trial"), p.run.Label, map[windtunnel.Source]string{
		windtunnel.Scripted: "; the model is scripted, so this measures no real model",
		windtunnel.Replayed: "; the model is replayed from a recording, so these are no new samples",
	}[source])
	if name := getenv("WT_RUNTIME"); p.set.Runtime != nil && name != "" {
		logf(t, "Options.Runtime is set, so WT_RUNTIME=%s does not apply", name)
	}
	if source == windtunnel.Live {
		p.warnOfDeadline(t)
	}
}

// A reporter prints the trials of one batch as they end.
type reporter struct {
	s       windtunnel.Scenario
	planned int
	failed  int // so far; guarded by reporting
}

// tolerates counts a failed trial, and reports whether the batch can still pass.
func (r *reporter) tolerates() bool {
	r.failed++
	return windtunnel.Tally{Passed: r.planned - r.failed, Failed: r.failed}.Decide(r.planned, r.s.MinPassRate).Passed()
}

// report gives each layer of a trial its subtest.
func (r *reporter) report(t *testing.T, trial windtunnel.Trial) {
	reporting.Lock()
	defer reporting.Unlock()
	score, rerun := trial.Score, rerunLine(t)
	attr(t, "verdict", string(score.Verdict))
	attr(t, "trace", trial.Path)
	logf(t, "%s in %s, %s", score.Verdict, duration(trial.Trace.Latency()), tokens(trial.Trace.Usage()))
	tolerated := score.Verdict == windtunnel.Fail && r.tolerates()
	for _, layer := range windtunnel.Layers() {
		result := score.Layer(layer)
		decides := r.s.Gates(layer) || layer == windtunnel.Outcome && trial.Trace.Failure != ""
		t.Run(string(layer), func(t *testing.T) {
			switch {
			case result.Skipped:
				skipf(t, "%s", result.Detail)
			case result.Passed && score.Verdict == windtunnel.Invalid:
				skipf(t, "no fault was seen, but the trial is INVALID")
			case result.Passed:
			case !decides:
				skipf(t, "failed, but %s is outside the gate: %s", layer, describeFailure(trial, layer, rerun))
			case tolerated:
				skipf(t, "failed, but MinPassRate %v can still be reached: %s", r.s.MinPassRate, describeFailure(trial, layer, rerun))
			default:
				errorf(t, "%s", describeFailure(trial, layer, rerun))
			}
		})
	}
}

// reportVerdict gives the batch's result its subtest. If -run leaves that out,
// any trial that did not pass fails t.
func reportVerdict(t *testing.T, b windtunnel.Batch) {
	reporting.Lock()
	defer reporting.Unlock()
	reported := false
	t.Run(verdictSubtest, func(t *testing.T) {
		reported = true
		attr(t, "verdict", string(b.Verdict))
		attr(t, "label", b.Label)
		attr(t, "passed", fmt.Sprintf("%d/%d", b.Passed, b.Planned))
		if logf(t, "%s", verdictLine(b)); !b.Verdict.Passed() {
			t.Fail()
		}
	})
	switch {
	case reported:
	case b.Broken != "":
		errorf(t, "INVALID: %s", b.Broken)
	case b.Ran() == 0:
		errorf(t, "INVALID: -run or -skip left out all of the %s; trials are named as in %s", plural(b.Planned, "trial"), trialName(1, b.Planned))
	case b.Passed < b.Ran():
		errorf(t, "%d of the %s that ran did not pass", b.Ran()-b.Passed, plural(b.Ran(), "trial"))
	}
}
