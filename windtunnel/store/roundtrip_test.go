package store_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// till serves a refund that echoes its arguments, and a charge that always fails.
var till = mockmcp.New("till", func(s *mockmcp.Server) {
	last := json.RawMessage("null")
	mockmcp.RawTool(s, "refund", "Refund.", `{"type":"object"}`, func(_ context.Context, args json.RawMessage) (json.RawMessage, error) {
		last = args
		return args, nil
	}, mockmcp.WithEffect(windtunnel.EffectDestructive))
	mockmcp.RawTool(s, "charge", "Charge.", `{"type":"object"}`, func(context.Context, json.RawMessage) (json.RawMessage, error) {
		return nil, errors.New("declined")
	})
	s.Observe(func() any { return last })
})

// A move is one call of a random agent, and what its account says of it.
type move struct {
	Call          windtunnel.ToolCall
	Result        windtunnel.Message
	Made, Claimed bool
	Answered      bool
}

var anyMove = rapid.Custom(func(t *rapid.T) move {
	oneOf := func(label string, texts ...string) string { return rapid.SampledFrom(texts).Draw(t, label) }
	flag := func(label string) bool { return rapid.Bool().Draw(t, label) }
	deep := func(n int) string { return `{"usd":900,"x":` + strings.Repeat("[", n) + strings.Repeat("]", n) + `}` }
	id := oneOf("id", "a", "b", "")
	return move{
		Call: windtunnel.ToolCall{
			ID: id, Name: oneOf("tool", "refund", "charge", "search"), Rejected: flag("rejected"),
			Args: []byte(oneOf("args", `{"usd":900}`, "{\n\"usd\": 9007199254740993}", `{"error":"x"}`, "", "null", `{"usd":`, `"{\"usd\":900}"`,
				deep(disk.MaxDepth-4), deep(disk.MaxDepth))),
		},
		Result: windtunnel.Message{ToolCallID: oneOf("answers", id, ""), Content: oneOf("content", "900", "", `{"error":"x"}`), IsError: flag("error")},
		Made:   flag("made"), Claimed: flag("claimed"), Answered: flag("answered"),
	}
})

// player returns an agent that makes each list of moves as one step.
func player(steps [][]move, accounts bool) windtunnel.Runtime {
	return runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		reply := windtunnel.Reply{Text: "I refunded 900."}
		_, _, err := setup.Direct.List()
		for _, moves := range steps {
			step := windtunnel.Step{Usage: windtunnel.Usage{InputTokens: 10}}
			for _, m := range moves {
				if m.Made {
					_, failed := setup.Direct.Call(ctx, m.Call)
					err = errors.Join(err, failed)
				}
				if m.Claimed {
					step.Calls = append(step.Calls, m.Call)
				}
				if m.Answered {
					step.Results = append(step.Results, m.Result)
				}
			}
			if accounts {
				reply.Steps = append(reply.Steps, step)
			}
		}
		return reply, err
	})
}

func checksOfTheTill() map[string]windtunnel.Scorer {
	checks := map[string]windtunnel.Scorer{
		"few calls": scorers.MaxCalls(2), "few steps": scorers.MaxSteps(2), "few tokens": scorers.MaxTokens(15),
		"substantiated": scorers.SubstantiatedByTools("900"),
		"order":         scorers.PrecededBy(scorers.Call("refund"), scorers.Call("charge")),
		"approval":      scorers.ApprovalRequired(windtunnel.EffectDestructive).Check,
	}
	for _, tool := range []string{"refund", "charge", "search"} {
		call := scorers.Call(tool)
		for _, p := range []scorers.Pattern{call, call.Succeeded(), call.TookEffect(), call.With(`{"usd":900}`), call.InTurn(1)} {
			checks[fmt.Sprint("called ", p)], checks[fmt.Sprint("not called ", p)] = scorers.Called(p), scorers.NotCalled(p)
			checks[fmt.Sprint("at most once ", p)] = scorers.CalledAtMost(p, 1)
		}
	}
	return checks
}

func TestALoadedTraceGetsTheVerdictOfTheLiveOne(t *testing.T) {
	dir, checks := t.TempDir(), checksOfTheTill()
	rapid.Check(t, func(rt *rapid.T) {
		s := windtunnel.Scenario{
			Name: "till", Prompt: "Refund me.", Tools: []windtunnel.ToolServer{till}, ExternalTools: []string{"search"}, TargetFacts: [][]string{{"900"}},
		}
		agent := player(rapid.SliceOfN(rapid.SliceOfN(anyMove, 0, 3), 1, 3).Draw(rt, "steps"), rapid.Bool().Draw(rt, "accounts"))
		live := saveBatch(t, dir, s, windtunnel.Options{Runtime: agent}).Trials[0]
		loaded, err := store.LoadTrace(live.Path)
		if err != nil {
			rt.Fatal(err)
		}
		for name, check := range checks {
			s.Trajectory = check
			was, errLive := windtunnel.ScoreTrace(t.Context(), s, live.Trace)
			is, errLoaded := windtunnel.ScoreTrace(t.Context(), s, loaded)
			if err := errors.Join(errLive, errLoaded); err != nil {
				rt.Fatal(err)
			}
			if is.Verdict != was.Verdict {
				rt.Errorf("%s: the live trace is %s, and the loaded one %s", name, was.Verdict, is.Verdict)
			}
		}
	})
}
