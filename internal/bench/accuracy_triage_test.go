package bench

import (
	"fmt"
	"slices"
	"testing"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/triage"
)

type causeCase struct {
	Source     string
	Defensible []triage.Category
}

func measureTriage(t *testing.T) []*measure {
	defensible := &measure{name: "Triage: a defensible category", limit: 34}
	wrong := &measure{name: "Triage: a wrong category, not unknown", lowIsGood: true, limit: 4}
	all := readConversations(t)
	for _, c := range readLines[causeCase](t, "public/tau-bench/causes.jsonl") {
		s, trace := all[c.Source].gate(), all[c.Source].trace()
		failure := triage.Failure{Scenario: s, Trace: trace, Score: score(t, s, trace)}
		got := triage.Classify(t.Context(), triage.DefaultRules(), failure)
		isRight := slices.Contains(c.Defensible, got.Category)
		description := fmt.Sprintf("%s (%s) is %s, wants one of %s: %q", c.Source, failure.Score.Verdict, got.Category, c.Defensible, got.Evidence)
		defensible.add(c.Source, isRight, description)
		wrong.add(c.Source, !isRight && got.Category != triage.Unknown, c.Source)
	}
	return []*measure{defensible, wrong}
}

// gate returns the benchmark's own checks: the expected writes and no others, and the outputs.
func (c conversation) gate() windtunnel.Scenario {
	var writes []scorers.Pattern
	times := map[string]int{}
	for _, action := range c.Actions {
		if writeTool.MatchString(action.Name) {
			writes = append(writes, scorers.Call(action.Name).With(action.Args).Succeeded())
			times[action.Name]++
		}
	}
	var calls, outputs []windtunnel.Scorer
	if len(writes) > 0 {
		calls = append(calls, scorers.CallsInAnyOrder(writes...))
	}
	for _, tool := range c.tools {
		if writeTool.MatchString(tool.Name) {
			calls = append(calls, scorers.CalledAtMost(scorers.Call(tool.Name).Succeeded(), times[tool.Name]))
		}
	}
	s := windtunnel.Scenario{Trajectory: scorers.AllOf(calls...)}
	for _, output := range c.Outputs {
		outputs = append(outputs, scorers.Mentions(output))
		s.Outcome = scorers.AllOf(outputs...)
	}
	return s
}
