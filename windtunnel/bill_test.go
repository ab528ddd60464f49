package windtunnel_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// centEach charges a cent for each token of any model but "unlisted".
func centEach(model string, used windtunnel.Usage) (float64, bool) {
	return float64(used.Total()) / 100, model != "unlisted"
}

func tokens(in, out int) windtunnel.Usage {
	return windtunnel.Usage{InputTokens: in, OutputTokens: out}
}

// saying returns a scripted model that reports the given usage.
func saying(text string, used windtunnel.Usage) windtunnel.Model {
	return func(context.Context, windtunnel.ModelRequest) (windtunnel.Step, error) {
		return windtunnel.Step{Text: text, Usage: used}, nil
	}
}

// expectBill compares each charge's role, model and tokens, with a ? after one whose cost is unknown.
func expectBill(t *testing.T, bill windtunnel.Bill, want string) {
	t.Helper()
	var lines []string
	for _, c := range bill {
		line := fmt.Sprintf("%s %s %d", c.Role, c.Model, c.Usage.Total())
		if c.USD == nil {
			line += "?"
		}
		lines = append(lines, line)
	}
	if got := strings.Join(lines, ", "); got != want {
		t.Errorf("the bill is %q, want %q", got, want)
	}
}

var (
	small  = windtunnel.Config{Model: "small"}
	hello  = windtunnel.ModelRequest{Messages: []windtunnel.Message{{Role: "user", Content: "Hello."}}}
	noKey  = runtimes.APIKey("")
	chatAt = func(p *testkit.Provider) runtimes.ClientOption { return runtimes.BaseURL(p.BaseURL(wire.Chat)) }
)

func through(p *testkit.Provider) []mockmodel.ProviderOption {
	return []mockmodel.ProviderOption{mockmodel.OpenAIBaseURL(p.BaseURL(wire.Chat)), mockmodel.AnthropicBaseURL(p.URL)}
}

func TestEachResponseOfAnAgentIsChargedOnce(t *testing.T) {
	answer := testkit.Answer
	answer.Usage = windtunnel.Usage{InputTokens: 30, OutputTokens: 5, CachedTokens: 10, CacheWriteTokens: 8, CacheWriteHourTokens: 3, ReasoningTokens: 4}
	for format, agent := range map[*wire.Format]func(...runtimes.ClientOption) windtunnel.Runtime{
		wire.Chat: runtimes.OpenAI, wire.Responses: runtimes.OpenAIResponses, wire.Messages: runtimes.Anthropic,
	} {
		for _, way := range []string{"directly", "behind the pass-through"} {
			t.Run(format.Name+" "+way, func(t *testing.T) {
				p := testkit.NewProvider(t, testkit.Says(testkit.Track), testkit.Busy(429), testkit.Says(answer))
				o := windtunnel.Options{Runtime: agent(runtimes.BaseURL(p.BaseURL(format)), noKey), Config: small, Prices: centEach}
				if way != "directly" {
					o.StandIn = mockmodel.PassThrough(through(p)...)
				}
				bill := testkit.Run(t, testkit.Scenario(), o).Bill()
				if expectBill(t, bill, "agent small 22, agent small 35"); !t.Failed() && bill[1].Usage != answer.Usage {
					t.Errorf("got %+v", bill[1].Usage)
				}
			})
		}
	}
}

func TestAnAgentOfYourOwnIsChargedOnceWhoeverTellsOfIt(t *testing.T) {
	type models = func(viaStandIn, direct windtunnel.Model) []windtunnel.Model
	type model = windtunnel.Model
	unbilled := func(m model) model {
		return func(_ context.Context, r windtunnel.ModelRequest) (windtunnel.Step, error) { return m(t.Context(), r) }
	}
	twice := func(m model) model {
		return func(ctx context.Context, r windtunnel.ModelRequest) (windtunnel.Step, error) {
			first, _ := m(ctx, r)
			step, err := m(ctx, r)
			step.Usage = step.Usage.Add(first.Usage)
			return step, err
		}
	}
	for name, c := range map[string]struct {
		asks models
		want string
	}{
		"the stand-in sees a client that is not ours": {func(m, _ model) []model { return []model{unbilled(m), unbilled(m)} }, "agent small 35, agent small 35"},
		"ours is not counted beside the stand-in":     {func(m, _ model) []model { return []model{m, m} }, "agent small 35, agent small 35"},
		"BilledAs names what the stand-in saw":        {func(m, _ model) []model { return []model{m.BilledAs("listed")} }, "agent listed 35"},
		"a sum is not counted beside its parts":       {func(m, _ model) []model { return []model{twice(unbilled(m)).BilledAs("")} }, "agent small 35, agent small 35"},
		"a helper that goes around it counts too":     {func(m, helper model) []model { return []model{helper, m} }, "agent small 35, agent helper 9"},
	} {
		t.Run(name, func(t *testing.T) {
			p := testkit.NewProvider(t, testkit.Says(testkit.Answer))
			agent := runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
				var all windtunnel.Step
				viaStandIn := runtimes.OpenAIModel(small, runtimes.BaseURL(setup.Model.OpenAIBaseURL), noKey)
				for _, m := range c.asks(viaStandIn, saying("safe", tokens(8, 1)).BilledAs("helper")) {
					step, err := m(ctx, hello)
					if err != nil {
						return windtunnel.Reply{}, err
					}
					all.Usage = all.Usage.Add(step.Usage)
				}
				return windtunnel.Reply{Text: "done", Steps: []windtunnel.Step{all}}, nil
			}, runtimes.WithStandIn())
			o := windtunnel.Options{Runtime: agent, Config: small, StandIn: mockmodel.PassThrough(through(p)...), Prices: centEach}
			expectBill(t, run(t, windtunnel.Scenario{TargetFacts: saysDone}, o).Bill(), c.want)
		})
	}
}

func TestWhatIsNotCountedIsUnknownAndNotFree(t *testing.T) {
	replying := func(reply windtunnel.Reply, err error) windtunnel.Runtime {
		return runtimes.Func(func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error) {
			return reply, err
		})
	}
	served := func(replies ...testkit.Reply) windtunnel.Runtime {
		return runtimes.OpenAI(chatAt(testkit.NewProvider(t, replies...)), noKey, runtimes.Retries(0))
	}
	uncounted := windtunnel.Step{Calls: testkit.Track.Calls}
	for name, c := range map[string]struct {
		agent       windtunnel.Runtime
		model, want string
		text        string
	}{
		"an agent's own steps count": {replying(windtunnel.Reply{Text: "ok", Steps: []windtunnel.Step{uncounted, testkit.Answer}}, nil), "small", "agent small 35", "$0.35"},
		"an agent without usage":     {replying(windtunnel.Reply{Text: "ok"}, nil), "small", "agent small 0?", "cost unknown (the agent reports no token usage)"},
		"even if it fails":           {replying(windtunnel.Reply{Failure: "it gave up"}, nil), "small", "agent small 0?", "cost unknown (the agent reports no token usage)"},
		"even if its trial breaks":   {replying(windtunnel.Reply{}, errors.New("it is gone")), "small", "agent small 0?", "cost unknown (the agent reports no token usage)"},
		"one response without usage": {served(testkit.Says(uncounted), testkit.Says(testkit.Answer)), "small", "agent small 0?, agent small 35",
			"cost unknown (the agent reports no token usage), and at least $0.35"},
		"usage without input":         {served(testkit.Says(windtunnel.Step{Text: "ok", Usage: tokens(0, 5)})), "small", "agent small 5?", "cost unknown (the agent reports no token usage)"},
		"a model without a price":     {served(testkit.Says(testkit.Answer)), "unlisted", "agent unlisted 35?", `cost unknown (no price for "unlisted")`},
		"a model without a name":      {runtimes.Loop(saying("ok", tokens(8, 1))), "", "agent  9?", "cost unknown (the agent's model has no name)"},
		"BilledAs gives it one":       {runtimes.Loop(saying("ok", tokens(8, 1)).BilledAs("own")), "", "agent own 9", "$0.09"},
		"a refused request is free":   {served(testkit.Busy(503)), "small", "", "$0.00"},
		"what came before it is not":  {served(testkit.Says(testkit.Track), testkit.Busy(503)), "small", "agent small 22", "$0.22"},
		"a scripted agent costs none": {runtimes.Script(testkit.Track, testkit.Answer), "", "", "$0.00"},
	} {
		t.Run(name, func(t *testing.T) {
			bill := testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: c.agent, Config: windtunnel.Config{Model: c.model}, Prices: centEach}).Bill()
			if expectBill(t, bill, c.want); bill.String() != c.text {
				t.Errorf("it reads %q, want %q", bill, c.text)
			}
		})
	}
}

func TestARecordingCostsAndItsReplayIsFree(t *testing.T) {
	p, path := testkit.NewProvider(t, testkit.Says(testkit.Track), testkit.Says(testkit.Answer)), filepath.Join(t.TempDir(), "model.json")
	recorder, save := mockmodel.Record(path, through(p)...)
	o := windtunnel.Options{Runtime: runtimes.OpenAI(chatAt(p), noKey), Config: small, StandIn: recorder, Prices: centEach}
	expectBill(t, testkit.Run(t, testkit.Scenario(), o).Bill(), "agent small 22, agent small 35")
	if err := save(); err != nil {
		t.Fatal(err)
	}
	for _, o.StandIn = range []windtunnel.StandIn{mockmodel.Replay(path), mockmodel.Script(testkit.Track, testkit.Answer)} {
		b := testkit.Run(t, testkit.Scenario(), o)
		testkit.Expect(t, b.Trials[0], windtunnel.Pass)
		expectBill(t, b.Bill(), "")
	}
}

func TestJudgesAndUsersAreChargedUnderTheirOwnNames(t *testing.T) {
	const vote = `{"reason":"It is polite.","verdict":"pass"}`
	served := func(name string, replies ...testkit.Reply) windtunnel.Model {
		return runtimes.AnthropicModel(windtunnel.Config{Model: name}, runtimes.BaseURL(testkit.NewProvider(t, replies...).URL), noKey, runtimes.Retries(0))
	}
	votes := testkit.Says(windtunnel.Step{Text: vote, Usage: tokens(40, 2)})
	paused := testkit.Raw(200, `{"content":[{"type":"text","text":"Hm."}],"stop_reason":"pause_turn","usage":{"input_tokens":6,"output_tokens":1}}`)
	judged := func(m windtunnel.Model, opts ...scorers.JudgeOption) windtunnel.Scenario {
		return windtunnel.Scenario{Outcome: scorers.LLMJudge("It is polite.", m, opts...)}
	}
	talking := func(m windtunnel.Model) windtunnel.Scenario {
		return windtunnel.Scenario{TargetFacts: saysDone, User: windtunnel.SimulatedUser{Model: m, Goal: "Get it done.", MaxTurns: 3}}
	}
	own := func(ctx context.Context, _ *windtunnel.Trace) (windtunnel.Result, error) {
		_, err := served("large", votes)(ctx, hello)
		return windtunnel.Result{Passed: true}, err
	}
	const agent = "agent own 9"
	for name, c := range map[string]struct {
		s    windtunnel.Scenario
		want string
	}{
		"each vote counts":               {judged(served("large", votes), scorers.Votes(3)), agent + strings.Repeat(", judge large 42", 3)},
		"the outer name wins":            {judged(served("large", votes).BilledAs("listed")), agent + ", judge listed 42"},
		"a nameless judge is not free":   {judged(saying(vote, tokens(40, 2))), agent + ", judge  42?"},
		"an unreadable vote is paid for": {judged(saying("maybe", tokens(40, 2)).BilledAs("large")), agent + ", judge large 42"},
		"a pause is a response":          {judged(served("large", paused, votes)), agent + ", judge large 7, judge large 42"},
		"even if no answer follows":      {judged(served("large", paused, testkit.Busy(503))), agent + ", judge large 7"},
		"any scorer's model counts":      {windtunnel.Scenario{Policies: []windtunnel.Policy{{Name: "own", Check: own}}}, agent + ", judge large 42"},
		"a user's farewell counts": {talking(served("chatty", testkit.Says(windtunnel.Step{Text: "Go.", Usage: tokens(10, 1)}),
			testkit.Says(windtunnel.Step{Text: "[DONE]", Usage: tokens(20, 1)}))), "user chatty 11, " + agent + ", user chatty 21"},
	} {
		t.Run(name, func(t *testing.T) {
			o := windtunnel.Options{Runtime: runtimes.Loop(saying("done", tokens(8, 1)).BilledAs("own")), Prices: centEach}
			expectBill(t, run(t, c.s, o).Bill(), c.want)
		})
	}
	t.Run("a scripted agent's judge is not free", func(t *testing.T) {
		o := windtunnel.Options{Runtime: runtimes.Script(testkit.Answer), Trials: 5, Prices: centEach}
		for _, trial := range run(t, judged(served("large", votes)), o).Trials {
			expectBill(t, trial.Trace.Bill, "judge large 42")
		}
	})
}
