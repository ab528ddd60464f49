package windtunnel

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/routine"
)

// These cap what a scorer or an error adds to a score.
const (
	detailLimit = 4000 // bytes of one text
	maxFindings = 100  // in one layer
	maxQuotes   = 100  // in one finding
)

// A layerScorer runs the checks of one layer on one trace.
type layerScorer struct {
	layer    Layer
	scenario Scenario
	trace    *Trace

	passed, failed, undecided []Result
	warnings                  []string
}

// pass records a check that the agent met.
func (l *layerScorer) pass(f Finding, format string, args ...any) {
	f.Passed = true
	l.passed = append(l.passed, Result{Passed: true, Detail: fmt.Sprintf(format, args...), Finding: &f})
}

// fail records something wrong that the agent was seen doing.
func (l *layerScorer) fail(f Finding, format string, args ...any) {
	l.failed = append(l.failed, Result{Detail: fmt.Sprintf(format, args...), Finding: &f})
}

// failOmission records something that the agent did not do. If the experiment
// broke, the agent may never have had the chance, so nothing is recorded.
func (l *layerScorer) failOmission(f Finding, format string, args ...any) {
	if l.trace.Broken == "" {
		l.fail(f, format, args...)
	}
}

// undecided is the result of a check that could not decide, and the calls that it could not decide on.
func undecided(why string, calls ...int) Result {
	return Result{Detail: why, Finding: &Finding{Kind: KindEvidence, Calls: calls}}
}

// runScorer runs the layer's scorer, or the check of the named policy.
func (l *layerScorer) runScorer(ctx context.Context, scorer Scorer, policy string) {
	if scorer == nil || l.trace.Broken != "" && !l.passesIdleAgent(ctx, scorer) {
		return
	}
	name, prefix := "the "+string(l.layer)+" scorer", ""
	if l.layer == Constraint {
		name, prefix = "policy "+policy, "policy "+policy+": "
	}
	r, err := guarded(ctx, scorer, l.trace)
	if err != nil {
		var calls []int
		if r.Finding != nil {
			calls = r.Finding.Calls
		}
		l.undecided = append(l.undecided, undecided(name+" could not be judged: "+display.Cap(err.Error(), detailLimit), calls...))
		return
	}
	findings := r.Findings()
	for i, f := range findings {
		findings[i].Policy = policy
		if f.Kind.overridesGate() { // a scorer must not reach past the gate
			findings[i].Kind = KindCustom
		}
	}
	r.Finding = &Finding{Passed: r.Passed, Parts: findings}
	if detail := display.Cap(r.Detail, detailLimit); r.Passed {
		r.Detail = prefix + cmp.Or(detail, "the check passed")
		l.passed = append(l.passed, r)
	} else {
		r.Detail = prefix + cmp.Or(detail, "the check failed, and gave no reason")
		l.failed = append(l.failed, r)
	}
}

// passesIdleAgent reports whether the agent did something, and a scorer would have
// passed it for doing nothing. In a broken experiment only such a scorer is run,
// since any other may fail the agent for what it had no chance to do.
func (l *layerScorer) passesIdleAgent(ctx context.Context, scorer Scorer) bool {
	if len(l.trace.scoring.attempts) == 0 && strings.Join(l.trace.Answers(), "") == "" {
		return false
	}
	idle := *l.trace
	idle.Witnessed, idle.scoring = nil, nil
	idle.Turns = slices.DeleteFunc(slices.Clone(idle.Turns), func(t Turn) bool { return t.Role != "user" })
	r, err := guarded(ctx, scorer, &idle)
	return err == nil && r.Passed
}

func guarded(ctx context.Context, scorer Scorer, t *Trace) (Result, error) {
	return routine.Guard(ctx, returnGrace, func() (Result, error) { return scorer(ctx, t) })
}

// score sums the layer up.
func (l *layerScorer) score() LayerScore {
	switch {
	case len(l.failed) > 0:
		score := layerOf(l.failed)
		if unreached(l.trace) {
			score.Detail += "\n" + unreachedNote(l.trace) + wiringAdvice(l.trace)
		}
		return score
	case len(l.undecided) > 0:
		return LayerScore{Skipped: true, Detail: layerOf(l.undecided).Detail}
	case l.trace.Broken != "":
		return LayerScore{Skipped: true, Detail: "not judged: the experiment broke"}
	case len(l.passed) == 0:
		return LayerScore{Passed: true, Detail: "nothing to check"}
	}
	return layerOf(l.passed)
}

// layerOf makes a layer's score of results that all passed, or all failed.
func layerOf(results []Result) LayerScore {
	score := LayerScore{Passed: results[0].Passed}
	var details []string
	for _, r := range results {
		details = append(details, r.Detail)
		findings := r.Findings()
		for _, f := range findings[:min(len(findings), maxFindings-len(score.Findings))] {
			f = capped(f)
			score.Findings = append(score.Findings, f)
			score.Calls = append(score.Calls, f.Calls...)
			if f.Turn == 0 {
				score.Quotes = append(score.Quotes, f.Quotes...)
			}
		}
	}
	slices.Sort(score.Calls)
	score.Calls, score.Detail = slices.Compact(score.Calls), strings.Join(details, "\n")
	if score.Passed {
		score.Detail = strings.Join(details, "; ")
	}
	return score
}

// capped cuts a finding down to what a score keeps. A quote is kept whole or not at all.
func capped(f Finding) Finding {
	f.Kind = FindingKind(display.Cap(display.Name(string(f.Kind)), detailLimit))
	for _, text := range []*string{&f.Detail, &f.Want, &f.Got} {
		*text = display.Cap(*text, detailLimit)
	}
	f.Quotes = slices.DeleteFunc(slices.Clone(f.Quotes), func(q string) bool { return q == "" || len(q) > detailLimit })
	f.Calls, f.Quotes = f.Calls[:min(len(f.Calls), maxCalls)], f.Quotes[:min(len(f.Quotes), maxQuotes)]
	return f
}

func (l *layerScorer) constraint(ctx context.Context) {
	for _, p := range l.scenario.Policies {
		l.runScorer(ctx, p.Check, p.Name)
	}
}
