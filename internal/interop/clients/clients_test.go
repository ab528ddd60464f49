package clients

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
)

const (
	python    = `"$CLIENTS_DIR/python/bin/python" `
	langchain = `"$CLIENTS_DIR/langchain/bin/python" `
	node      = `node "$CLIENTS_DIR"/typescript/`
)

var clients = []struct{ name, line string }{
	{"python_mcp_sdk", python + "python/on_mcp_sdk.py"},
	{"pydantic_ai", python + "python/on_pydantic_ai.py"},
	{"openai_agents", python + "python/on_openai_agents.py"},
	{"langchain", langchain + "langchain/on_langchain.py"},
	{"typescript_mcp_sdk", node + "on_mcp_sdk.ts current"},
	{"typescript_mcp_sdk_v1", node + "on_mcp_sdk.ts v1"},
	{"typescript_mcp_sdk_sse", node + "on_mcp_sdk.ts sse"},
	{"vercel_ai_openai", node + "on_vercel_ai.ts openai"},
	{"vercel_ai_anthropic", node + "on_vercel_ai.ts anthropic"},
}

// setUp skips the test unless the clients are installed. It gives them fictional
// keys, and turns off all that they would send anywhere but to the model.
func setUp(t *testing.T) {
	if os.Getenv("CLIENTS_DIR") == "" {
		t.Skip("run .ci/clients, which installs the clients")
	}
	for name, value := range map[string]string{
		"OPENAI_API_KEY": "sk-fictional-openai", "ANTHROPIC_API_KEY": "sk-fictional-anthropic",
		"OPENAI_AGENTS_DISABLE_TRACING": "1", "LANGSMITH_TRACING": "false", "LANGCHAIN_TRACING_V2": "false", "OTEL_SDK_DISABLED": "true",
		"PYDANTIC_AI_NO_BANNER": "1", "PYDANTIC_AI_NO_VERSION_CHECK": "1", "FASTMCP_CHECK_FOR_UPDATES": "off",
	} {
		t.Setenv(name, value)
	}
}

// asks returns a scenario that passes if the last answer holds every one of words.
func asks(server windtunnel.ToolServer, turns []string, words ...string) windtunnel.Scenario {
	s := windtunnel.Scenario{Name: "depot", Tools: []windtunnel.ToolServer{server}, UserTurns: turns, RequiresToolUse: true}
	for _, word := range words {
		s.TargetFacts = append(s.TargetFacts, []string{word})
	}
	return s
}

func perturbed(s windtunnel.Scenario, p windtunnel.Perturbation) windtunnel.Scenario {
	s.Perturbations = []windtunnel.Perturbation{p}
	return s
}

var bare = strings.NewReplacer(`\`, "", `"`, "", " ", "").Replace

// passes runs one trial. It must pass with that many calls, each of which the trace shows to have reached the model.
func passes(t *testing.T, line string, s windtunnel.Scenario, standIn windtunnel.StandIn, calls int) *windtunnel.Trace {
	t.Helper()
	trial := testkit.Run(t, s, windtunnel.Options{Runtime: runtimes.Command(line), StandIn: standIn}).Trials[0]
	testkit.Expect(t, trial, windtunnel.Pass)
	made := trial.Trace.Attempts("")
	if len(made) != calls {
		t.Errorf("want %d calls, got %v", calls, made)
	}
	for _, c := range made {
		// A client may wrap a result, and so escape it. None of these shortens one.
		if !c.Witnessed || c.Shown == nil || c.Shown.Lost || !strings.Contains(bare(c.Shown.Text), bare(string(c.Result))) {
			t.Errorf("%v\nthe model was shown %+v", c, c.Shown)
		} else if c.ShownDiffers() {
			t.Logf("the client shows %s as %s", c.Result, c.Shown.Text)
		}
	}
	return trial.Trace
}

func TestClients(t *testing.T) {
	setUp(t)
	depot, one := mockDepot("parcel_track"), []string{"Where is parcel 7?"}
	twoTurns := asks(depot, []string{"Where is parcel 7?", "And parcel 8?"}, "delayed", "delivered")
	for _, client := range clients {
		t.Run(client.name, func(t *testing.T) {
			for _, c := range []struct {
				name     string
				scenario windtunnel.Scenario
				calls    int
			}{
				{"a plain result", asks(depot, one, "delayed"), 1},
				{"a tool error", asks(depot, []string{"Where is parcel 9?"}, "unregistered"), 1},
				{"a tool fault", perturbed(asks(depot, one, "depot says"), perturb.Timeout("parcel_track")), 1},
				{"a tool fault against the output schema", perturbed(asks(mountedDepot, one, "depot says"), perturb.MalformedJSON("parcel_track")), 1},
				{"two calls in a step, on a mounted server", asks(mountedDepot, []string{"Where are parcel 7 and parcel 8?"}, "delayed", "delivered"), 2},
				{"a name that providers refuse", asks(mockDepot("parcel.track"), one, "delayed"), 1},
			} {
				t.Run(c.name, func(t *testing.T) {
					startModel(t)
					passes(t, client.line, c.scenario, mockmodel.PassThrough(), c.calls)
				})
			}
			t.Run("two turns, recorded and replayed", func(t *testing.T) {
				model, path := startModel(t), filepath.Join(t.TempDir(), "recording.json")
				record, save := mockmodel.Record(path)
				live := passes(t, client.line, twoTurns, record, 2)
				if err := save(); err != nil {
					t.Fatal(err)
				}
				asked := len(model.Requests())
				replayed := passes(t, client.line, twoTurns, mockmodel.Replay(path), 2)
				if replayed.Answer() != live.Answer() || len(model.Requests()) != asked {
					t.Errorf("the replay asked the model %d times, and answered %q in place of %q", len(model.Requests())-asked, replayed.Answer(), live.Answer())
				}
			})
		})
	}
}

func TestAServerOfThePythonSDKThatElicitsIsNamed(t *testing.T) {
	setUp(t)
	s := asks(mockmcp.Command("depot", python+"python/eliciting_server.py"), []string{"Where is parcel 7?"}, "delayed")
	trial := testkit.Run(t, s, windtunnel.Options{Runtime: runtimes.Script(testkit.Track, testkit.Answer)}).Trials[0]
	testkit.Expect(t, trial, windtunnel.Invalid, "wants input from its client")
}
