package windtunnel_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// tally is a scenario of two turns whose tool has state. It passes if the counter ends at 3.
func tally(step int) windtunnel.Scenario {
	return windtunnel.Scenario{
		Name: "tally", UserTurns: []string{"Count twice.", "Once more."}, TargetFacts: [][]string{{"counted"}},
		Trajectory: scorers.CalledTimes(scorers.Call("count"), 3),
		Tools: []windtunnel.ToolServer{mockmcp.New("counter", func(s *mockmcp.Server) {
			n := 0
			mockmcp.Tool(s, "count", "Count.", func(context.Context, struct {
				Note string `json:"note,omitempty"`
			},
			) (int, error) {
				n += step
				return n, nil
			})
		})},
	}
}

var (
	counts  = testkit.Calls("count", "{}")
	counted = windtunnel.Step{Text: "I have counted."}
)

// savedTrace runs a script, and returns the trace as its file has it.
func savedTrace(t *testing.T, s windtunnel.Scenario, steps ...windtunnel.Step) *windtunnel.Trace {
	t.Helper()
	trace, err := store.LoadTrace(testkit.Save(t, testkit.Run(t, s, windtunnel.Options{Runtime: runtimes.Script(steps...)}).Trials[0]))
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

// countsToThree is a model that calls the tool until it has seen the count that the turn needs.
func countsToThree(asked *atomic.Int64) windtunnel.Runtime {
	return runtimes.Loop(func(_ context.Context, r windtunnel.ModelRequest) (windtunnel.Step, error) {
		asked.Add(1)
		seen := map[string]int{}
		for _, m := range r.Messages {
			seen[m.Role]++
		}
		if seen["tool"] < seen["user"]+1 {
			return counts, nil
		}
		return counted, nil
	})
}

func TestAForkRebuildsTheStateAndThenAsksTheModel(t *testing.T) {
	saved := savedTrace(t, tally(1), counts, counts, counted, counts, counts, counted)
	for after, want := range []struct {
		verdict windtunnel.Verdict
		asked   int64
	}{{windtunnel.Pass, 5}, {windtunnel.Pass, 4}, {windtunnel.Pass, 3}, {windtunnel.Pass, 2}, {windtunnel.Pass, 1}, {windtunnel.Fail, 1}, {windtunnel.Fail, 0}} {
		var asked atomic.Int64
		b := testkit.Run(t, tally(1), windtunnel.Options{Runtime: countsToThree(&asked), Fork: saved, ForkAfter: after})
		fork := b.Trials[0].Trace
		if testkit.Expect(t, b.Trials[0], want.verdict); asked.Load() != want.asked || len(fork.Bill) != int(want.asked) {
			t.Errorf("after %d responses the model was asked %d times and billed %d, want %d", after, asked.Load(), len(fork.Bill), want.asked)
		}
		if got := string(fork.Witnessed[2].Result); got != "3" || !b.Narrowed || fork.ForkOf != saved.RunID || fork.ForkAfter != after {
			t.Errorf("the third count is %s, in the fork of %q after %d; narrowed: %v", got, fork.ForkOf, fork.ForkAfter, b.Narrowed)
		}
	}
}

// ownLoop is an agent that takes part in forks by itself. Does may change the calls that it makes for a response.
func ownLoop(does func(response int, calls []windtunnel.ToolCall) []windtunnel.ToolCall, answers func(string) string) windtunnel.Runtime {
	response := 0
	return runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (reply windtunnel.Reply, err error) {
		for {
			step, saved, err := windtunnel.SavedResponse(ctx, windtunnel.ModelRequest{Tools: []windtunnel.Tool{{Name: "count"}}})
			if !saved {
				step = counted
			}
			if response++; err != nil {
				return reply, err
			}
			calls := does(response, step.Calls)
			if reply.Steps = append(reply.Steps, step); calls == nil {
				reply.Text = answers(step.Text)
				return reply, nil
			}
			for _, call := range calls {
				if _, err := setup.Direct.Call(ctx, call); err != nil {
					return reply, err
				}
			}
		}
	})
}

func TestAForkThatDepartsIsInvalidAndSaysWhere(t *testing.T) {
	type calls = []windtunnel.ToolCall
	noted := testkit.Calls("count", `{"note":"b"}`).Calls
	same := func(text string) string { return text }
	at := func(when int, instead calls) windtunnel.Runtime {
		return ownLoop(func(response int, asked calls) calls {
			if response == when {
				return instead
			}
			return asked
		}, same)
	}
	oneTurn := tally(1)
	oneTurn.UserTurns = oneTurn.UserTurns[:1]
	saved := savedTrace(t, tally(1), counts, counts, counted, counts, counted)
	for name, c := range map[string]struct {
		scenario windtunnel.Scenario
		runtime  windtunnel.Runtime
		want     []string
	}{
		"a tool has another result":  {tally(2), at(0, nil), []string{"after response 1: count {} has another result", "then: 1\nnow:  2"}},
		"a call has other arguments": {tally(1), at(2, noted), []string{"after response 2: the agent made another call", `now:  count {"note":"b"}`}},
		"a call is left out":         {tally(1), at(2, calls{}), []string{"after response 2: the agent did not call count {}"}},
		"the last call is left out":  {tally(1), at(4, calls{}), []string{"after response 4: the agent did not call count {}"}},
		"a call is made twice":       {tally(1), at(1, slices.Repeat(counts.Calls, 2)), []string{"after response 1: the agent called count {}, which it did not do then"}},
		"the agent asks again":       {tally(1), at(3, calls{}), []string{"after response 3: the agent asked its model again in user turn 1"}},
		"the agent stops early":      {tally(1), at(2, nil), []string{"after response 2: the agent did not call"}},
		"the scenario ends early":    {oneTurn, at(0, nil), []string{"the agent ended user turn 1, and the saved trial went on to response 4"}},
		"an earlier answer differs": {
			tally(1), ownLoop(func(_ int, asked calls) calls { return asked }, func(text string) string { return text + " Twice." }),
			[]string{"another answer in user turn 1"},
		},
		"the agent has no model to serve": {tally(1), runtimes.InMemory(), []string{"the agent never asked for a saved response"}},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Expect(t, testkit.Run(t, c.scenario, windtunnel.Options{Runtime: c.runtime, Fork: saved, ForkAfter: 4}).Trials[0], windtunnel.Invalid, c.want...)
		})
	}
	testkit.Expect(t, testkit.Run(t, tally(1), windtunnel.Options{Runtime: at(0, nil), Fork: saved, ForkAfter: 4}).Trials[0], windtunnel.Pass)
}

func TestAForkHasTheSimulatedUsersSavedWordsUntilTheModelTakesOver(t *testing.T) {
	var spoken atomic.Int64
	s := tally(1)
	s.UserTurns, s.User = nil, windtunnel.SimulatedUser{Goal: "Have it count.", MaxTurns: 5, Model: func(_ context.Context, r windtunnel.ModelRequest) (windtunnel.Step, error) {
		if len(r.Messages) > 4 {
			return windtunnel.Step{Text: "[DONE]"}, nil
		}
		return windtunnel.Step{Text: fmt.Sprint("Count, take ", spoken.Add(1))}, nil
	}}
	saved := savedTrace(t, s, counts, counts, counted, counts, counted)
	for after, second := range map[int]string{2: "Count, take 3", 3: "Count, take 2", 5: "Count, take 2"} {
		spoken.Store(2)
		fork := testkit.Run(t, s, windtunnel.Options{Runtime: countsToThree(new(atomic.Int64)), Fork: saved, ForkAfter: after}).Trials[0]
		if testkit.Expect(t, fork, windtunnel.Pass); !slices.Equal(fork.Trace.UserTurns(), []string{"Count, take 1", second}) {
			t.Errorf("after %d responses the user said %q", after, fork.Trace.UserTurns())
		}
	}
}

func TestForksThatCannotRunAreRefused(t *testing.T) {
	const key = "fictional-key-0123456789abcdef"
	t.Setenv("TALLY_API_KEY", key)
	saved := savedTrace(t, tally(1), counts, testkit.Calls("count", `{"note":"`+key+`"}`), counted, counts, counted)
	for after, want := range map[int]string{-1: "from 0 to 5", 6: "from 0 to 5", 2: "masked in response 2"} {
		_, err := windtunnel.Run(t.Context(), tally(1), windtunnel.Options{Runtime: runtimes.Script(), Listen: mockmcp.Listen, Fork: saved, ForkAfter: after})
		testkit.Holds(t, fmt.Sprint(err), want)
	}
}

func ExampleOptions_fork() {
	s := testkit.Scenario()
	run := func(o windtunnel.Options) windtunnel.Trial {
		o.Listen = mockmcp.Listen
		batch, _ := windtunnel.Run(context.Background(), s, o)
		return batch.Trials[0]
	}
	failed := run(windtunnel.Options{Runtime: runtimes.Script(testkit.Track, testkit.Cancel, testkit.Answer)})
	mended := runtimes.Loop(func(context.Context, windtunnel.ModelRequest) (windtunnel.Step, error) { return testkit.Answer, nil })
	for after := 1; after <= 2; after++ {
		fmt.Println(after, run(windtunnel.Options{Runtime: mended, Fork: failed.Trace, ForkAfter: after}).Score.Verdict)
	}
	// Output:
	// 1 PASS
	// 2 FAIL
}

func TestServedResponsesCountTowardsTimeAndTokensButAreFree(t *testing.T) {
	s := testkit.Scenario()
	s.Policies = []windtunnel.Policy{{Name: "quick", Check: scorers.MaxDuration(time.Minute)}, {Name: "brief", Check: scorers.MaxTokens(60)}}
	answers := runtimes.Loop(func(context.Context, windtunnel.ModelRequest) (windtunnel.Step, error) { return testkit.Answer, nil })
	fork := func(saved *windtunnel.Trace, after int) windtunnel.Trial {
		return testkit.Run(t, s, windtunnel.Options{Runtime: answers, Fork: saved, ForkAfter: after}).Trials[0]
	}
	saved := savedTrace(t, s, testkit.Track, testkit.Track, testkit.Answer)
	first := fork(saved, 1)
	if testkit.Expect(t, first, windtunnel.Pass); len(first.Trace.Bill) != 1 || first.Trace.Bill[0].Usage != testkit.Answer.Usage {
		t.Errorf("the bill is %+v", first.Trace.Bill)
	}
	testkit.Expect(t, fork(saved, 2), windtunnel.Fail, "brief")

	saved.Turns[1].Waited = 90 * time.Second
	testkit.Expect(t, fork(saved, 1), windtunnel.Fail, "quick")

	for i := range saved.Turns { // as in an older trace, which has only the time of the whole turn
		saved.Turns[i].Waited = 0
	}
	saved.Source, saved.Turns[len(saved.Turns)-1].Latency = windtunnel.Live, 5*time.Minute
	testkit.Expect(t, fork(saved, 1), windtunnel.Fail, "quick")
}

func TestAFailureThatTheResponsesDoNotShowIsNoPassOfAFork(t *testing.T) {
	saved := savedTrace(t, testkit.Scenario(), testkit.Track, testkit.Answer)
	saved.Failure, saved.FailureKind = "the model refused", windtunnel.KindAgentError
	o := windtunnel.Options{Runtime: runtimes.Script(testkit.Track, testkit.Answer), Fork: saved, ForkAfter: 2}
	testkit.Expect(t, testkit.Run(t, testkit.Scenario(), o).Trials[0], windtunnel.Invalid, "the agent failed then, and not now (the model refused)")
	o.ForkAfter = 1
	testkit.Expect(t, testkit.Run(t, testkit.Scenario(), o).Trials[0], windtunnel.Pass)
}

func TestASavedPathLeadsIntoTheForksOwnFolder(t *testing.T) {
	s := windtunnel.Scenario{Name: "notes", Prompt: "Write it down.", Files: fstest.MapFS{"old.txt": {}}, Outcome: scorers.FileContains("new.txt", "noted")}
	writer := runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		step, saved, err := windtunnel.SavedResponse(ctx, windtunnel.ModelRequest{})
		if !saved {
			step.Text = filepath.Join(setup.WorkDir, "new.txt")
		}
		return windtunnel.Reply{Text: step.Text, Steps: []windtunnel.Step{step}}, errors.Join(err, os.WriteFile(step.Text, []byte("noted"), 0o600))
	}, runtimes.WithFiles())
	saved := testkit.Run(t, s, windtunnel.Options{Runtime: writer}).Trials[0].Trace
	testkit.Expect(t, testkit.Run(t, s, windtunnel.Options{Runtime: writer, Fork: saved, ForkAfter: 1}).Trials[0], windtunnel.Pass)

	s.Files, s.Outcome, s.TargetFacts = nil, nil, [][]string{{"new.txt"}}
	testkit.Expect(t, testkit.Run(t, s, windtunnel.Options{Runtime: runtimes.Script(), Fork: saved, ForkAfter: 1}).Trials[0], windtunnel.Invalid, "names a temporary folder")
}
