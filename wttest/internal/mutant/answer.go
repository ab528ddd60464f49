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
	if denial := sentence.ReplaceAllStringFunc(answer, deny); denial != answer {
		add("denies_answer", denial, "a word in TargetFacts that says what is so or what was done, and not only an id or an amount")
	}
	return mutants
}

var (
	sentence  = regexp.MustCompile(`\S(?s:.*?)(?:[.!?;]+(?:\s|$)|\n|$)`)
	negation  = regexp.MustCompile(`(?i)\b(?:(can)(?:not|['’]t)|(w)on['’]t|(\w+)n['’]t)\b| (?:not|never)\b`)
	auxiliary = regexp.MustCompile(`(?i)(?:\b(?:am|is|are|was|were|has|have|had|will|can|could|should|must)|\b(?:I|we|you|they)['’](?:ve|ll|m|re))\b`)
)

// deny returns the opposite of a statement, and a question as it is.
func deny(s string) string {
	if strings.HasSuffix(strings.TrimSpace(s), "?") {
		return s
	}
	if at := negation.FindStringSubmatchIndex(s); at != nil {
		verb := string(negation.ExpandString(nil, "$1$2$3", s, at))
		if at[4] >= 0 {
			verb += "ill"
		}
		return s[:at[0]] + verb + s[at[1]:]
	}
	if at := auxiliary.FindStringIndex(s); at != nil {
		return s[:at[1]] + " not" + s[at[1]:]
	}
	return "It is not true that " + s
}
