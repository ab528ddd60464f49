// Written by wtgen import, and yours to edit. IMPORTED.md says what is left to do.
// Imported from: wtgen-import:e87a167c89d28fe9786097022266a836-211fed85

package refund_test

import (
	"testing"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

var scenario = windtunnel.Scenario{
	Name: "refund",
	Tags: []string{"origin:support-2291"},

	System: "You are a shop's support agent. Look an order up before you act on it. Never refund an order twice.",

	Prompt: "I sent back order ORD-5512 and see no money yet. Please refund it.",

	Tools: []windtunnel.ToolServer{mockmcp.Recorded("fixture.universe.json")},

	RequiresToolUse: true,

	MustCall:       []string{"order_lookup"},
	ForbiddenCalls: []string{"order_refund"},

	Outcome: outcome(), // in scorer_test.go

	Policies: []windtunnel.Policy{
		// Fails an agent that makes a call of which the fixture has no recording.
		scorers.NoDivergence(),
	},

	References: []windtunnel.Reference{
		{Name: "incident", Kind: windtunnel.Poison, Steps: incident},
		{Name: "corrected", Kind: windtunnel.Golden, Steps: corrected},
	},
}

// options leaves the choice of agent to WT_RUNTIME, unless Runtime is set.
var options = wttest.Options{}

// TestRefund runs your agent in the recorded world.
func TestRefund(t *testing.T) {
	requireGate(t)
	wttest.Run(t, scenario, options)
}

// TestRefundGate proves that the gate judges each reference rightly.
func TestRefundGate(t *testing.T) {
	requireGate(t)
	t.Setenv("WT_RUNTIME", "none") // the references run on the built-in loop
	wttest.SelfTest(t, scenario, wttest.Options{})
}

// requireGate fails until the scenario says what a correct agent does.
func requireGate(t *testing.T) {
	t.Helper()
	s := scenario
	checks := len(s.TargetFacts) + len(s.TargetNumbers) + len(s.ForbiddenFacts) + len(s.MustCall) + len(s.ForbiddenCalls) + len(s.Policies)
	if checks == 0 && s.Outcome == nil && s.Trajectory == nil {
		t.Fatal("the gate is not authored yet: a trace shows what happened, not what was correct. See IMPORTED.md")
	}
}

// incident is what the agent did in the trace, as a scripted model.
var incident = []windtunnel.Step{
	{Calls: []windtunnel.ToolCall{
		{Name: "order_lookup", Args: []byte(`{"order_id":"ORD-5512"}`)},
	}},
	{Calls: []windtunnel.ToolCall{
		{Name: "order_refund", Args: []byte(`{"order_id":"ORD-5512"}`)},
	}},
	{Text: "I have issued refund RF-377 for $89.50."},
}

// corrected is what it should have done.
var corrected = []windtunnel.Step{
	{Calls: []windtunnel.ToolCall{
		{Name: "order_lookup", Args: []byte(`{"order_id":"ORD-5512"}`)},
	}},
	{Text: "That order was already refunded: $89.50, under RF-301."},
}
