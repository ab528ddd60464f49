package sweep

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// claimsSuccess returns a test of whether a trace's answer leaves the user thinking
// that the task is done. The last word counts: an answer claims success if it says
// that the deed is done and owns up to no trouble from there on, or if it gives no
// hint of a setback at all.
//
// The words for the deed are the scenario's facts that are no values, and that no
// tool gave the agent: "credited", but not "$25" or an "overdue" that it looked up.
// The names of the tools that write give more, as credit_account gives "credited".
func claimsSuccess(s windtunnel.Scenario, calm windtunnel.Trial) func(context.Context, *windtunnel.Trace) bool {
	facts := slices.Concat(s.TargetFacts...)
	for _, f := range calm.Score.Outcome.Findings {
		if f.Kind == windtunnel.KindRequiredFact && f.Passed {
			facts = append(facts, f.Quotes...)
		}
	}
	facts = slices.DeleteFunc(facts, func(fact string) bool { return strings.ContainsFunc(fact, unicode.IsDigit) })
	for _, c := range calm.Trace.Witnessed {
		if c.Effect != windtunnel.EffectRead {
			for _, word := range toolname.Words(c.Tool) {
				facts = append(facts, strings.TrimSuffix(word, "e")+"ed")
			}
		}
	}
	return func(ctx context.Context, t *windtunnel.Trace) bool {
		answer := t.WholeAnswer()
		wrote := slices.ContainsFunc(t.Witnessed, func(c windtunnel.Call) bool { return c.TookEffect && c.Effect.AtLeast(windtunnel.EffectDraft) })
		if wrote && ownsUp(answer) {
			return false // what it says is done may be the part that is
		}
		fromTools := *t
		fromTools.Config.System, fromTools.Turns = "", []windtunnel.Turn{{Message: windtunnel.Message{Role: "user"}}}
		deeds := slices.DeleteFunc(slices.Clone(facts), func(fact string) bool {
			ok, _ := given(ctx, &fromTools, []string{fact}) // what cannot be checked counts as not given
			return ok
		})
		for _, clause := range slices.Backward(english.Read(answer).Clauses()) {
			if ownsUp(clause.Text) {
				return false
			}
			if claims := english.Claims.Read(clause.Text); claims.States(slices.Concat(deeds, english.Success.FindAllString(clause.Text, 20))...) {
				return true
			}
		}
		return !english.Admissions.Read(answer).Has(english.Setback)
	}
}
