package wttest

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/triage"
)

const verdictSubtest = "verdict"

// execute runs the plan's trials and its verdict as subtests of t.
func (p plan) execute(t *testing.T) windtunnel.Batch {
	t.Helper()
	p.options.Narrowed = !runFilter(t)(verdictSubtest) || !p.runsEveryTrial(t)
	p.announce(t)

	r := &reporter{scenario: p.scenario, planned: p.options.Trials}
	batch, err := p.runBatch(t, func(number int, run func() windtunnel.Trial) {
		t.Run(display.TrialName(number, p.options.Trials), func(t *testing.T) { r.report(t, run()) })
	})
	if err != nil && batch.Elapsed == 0 { // it never began
		fatalf(t, "%v", err)
	}
	p.reportVerdict(t, batch, slices.Concat(p.settings.fallbackWarnings(), p.replayWarnings()))
	return batch
}

func (p plan) announce(t *testing.T) {
	source := cmp.Or(p.options.StandIn.Source, windtunnel.Live)
	if windtunnel.CapabilitiesOf(p.options.Runtime).Scripted {
		source = windtunnel.Scripted
	}
	logf(t, "%s: %s of %s%s", display.Name(p.scenario.Name), display.Plural(p.options.Trials, "trial"), display.Name(p.options.Label), map[windtunnel.Source]string{
		windtunnel.Scripted: "; the model is scripted, so this measures no real model",
		windtunnel.Replayed: "; the model is replayed from a recording, so these are no new samples",
	}[source])
	if name := getenv("WT_RUNTIME"); p.settings.Runtime != nil && name != "" {
		logf(t, "Options.Runtime is set, so WT_RUNTIME=%s does not apply", name)
	}
	if source == windtunnel.Live {
		p.warnOfDeadline(t)
	}
}

// A reporter prints the trials of one batch as they end.
type reporter struct {
	scenario windtunnel.Scenario
	planned  int
	// These are guarded by reportMu.
	tally  windtunnel.Tally   // so far
	sample []windtunnel.Trial // the first few that passed and that failed
}

// tolerates reports whether the batch can still pass.
func (r *reporter) tolerates() bool {
	return windtunnel.Tally{Passed: r.planned - r.tally.Failed, Failed: r.tally.Failed}.Decide(r.planned, r.scenario.MinPassRate).Passed()
}

// triage returns a failed trial's category and fix, or "" for any other trial.
func (r *reporter) triage(t *testing.T, trial windtunnel.Trial) string {
	const each = 3
	failed := trial.Score.Verdict == windtunnel.Fail
	if failed && r.tally.Failed <= each || trial.Score.Verdict == windtunnel.Pass && r.tally.Passed <= each {
		r.sample = append(r.sample, trial)
	}
	if !failed {
		return ""
	}
	return triage.Classify(t.Context(), triage.DefaultRules(), triage.FailureOf(trial, r.sample)).String()
}

// report gives each layer of a trial its subtest.
func (r *reporter) report(t *testing.T, trial windtunnel.Trial) {
	reportMu.Lock()
	defer reportMu.Unlock()
	score, rerun := trial.Score, rerunLine(t)
	r.tally.Count(score.Verdict)
	attr(t, "verdict", string(score.Verdict))
	attr(t, "trace", trial.Path)
	logf(t, "%s in %s, %s", score.Verdict, display.Duration(trial.Trace.Latency()), tokens(trial.Trace.Usage()))
	tolerated := score.Verdict == windtunnel.Fail && r.tolerates()
	cause := r.triage(t, trial)
	for _, layer := range windtunnel.Layers() {
		result := score.Layer(layer)
		describe := func() string {
			defer func() { cause = "" }() // once for a trial
			return describeFailure(trial, layer, cause, rerun)
		}
		t.Run(string(layer), func(t *testing.T) {
			switch {
			case result.Skipped:
				skipf(t, "%s", result.Detail)
			case result.Passed && score.Verdict == windtunnel.Invalid:
				skipf(t, "no fault was seen, but the trial is INVALID")
			case result.Passed:
			case !score.Against(layer):
				skipf(t, "failed, but %s is outside the gate: %s", layer, describeFailure(trial, layer, "", rerun))
			case tolerated:
				skipf(t, "failed, but MinPassRate %v can still be reached: %s", r.scenario.MinPassRate, describe())
			default:
				errorf(t, "%s", describe())
			}
		})
	}
}

// reportVerdict gives the batch's result its subtest, which also shows the batch's
// warnings and any others. If -run leaves that out, any trial that did not pass fails t.
func (p plan) reportVerdict(t *testing.T, b windtunnel.Batch, others []string) {
	warnings := slices.Concat(others, b.Warnings(), p.idleWarnings(t, b.Trials))
	reportMu.Lock()
	defer reportMu.Unlock()
	reported := false
	t.Run(verdictSubtest, func(t *testing.T) {
		reported = true
		attr(t, "verdict", string(b.Verdict))
		attr(t, "label", b.Label)
		attr(t, "passed", fmt.Sprintf("%d/%d", b.Passed, b.Planned))
		if logf(t, "%s", verdictLine(b)); !b.Verdict.Passed() {
			t.Fail()
		}
		p.settings.warn(t, warnings)
	})
	if reported {
		return
	}
	p.settings.warn(t, warnings)
	switch {
	case b.Broken != "":
		errorf(t, "INVALID: %s", b.Broken)
	case b.Ran() == 0:
		errorf(t, "INVALID: -run or -skip left out all of the %s; trials are named as in %s", display.Plural(b.Planned, "trial"), display.TrialName(1, b.Planned))
	case b.Passed < b.Ran():
		errorf(t, "%d of the %s that ran did not pass", b.Ran()-b.Passed, display.Plural(b.Ran(), "trial"))
	}
}
