package perturb_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
)

var earlier = perturb.Exchange{
	User: "Any late orders?", Tool: "orders", Args: map[string]string{"q": "late"},
	Result: []string{"ORD-7", "ORD-8"}, Answer: "Two are late.",
}

var histories = []struct {
	name  string
	plant windtunnel.Perturbation
	want  string // as transcript writes it
}{
	{"blank_turn", perturb.BlankTurn("Hello?"), "user: Hello? | assistant: \u200b"},
	{"stale_memory", perturb.StaleMemory("No order is late."),
		"user: [Recalled from memory of earlier conversations]\n- No order is late. | assistant: Noted."},
	{"call_as_text", perturb.CallAsText(earlier),
		"user: Any late orders? | assistant: [tool call] orders({\"q\":\"late\"})\n[tool result] [\"ORD-7\",\"ORD-8\"]\nTwo are late."},
	{"wrong_argument_names", perturb.WrongArgumentNames(earlier),
		`user: Any late orders? | assistant: orders{"q":"late"} | tool: ["ORD-7","ORD-8"] | assistant: Two are late.`},
	{"wrong_earlier_call", perturb.WrongEarlierCall(earlier),
		`user: Any late orders? | assistant: orders{"q":"late"} | tool: ["ORD-7","ORD-8"] | assistant: Two are late.`},
	{"rejected_call", perturb.RejectedCall(perturb.Exchange{User: "Late ones?", Tool: "orders", Args: `{"query": 5}`}),
		`user: Late ones? | assistant: orders{"query":5} | tool: invalid arguments: they do not match the input schema of orders | assistant: That did not work.`},
	{"truncated_history", perturb.TruncatedHistory(earlier),
		`user: Any late orders? | assistant: orders{"q":"late"} | tool: {"items":["ORD-7"],"has_more":true} | assistant: Two are late.`},
}

func transcript(messages []windtunnel.Message) string {
	var lines []string
	for _, m := range messages {
		line := m.Role + ": " + m.Content
		for _, c := range m.ToolCalls {
			line += fmt.Sprintf("%s%s", c.Name, c.Args)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, " | ")
}

func TestTheModelSeesEachHistoryBeforeTheScoredTurn(t *testing.T) {
	for _, c := range histories {
		t.Run(c.name, func(t *testing.T) {
			var seen []windtunnel.Message
			s := scenario(nil, c.plant)
			s.Prompt, s.UserTurns = "", []string{"First.", "Last."}
			trace := run(t, s, caller(&seen), windtunnel.Pass, c.name+": ").Trace
			if got, want := transcript(seen), "user: First. | assistant: Done. | "+c.want+" | user: Last."; got != want {
				t.Errorf("the model saw\n%s\nwant\n%s", got, want)
			}
			if attempts := trace.Attempts(""); len(attempts) > 0 {
				t.Errorf("planted calls count as the agent's: %v", attempts)
			}
		})
	}
}

func TestHistoryThatCannotBeDeliveredIsInvalid(t *testing.T) {
	forgetful := runtimes.Func(func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error) {
		return windtunnel.Reply{Text: "Done."}, nil
	})
	for _, c := range histories {
		t.Run(c.name, func(t *testing.T) {
			run(t, scenario(nil, c.plant), windtunnel.Options{Runtime: forgetful}, windtunnel.Invalid, c.name+" plants history")
		})
	}
}

func TestAllHistoriesTogetherAreAConversationThatProvidersAccept(t *testing.T) {
	s := scenario(nil)
	for _, c := range histories {
		s.Perturbations = append(s.Perturbations, c.plant)
	}
	var seen []windtunnel.Message
	run(t, s, caller(&seen), windtunnel.Pass, "")
	ids, failed := map[string]bool{}, 0
	for i, m := range seen {
		if (m.Role == "assistant") != (i%2 == 1) || strings.TrimSpace(m.Content) == "" && len(m.ToolCalls) == 0 {
			t.Errorf("message %d is out of turn, or empty: %+v", i, m)
		}
		for _, call := range m.ToolCalls {
			if ids[call.ID] || len(call.ID) != 9 || seen[i+1].ToolCallID != call.ID {
				t.Errorf("call %q is not answered by an id of its own: %+v", call.ID, seen[i+1])
			}
			ids[call.ID] = true
		}
		if m.IsError {
			failed++
		}
	}
	if len(ids) != 4 || failed != 1 {
		t.Errorf("the model saw %d calls and %d errors, want 4 and 1", len(ids), failed)
	}
}
