package bench

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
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

var sampleChanges = flag.Bool("sample-changes", false, "run TestSampleOfChangedDigits, which takes up to a minute")

// TestSampleOfChangedDigits measures how often a wrong amount or id passes by chance,
// on more answers than measureSources has. It cuts each conversation of the working
// part after each answer, and changes a digit in those that pass.
//
//	go test ./internal/bench -run TestSampleOfChangedDigits -sample-changes -v
func TestSampleOfChangedDigits(t *testing.T) {
	if !*sampleChanges {
		t.Skip("needs -sample-changes")
	}
	var refused, amounts, ids share
	for source, c := range readConversations(t) {
		messages := c.Messages
		for i, m := range messages {
			if isSetAside(source) || m.Role != "assistant" || len(m.Calls) > 0 {
				continue
			}
			c.Messages = messages[:i+1]
			trace := c.trace()
			passed := isSubstantiated(t, trace)
			if c.Reward == 1 {
				refused = refused.with(!passed)
			}
			for caught, pattern := range map[*share]*regexp.Regexp{&amounts: amountInAnswer, &ids: idInAnswer} {
				if changed, ok := changeDigit(m.Text, pattern); ok && passed {
					trace.Turns[len(trace.Turns)-1].Content = changed
					*caught = caught.with(!isSubstantiated(t, trace))
				}
			}
		}
	}
	t.Logf("answers of rewarded conversations that do not pass: %s", refused)
	t.Logf("a changed digit is caught in an amount: %s, and in an id: %s", amounts, ids)
}

// with returns the share after one more case.
func (s share) with(counts bool) share {
	if s.of++; counts {
		s.count++
	}
	return s
}

func isSubstantiated(t *testing.T, trace *windtunnel.Trace) bool {
	t.Helper()
	result, err := scorers.SubstantiatedByTools()(t.Context(), trace)
	if err != nil {
		t.Fatal(err)
	}
	return result.Passed
}
