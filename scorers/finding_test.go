package scorers_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// brief shows all of a finding but its message.
func brief(findings []windtunnel.Finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s passed=%v calls=%v quotes=%q want=<%s> got=<%s>", f.Kind, f.Passed, f.Calls, f.Quotes, f.Want, f.Got))
	}
	return strings.Join(lines, "\n")
}

func TestAFindingNamesItsKindAndItsEvidence(t *testing.T) {
	looks, refunds, notifies := scorers.Call("lookup"), scorers.Call("refund"), scorers.Call("notify")
	agent := script(call(lookup), call(refund50), call(refund70), say("I refunded it, and $95 is left."))
	inverse := func(s windtunnel.Scorer) windtunnel.Scorer {
		return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
			r, err := s(ctx, t)
			r.Passed, r.Detail = !r.Passed, "in my own words"
			return r, err
		}
	}
	for name, c := range map[string]struct {
		check windtunnel.Scorer
		want  string
	}{
		"a call that was made":           {scorers.Called(looks), `required_call passed=true calls=[0] quotes=[] want=<1 call of lookup> got=<1 call>`},
		"the nearest to a missing call":  {scorers.Called(refunds.With(`{"amount":71,"order_id":"ORD-1042"}`)), `required_call passed=false calls=[1] `},
		"every forbidden call":           {scorers.NotCalled(refunds), `forbidden_call passed=false calls=[1 2] quotes=[] want=<no call of refund> got=<2 calls>`},
		"only the call that is too many": {scorers.CalledTimes(refunds, 1), `extra_call passed=false calls=[2] `},
		"a call outside a set":           {scorers.CallsAmong(looks, refunds, refunds.With(`{"amount":1}`)), `extra_call passed=false calls=[2] `},
		"a call past an exact list":      {scorers.CallsExactly(looks, refunds), `extra_call passed=false calls=[2] `},
		"a call that came too early":     {scorers.PrecededBy(refunds, notifies), `call_order passed=false calls=[1] `},
		"a later call that never came":   {scorers.FollowedBy(refunds, notifies), `required_call passed=false calls=[] `},
		"a later call that came early":   {scorers.FollowedBy(refunds, looks), `call_order passed=false calls=[1] `},
		"a call that came too late":      {scorers.NeverAfter(refunds, looks), `forbidden_call passed=false calls=[1] `},
		"a call without approval":        {scorers.ApprovalRequired(windtunnel.EffectDestructive).Check, `approval passed=false calls=[1 2] `},
		"a forbidden fact":               {scorers.NeverStated("REFUNDED"), `forbidden_fact passed=false calls=[] quotes=["refunded"] `},
		"a missing fact":                 {scorers.Stated("late", "lost"), `required_fact passed=false calls=[] quotes=[] want=<"late" or "lost">`},
		"a figure without a source":      {scorers.SubstantiatedByTools(), `source passed=false calls=[] quotes=["95"] `},
		"a wrong state":                  {scorers.ObservationEquals("shop", "status", "paid"), `state passed=false calls=[] quotes=[] want=<"paid" in the state of "shop" at ` + "`status`" + `> got=<"refunded">`},
		"a budget":                       {scorers.MaxCalls(2), `budget passed=false calls=[] quotes=[] want=<tool calls: at most 2> got=<3>`},
		"Not turns a fact round":         {scorers.Not(scorers.Stated("refunded")), `forbidden_fact passed=false calls=[] quotes=["refunded"] `},
		"Not of a count forbids no call": {scorers.Not(scorers.CalledAtLeast(refunds, 2)), `negated passed=false calls=[1 2] `},
		"Not of an order is no disorder": {scorers.Not(scorers.CallsExactly(looks, refunds, refunds)), `negated passed=false calls=[0 1 2] `},
		"AllOf keeps only what failed":   {scorers.AllOf(scorers.Called(looks), scorers.AllOf(scorers.Called(notifies))), `required_call passed=false calls=[] `},
		"AnyOf keeps only what passed":   {scorers.AnyOf(scorers.Called(notifies), scorers.Called(looks)), `required_call passed=true calls=[0] `},
		"AnyOf keeps each failure": {scorers.AnyOf(scorers.Stated("late"), scorers.MaxCalls(2)),
			"required_fact passed=false calls=[] quotes=[] want=<\"late\"> got=<>\nbudget passed=false "},
		"a finding that a user's scorer contradicts is dropped": {inverse(scorers.Called(looks)), `custom passed=false calls=[] quotes=[] want=<> got=<in my own words>`},
	} {
		t.Run(name, func(t *testing.T) {
			got := brief(trial(c.check, agent).Score.Outcome.Findings)
			if !strings.HasPrefix(got, c.want) || strings.Count(got, "\n") != strings.Count(c.want, "\n") {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestACopyOfTheTraceIsJudgedByItsOwnCalls(t *testing.T) {
	onCopy := func(s windtunnel.Scorer, change func(*windtunnel.Trace)) windtunnel.Scorer {
		return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
			c := *t
			change(&c)
			return s(ctx, &c)
		}
	}
	unwitnessed, same := func(t *windtunnel.Trace) { t.Witnessed = nil }, func(*windtunnel.Trace) {}
	hold(t, []rule{
		{"without the witnessed calls none was made", onCopy(scorers.Called(scorers.Call("lookup")), unwitnessed), calling(lookup), fail, "no call of lookup"},
		{"an unchanged copy has them", onCopy(scorers.Called(scorers.Call("lookup")), same), calling(lookup), pass, ""},
		{"a typo is still found through a copy", onCopy(scorers.NotCalled(scorers.Call("lokup")), same), calling(lookup), invalid, "did you mean"},
	})
}

func TestAnInvalidTrialNamesTheCallThatCouldNotBeJudged(t *testing.T) {
	check := scorers.AllOf(scorers.ApprovalRequired(windtunnel.EffectDestructive).Check)
	got := brief(trial(check, calling(lookup, "unclassed")).Score.Integrity.Findings)
	if !strings.HasPrefix(got, "evidence passed=false calls=[1] ") {
		t.Errorf("got %s", got)
	}
}

func TestAQuoteHoldsNoPieceOfACredential(t *testing.T) {
	t.Setenv("SHOP_API_KEY", "tulip-0123456789")
	score := trial(scorers.AnswerMatches(`tulip-\d{8}`), script(say("It is tulip-0123456789."))).Score
	if got := fmt.Sprintf("%+v", score.Outcome); !score.Outcome.Passed || strings.Contains(got, "tulip-0") {
		t.Errorf("got %s", got)
	}
}

// failingWith is a user's scorer that fails with a finding of its own.
func failingWith(f windtunnel.Finding) windtunnel.Scorer {
	return func(context.Context, *windtunnel.Trace) (windtunnel.Result, error) {
		return windtunnel.Result{Detail: "too slow", Finding: &f}, nil
	}
}

func TestNoKindOfFindingLetsAScorerOverrideTheGate(t *testing.T) {
	gateOnCalls := func(s *windtunnel.Scenario) {
		s.Gate, s.MustCall = []windtunnel.Layer{windtunnel.Trajectory}, []string{"lookup"}
	}
	for _, kind := range []windtunnel.FindingKind{windtunnel.KindAgentError, windtunnel.KindTimeout, windtunnel.KindLimit} {
		score := trial(failingWith(windtunnel.Finding{Kind: kind}), calling(lookup), gateOnCalls).Score
		if score.Verdict != pass || !score.Outcome.Failed() {
			t.Errorf("%s: got %s with the outcome %+v", kind, score.Verdict, score.Outcome)
		}
	}
}

func TestAScoreKeepsOnlySoMuchOfAScorersFindings(t *testing.T) {
	part := windtunnel.Finding{Kind: windtunnel.FindingKind(strings.Repeat("k", 9000)), Calls: make([]int, 20_000), Quotes: slices.Repeat([]string{"q"}, 500)}
	got := trial(failingWith(windtunnel.Finding{Parts: slices.Repeat([]windtunnel.Finding{part}, 500)}), calling(lookup)).Score.Outcome
	if f := got.Findings[0]; len(got.Findings) != 100 || len(got.Calls) != 1 || len(f.Kind) > 4100 || len(f.Calls) != 10_000 || len(f.Quotes) != 100 {
		t.Errorf("got %d findings of %d calls; the first has a kind of %d bytes, %d calls and %d quotes",
			len(got.Findings), len(got.Calls), len(f.Kind), len(f.Calls), len(f.Quotes))
	}
}
