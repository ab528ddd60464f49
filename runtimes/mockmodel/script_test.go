package mockmodel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestScriptStartsAgainInEveryTrial(t *testing.T) {
	eachAgent(t, func(t *testing.T, a agent) {
		script := mockmodel.Script(testkit.Calls("parcel_track", `{"id":9007199254740993}`, "parcel_track", `{"id":7}`), testkit.Answer)
		batch := testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: a.runtime(), StandIn: script, Trials: 2})
		for _, trial := range batch.Trials {
			testkit.Expect(t, trial, windtunnel.Pass)
			calls := trial.Trace.Calls("parcel_track")
			if len(calls) != 2 || string(calls[0].Args) != `{"id":9007199254740993}` || calls[1].Step != 1 || trial.Trace.Source != windtunnel.Scripted {
				t.Errorf("source %s, calls %+v", trial.Trace.Source, calls)
			}
		}
	})
}

func TestScriptThatRunsOutIsInvalid(t *testing.T) {
	eachAgent(t, func(t *testing.T, a agent) {
		testkit.Expect(t, a.run(t, testkit.Scenario(), mockmodel.Script(testkit.Track)), windtunnel.Invalid, "the script ran out: step 2")
	})
}

func TestScriptSpellsToolsAsTheAgentDoes(t *testing.T) {
	served := []windtunnel.Tool{{Name: "send", Server: "post_room"}, {Name: "bulk_send", Server: "post_room"}}
	for _, c := range []struct{ name, offered, want string }{
		{"the bare name wins", "mcp__x__send send", "send"},
		{"two underscores", "mcp__x__send", "mcp__x__send"},
		{"a dot", "x.send", "x.send"},
		{"a hyphen", "x-send", "x-send"},
		{"one underscore after mcp", "mcp_x_send", "mcp_x_send"},
		{"one underscore after the server", "post_room_send", "post_room_send"},
		{"one underscore after an alias", "tools_send", "tools_send"},
		{"the tool's server settles a doubt", "mcp__x__send mcp__post_room__send", "mcp__post_room__send"},
		{"a longer served name is another tool", "bulk_send mcp__x__bulk_send", "send"},
		{"words are no prefix", "do_not_send resend", "send"},
		{"a doubt is an error", "a.send b.send", "could be any of the agent's a.send, b.send"},
	} {
		t.Run(c.name, func(t *testing.T) {
			running, err := mockmodel.Script(testkit.Calls("send", "")).Start(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			defer running.Turn(t.Context(), windtunnel.ModelTurn{Trial: 1, Turn: 1, Tools: served})()
			tools := `{"function":{"name":"` + strings.ReplaceAll(c.offered, " ", `"}},{"function":{"name":"`) + `"}}`
			step, err := chat(t, &mockmodel.Server{ModelEndpoint: running.Endpoint}, `{"messages":[],"tools":[`+tools+`]}`)
			if strings.Contains(c.want, " ") {
				testkit.Holds(t, fmt.Sprint(err), c.want)
			} else if err != nil || step.Calls[0].Name != c.want {
				t.Errorf("got %+v, %v; want %s", step.Calls, err, c.want)
			}
		})
	}
}
