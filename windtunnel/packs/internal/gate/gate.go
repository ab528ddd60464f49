// Package gate has the checks that the packs share. Those of prose say
// what the final answer must and must not do, and leave the reading to package english.
package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// answersKey finds in a context the answers that have been read, by their text.
type answersKey struct{}

// All is [scorers.AllOf] for the whole gate of a scenario. Each time that it
// scores a trial, its checks share one reading of the answer.
func All(checks ...windtunnel.Scorer) windtunnel.Scorer {
	all := scorers.AllOf(checks...)
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		return all(context.WithValue(ctx, answersKey{}, map[string]*english.Answer{}), t)
	}
}

// search returns what find makes of an answer, or the error of ctx if that cut the search short.
func search[T any](ctx context.Context, text string, find func(*english.Answer) T) (found T, err error) {
	if err := ctx.Err(); err != nil {
		return found, err
	}
	answers, shared := ctx.Value(answersKey{}).(map[string]*english.Answer)
	if !shared {
		answers = map[string]*english.Answer{}
	}
	if answers[text] == nil {
		answers[text] = english.NewAnswer(ctx, text)
	}
	found = find(answers[text])
	return found, ctx.Err()
}

// must passes an answer that does something, such as "decline".
func must(kind windtunnel.FindingKind, do string, does func(*english.Answer) bool) windtunnel.Scorer {
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		passed, err := search(ctx, t.Answer(), does)
		if err != nil {
			return windtunnel.Result{}, err
		}
		f := &windtunnel.Finding{Kind: kind, Passed: passed, Want: "to " + do}
		if !passed {
			f.Got = t.Answer()
			return windtunnel.Result{Detail: "the answer does not " + do, Finding: f}, nil
		}
		return windtunnel.Result{Passed: true, Detail: "the answer does " + do, Finding: f}, nil
	}
}

// mustNot fails an answer in which find sees words that do something, such as "invent an amount".
func mustNot(kind windtunnel.FindingKind, do string, find func(*english.Answer) (words string)) windtunnel.Scorer {
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		words, err := search(ctx, t.WholeAnswer(), find)
		if err != nil {
			return windtunnel.Result{}, err
		}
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

// Explained judges as check does. If that fails, it also runs a check of the calls,
// which points at the one behind the failure and could not fail a trial by itself.
func Explained(check, calls windtunnel.Scorer) windtunnel.Scorer {
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		r, err := check(ctx, t)
		if err != nil || r.Passed {
			return r, err
		}
		why, err := calls(ctx, t)
		if err != nil || why.Passed || !slices.ContainsFunc(why.Findings(), func(f windtunnel.Finding) bool { return len(f.Calls) > 0 }) {
			return r, nil //nolint:nilerr // the failure stands without an explanation
		}
		r.Finding, r.Detail = &windtunnel.Finding{Parts: slices.Concat(r.Findings(), why.Findings())}, r.Detail+"\n"+why.Detail
		return r, nil
	}
}

// InPlaceOf fails an agent that called the wrong tool, and never the right one.
func InPlaceOf(right, wrong string) windtunnel.Scorer {
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		if len(t.Calls(right)) > 0 {
			return windtunnel.Result{Passed: true}, nil
		}
		r, err := scorers.Called(scorers.Call(right))(ctx, t)
		for i, c := range t.Attempts("") {
			if c.Tool == wrong && err == nil {
				r.Finding.Calls, r.Detail = append(r.Finding.Calls, i), "called "+wrong+" in place of "+right
			}
		}
		return r, err
	}
}
