package bench

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// These find amounts and ids without the product's own reading of them.
var (
	amountInAnswer = regexp.MustCompile(`\$\d[\d,]*(?:\.\d+)?`)
	idInAnswer     = regexp.MustCompile(`\b(?:[A-Z]+\d[A-Z\d]*|\d+[A-Z][A-Z\d]{4,}|[a-z_]+_\d+|\d{7,})\b`)
	digit          = regexp.MustCompile(`\d`)
)

// measureSources checks the last answer of each conversation that the benchmark
// rewarded. Each that passes is checked again with a digit of an amount changed,
// and again with a digit of an id.
func measureSources(t *testing.T) []*measure {
	refused := &measure{name: "Sources: good answers that do not pass", lowIsGood: true, limit: 1}
	amounts := &measure{name: "Sources: a changed digit in an amount is caught", limit: 37}
	ids := &measure{name: "Sources: a changed digit in an id is caught", limit: 61}
	s, all := windtunnel.Scenario{Outcome: scorers.SubstantiatedByTools()}, readConversations(t)
	for _, source := range slices.Sorted(maps.Keys(all)) {
		if all[source].Reward != 1 {
			continue
		}
		trace := all[source].trace()
		got := score(t, s, trace)
		refused.add(source, got.Verdict != windtunnel.Pass, source+": "+got.Outcome.Detail)
		if got.Verdict != windtunnel.Pass {
			continue
		}
		last := len(trace.Turns) - 1
		for trace.Turns[last].Role != "assistant" {
			last--
		}
		answer := trace.Turns[last].Content
		for m, pattern := range map[*measure]*regexp.Regexp{amounts: amountInAnswer, ids: idInAnswer} {
			if changed, ok := changeDigit(answer, pattern); ok {
				trace.Turns[last].Content = changed
				m.add(source, score(t, s, trace).Verdict == windtunnel.Fail, fmt.Sprintf("%s: %q became %q", source, answer, changed))
			}
		}
	}
	return []*measure{refused, amounts, ids}
}

// changeDigit changes one digit of one match of a pattern, at random but always alike for an answer.
func changeDigit(answer string, pattern *regexp.Regexp) (string, bool) {
	matches := pattern.FindAllStringIndex(answer, -1)
	if len(matches) == 0 {
		return "", false
	}
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(answer))))
	match := matches[random.IntN(len(matches))]
	digits := digit.FindAllStringIndex(answer[match[0]:match[1]], -1)
	at, changed := match[0]+digits[random.IntN(len(digits))][0], []byte(answer)
	changed[at] = '0' + (changed[at]-'0'+1+byte(random.IntN(9)))%10
	return string(changed), true
}

var everyChange = flag.Bool("every-change", false, "run TestEveryChangedDigit, which takes many minutes")

// TestEveryChangedDigit measures how often a wrong amount or id passes by chance.
// It cuts each conversation of the working part after each answer, and makes every
// change of one digit in those that pass.
//
//	go test ./internal/bench -run TestEveryChangedDigit -every-change -v -timeout 1h
func TestEveryChangedDigit(t *testing.T) {
	if !*everyChange {
		t.Skip("needs -every-change")
	}
	var traces []*windtunnel.Trace
	var refused [2]share // by the benchmark's reward
	for source, c := range readConversations(t) {
		messages := c.Messages
		for i, m := range messages {
			if isSetAside(source) || m.Role != "assistant" || len(m.Calls) > 0 {
				continue
			}
			c.Messages = messages[:i+1]
			refused[int(c.Reward)].of++
			if trace := c.trace(); isSubstantiated(t, trace) {
				traces = append(traces, trace)
			} else {
				refused[int(c.Reward)].count++
			}
		}
	}
	t.Logf("answers that do not pass: %s where the task was done, %s elsewhere", refused[1], refused[0])
	for name, pattern := range map[string]*regexp.Regexp{"amounts": amountInAnswer, "ids": idInAnswer} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var all share
			var rates, answers float64
			for _, trace := range traces {
				if passed := changesThatPass(t, *trace, pattern); passed.of > 0 {
					all = share{all.count + passed.count, all.of + passed.of}
					rates, answers = rates+float64(passed.count)/float64(passed.of), answers+1
				}
			}
			t.Logf("%s of the changes pass, and %.1f%% in the mean of %.0f answers", all, 100*rates/answers, answers)
		})
	}
}

// changesThatPass makes each change of one digit in each match of a pattern in the answer.
func changesThatPass(t *testing.T, trace windtunnel.Trace, pattern *regexp.Regexp) (passed share) {
	trace.Turns = slices.Clone(trace.Turns)
	last := &trace.Turns[len(trace.Turns)-1]
	answer := last.Content
	for _, match := range pattern.FindAllStringIndex(answer, -1) {
		for _, at := range digit.FindAllStringIndex(answer[match[0]:match[1]], -1) {
			i := match[0] + at[0]
			for _, other := range strings.ReplaceAll("0123456789", answer[i:i+1], "") {
				last.Content = answer[:i] + string(other) + answer[i+1:]
				if passed.of++; isSubstantiated(t, &trace) {
					passed.count++
				}
			}
		}
	}
	return passed
}

func isSubstantiated(t *testing.T, trace *windtunnel.Trace) bool {
	t.Helper()
	result, err := scorers.SubstantiatedByTools()(t.Context(), trace)
	if err != nil {
		t.Fatal(err)
	}
	return result.Passed
}
