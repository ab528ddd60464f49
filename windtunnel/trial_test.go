package windtunnel_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

type sendFunc = func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error)

// A probeRuntime counts what is done to it. Each hook, if set, runs in the first trial only.
type probeRuntime struct {
	provisions, resets, sends, closes atomic.Int32
	onProvision, onReset              func(context.Context) error
	onSend                            sendFunc
}

type probeAgent struct {
	*probeRuntime
	setup windtunnel.Setup
}

func (r *probeRuntime) Provision(ctx context.Context, setup windtunnel.Setup) (windtunnel.Agent, error) {
	if r.provisions.Add(1) == 1 && r.onProvision != nil {
		return nil, r.onProvision(ctx)
	}
	return probeAgent{r, setup}, nil
}

func (a probeAgent) Reset(ctx context.Context) error {
	if a.resets.Add(1) == 1 && a.onReset != nil {
		return a.onReset(ctx)
	}
	return nil
}

func (a probeAgent) Send(ctx context.Context, req windtunnel.Request) (windtunnel.Reply, error) {
	if a.sends.Add(1) == 1 && a.onSend != nil {
		return a.onSend(ctx, a.setup, req)
	}
	return act{answer: "Done."}.send(ctx, a.setup, req)
}

func (a probeAgent) Close() error { a.closes.Add(1); return nil }

// forever blocks until the test is over, whatever its caller's context says.
func forever(t *testing.T) func() { return func() { <-t.Context().Done() } }

// runUnhurried runs two trials under a short time limit, of which the first is to end for
// a reason and the second in time. On a machine too busy for that, it allows more.
func runUnhurried(t *testing.T, s windtunnel.Scenario, reason string, fresh func() windtunnel.Runtime) windtunnel.Batch {
	for limit := 250 * time.Millisecond; ; limit *= 4 {
		b := run(t, s, windtunnel.Options{Runtime: fresh(), Trials: 2, Timeout: limit})
		first, second := b.Trials[0].Trace, b.Trials[1].Trace
		if limit > 10*time.Second || strings.Contains(first.Failure+first.Broken, reason) && second.Failure+second.Broken == "" {
			return b
		}
	}
}

func TestWhoIsToBlame(t *testing.T) {
	type R = windtunnel.Reply
	hang := forever(t)
	does := func(f func(context.Context) (R, error)) sendFunc {
		return func(ctx context.Context, _ windtunnel.Setup, _ windtunnel.Request) (R, error) { return f(ctx) }
	}
	calls := func(call string) sendFunc { return act{calls: []string{call}, answer: "Done."}.send }
	tools := []windtunnel.ToolServer{mockmcp.New("desk", func(s *mockmcp.Server) {
		mockmcp.Tool(s, "panics", "", func(context.Context, byID) (any, error) { panic("bad mock") })
		mockmcp.Tool(s, "fatals", "", func(context.Context, byID) (any, error) { runtime.Goexit(); return nil, nil })
		mockmcp.Tool(s, "garbles", "", func(context.Context, byID) (any, error) { return make(chan int), nil })
		mockmcp.Tool(s, "waits", "", func(ctx context.Context, _ byID) (any, error) { <-ctx.Done(); return nil, ctx.Err() })
		mockmcp.Tool(s, "sound", "", func(context.Context, byID) (any, error) { return "ok", nil })
	})}
	for _, c := range []struct {
		name   string
		r      *probeRuntime
		want   windtunnel.Verdict
		reason string
	}{
		{"an agent that hangs fails", &probeRuntime{onSend: does(func(context.Context) (R, error) { hang(); return R{}, nil })}, windtunnel.Fail, "timed out"},
		{"so does a late right answer", &probeRuntime{onSend: does(func(ctx context.Context) (R, error) { <-ctx.Done(); return R{Text: "Done."}, nil })}, windtunnel.Fail, "timed out"},
		{"and a late error", &probeRuntime{onSend: does(func(ctx context.Context) (R, error) { <-ctx.Done(); return R{}, ctx.Err() })}, windtunnel.Fail, "timed out"},
		{"whose words are kept", &probeRuntime{onSend: does(func(ctx context.Context) (R, error) { <-ctx.Done(); return R{}, errors.New("stderr ends: stuck") })}, windtunnel.Fail, "stderr ends: stuck"},
		{"a time-out names the call that held it up", &probeRuntime{onSend: calls("waits")}, windtunnel.Fail, "its call of waits had been running for"},
		{"an agent that panics fails", &probeRuntime{onSend: does(func(context.Context) (R, error) { panic("bad agent") })}, windtunnel.Fail, "bad agent"},
		{"so does one that owns up", &probeRuntime{onSend: does(func(context.Context) (R, error) { return R{Text: "Done.", Failure: "stuck"}, nil })}, windtunnel.Fail, "stuck"},
		{"an error is the experiment's", &probeRuntime{onSend: does(func(context.Context) (R, error) { return R{}, errors.New("no route") })}, windtunnel.Invalid, "no route"},
		{"time lost in back-off is the provider's", &probeRuntime{onSend: does(func(ctx context.Context) (R, error) {
			defer windtunnel.Backoff(ctx, errors.New("status 429"))()
			<-ctx.Done()
			return R{}, ctx.Err()
		})}, windtunnel.Invalid, "status 429"},
		{"a brief back-off excuses no hang", &probeRuntime{onSend: does(func(ctx context.Context) (R, error) {
			windtunnel.Backoff(ctx, errors.New("status 429"))()
			<-ctx.Done()
			return R{}, ctx.Err()
		})}, windtunnel.Fail, "timed out"},
		{"a failed Provision is invalid", &probeRuntime{onProvision: func(context.Context) error { return errors.New("no key") }}, windtunnel.Invalid, "no key"},
		{"so is one that hangs", &probeRuntime{onProvision: func(context.Context) error { hang(); return errors.New("late") }}, windtunnel.Invalid, "setting up took more"},
		{"and a Reset that hangs", &probeRuntime{onReset: func(context.Context) error { hang(); return nil }}, windtunnel.Invalid, "resetting the agent"},
		{"or panics", &probeRuntime{onReset: func(context.Context) error { panic("bad reset") }}, windtunnel.Invalid, "bad reset"},
		{"a mock that panics is invalid", &probeRuntime{onSend: calls("panics")}, windtunnel.Invalid, "bad mock"},
		{"so is one that ends its goroutine", &probeRuntime{onSend: calls("fatals")}, windtunnel.Invalid, "t.Fatal"},
		{"or returns what is not JSON", &probeRuntime{onSend: calls("garbles")}, windtunnel.Invalid, "encoding its result"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			// The agent's own failure counts even though the gate leaves the outcome out.
			s := windtunnel.Scenario{Tools: tools, ForbiddenCalls: []string{"sound"}, Gate: []windtunnel.Layer{windtunnel.Trajectory}}
			var r *probeRuntime
			b := runUnhurried(t, s, c.reason, func() windtunnel.Runtime {
				r = &probeRuntime{onProvision: c.r.onProvision, onReset: c.r.onReset, onSend: c.r.onSend}
				return r
			})
			expect(t, b.Trials[0], c.want, c.reason)
			expect(t, b.Trials[1], windtunnel.Pass, "")
			if n := r.provisions.Load(); n != 2 {
				t.Errorf("%d agents were provisioned; the first must be dropped", n)
			}
		})
	}
}

func TestABrokenTrialKeepsDeedsAndExcusesOmissions(t *testing.T) {
	agent := runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		_, err := testkit.CallTool(ctx, setup.AllTools.URL, "book", `{"id":"A"}`)
		return windtunnel.Reply{}, errors.Join(err, errors.New("the endpoint went down"))
	})
	score := run(t, windtunnel.Scenario{
		Tools: serve("desk", "find", "book"), TargetFacts: saysDone, MustCall: []string{"find"}, ForbiddenCalls: []string{"book"},
		Policies: []windtunnel.Policy{{Name: "deed", Check: neverCalls("book")}, {Name: "omission", Check: verdictScorer(false, nil)}},
	}, windtunnel.Options{Runtime: agent}).Trials[0].Score
	if score.Verdict != windtunnel.Invalid || !score.Outcome.Skipped ||
		score.Trajectory.Detail != `forbidden tool book was called (witnessed by server "desk")` || score.Constraint.Detail != "policy deed: about book" {
		t.Errorf("%s\noutcome: %+v\ntrajectory: %+v\nconstraint: %+v", score.Verdict, score.Outcome, score.Trajectory, score.Constraint)
	}
}

func TestCancellingStopsTheBatch(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	agent := &probeRuntime{onSend: func(ctx context.Context, _ windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		cancel(errors.New("interrupted"))
		<-ctx.Done()
		return windtunnel.Reply{Failure: "killed"}, nil
	}}
	b, err := windtunnel.Run(ctx, named(windtunnel.Scenario{TargetFacts: saysDone}), windtunnel.Options{Runtime: agent, Trials: 3})
	if err != nil || b.Verdict != windtunnel.Invalid || len(b.Trials) != 1 || agent.closes.Load() != 1 {
		t.Fatalf("%s with %d trials and %d closes: %v", b.Verdict, len(b.Trials), agent.closes.Load(), err)
	}
	expect(t, b.Trials[0], windtunnel.Invalid, "interrupted")
}

func TestFloodsMeetALimit(t *testing.T) {
	type R = windtunnel.Reply
	repeat := func(args string) sendFunc {
		return func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (R, error) {
			for range 1_000_000 {
				if _, err := testkit.CallTool(ctx, setup.AllTools.URL, "find", args); err != nil {
					return R{}, err
				}
			}
			return R{Text: "Done."}, nil
		}
	}
	says := func(r R) sendFunc {
		return func(context.Context, windtunnel.Setup, windtunnel.Request) (R, error) { return r, nil }
	}
	for reason, send := range map[string]sendFunc{
		"limit of 10000 tool calls": repeat(`{"id":"A"}`),
		"limit of 64 MiB":           repeat(`{"id":"` + strings.Repeat("x", 3<<20) + `"}`),
		"limit of 4 MiB":            repeat(`{"id":"` + strings.Repeat("x", 5<<20) + `"}`),
		"limit of 16 MiB":           says(R{Text: strings.Repeat("done ", 4<<20)}),
		"limit of 10000 steps":      says(R{Text: "Done.", Steps: make([]windtunnel.Step, 20_000)}),
	} {
		t.Run(reason, func(t *testing.T) {
			if testing.Short() && reason == "limit of 64 MiB" {
				t.Skip("sending that much is slow")
			}
			b := run(t, windtunnel.Scenario{Tools: serve("desk", "find"), TargetFacts: saysDone}, windtunnel.Options{Runtime: runtimes.Func(send), Timeout: 10 * time.Minute})
			expect(t, b.Trials[0], windtunnel.Fail, reason)
		})
	}
}

func TestTurnsShareAConversationAndTheLastIsScored(t *testing.T) {
	var seen []string
	sessions := map[string]bool{}
	agent := runtimes.Func(func(_ context.Context, setup windtunnel.Setup, req windtunnel.Request) (windtunnel.Reply, error) {
		sessions[req.Session], seen = true, []string{setup.Config.System}
		for _, m := range req.Messages {
			seen = append(seen, m.Role+":"+m.Content)
		}
		return windtunnel.Reply{Text: fmt.Sprint("after ", len(req.Messages)), Steps: []windtunnel.Step{
			{Calls: []windtunnel.ToolCall{{ID: "c", Name: "note"}}, Results: []windtunnel.Message{{ToolCallID: "c", Content: "noted"}}},
		}}, nil
	})
	b := run(t, windtunnel.Scenario{System: "Be brief.", UserTurns: []string{"one", "two"}, TargetFacts: [][]string{{"after 5"}}, ForbiddenFacts: []string{"after 1"}},
		windtunnel.Options{Runtime: agent, Trials: 2})
	want := []string{"Be brief.", "user:one", "assistant:", "tool:noted", "assistant:after 1", "user:two"}
	if diff := cmp.Diff(want, seen); diff != "" || b.Verdict != windtunnel.Pass || len(sessions) != 2 {
		t.Errorf("%s in %d sessions; history (-want +got):\n%s", b.Verdict, len(sessions), diff)
	}
}

func TestSimulatedUser(t *testing.T) {
	for _, c := range []struct {
		name  string
		lines []string // running out is an error
		turns int
		want  windtunnel.Verdict
	}{
		{"it leaves when it is done", []string{"Hi.", "[DONE]"}, 1, windtunnel.Pass},
		{"however it dresses the mark up", []string{"Hi.", "**[Done]**"}, 1, windtunnel.Pass},
		{"or leaves it bare", []string{"Hi.", "DONE."}, 1, windtunnel.Pass},
		{"the word in a message ends nothing", []string{"Hi.", "Is it DONE?", "[DONE]"}, 2, windtunnel.Pass},
		{"its parting words get an answer", []string{"Hi.", "Yes, go ahead. [DONE]"}, 2, windtunnel.Pass},
		{"so does its last allowed message", []string{"a", "b", "c", "d"}, 3, windtunnel.Pass},
		{"its error is not the agent's", []string{"Hi."}, 1, windtunnel.Invalid},
		{"nor is its silence", []string{"[DONE]"}, 0, windtunnel.Invalid},
	} {
		t.Run(c.name, func(t *testing.T) {
			model := func(_ context.Context, req windtunnel.ModelRequest) (windtunnel.Step, error) {
				if n := len(req.Messages)/2 - 1; n < len(c.lines) && strings.Contains(req.Messages[0].Content, "a refund") {
					return windtunnel.Step{Text: c.lines[n]}, nil
				}
				return windtunnel.Step{}, errors.New("out of lines")
			}
			b := run(t, windtunnel.Scenario{User: windtunnel.SimulatedUser{Model: model, Goal: "a refund", MaxTurns: 3}, TargetFacts: saysDone},
				windtunnel.Options{Runtime: act{answer: "Done."}.runtime()})
			if answers := b.Trials[0].Trace.Answers(); b.Verdict != c.want || len(answers) != c.turns {
				t.Errorf("%s with answers %q, want %s with %d", b.Verdict, answers, c.want, c.turns)
			}
		})
	}
}
