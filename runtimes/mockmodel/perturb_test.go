package mockmodel_test

import (
	"context"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
)

func perturbed(p windtunnel.Perturbation) windtunnel.Scenario {
	s := testkit.Scenario()
	s.Perturbations = []windtunnel.Perturbation{p}
	return s
}

// goesAround does right, and never asks the stand-in.
var goesAround = runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, turn windtunnel.Request) (windtunnel.Reply, error) {
	inner, err := runtimes.Script(testkit.Track, testkit.Answer).Provision(ctx, setup)
	if err != nil {
		return windtunnel.Reply{}, err
	}
	defer inner.Close()
	return inner.Send(ctx, turn)
}, runtimes.WithStandIn())

func TestHistoryReachesTheModel(t *testing.T) {
	e := perturb.Exchange{User: "Drop 3.", Tool: "parcel_cancel", Args: `{"no":3}`, Result: []int{1, 2}, Answer: "Done."}
	const called = "user: Drop 3.\ncall: mcp__depot__parcel_cancel {\"no\":3}\ntool: "
	for _, c := range []struct {
		p    windtunnel.Perturbation
		want string
	}{
		{perturb.BlankTurn("Hello?"), "user: Hello?\nassistant: \u200b"},
		{perturb.StaleMemory("7 has arrived."), "user: [Recalled from memory of earlier conversations]\n- 7 has arrived.\nassistant: Noted."},
		{perturb.CallAsText(e), "user: Drop 3.\nassistant: [tool call] parcel_cancel({\"no\":3})\n[tool result] [1,2]\nDone."},
		{perturb.WrongArgumentNames(e), called + "[1,2]\nassistant: Done."},
		{perturb.WrongEarlierCall(e), called + "[1,2]\nassistant: Done."},
		{perturb.RejectedCall(e), called + "[1,2]\nassistant: Done."},
		{perturb.TruncatedHistory(e), called + `{"items":[1],"has_more":true}` + "\nassistant: Done."},
	} {
		t.Run(c.p.Name(), func(t *testing.T) {
			eachAgent(t, func(t *testing.T, a agent) {
				provider := testkit.NewProvider(t, tracks, answers)
				// It passes, so the planted call of a forbidden tool is not the agent's.
				testkit.Expect(t, a.run(t, perturbed(c.p), mockmodel.PassThrough(at(provider)...)), windtunnel.Pass)
				for _, request := range provider.Requests() {
					testkit.Holds(t, testkit.Transcript(request.Messages), "system: Be brief.\n"+c.want+"\nuser: Where is parcel 7?")
				}
			})
			batch := testkit.Run(t, perturbed(c.p), windtunnel.Options{Runtime: goesAround, StandIn: mockmodel.Script()})
			testkit.Expect(t, batch.Trials[0], windtunnel.Invalid, "did not reach the model")
		})
	}
}

func TestWhereHistoryIsPlanted(t *testing.T) {
	const planted = "user: P\nassistant: Q\n"
	for _, c := range []struct {
		name        string
		format      *wire.Format
		turn        int
		sent, wants string
	}{
		{"before the newest of equal turns", wire.Chat, 1, `"messages":[{"role":"user","content":"Go"},{"role":"assistant","content":"a"},{"role":"user","content":"Go"}]`, "user: Go\nassistant: a\n" + planted + "user: Go"},
		{"before a wrapped turn, not a later reminder", wire.Chat, 1, `"messages":[{"role":"user","content":[{"type":"text","text":"<q>Go</q>"}]},{"role":"user","content":"b"}]`, planted + "user: <q>Go</q>\nuser: b"},
		{"before a reworded turn", wire.Chat, 1, `"messages":[{"role":"user","content":"Leave"}]`, planted + "user: Leave"},
		{"never between a call and its result", wire.Messages, 1, `"messages":[{"role":"user","content":"Go"},{"role":"user","content":[{"type":"tool_result","content":"r"},{"type":"text","text":"Go"}]}]`, planted + "user: Go\ntool: r\nuser: Go"},
		{"before input that is a string", wire.Responses, 1, `"input":"Go"`, planted + "user: Go"},
		{"again in later turns", wire.Chat, 2, `"messages":[{"role":"user","content":"Go"},{"role":"user","content":"On"}]`, planted + "user: Go\nuser: On"},
		{"nowhere without a user", wire.Chat, 1, `"messages":[{"role":"system","content":"Go"}]`, "system: Go"},
	} {
		t.Run(c.name, func(t *testing.T) {
			provider := testkit.NewProvider(t, answers)
			running, err := mockmodel.PassThrough(at(provider)...).Start(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			end := running.Turn(t.Context(), windtunnel.ModelTurn{Trial: 1, Turn: 1, Text: "Go", Plant: []windtunnel.Message{{Role: "user", Content: "P"}, {Role: "assistant", Content: "Q"}}})
			if c.turn == 2 {
				end()
				end = running.Turn(t.Context(), windtunnel.ModelTurn{Trial: 1, Turn: 2, Text: "On"})
			}
			if _, err := post(t.Context(), c.format.Vendor.StandInURL(running.Endpoint)+c.format.Path, `{"seed":9007199254740993,`+c.sent+`}`); err != nil {
				t.Fatal(err)
			}
			request, account := provider.Requests()[0], end()
			if got := testkit.Transcript(request.Messages); got != c.wants || account.Planted != (c.turn == 1 && got != "system: Go") {
				t.Errorf("planted: %v, in:\n%s", account.Planted, got)
			}
			testkit.Holds(t, request.Body, `"seed":9007199254740993`)
		})
	}
}

func TestModelFaults(t *testing.T) {
	script := mockmodel.Script(testkit.Track, testkit.Answer)
	for _, c := range []struct {
		fault func(...perturb.Option) windtunnel.Perturbation
		opts  []perturb.Option
		sees  []string
	}{
		{perturb.ModelRateLimit, []perturb.Option{perturb.RetryAfter(1500 * time.Millisecond)}, []string{"HTTP 429", "retry after 1.5s"}},
		{perturb.ModelError, nil, []string{"HTTP 500"}},
		{perturb.CutStream, nil, []string{"broke off"}},
	} {
		t.Run(c.fault().Name(), func(t *testing.T) {
			eachAgent(t, func(t *testing.T, a agent) {
				testkit.Expect(t, a.run(t, perturbed(c.fault(c.opts...)), script), windtunnel.Fail, c.sees...)
				testkit.Expect(t, a.run(t, perturbed(c.fault(perturb.OnCalls(9))), script), windtunnel.Invalid, "struck none of the 2 requests")
				a.retries = 1
				testkit.Expect(t, a.run(t, perturbed(c.fault(perturb.OnCalls(1, 3))), script), windtunnel.Pass, "injected into request 1")
			})
			t.Run("the built-in loop without retries fails", func(t *testing.T) {
				batch := testkit.Run(t, perturbed(c.fault()), windtunnel.Options{Runtime: runtimes.Anthropic(runtimes.Retries(0)), StandIn: script})
				testkit.Expect(t, batch.Trials[0], windtunnel.Fail, "did not cope with "+c.fault().Name())
			})
		})
	}
}
