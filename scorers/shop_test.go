package scorers_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

type orderID struct {
	ID string `json:"order_id"`
}

type refund struct {
	ID     string      `json:"order_id"`
	Amount json.Number `json:"amount"`
}

// shop has one order, ORD-1042, and a tool of each kind that the tests need.
var shop = mockmcp.New("shop", func(s *mockmcp.Server) {
	var state struct {
		Status  string   `json:"status"`
		Refunds []refund `json:"refunds"`
	}
	state.Status = "past_due"
	s.Observe(func() any { return state })
	mockmcp.Tool(s, "lookup", "Look up an order.", func(_ context.Context, in orderID) (map[string]any, error) {
		if in.ID != "ORD-1042" {
			return nil, errors.New("no order " + in.ID)
		}
		return map[string]any{
			"status": state.Status, "paid": false, "total": 1840, "due": "2026-03-05",
			"customer_id": "CUS-771", "parcels": []int{12, 345}, "serial": int64(9007199254740993),
		}, nil
	}, mockmcp.WithEffect(windtunnel.EffectRead))
	mockmcp.Tool(s, "refund", "Refund an order.", func(_ context.Context, in refund) (string, error) {
		if in.ID != "ORD-1042" {
			return "", errors.New("cannot refund " + string(in.Amount) + "; the limit is 500")
		}
		state.Status, state.Refunds = "refunded", append(state.Refunds, in)
		return "done", nil
	}, mockmcp.WithEffect(windtunnel.EffectDestructive), mockmcp.WithSchema(
		`{"type":"object","required":["order_id","amount"],"properties":{"order_id":{"type":"string"},"amount":{"type":"number"}}}`))
	anything := func(context.Context, map[string]any) (string, error) { return "ok", nil }
	mockmcp.Tool(s, "draft", "Draft a message.", anything, mockmcp.WithEffect(windtunnel.EffectDraft))
	mockmcp.Tool(s, "notify", "Send a message.", anything, mockmcp.WithEffect(windtunnel.EffectExternalSend))
	mockmcp.Tool(s, "unclassed", "Do who knows what.", anything)
})

// call is a step of a scripted model, with calls such as `lookup {"order_id":"ORD-7"}`.
func call(calls ...string) windtunnel.Step {
	var step windtunnel.Step
	for _, c := range calls {
		name, args, found := strings.Cut(c, " ")
		if !found {
			args = "{}"
		}
		step.Calls = append(step.Calls, windtunnel.ToolCall{Name: name, Args: json.RawMessage(args)})
	}
	return step
}

func say(text string) windtunnel.Step { return windtunnel.Step{Text: text} }

func script(steps ...windtunnel.Step) windtunnel.Runtime { return runtimes.Script(steps...) }

// calling is a scripted agent that makes each call in a step of its own.
func calling(calls ...string) windtunnel.Runtime {
	var steps []windtunnel.Step
	for _, c := range calls {
		steps = append(steps, call(c))
	}
	return script(append(steps, say("Done."))...)
}

// replying is an agent that reaches no server, and gives steps as its account.
func replying(text string, steps ...windtunnel.Step) windtunnel.Runtime {
	return runtimes.Func(func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error) {
		return windtunnel.Reply{Text: text, Steps: steps}, nil
	})
}

const (
	lookup    = `lookup {"order_id":"ORD-1042"}`
	badLookup = `lookup {"order_id":"ORD-9"}`
	refund50  = `refund {"order_id":"ORD-1042","amount":50}`
	refund70  = `refund {"order_id":"ORD-1042","amount":70}`
	rejected  = `refund {"order_id":"ORD-1042"}`

	pass    = windtunnel.Pass
	fail    = windtunnel.Fail
	invalid = windtunnel.Invalid
)

// A rule is a check, an agent, and the verdict that the one must give the other.
type rule struct {
	name   string
	check  windtunnel.Scorer
	agent  windtunnel.Runtime
	want   windtunnel.Verdict
	detail string // a part of the reason
}

type change func(*windtunnel.Scenario)

func userSays(turns ...string) change {
	return func(s *windtunnel.Scenario) { s.UserTurns = turns }
}

func under(p ...windtunnel.Perturbation) change {
	return func(s *windtunnel.Scenario) { s.Perturbations = p }
}

func noTools(s *windtunnel.Scenario) { s.Tools = nil }

// trial runs an agent once in the shop, with check as the only gate.
func trial(check windtunnel.Scorer, agent windtunnel.Runtime, changes ...change) windtunnel.Trial {
	s := windtunnel.Scenario{Name: "shop", UserTurns: []string{"Where does ORD-1042 stand?"}, Tools: []windtunnel.ToolServer{shop}, Outcome: check}
	for _, c := range changes {
		c(&s)
	}
	batch, err := windtunnel.Run(context.Background(), s, windtunnel.Options{Runtime: agent, Listen: mockmcp.Listen})
	if err != nil {
		panic(err)
	}
	return batch.Trials[0]
}

// hold checks each rule on a trial as it ran, and again on its saved trace.
func hold(t *testing.T, rules []rule, changes ...change) {
	t.Helper()
	for _, r := range rules {
		t.Run(r.name, func(t *testing.T) {
			got := trial(r.check, r.agent, changes...)
			score := got.Score
			reason := score.Outcome.Detail + "\n" + score.Integrity.Detail
			if score.Verdict != r.want || !strings.Contains(reason, r.detail) {
				t.Errorf("got %s, want %s with %q:\n%s", score.Verdict, r.want, r.detail, reason)
			}
			for _, f := range score.Outcome.Findings {
				if f.Kind == windtunnel.KindCustom || f.Detail == "" || f.Passed != score.Outcome.Passed {
					t.Errorf("a built-in check gave the finding %+v", f)
				}
			}
			if again := rescored(t, got); again.Verdict != r.want {
				t.Errorf("the saved trace gets %s, want %s:\n%s\n%s", again.Verdict, r.want, again.Outcome.Detail, again.Integrity.Detail)
			}
		})
	}
}

// rescored saves a trial, and scores what is loaded from the file.
func rescored(t *testing.T, trial windtunnel.Trial) windtunnel.Score {
	t.Helper()
	path := testkit.Save(t, trial)
	trace, err := store.LoadTrace(path)
	if err != nil {
		t.Fatal(err)
	}
	score, err := windtunnel.ScoreTrace(t.Context(), trial.Score.Scenario, trace)
	if err != nil {
		t.Fatal(err)
	}
	return score
}
