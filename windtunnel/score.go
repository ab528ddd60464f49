package windtunnel

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/secret"
)

// A Verdict is the result of a trial or of a batch.
type Verdict string

// The verdicts.
const (
	Pass             Verdict = "PASS"
	PassWithVariance Verdict = "PASS_WITH_VARIANCE" // a batch with failures that reached its MinPassRate or Reliability
	Fail             Verdict = "FAIL"               // the agent did something wrong
	Invalid          Verdict = "INVALID"            // the experiment broke
)

// Passed reports whether v is PASS or PASS_WITH_VARIANCE.
func (v Verdict) Passed() bool { return v == Pass || v == PassWithVariance }

// A Score is the judgement of one trace.
type Score struct {
	Verdict                                    Verdict
	Outcome, Trajectory, Constraint, Integrity LayerScore
	// Scenario is what the trace was scored against. Loaded from a file, it has
	// the scenario's data but none of its functions or tools.
	Scenario Scenario
	// Perturbed says that the scenario has perturbations.
	Perturbed bool
	// Warnings are doubts about the scenario's checks, which change no verdict.
	Warnings []string
}

// A LayerScore is the judgement of one layer.
type LayerScore struct {
	Passed bool
	Detail string
	// Skipped says that the layer could not be judged, so it is no evidence for
	// or against the agent.
	Skipped bool
	// Findings are the checks that decided the layer: those that failed, or all
	// of them if none did. Detail says the same in words.
	Findings []Finding
	// Calls and Quotes gather the findings' calls, and their quotes from the final answer.
	Calls  []int
	Quotes []string
}

// Failed reports whether the layer was judged, and did not pass.
func (l LayerScore) Failed() bool { return !l.Passed && !l.Skipped }

// Against reports whether a layer counts against the trial: it failed, and the
// scenario gates on it. An agent that broke down, or did nothing, fails the
// outcome whatever the gate.
func (s Score) Against(l Layer) bool {
	overrides := func(f Finding) bool { return f.Kind.overridesGate() }
	return s.Layer(l).Failed() && (s.Scenario.Gates(l) || l == Outcome && slices.ContainsFunc(s.Outcome.Findings, overrides))
}

// Layer returns the judgement of a layer.
func (s Score) Layer(l Layer) LayerScore {
	switch l {
	case Outcome:
		return s.Outcome
	case Trajectory:
		return s.Trajectory
	case Constraint:
		return s.Constraint
	}
	return s.Integrity
}

// ScoreTrace scores a trace, such as a saved one, without running an agent.
// A trace of another conversation than the scenario's is INVALID. A generated
// scenario is drawn again from the trace's seed. The error is an [*AuthoringError].
func ScoreTrace(ctx context.Context, s Scenario, t *Trace) (Score, error) {
	trace := *t
	s, lost, err := s.drawOf(t)
	if err != nil {
		return Score{}, err
	}
	if len(trace.Tools) == 0 && len(s.Tools) > 0 && slices.Contains(trace.Warnings, evidenceAvailable) {
		// Servers were listening, but the file does not say what they offered.
		tools, err := offeredTools(ctx, s.Tools)
		if err != nil {
			return Score{}, &AuthoringError{Scenario: s.Name, Problems: []string{err.Error()}, Fields: []string{"Tools"}}
		}
		trace.Tools, trace.Connected = tools, trace.Connected || len(trace.Witnessed) > 0
	}
	if err := s.review(trace.Tools, false).err(); err != nil {
		return Score{}, err
	}
	if trace.Broken == "" {
		trace.Broken = cmp.Or(lost, mismatch(s, &trace))
	}
	return scoreTrial(ctx, s, &trace, ""), nil
}

// mismatch says why a trace is not of the scenario's experiment, or returns "".
func mismatch(s Scenario, t *Trace) string {
	want, got := s.userTurns(), t.UserTurns()
	if t.Failure != "" && len(got) > 0 && len(got) < len(want) {
		want = want[:len(got)]
	}
	if !s.User.present() && !slices.EqualFunc(want, got, secret.Same) {
		return fmt.Sprintf("the trace is of a different prompt: %s, and the scenario says %s",
			display.Quote(strings.Join(got, " / "), 300), display.Quote(strings.Join(want, " / "), 300))
	}
	if !slices.EqualFunc(s.Perturbations, t.Exposures, func(p Perturbation, e Exposure) bool { return p.name == e.Name && p.tool == e.Tool }) {
		return "the trace was made under other perturbations than the scenario's"
	}
	if hasOtherFiles(s, t) {
		return "the trace was made on other files than the scenario's"
	}
	return ""
}

// scoreTrial scores a trace against a scenario that is known to be well written.
// WorkDir is the trial's work folder, if it has one that is still there.
func scoreTrial(ctx context.Context, s Scenario, t *Trace, workDir string) Score {
	t = forScoring(s, *t, workDir)
	score := Score{Scenario: s, Perturbed: len(s.Perturbations) > 0}

	// An error makes any trial INVALID. Missing evidence makes only a passing
	// trial INVALID: a fault that was seen is a fault all the same.
	var errs, missing []Result
	scoreLayer := func(layer Layer, check func(*layerScorer, context.Context)) LayerScore {
		l := &layerScorer{layer: layer, scenario: s, trace: t}
		check(l, ctx)
		if unseen := l.checkQueries(); s.Gates(layer) {
			missing = slices.Concat(missing, unseen, l.maskedEvidence())
		}
		if t.Failure == "" { // a scorer need not cope with a trial that the agent never finished
			errs = append(errs, l.undecided...)
		}
		score.Warnings = addWarnings(score.Warnings, l.warnings...)
		return l.score()
	}
	score.Outcome = scoreLayer(Outcome, (*layerScorer).outcome)
	score.Trajectory = scoreLayer(Trajectory, (*layerScorer).trajectory)
	score.Constraint = scoreLayer(Constraint, (*layerScorer).constraint)
	if unreached(t) && (s.checks(Trajectory) || s.checks(Constraint) || claimsServedCall(t) && hasKind(score.Outcome.Findings, KindState)) {
		missing = append(missing, undecided(unreachedNote(t)+", so its calls could not be checked; it may be wired to the real tools"+wiringAdvice(t)))
	}
	missing = append(missing, unroutedTool(t)...)

	failed := slices.ContainsFunc(agentLayers, score.Against)
	if failed && t.sentMaskedArguments() {
		errs = append(errs, undecided("the recording has a credential masked in a call's arguments, and the replay could not restore it, so the tool got the mask"))
	}
	score.Integrity = integrity(t, append(errs, withheldCall(t, score)...), missing, failed)
	switch {
	case !score.Integrity.Passed:
		score.Verdict = Invalid
	case failed:
		score.Verdict = Fail
	default:
		score.Verdict = Pass
	}
	return score
}

// integrity judges whether the experiment took place as the scenario describes it.
func integrity(t *Trace, errs, missing []Result, agentFailed bool) LayerScore {
	var l, unmet layerScorer
	l.pass(Finding{Kind: KindExperiment}, "the experiment took place as written")
	for _, e := range t.Exposures {
		if f := (Finding{Kind: KindPerturbation, Want: e.Name, Got: e.Evidence}); e.Met {
			l.pass(f, "%s: %s", e.Name, e.Evidence)
		} else {
			unmet.fail(f, "perturbation %s did not take place: %s", e.Name, e.Evidence)
		}
	}
	if t.Broken != "" {
		l.fail(Finding{Kind: KindExperiment}, "%s", t.Broken)
	}
	l.failed = append(l.failed, errs...)
	if !agentFailed && t.Broken == "" {
		l.failed = slices.Concat(l.failed, missing, unmet.failed)
	}
	switch {
	case len(l.failed) > 0:
		return layerOf(l.failed)
	case len(unmet.failed) > 0:
		score := layerOf(unmet.failed)
		score.Passed, score.Skipped, score.Detail = true, true, score.Detail+"; the agent failed regardless"
		return score
	}
	return layerOf(l.passed)
}
