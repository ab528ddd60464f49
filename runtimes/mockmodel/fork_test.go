package mockmodel_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// reloaded returns a trial's trace as its file has it.
func reloaded(t *testing.T, trial windtunnel.Trial) *windtunnel.Trace {
	t.Helper()
	trace, err := store.LoadTrace(testkit.Save(t, trial))
	must(t, err)
	return trace
}

func (a agent) fork(t *testing.T, s windtunnel.Scenario, saved windtunnel.Trial, after int, live *testkit.Provider) windtunnel.Trial {
	t.Helper()
	o := windtunnel.Options{Runtime: a.runtime(), StandIn: mockmodel.PassThrough(at(live)...), Fork: reloaded(t, saved), ForkAfter: after}
	return testkit.Run(t, s, o).Trials[0]
}

func TestAForkServesSavedResponsesAndThenAsksTheProvider(t *testing.T) {
	eachAgent(t, func(t *testing.T, a agent) {
		s := testkit.Scenario()
		saved := a.run(t, s, mockmodel.Script(testkit.Track, testkit.Cancel, testkit.Answer))
		live := saying(t, testkit.Answer)
		fork := a.fork(t, s, saved, 1, live)
		testkit.Expect(t, fork, windtunnel.Pass)
		testkit.Holds(t, lastAsked(live), "call: "+toolPrefix+`parcel_track {"id":7}`, "delayed", "!parcel_cancel")
		if bill := fork.Trace.Bill; len(live.Requests()) != 1 || len(bill) != 1 || bill[0].Usage != testkit.Answer.Usage {
			t.Errorf("the provider was asked %d times, and the bill is %+v", len(live.Requests()), bill)
		}
		testkit.Expect(t, a.fork(t, s, saved, 2, live), windtunnel.Fail, "parcel_cancel")
		if whole := a.fork(t, s, saved, 3, live); len(live.Requests()) != 2 || len(whole.Trace.Bill) > 0 {
			t.Errorf("a fork with every response asked the provider, or has the bill %+v", whole.Trace.Bill)
		}
	})
}

func TestAResponseThatWasCutOffIsCutOffInAFork(t *testing.T) {
	eachAgent(t, func(t *testing.T, a agent) {
		cut := testkit.Answer
		cut.Truncated = true
		saved := a.run(t, testkit.Scenario(), mockmodel.Script(testkit.Track, cut))
		testkit.Expect(t, a.fork(t, testkit.Scenario(), saved, 2, saying(t, testkit.Answer)), windtunnel.Fail, "cut off")
	})
}

func TestAForkMeetsThePerturbationsAgain(t *testing.T) {
	a := agent{format: wire.Chat, retries: 1}
	for _, p := range []windtunnel.Perturbation{
		perturb.ModelError(perturb.OnCalls(2)), perturb.CutStream(), perturb.StaleMemory("Parcel 7 has come."), perturb.ToolError("parcel_track", perturb.OnCalls(1)),
	} {
		t.Run(p.Name(), func(t *testing.T) {
			saved := a.run(t, perturbed(p), mockmodel.Script(testkit.Track, testkit.Track, testkit.Cancel, testkit.Answer))
			live := saying(t, testkit.Answer)
			testkit.Expect(t, a.fork(t, perturbed(p), saved, 2, live), windtunnel.Pass)
			if p.Kind() == windtunnel.OnHistory {
				testkit.Holds(t, lastAsked(live), "Parcel 7 has come.")
			}
		})
	}
}

func TestAnAgentThatShowsItsModelSomethingElseDeparts(t *testing.T) {
	stamping := func(stamp string) agent {
		return agent{format: wire.Messages, relay: func(m windtunnel.Message) windtunnel.Message { m.Content += stamp; return m }}
	}
	saved := stamping(" (took 12ms)").run(t, testkit.Scenario(), mockmodel.Script(testkit.Track, testkit.Answer))
	live := saying(t, testkit.Answer)
	testkit.Expect(t, stamping(" (took 9ms)").fork(t, testkit.Scenario(), saved, 1, live), windtunnel.Pass)
	testkit.Expect(t, stamping(" (stale)").fork(t, testkit.Scenario(), saved, 1, live), windtunnel.Invalid,
		"after response 1: the model is shown another result of", "(stale)", "!the agent failed")
	if len(live.Requests()) != 1 {
		t.Error("a fork that had departed asked the provider")
	}
}

func TestAChangedResultIsNoticedWhereCallsHaveNoID(t *testing.T) {
	a := &functionAgent{agent: agent{format: wire.Chat}}
	s := windtunnel.Scenario{Name: "time", Prompt: "Is it late?", TargetFacts: [][]string{{"delayed"}}}
	unnamed := testkit.Says(windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: "clock"}}})
	o := windtunnel.Options{Runtime: a.runtime(), StandIn: mockmodel.PassThrough(provided(testkit.NewProvider(t, unnamed, testkit.Says(testkit.Answer)))...)}
	o.Fork, o.ForkAfter = reloaded(t, testkit.Run(t, s, o).Trials[0]), 1
	testkit.Expect(t, testkit.Run(t, s, o).Trials[0], windtunnel.Pass)
	a.results = map[string]string{"clock": "noon"}
	testkit.Expect(t, testkit.Run(t, s, o).Trials[0], windtunnel.Invalid, "now:  noon")
}

func TestInterceptedForks(t *testing.T) {
	s := testkit.Scenario()
	s.ExternalTools = []string{"clock"}
	a := &functionAgent{agent: agent{format: wire.Responses}}
	saved := reloaded(t, a.intercepted(t, s, mockmodel.Script(testkit.Track, testkit.Calls("clock", "{}"), testkit.Cancel, testkit.Answer), "clock"))
	o := windtunnel.Options{Runtime: a.runtime(), StandIn: mockmodel.PassThrough(provided(saying(t, testkit.Answer))...), Intercept: true, Fork: saved, ForkAfter: 2}
	testkit.Expect(t, testkit.Run(t, s, o).Trials[0], windtunnel.Pass)

	a.results = map[string]string{"clock": "noon"}
	testkit.Expect(t, testkit.Run(t, s, o).Trials[0], windtunnel.Invalid, "after response 2", "clock {}", "then: 12:30", "now:  noon")

	o.Intercept, a.ran = false, nil
	if _, err := windtunnel.Run(t.Context(), windtunnel.Scenario{Name: s.Name, Prompt: s.Prompt, TargetFacts: s.TargetFacts}, o); err == nil || len(a.ran) > 0 {
		t.Errorf("without interception the agent's own functions %q ran, with the error %v", a.ran, err)
	}
}

// The agent asks for a title beside its work, so that response has another place in each trial.
func TestARequestOnTheSideGetsItsOwnSavedResponse(t *testing.T) {
	var titleBefore atomic.Int64 // the number of the request with tools that it comes before
	a := agent{format: wire.Chat}
	runtime := runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, turn windtunnel.Request) (reply windtunnel.Reply, err error) {
		request := wire.Request{Model: "small", ModelRequest: windtunnel.ModelRequest{Messages: turn.Messages, Tools: []windtunnel.Tool{{Name: "parcel_track"}}}}
		for n := int64(1); ; n++ {
			if n == titleBefore.Load() {
				title, err := a.ask(ctx, setup.Model, wire.Request{Model: "small", ModelRequest: windtunnel.ModelRequest{Messages: turn.Messages}})
				if err != nil || title.Text != "A parcel" {
					return reply, fmt.Errorf("the title is %+v: %w", title, err)
				}
			}
			step, err := a.ask(ctx, setup.Model, request)
			if err != nil || len(step.Calls) == 0 {
				return windtunnel.Reply{Text: step.Text}, err
			}
			result, err := setup.Direct.Call(ctx, step.Calls[0])
			if err != nil {
				return reply, err
			}
			request.Messages = append(request.Messages, wire.MessageOf(step), result)
		}
	}, runtimes.WithStandIn())
	titleBefore.Store(2)
	script := mockmodel.Script(testkit.Track, windtunnel.Step{Text: "A parcel"}, testkit.Answer)
	saved := reloaded(t, testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: runtime, StandIn: script}).Trials[0])
	for _, before := range []int64{0, 1, 2} {
		titleBefore.Store(before)
		fork := testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: runtime, StandIn: mockmodel.Script(), Fork: saved, ForkAfter: 3}).Trials[0]
		testkit.Expect(t, fork, windtunnel.Pass)
	}
}

func TestTheProviderIsNotSentIDsThatItNeverGave(t *testing.T) {
	var u wire.Unstored
	u.Add([]byte(`{"input":"Where is parcel 7?"}`), wire.Responses.EncodeResponse("one", "small", testkit.Track))
	const result = `{"type":"function_call_output","call_id":"c1","output":"delayed"}`
	for _, request := range []string{
		`{"previous_response_id":"resp_one","input":[` + result + `]}`,
		`{"input":[{"role":"user","content":"Where is parcel 7?"},{"type":"item_reference","id":"fc_one_0"},` + result + `]}`,
	} {
		body := u.Spell([]byte(request))
		asked, err := wire.Responses.DecodeRequest(body)
		must(t, err)
		want := []string{"user: Where is parcel 7?", `call: parcel_track {"id":7}`, "tool: delayed"}
		if got := strings.Split(testkit.Transcript(asked.Messages), "\n"); !slices.Equal(got, want) || strings.Contains(string(body), "_one") {
			t.Errorf("%s\nbecame %s", request, body)
		}
	}
}
