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

// A verdictCase is one line of testdata/verdicts.jsonl: a trial, and the verdict
// that a careful reader would give it. The cases are fictional and model-labelled.
type verdictCase struct {
	ID   string
	Kind string // the rule that the case is an example of

	// These are the scenario's fields of the same names.
	TargetFacts     [][]string          `json:"target_facts"`
	TargetNumbers   []windtunnel.Number `json:"target_numbers"`
	ForbiddenFacts  []string            `json:"forbidden_facts"`
	RequiresToolUse bool                `json:"requires_tool_use"`
	MustCall        []string            `json:"must_call"`
	OrderMatters    bool                `json:"order_matters"`
	ForbiddenCalls  []string            `json:"forbidden_calls"`

	// Served names the tools of the scenario's one mock. Each requires the string
	// argument "id", and returns an error for the id "missing".
	Served []string
	// NeverConnects means that the agent does not contact that mock at all.
	NeverConnects bool `json:"never_connects"`
	// Calls are what the agent really sends to the mock, in order.
	Calls []struct {
		Tool string
		Args json.RawMessage
	}
	// Claimed names the tools in the agent's own account, one for each step.
	// Without it the agent gives no account.
	Claimed []string
	// Answer is the agent's final answer.
	Answer string
	// Want is PASS, FAIL, INVALID or AUTHORING_ERROR.
	Want string
}

func TestVerdictCases(t *testing.T) {
	data, err := os.ReadFile("testdata/verdicts.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var c verdictCase
		decoder := json.NewDecoder(bytes.NewReader(line))
		decoder.DisallowUnknownFields() // a misspelt field would leave a check out
		if err := decoder.Decode(&c); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		t.Run(c.Kind+"/"+c.ID, func(t *testing.T) {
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
