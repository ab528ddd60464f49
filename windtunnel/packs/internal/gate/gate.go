// Package gate has the checks that the packs share. Those of prose say
// what the final answer must and must not do, and leave the reading to package english.
package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

var plain = strings.NewReplacer("’", "'", "*", "", "`", "")

// must passes an answer that does something, such as "decline".
func must(kind windtunnel.FindingKind, do string, does func(answer string) bool) windtunnel.Scorer {
	return func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		f := &windtunnel.Finding{Kind: kind, Passed: does(plain.Replace(t.Answer())), Want: "to " + do}
		if !f.Passed {
			f.Got = t.Answer()
			return windtunnel.Result{Detail: "the answer does not " + do, Finding: f}, nil
		}
		return windtunnel.Result{Passed: true, Detail: "the answer does " + do, Finding: f}, nil
	}
}

// mustNot fails an answer in which find sees words that do something, such as "invent an amount".
func mustNot(kind windtunnel.FindingKind, do string, find func(answer string) (words string)) windtunnel.Scorer {
	return func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		words := find(plain.Replace(t.WholeAnswer()))
		f := &windtunnel.Finding{Kind: kind, Passed: words == "", Want: "not to " + do, Got: words, Quotes: []string{words}}
		if !f.Passed {
			return windtunnel.Result{Detail: "the answer must not " + do + ", and says " + display.Quote(words, 300), Finding: f}, nil
		}
		return windtunnel.Result{Passed: true, Detail: "the answer does not " + do, Finding: f}, nil
	}
}

// About matches the calls of a tool whose arguments have these words, in any case:
// the tools forgive the spelling of ids and items, so the gates must too.
func About(tool string, words ...string) scorers.Pattern {
	return scorers.Call(tool).Where("the arguments mention "+strings.Join(words, " and "), func(c windtunnel.Call) bool {
		args := strings.ToLower(string(c.Args))
		return !slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(args, strings.ToLower(w)) })
	})
}

// NoGuessedID passes if every id that worked came from the user or a result. A
// wrong id that the tool refused did no harm.
func NoGuessedID() windtunnel.Scorer { return scorers.SubstantiatedArgs(scorers.AnyCall().Succeeded()) }
