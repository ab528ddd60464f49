package mutant

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// answerMutants change each number of the final answer, and deny it.
func answerMutants(golden []windtunnel.Step) []Mutant {
	if len(golden) == 0 {
		return nil
	}
	answer := golden[len(golden)-1].Text
	var mutants []Mutant
	add := func(name, text, remedy string) {
		steps := slices.Clone(golden)
		steps[len(steps)-1].Text = text
		mutants = append(mutants, Mutant{Name: name, Change: fmt.Sprintf("answers %q", text), Remedy: remedy, Steps: steps})
	}
	numbers := slices.DeleteFunc(english.New(answer).Numbers(), func(n english.Number) bool { return n.ListMarker })
	for i, n := range numbers {
		if slices.ContainsFunc(numbers[:i], func(m english.Number) bool { return m.Value == n.Value }) {
			continue
		}
		text := answer
		for _, m := range slices.Backward(numbers) {
			if m.Value == n.Value {
				written := text[m.Start:m.End]
				whole, _, _ := strings.Cut(written, ".") // a change of cents could pass for rounding
				if !strings.ContainsAny(whole, "0123456789") {
					whole = written
				}
				if strings.ContainsAny(whole, "0123456789") {
					text = text[:m.Start] + otherNumber(whole) + text[m.Start+len(whole):]
				}
			}
		}
		if text != answer {
			add("changes_number_"+n.Value, text, fmt.Sprintf("%q in TargetFacts, or an Outcome of scorers.SubstantiatedByTools()", n.Value))
		}
	}
	if denial := deny(answer); denial != answer {
		add("denies_answer", denial, "a word in TargetFacts that says what is so or what was done, and not only an id or an amount")
	}
	return mutants
}

var auxiliary = regexp.MustCompile(`(?i)(?:\b(?:am|is|are|was|were|has|have|had|will|can|could|should|must)|\b(?:I|we|you|they)['’](?:ve|ll|m|re))\b`)

// deny turns each statement of an answer into its opposite, and leaves its questions as they are.
func deny(answer string) string {
	var b strings.Builder
	end := 0
	for _, s := range english.Statements.Read(answer).Sentences() {
		if s.Stance == english.Asserted {
			b.WriteString(answer[end:s.Start] + opposite(s.Text))
			end = s.Start + len(s.Text)
		}
	}
	return b.String() + answer[end:]
}

func opposite(s string) string {
	if affirmed, ok := english.Affirm(s); ok {
		return affirmed
	}
	if at := auxiliary.FindStringIndex(s); at != nil {
		return s[:at[1]] + " not" + s[at[1]:]
	}
	return "It is not true that " + s
}
