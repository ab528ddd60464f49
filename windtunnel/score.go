package windtunnel

import (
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
	PassWithVariance Verdict = "PASS_WITH_VARIANCE" // a batch with failures that reached MinPassRate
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
}

// A LayerScore is the judgement of one layer.
type LayerScore struct {
	Passed bool
	Detail string
	// Skipped says that the layer could not be judged, so it is no evidence for
	// or against the agent.
	Skipped bool
	// Calls point at the evidence, as indexes into [Trace.Attempts] of all tools.
	Calls []int
	// Quotes are the parts of the answer that decided the layer.
	Quotes []string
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
// A trace of another conversation than the scenario's is INVALID. The error is
// an [*AuthoringError].
func ScoreTrace(ctx context.Context, s Scenario, t *Trace) (Score, error) {
	trace := *t
	if len(trace.Tools) == 0 && len(s.Tools) > 0 && slices.Contains(trace.Warnings, evidenceAvailable) {
		// Servers were listening, but the file does not say what they offered.
		tools, err := offeredTools(ctx, s.Tools)
		if err != nil {
			return Score{}, &AuthoringError{Scenario: s.Name, Problems: []string{err.Error()}}
		}
		trace.Tools, trace.Connected = tools, trace.Connected || len(trace.Witnessed) > 0
	}
	if err := s.review(trace.Tools, false).err(); err != nil {
		return Score{}, err
	}
	if trace.Broken == "" {
		trace.Broken = mismatch(s, &trace)
	}
	return judge(ctx, s, &trace), nil
}

// mismatch says why a trace is not of the scenario's experiment, or returns "".
func mismatch(s Scenario, t *Trace) string {
	want, got := s.userTurns(), t.UserTurns()
	if t.Failure != "" && len(got) > 0 && len(got) < len(want) {
		want = want[:len(got)]
	}
	same := func(a, b string) bool { return a == b || secret.Mask(a) == b }
	if !s.User.present() && !slices.EqualFunc(want, got, same) {
		return fmt.Sprintf("the trace is of a different prompt: %s, and the scenario says %s",
			display.Quote(strings.Join(got, " / "), 300), display.Quote(strings.Join(want, " / "), 300))
	}
	if !slices.EqualFunc(s.Perturbations, t.Exposures, func(p Perturbation, e Exposure) bool { return p.name == e.Name && p.tool == e.Tool }) {
		return "the trace was made under other perturbations than the scenario's"
	}
	return ""
}

// judge scores a trace against a scenario that is known to be well written.
func judge(ctx context.Context, s Scenario, t *Trace) Score {
	trace := *t
	trace.inquiry = &inquiry{names: slices.Concat(s.MustCall, s.ForbiddenCalls, s.ExternalTools), attempts: t.reconcile()}
	score := Score{Scenario: s, Perturbed: len(s.Perturbations) > 0}

	failed := t.Failure != ""
	var invalid, doubts []string // doubts spoil a pass, and leave a failure standing
	if t.Broken != "" {
		invalid = append(invalid, t.Broken)
	}
	for _, layer := range []struct {
		name  Layer
		judge func(*hearing, context.Context)
		score *LayerScore
	}{
		{Outcome, (*hearing).outcome, &score.Outcome},
		{Trajectory, (*hearing).trajectory, &score.Trajectory},
		{Constraint, (*hearing).constraint, &score.Constraint},
	} {
		h := &hearing{s: s, t: &trace}
		layer.judge(h, ctx)
		unseen := h.unseen()
		*layer.score = h.result()
		if t.Failure == "" { // a scorer cannot be expected to cope with the wreck of a trial
			invalid = append(invalid, h.errs...)
		}
		if s.Gates(layer.name) {
			failed = failed || len(h.faults) > 0
			doubts = append(doubts, unseen...)
		}
	}
	if unreached(t) && (s.checks(Trajectory) || s.checks(Constraint)) {
		doubts = append(doubts, unreachedNote+", so its calls could not be checked; it may be wired to the real tools")
	}
	met, unmet := exposure(t)
	if !failed && t.Broken == "" {
		invalid = slices.Concat(invalid, doubts, unmet)
	}

	score.Verdict = Pass
	score.Integrity = LayerScore{Passed: true, Detail: strings.Join(append([]string{"the experiment took place as written"}, met...), "; ")}
	switch {
	case len(invalid) > 0:
		score.Verdict, score.Integrity = Invalid, LayerScore{Detail: strings.Join(invalid, "\n")}
	case failed:
		score.Verdict = Fail
		if len(unmet) > 0 {
			score.Integrity = LayerScore{Passed: true, Skipped: true, Detail: strings.Join(unmet, "; ") + "; the agent failed regardless"}
		}
	}
	return score
}

// exposure describes the perturbations that the agent met, and the others.
func exposure(t *Trace) (met, unmet []string) {
	for _, e := range t.Exposures {
		if e.Met {
			met = append(met, e.Name+": "+e.Evidence)
		} else {
			unmet = append(unmet, fmt.Sprintf("perturbation %s did not take place: %s", e.Name, e.Evidence))
		}
	}
	return met, unmet
}

const unreachedNote = "no request of the agent reached the scenario's tools"

func unreached(t *Trace) bool { return len(t.Tools) > 0 && !t.Connected }
