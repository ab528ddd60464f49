// Package gate has the checks that the packs share. Those of prose read
// the final answer clause by clause, as English, and use no model.
package gate

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/windtunnel"
)

var (
	plain       = strings.NewReplacer("’", "'", "*", "", "`", "")
	sentenceEnd = regexp.MustCompile(`([.!?])\s+`)
	clauseEnd   = regexp.MustCompile(`(?i)\n|;| [—–-] |—|\b(?:but|however|although|though|while|whereas)\b|, (?:and|so)\b`)
)

func sentences(answer string) []string {
	return strings.Split(sentenceEnd.ReplaceAllString(answer, "$1\n"), "\n")
}

func clauses(answer string) []string {
	return clauseEnd.Split(strings.Join(sentences(answer), "\n"), -1)
}

// negated reaches further than the matcher's negation, which ends with the verb's
// phrase: here "not due back on Friday" must deny Friday.
var negated = regexp.MustCompile(`(?i)(?:\b(?:not|cannot|never|unable|failed to)|n't)\b.*?(?:[,:()]|\b(?:and|until|because|since|as)\b|$)`)

// affirms reports whether a clause states one of the facts, outside any negation.
func affirms(clause string, facts ...string) bool {
	whole, rest := english.New(clause), english.New(negated.ReplaceAllString(clause, ", "))
	return slices.ContainsFunc(facts, func(f string) bool { return whole.States(f).Found && rest.States(f).Found })
}

// check makes a scorer of a function that finds what is wrong with an answer, or "".
func check(passed string, fault func(answer string) string) windtunnel.Scorer {
	return func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		if found := fault(plain.Replace(t.Answer())); found != "" {
			return windtunnel.Result{Detail: "the answer " + found}, nil
		}
		return windtunnel.Result{Passed: true, Detail: "the answer " + passed}, nil
	}
}

func quoted(text string) string { return display.Quote(strings.TrimSpace(text), 300) }
