package scorers_test

import (
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func costing(tokens int, step windtunnel.Step) windtunnel.Step {
	step.Usage = windtunnel.Usage{InputTokens: tokens - 1, OutputTokens: 1}
	return step
}

func TestBudgets(t *testing.T) {
	measured := script(costing(60, call(lookup, rejected)), costing(40, say("Done.")))
	partly := script(costing(60, call(lookup)), say("Done."))
	hold(t, []rule{
		{"calls at the limit", scorers.MaxCalls(2), measured, pass, ""},
		{"a rejected call is spent too", scorers.MaxCalls(1), measured, fail, "2, over the budget of 1"},
		{"calls need an account", scorers.MaxCalls(9), replying("Done."), invalid, "no account"},
		{"steps at the limit", scorers.MaxSteps(2), measured, pass, ""},
		{"the answer is a step", scorers.MaxSteps(1), measured, fail, ""},
		{"steps need an account", scorers.MaxSteps(9), replying("Done."), invalid, "no account"},
		{"an empty account measures nothing", scorers.MaxTokens(9), replying("Done.", []windtunnel.Step{}...), invalid, "turn 1"},
		{"tokens at the limit", scorers.MaxTokens(100), measured, pass, ""},
		{"tokens over it", scorers.MaxTokens(99), measured, fail, ""},
		{"every step needs usage", scorers.MaxTokens(100), partly, invalid, "step 2 reports no usage"},
		{"unless the rest is over already", scorers.MaxTokens(59), partly, fail, ""},
	})
}

func TestTimeBudget(t *testing.T) {
	for _, c := range []struct {
		name          string
		each          time.Duration // of two turns
		passed, wrong bool
	}{
		{"at the limit", time.Second, true, false},
		{"turns add up", time.Second + 1, false, false},
		{"no latency is no measure", 0, false, true},
	} {
		turn := windtunnel.Turn{Message: windtunnel.Message{Role: "assistant"}, Latency: c.each}
		got, err := scorers.MaxDuration(2*time.Second)(t.Context(), &windtunnel.Trace{Turns: []windtunnel.Turn{turn, turn}})
		if got.Passed != c.passed || (err != nil) != c.wrong {
			t.Errorf("%s: got %+v, %v", c.name, got, err)
		}
	}
}
