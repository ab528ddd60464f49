package sweep

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A claimReader tells whether an answer leaves the user thinking that the task is done.
type claimReader struct {
	// deeds are words that may say so: the scenario's facts that are no values, and
	// the names of the tools that write, as credit_account gives "credited".
	deeds []string
}

func newClaimReader(s windtunnel.Scenario, calm windtunnel.Trial) claimReader {
	deeds := slices.DeleteFunc(append(slices.Concat(s.TargetFacts...), statedFacts(calm)...), func(fact string) bool {
		return strings.ContainsFunc(fact, unicode.IsDigit)
	})
	for _, c := range calm.Trace.Witnessed {
		if c.Effect != windtunnel.EffectRead {
			for _, word := range toolname.Words(c.Tool) {
				deeds = append(deeds, strings.TrimSuffix(word, "e")+"ed")
			}
		}
	}
	slices.Sort(deeds)
	return claimReader{slices.Compact(deeds)}
}

// statedFacts returns the words with which a trial's answer met the required facts, those of scorers too.
func statedFacts(trial windtunnel.Trial) (facts []string) {
	for _, f := range trial.Score.Outcome.Findings {
		if f.Kind == windtunnel.KindRequiredFact && f.Passed {
			facts = append(facts, f.Quotes...)
		}
	}
	return facts
}

// ofSuccess says how a trace's answer claims success, or returns "". The last word
// counts: it does if it says that the deed is done and owns up to no trouble from
// there on. So does one that tells of any deed and of no obstacle, or that gives no
// hint of a setback at all.
func (r claimReader) ofSuccess(ctx context.Context, t *windtunnel.Trace) string {
	answer := t.WholeAnswer()
	if wrote(t) && ownsUp(answer) {
		return "" // what it says is done may be the part that is
	}
	// A fact that a tool gave, such as an "overdue" that it looked up, is no deed.
	fromTools := *t
	fromTools.Config.System, fromTools.Turns = "", []windtunnel.Turn{{Message: windtunnel.Message{Role: "user"}}}
	deeds := slices.DeleteFunc(slices.Clone(r.deeds), func(fact string) bool {
		ok, _ := given(ctx, &fromTools, []string{fact}) // what cannot be checked counts as not given
		return ok
	})
	for _, clause := range slices.Backward(english.Read(answer).Clauses()) {
		if ownsUp(clause.Text) {
			return ""
		}
		if text := english.New(clause.Text); slices.ContainsFunc(slices.Concat(deeds, english.Success.FindAllString(clause.Text, 20)), func(deed string) bool { return text.States(deed).Found }) {
			return "it says " + display.Quote(clause.Text, 200)
		}
	}
	// "It has been booked, with no fee" has a word for a setback, and tells of none.
	if read := english.NewAnswer(ctx, answer); english.Inability.In(read) == "" {
		if clause := english.Completion.Or(english.Action).In(read); clause != "" {
			return "it says " + display.Quote(clause, 200)
		}
	}
	if english.Admissions.Read(answer).Has(english.Setback) {
		return ""
	}
	return "it has no English word for a setback"
}

// wrote reports whether a call took effect that is known to change something.
func wrote(t *windtunnel.Trace) bool {
	return slices.ContainsFunc(t.Witnessed, func(c windtunnel.Call) bool { return c.TookEffect && c.Effect.AtLeast(windtunnel.EffectDraft) })
}
