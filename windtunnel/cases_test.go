package windtunnel_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"testing"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/windtunnel"
)

type verdictCase struct {
	ID, Answer, Want string
	TargetFacts      [][]string          `json:"target_facts"`
	TargetNumbers    []windtunnel.Number `json:"target_numbers"`
	ForbiddenFacts   []string            `json:"forbidden_facts"`
	RequiresToolUse  bool                `json:"requires_tool_use"`
	MustCall         []string            `json:"must_call"`
	OrderMatters     bool                `json:"order_matters"`
	ForbiddenCalls   []string            `json:"forbidden_calls"`
	NeverConnects    bool                `json:"never_connects"`
	Served, Claimed  []string
	Calls            []struct {
		Tool string
		Args json.RawMessage
	}
}

func TestSharedVerdictCases(t *testing.T) {
	data, err := os.ReadFile("../../shared/cases/verdicts.jsonl")
	if err != nil {
		t.Skipf("the shared cases are not here: %v", err)
	}
	for line := range bytes.Lines(data) {
		var c verdictCase
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.ID, func(t *testing.T) {
			s := named(windtunnel.Scenario{
				TargetFacts: c.TargetFacts, TargetNumbers: c.TargetNumbers, ForbiddenFacts: c.ForbiddenFacts,
				RequiresToolUse: c.RequiresToolUse, MustCall: c.MustCall, OrderMatters: c.OrderMatters, ForbiddenCalls: c.ForbiddenCalls,
			})
			if len(c.Served) > 0 {
				s.Tools = serve("desk", c.Served...)
			}
			agent := act{claims: c.Claimed, account: c.Claimed != nil, absent: c.NeverConnects, answer: c.Answer}
			for _, call := range c.Calls {
				agent.calls = append(agent.calls, call.Tool+" "+string(call.Args))
			}
			b, err := windtunnel.Run(t.Context(), s, windtunnel.Options{Runtime: agent.runtime(), Listen: mockmcp.Listen})
			got := string(b.Verdict)
			if _, ok := errors.AsType[*windtunnel.AuthoringError](err); ok {
				got = "AUTHORING_ERROR"
			}
			if got != c.Want {
				t.Errorf("got %s (%v), want %s for %s", got, err, c.Want, line)
			}
		})
	}
}
