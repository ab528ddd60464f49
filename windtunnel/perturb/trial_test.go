package perturb_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// serving returns a server whose one tool, orders, gives result, or an error if
// that is empty. Its observation is how often the tool ran.
func serving(result string) []windtunnel.ToolServer {
	return []windtunnel.ToolServer{mockmcp.New("shop", func(s *mockmcp.Server) {
		runs := 0
		s.Observe(func() any { return runs })
		mockmcp.RawTool(s, "orders", "List orders.", `{"type":"object","properties":{"query":{"type":"string"}}}`,
			func(context.Context, json.RawMessage) (json.RawMessage, error) {
				if runs++; result == "" {
					return nil, errors.New("no such customer")
				}
				return json.RawMessage(result), nil
			})
	})}
}

const twoOrders = `{"orders":["ORD-1","ORD-2"],"total":2}`

// scenario asks only that the agent says "done", so any other trouble is the perturbations'.
func scenario(tools []windtunnel.ToolServer, p ...windtunnel.Perturbation) windtunnel.Scenario {
	return windtunnel.Scenario{Name: "orders", Prompt: "List my orders.", Tools: tools, TargetFacts: [][]string{{"done"}}, Perturbations: p}
}

// run runs a scenario, checks its verdict and a part of the reason, and returns the first trial.
func run(t *testing.T, s windtunnel.Scenario, o windtunnel.Options, want windtunnel.Verdict, reason string) windtunnel.Trial {
	t.Helper()
	o.Listen = mockmcp.Listen
	batch, err := windtunnel.Run(t.Context(), s, o)
	if err != nil {
		t.Fatal(err)
	}
	trial := batch.Trials[0]
	if got := trial.Score.Outcome.Detail + "\n" + trial.Score.Integrity.Detail; batch.Verdict != want || !strings.Contains(got, reason) {
		t.Fatalf("got %s, want %s with %q:\n%s", batch.Verdict, want, reason, got)
	}
	return trial
}

// caller runs the real tool loop on a scripted model, which calls orders with
// each of args in turn and says "Done.". Seen gets all that the model was last shown.
func caller(seen *[]windtunnel.Message, args ...string) windtunnel.Options {
	return windtunnel.Options{Runtime: runtimes.Loop(func(_ context.Context, r windtunnel.ModelRequest) (windtunnel.Step, error) {
		*seen = r.Messages
		if n := len(results(r.Messages)); n < len(args) {
			return windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: "orders", Args: json.RawMessage(args[n])}}}, nil
		}
		return windtunnel.Step{Text: "Done."}, nil
	})}
}

func results(messages []windtunnel.Message) []windtunnel.Message {
	var all []windtunnel.Message
	for _, m := range messages {
		if m.Role == "tool" {
			all = append(all, m)
		}
	}
	return all
}
