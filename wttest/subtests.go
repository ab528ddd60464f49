package wttest

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/triage"
)

const verdictSubtest = "verdict"

// execute runs the plan's trials and its verdict as subtests of t.
func (p plan) execute(t *testing.T) windtunnel.Batch {
	t.Helper()
	if p.passedOver {
		return windtunnel.Batch{}
	}
	if p.target != nil {
		if p = p.forking(t); p.target.why {
			p.explain(t)
			return windtunnel.Batch{}
		}
	}
	kept := p.chooseRedo(t)
	p.noteOverriddenSeed(t)
	p.options.Narrowed = !runFilter(t)(verdictSubtest) || !p.runsEveryTrial(t)
	if p.options.Narrowed && p.settings.redo != "" {
		fatalf(t, "WT_REDO finishes whole batches, and -run or -skip leaves some of this one's subtests out")
	}
	p.announce(t)

	r := p.newReporter(p.options.Trials)
	reportKept := sync.OnceFunc(func() { r.reportAll(t, kept) }) // not before the core has accepted the redo
	batch, err := p.runBatch(t, func(number int, run func() windtunnel.Trial) {
		reportKept()
		t.Run(display.TrialName(number, p.options.Trials), func(t *testing.T) { r.report(t, run()) })
	})
	if err != nil && batch.Elapsed == 0 { // it never began
		fatalf(t, "%v", err)
	}
	reportKept()
	p.reportVerdict(t, batch, r.groups, slices.Concat(p.settings.fallbackWarnings(), p.replayWarnings()))
	return batch
}

func (p plan) source() windtunnel.Source {
	if windtunnel.CapabilitiesOf(p.options.Runtime).Scripted {
		return windtunnel.Scripted
	}
	return cmp.Or(p.options.StandIn.Source, windtunnel.Live)
}

// sourceNote ends a line that announces trials, if their model is not live.
func (p plan) sourceNote() string {
	return map[windtunnel.Source]string{
		windtunnel.Scripted: "; the model is scripted, so this measures no real model",
		windtunnel.Replayed: "; the model is replayed from a recording, so these are no new samples",
	}[p.source()]
}

func (p plan) announce(t *testing.T) {
	trials := display.Plural(p.options.Trials, "trial")
	if isSequential(p.scenario) {
		trials = "up to " + trials
	}
	logf(t, "%s: %s of %s%s", display.Name(p.scenario.Name), trials, display.Name(p.options.Label), p.sourceNote())
	if saved := p.options.Fork; saved != nil {
		logf(t, "each is a fork of run %s, with %d of its %s served from the trace; forks stay out of the ledger, the rates and the gate",
			shortID(saved), p.options.ForkAfter, display.Plural(len(saved.Steps()), "response"))
	}
	if isSequential(p.scenario) && p.settings.Trials > 0 {
		logf(t, "the scenario's Reliability decides how many trials run, so the %d that were asked for do not apply", p.settings.Trials)
	}
	if name := getenv("WT_RUNTIME"); p.settings.Runtime != nil && name != "" {
		logf(t, "Options.Runtime is set, so WT_RUNTIME=%s does not apply", name)
	}
	if p.source() == windtunnel.Live {
		p.warnOfDeadline(t)
	}
}

// A reporter prints the trials of one batch as they end.
type reporter struct {
	scenario          windtunnel.Scenario
	planned           int
	inSuite           bool
	forkable, replays bool // the agent can be forked; its model is replayed unless a variable says otherwise
	// These are guarded by reportMu.
	tally  windtunnel.Tally   // so far
	trials []windtunnel.Trial // in the order in which they ended
	sample []windtunnel.Trial // the first few that passed and that failed
	groups failureGroups
}

func (p plan) newReporter(planned int) *reporter {
	return &reporter{
		scenario: p.scenario, planned: planned, inSuite: p.settings.inSuite,
		forkable: canFork(p.options.Runtime) && p.settings.StandIn.Source != windtunnel.Replayed,
		replays:  p.settings.ModelMode == Replay,
	}
}

// excuse says why the failure that was last counted need not fail the test, or returns "".
func (r *reporter) excuse() string {
	switch {
	case isSequential(r.scenario):
		if (windtunnel.Batch{Tally: r.tally, Trials: r.trials, Scenario: r.scenario}).Judge() != windtunnel.Fail {
			return "the stated reliability can still be reached"
		}
	case r.inSuite:
		return "the suite decides"
	case windtunnel.Tally{Passed: r.planned - r.tally.Failed, Failed: r.tally.Failed}.Decide(r.planned, r.scenario.MinPassRate).Passed():
		return fmt.Sprintf("MinPassRate %v can still be reached", r.scenario.MinPassRate)
	}
	return ""
}

// reportAll gives each of some trials that have already run its subtest.
func (r *reporter) reportAll(t *testing.T, trials []windtunnel.Trial) {
	for _, trial := range trials {
		t.Run(trialName(r.scenario, trial.Trace.Trial, r.planned), func(t *testing.T) { r.report(t, trial) })
	}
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
	score, rerun := trial.Score, rerunLine(t.Name(), trial.Trace)
	r.tally.Count(score.Verdict)
	r.trials = append(r.trials, trial)
	attr(t, "verdict", string(score.Verdict))
	attr(t, "trace", trial.Path)
	logf(t, "%s in %s, %s", score.Verdict, display.Duration(trial.Trace.Latency()), spending(trial.Trace.Usage(), trial.Trace.Bill))
	excuse := ""
	if score.Verdict == windtunnel.Fail {
		excuse = r.excuse()
	}
	cause := r.triage(t, trial)
	like := r.groups.add(trial, path.Base(t.Name()), score.Verdict != windtunnel.Pass && excuse == "")
	describe := func(layer windtunnel.Layer, cause string) string {
		if like != nil {
			return describeRepeat(trial, layer, like)
		}
		text := describeFailure(trial, layer, cause, rerun)
		if command := r.whyLine(parentTest(t.Name()), trial); command != "" && cause != "" { // once for a trial, as the cause is
			text += "\nwhy: " + display.Name(command)
		}
		return text
	}
	for _, layer := range windtunnel.Layers() {
		result := score.Layer(layer)
		withCause := func() string {
			defer func() { cause = "" }() // once for a trial
			return describe(layer, cause)
		}
		t.Run(string(layer), func(t *testing.T) {
			switch {
			case result.Skipped:
				skipf(t, "%s", result.Detail)
			case result.Passed && score.Verdict == windtunnel.Invalid:
				skipf(t, "no fault was seen, but the trial is INVALID")
			case result.Passed:
			case !score.Against(layer):
				skipf(t, "failed, but %s is outside the gate: %s", layer, describe(layer, ""))
			case excuse != "":
				skipf(t, "failed, but %s: %s", excuse, withCause())
			default:
				errorf(t, "%s", withCause())
			}
		})
	}
}

// reportVerdict gives the batch's result its subtest, which also shows the batch's
// warnings and any others. If -run leaves that out, any trial that did not pass fails t.
func (p plan) reportVerdict(t *testing.T, b windtunnel.Batch, groups failureGroups, others []string) {
	warnings := slices.Concat(others, b.Warnings(), p.idleWarnings(t, b.Trials))
	reportMu.Lock()
	defer reportMu.Unlock()
	reported, redo := false, p.redoLine(t, b)
	deferred := p.settings.inSuite && b.Verdict == windtunnel.Fail && !isSequential(b.Scenario)
	t.Run(verdictSubtest, func(t *testing.T) {
		reported = true
		attr(t, "verdict", string(b.Verdict))
		attr(t, "label", b.Label)
		attr(t, "passed", fmt.Sprintf("%d/%d", b.Passed, b.Planned))
		if logf(t, "%s%s%s", p.verdictLine(b), groups.counts(), redo); !b.Verdict.Passed() && !deferred {
			t.Fail()
		}
		p.settings.warn(t, warnings)
		if i := slices.IndexFunc(b.Trials, passedWithMiss); i >= 0 && !slices.Contains(p.settings.AllowWarnings, "universe_divergence") {
			logf(t, "%s", strings.Join(describeMisses(b.Trials[i]), "\n"))
		}
		if deferred {
			t.SkipNow()
		}
	})
	if reported {
		return
	}
	p.settings.warn(t, warnings)
	switch {
	case b.Broken != "":
		errorf(t, "INVALID: %s", b.Broken)
	case b.Ran() < b.Planned && testFlag("failfast") == "true" && !b.Narrowed:
		errorf(t, "INVALID: -failfast stopped the batch after %s", display.Plural(b.Ran(), "trial"))
	case b.Ran() == 0:
		errorf(t, "INVALID: -run or -skip left out all of the %s; trials are named as in %s", display.Plural(max(b.Planned, p.options.Trials), "trial"), trialName(b.Scenario, 1, b.Planned))
	case b.Passed < b.Ran():
		errorf(t, "%d of the %s that ran did not pass", b.Ran()-b.Passed, display.Plural(b.Ran(), "trial"))
	}
}
