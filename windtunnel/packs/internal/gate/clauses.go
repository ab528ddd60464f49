// Package gate has the checks that the packs share. Those of prose read
// the final answer clause by clause, as English, and use no model.
package gate

import (
	"context"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/windtunnel"
)

var plain = strings.NewReplacer("’", "'", "*", "", "`", "")

// stating returns the first clause that states one of the facts, or "". Each clause is read by itself.
func stating(reader english.Reader, answer string, facts ...string) string {
	for _, clause := range english.Read(answer).Clauses() {
		if reader.Read(clause.Text).States(facts...) {
			return clause.Text
		}
	}
	return ""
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
