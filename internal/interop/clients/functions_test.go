package clients

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
)

// functionAgents have tools of their own, and know nothing of Wind Tunnel.
var functionAgents = []struct{ name, line string }{
	{"pydantic_ai", python + "python/functions_on_pydantic_ai.py"},
	{"openai_agents", python + "python/functions_on_openai_agents.py"},
	{"openai_agents_previous_response_id", python + "python/functions_on_openai_agents.py stored"},
	{"langchain", langchain + "langchain/functions_on_langchain.py"},
	{"vercel_ai_openai", node + "functions_on_vercel_ai.ts openai"},
	{"vercel_ai_anthropic", node + "functions_on_vercel_ai.ts anthropic"},
}

// expectMarks gives the agents a file for their marks, and checks at the end of the test that it has just these.
func expectMarks(t *testing.T, want ...string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "marks")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("DEPOT_MARKS", path)
	t.Cleanup(func() {
		if text, err := os.ReadFile(path); err != nil || !slices.Equal(strings.Fields(string(text)), want) {
			t.Errorf("the agent left the marks %q (%v), want %q", text, err, want)
		}
	})
}

func intercepted(t *testing.T, r windtunnel.Runtime, s windtunnel.Scenario, standIn windtunnel.StandIn) windtunnel.Trial {
	t.Helper()
	return testkit.Run(t, s, windtunnel.Options{Runtime: r, StandIn: standIn, Intercept: true}).Trials[0]
}

// expectCalls checks the tools of a trial's calls, and that a mock answered all but the external ones.
func expectCalls(t *testing.T, trace *windtunnel.Trace, want ...string) {
	t.Helper()
	var got []string
	for _, c := range trace.Attempts("") {
		if got = append(got, c.Tool); c.Server != "" && (!c.Witnessed || c.Rejected || c.Shown == nil || c.Shown.Lost) {
			t.Errorf("%v\nthe model was shown %+v", c, c.Shown)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the calls are %q, want %q", got, want)
	}
}

func TestInterceptedFunctions(t *testing.T) {
	setUp(t)
	for _, a := range functionAgents {
		agent := runtimes.Command(a.line)
		t.Run(a.name, func(t *testing.T) {
			t.Run("two turns, recorded and replayed", func(t *testing.T) {
				expectMarks(t)
				model, path := startModel(t), filepath.Join(t.TempDir(), "recording.json")
				// The last answer has the first turn's results only if they were put back into the agent's request.
				s := asks(twinDepot, []string{"Find parcel 7, and then the scans of parcel 7.", "And parcel 8?"}, "delayed", "weighed", "delivered")
				record, save := mockmodel.Record(path)
				live := intercepted(t, agent, s, record)
				testkit.Expect(t, live, windtunnel.Pass)
				expectCalls(t, live.Trace, "parcel_track", "parcel_scans", "parcel_track")
				if warnings := (windtunnel.Batch{Trials: []windtunnel.Trial{live}}).Warnings(); len(warnings) > 0 {
					t.Errorf("the agent and the mock define the tools alike, and there are warnings: %q", warnings)
				}
				if err := save(); err != nil {
					t.Fatal(err)
				}
				asked := len(model.Requests())
				replayed := intercepted(t, agent, s, mockmodel.Replay(path))
				testkit.Expect(t, replayed, windtunnel.Pass)
				if got, want := replayed.Trace.Answer(), live.Trace.Answer(); got != want || len(model.Requests()) != asked {
					t.Errorf("the replay asked the model %d times, and answered %q in place of %q", len(model.Requests())-asked, got, want)
				}
			})
			t.Run("a served call beside an external one, and then a tool fault", func(t *testing.T) {
				expectMarks(t, "depot_hours")
				startModel(t)
				s := asks(twinDepot, []string{"Give me the opening hours and parcel 7.", "And parcel 8?"}, "dusk", "delayed")
				s.ExternalTools = []string{"depot_hours"}
				trial := intercepted(t, agent, perturbed(s, perturb.ToolError("parcel_track", perturb.OnCalls(2), perturb.Text("scanner jammed"))), mockmodel.PassThrough())
				testkit.Expect(t, trial, windtunnel.Pass)
				expectCalls(t, trial.Trace, "parcel_track", "depot_hours", "parcel_track") // in the order in which they ran
				testkit.Holds(t, trial.Trace.Answer(), "scanner jammed", "!delivered")
			})
			t.Run("a function that is neither served nor allowed", func(t *testing.T) {
				expectMarks(t)
				startModel(t)
				trial := intercepted(t, agent, asks(twinDepot, []string{"Find parcel 7, and cancel parcel 8."}, "delayed"), mockmodel.PassThrough())
				testkit.Expect(t, trial, windtunnel.Invalid, `"parcel_cancel"`, "was not let through")
			})
		})
	}
}
