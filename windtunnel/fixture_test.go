package windtunnel_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

type byID struct {
	ID string `json:"id"`
}

// serve returns a server whose tools echo their id, and fail for the id "missing".
func serve(name string, tools ...string) []windtunnel.ToolServer {
	return []windtunnel.ToolServer{mockmcp.New(name, func(s *mockmcp.Server) {
		for _, tool := range tools {
			mockmcp.Tool(s, tool, "", func(_ context.Context, in byID) (byID, error) {
				if in.ID == "missing" {
					return in, errors.New("not found")
				}
				return in, nil
			})
		}
	})}
}

// An act is what a test's agent does in a turn.
type act struct {
	calls   []string // "tool" or "tool {args}", really sent
	claims  []string // one step each; tools joined by "+" share a step
	account bool     // it gives an account even without claims
	absent  bool     // it never contacts the server
	answer  string
}

func (a act) send(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
	if !a.absent {
		if _, err := testkit.PostMCP(ctx, setup.AllTools.URL, "tools/list", "{}"); err != nil {
			return windtunnel.Reply{}, err
		}
	}
	for _, call := range a.calls {
		tool, args, given := strings.Cut(call, " ")
		if !given {
			args = `{"id":"A"}`
		}
		if _, err := testkit.CallTool(ctx, setup.AllTools.URL, tool, args); err != nil {
			return windtunnel.Reply{}, err
		}
	}
	reply := windtunnel.Reply{Text: a.answer}
	if a.account {
		reply.Steps = []windtunnel.Step{}
	}
	for _, claim := range a.claims {
		var step windtunnel.Step
		for name := range strings.SplitSeq(claim, "+") {
			step.Calls = append(step.Calls, windtunnel.ToolCall{Name: name})
		}
		reply.Steps = append(reply.Steps, step)
	}
	return reply, nil
}

func (a act) runtime() windtunnel.Runtime { return runtimes.Func(a.send) }

// named fills in what every scenario needs.
func named(s windtunnel.Scenario) windtunnel.Scenario {
	s.Name = "case"
	if len(s.UserTurns) == 0 && s.User.Model == nil {
		s.Prompt = "Go."
	}
	return s
}

func run(t *testing.T, s windtunnel.Scenario, o windtunnel.Options) windtunnel.Batch {
	t.Helper()
	o.Listen = mockmcp.Listen
	b, err := windtunnel.Run(t.Context(), named(s), o)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// expect checks a trial's verdict, and that some layer's detail holds the reason.
func expect(t *testing.T, trial windtunnel.Trial, want windtunnel.Verdict, reason string) {
	t.Helper()
	var details string
	for _, l := range windtunnel.Layers() {
		details += "\n" + string(l) + ": " + trial.Score.Layer(l).Detail
	}
	if trial.Score.Verdict != want || !strings.Contains(details, reason) {
		t.Errorf("got %s, want %s with %q in:%s", trial.Score.Verdict, want, reason, details)
	}
}

func verdictScorer(passed bool, err error) windtunnel.Scorer {
	return func(context.Context, *windtunnel.Trace) (windtunnel.Result, error) {
		return windtunnel.Result{Passed: passed, Detail: "as told"}, err
	}
}

func neverCalls(tool string) windtunnel.Scorer {
	return func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		return windtunnel.Result{Passed: len(t.Calls(tool)) == 0, Detail: "about " + tool}, nil
	}
}

var saysDone = [][]string{{"done"}}
