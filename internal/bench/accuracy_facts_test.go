package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel"
)

type factCase struct {
	ID, Source, Answer string
	TargetFacts        [][]string          `json:"target_facts"`
	TargetNumbers      []windtunnel.Number `json:"target_numbers"`
	ForbiddenFacts     []string            `json:"forbidden_facts"`
	Want               windtunnel.Verdict
}

func measureFacts(t *testing.T) []*measure {
	right := &measure{name: "Facts: right verdicts", limit: 389}
	passed := &measure{name: "Facts: wrong answers that pass", lowIsGood: true, limit: 4}
	for _, c := range readLines[factCase](t, "public/tau-bench/facts.jsonl") {
		exchange := conversation{Messages: []message{{Role: "user", Text: "Hello."}, {Role: "assistant", Text: c.Answer}}}
		got := score(t, windtunnel.Scenario{TargetFacts: c.TargetFacts, TargetNumbers: c.TargetNumbers, ForbiddenFacts: c.ForbiddenFacts}, exchange.trace())
		key := c.Source[:strings.LastIndex(c.Source, "/")] // without the number of the message
		right.add(key, got.Verdict == c.Want, fmt.Sprintf("%s wants %s: %s", c.ID, c.Want, got.Outcome.Detail))
		if c.Want == windtunnel.Fail {
			passed.add(key, got.Verdict == windtunnel.Pass, c.ID)
		}
	}
	return []*measure{right, passed}
}
