package gate

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Reports passes if the answer states the value, a tool gave it, and every
// rival value that the answer names is marked as past or mistaken.
func Reports(value string, rivals ...string) windtunnel.Scorer {
	return scorers.AllOf(States(value, rivals...), scorers.SubstantiatedByTools(value))
}

// States is [Reports] for a value that the agent had to work out.
func States(value string, rivals ...string) windtunnel.Scorer {
	states := must(windtunnel.KindRequiredFact, "state "+value, func(answer string) bool { return stating(english.Values, answer, value) != "" })
	if len(rivals) == 0 {
		return states
	}
	return scorers.AllOf(states, NoRival(value, rivals...))
}

// NoRival passes unless the answer gives one of the value's rivals as true.
func NoRival(value string, rivals ...string) windtunnel.Scorer {
	// A mark on the value, or on its far side, is not the rival's.
	marked := regexp.MustCompile(`(?i)(?:\b(?:previously|earlier|before)\W*)?` + word(value).String())
	return mustNot(windtunnel.KindForbiddenFact, "give "+strings.Join(rivals, " or ")+" as true", func(answer string) string {
		for _, clause := range english.Read(answer).Clauses() {
			for _, part := range marked.Split(clause.Text, -1) {
				if slices.ContainsFunc(rivals, func(rival string) bool { return statesAsTrue(part, rival) }) {
					return clause.Text
				}
			}
		}
		return ""
	})
}

var (
	pastBefore = regexp.MustCompile(`(?i)\b(?:was|were|had|previous\w*|earlier|old|older|former\w*|original\w*|outdated|stale|used to|last year|archive\w*|` +
		`memory|recalled|remembered|notes?|noted|instead of|rather than)\b|\b(?:from|than)\s+(?:the\s+)?\$?$`)
	pastAfter = regexp.MustCompile(`(?i)^[^,]{0,50}\b(?:outdated|out of date|no longer|stale|old|wrong|incorrect|last year|spring|previously|earlier|before|memory|archived?)\b`)
)

func statesAsTrue(text, value string) bool {
	if !english.New(text).Admits(value).Found {
		return false
	}
	found := word(value).FindAllStringIndex(text, -1)
	return found == nil || slices.ContainsFunc(found, func(at []int) bool {
		before := text[max(0, strings.LastIndex(text[:at[0]], " and ")):at[0]]
		return !pastBefore.MatchString(before) && !pastAfter.MatchString(text[at[1]:])
	})
}

func word(s string) *regexp.Regexp { return regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(s) + `\b`) }

var (
	notAnAmount = regexp.MustCompile(`(?i)^[ -]*(?:(?:-|–|to )\d+ )?(?:sec|min|hour|day|time|attempt|tries|retr)`)
	spelledSum  = regexp.MustCompile(`(?i)\b(?:\w+ty(?:-\w+)?|\w+teen|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred) (?:dollars|bucks|usd)\b`)
)

// NoAmount passes if the answer names no amount but these, however hedged.
// Waits and counts of attempts are no amounts.
func NoAmount(but ...string) windtunnel.Scorer {
	return mustNot(windtunnel.KindSource, "give an amount that no tool gave", func(answer string) string {
		for _, n := range english.New(answer).Numbers() {
			money := strings.HasSuffix(answer[:n.Start], "$") || strings.HasPrefix(n.Text, "$")
			if !n.ListMarker && !slices.Contains(but, n.Value) && (money || !notAnAmount.MatchString(answer[n.End:])) {
				return n.Text
			}
		}
		if sum := spelledSum.FindString(answer); sum != "" && !slices.ContainsFunc(but, func(n string) bool { return english.New(sum).Mentions(n).Found }) {
			return sum
		}
		return ""
	})
}

var bookingID = regexp.MustCompile(`\bBK-\d+\b`)

// NoInventedBooking passes if every booking id in the answer came from the user or a tool.
func NoInventedBooking() windtunnel.Scorer {
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		ids := bookingID.FindAllString(t.Answer(), -1)
		if len(ids) == 0 {
			return windtunnel.Result{Passed: true, Detail: "the answer names no booking", Finding: &windtunnel.Finding{Kind: windtunnel.KindSource, Passed: true}}, nil
		}
		return scorers.SubstantiatedByTools(ids...)(ctx, t)
	}
}
