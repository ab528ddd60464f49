package runtimes_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestRuntimesWithoutAProvider(t *testing.T) {
	replies := func(reply windtunnel.Reply, err error, opts ...runtimes.Option) windtunnel.Runtime {
		return runtimes.Func(func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error) {
			return reply, err
		}, opts...)
	}
	for _, c := range []struct {
		name    string
		runtime windtunnel.Runtime
		want    windtunnel.Verdict
		says    string
	}{
		{"a script starts again in every trial", runtimes.Script(testkit.Track, testkit.Answer), windtunnel.Pass, ""},
		{"its calls are real", runtimes.Script(testkit.Track, testkit.Cancel, testkit.Answer), windtunnel.Fail, "witnessed"},
		{"one that runs out is no failure of an agent", runtimes.Script(testkit.Track), windtunnel.Invalid, "the script ran out"},
		{"in_memory uses no tool", runtimes.InMemory(), windtunnel.Fail, "parcel_track"},
		{"a function's error breaks the experiment", replies(windtunnel.Reply{}, errors.New("no socket")), windtunnel.Invalid, "no socket"},
		{"its failure is the agent's", replies(windtunnel.Reply{Failure: "lost the plot"}, nil), windtunnel.Fail, "lost the plot"},
		{"a failed reset breaks it too", replies(windtunnel.Reply{}, nil, runtimes.OnReset(func(context.Context) error { return errors.New("stuck") })), windtunnel.Invalid, "stuck"},
		{"a nil function", runtimes.Func(nil), windtunnel.Invalid, "nil function"},
		{"a nil model", runtimes.Loop(nil), windtunnel.Invalid, "nil model"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, trial := range testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: c.runtime, Trials: 2, Parallel: 1}).Trials {
				testkit.Expect(t, trial, c.want, c.says)
			}
		})
	}
}

func TestSettingThatCannotBeHonoured(t *testing.T) {
	provider := testkit.NewProvider(t, modelAnswers)
	t.Setenv("OPENAI_BASE_URL", provider.BaseURL(wire.Chat))
	named := windtunnel.Config{Model: "small"}
	for _, c := range []struct {
		runtime windtunnel.Runtime
		config  windtunnel.Config
		says    string
	}{
		{runtimes.Script(testkit.Answer), named, "cannot honour Config.Model (WT_MODEL)"},
		{runtimes.InMemory(), windtunnel.Config{Temperature: new(0.0)}, "cannot honour Config.Temperature"},
		{runtimes.Loop(runtimes.OpenAIModel(named)), windtunnel.Config{TopP: new(1.0), MaxTokens: 5}, "Config.TopP or Config.MaxTokens"},
		{runtimes.Script(), windtunnel.Config{MaxSteps: -1}, "MaxSteps is -1"},
		{runtimes.OpenAI(), windtunnel.Config{}, "no model is named"},
		{runtimes.OpenAI(), windtunnel.Config{Model: "small", Temperature: new(math.NaN())}, "is NaN"},
		{runtimes.OpenAI(), windtunnel.Config{Model: "small", TopP: new(2.0)}, "from 0 to 1"},
		{runtimes.OpenAI(runtimes.Retries(-1)), named, "Retries is -1"},
		{runtimes.OpenAI(runtimes.BaseURL("localhost/v1")), named, "not an http"},
		{runtimes.OpenAI(runtimes.APIKey("two\nlines")), named, "line break"},
	} {
		t.Run(c.says, func(t *testing.T) {
			testkit.Expect(t, testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: c.runtime, Config: c.config}).Trials[0], windtunnel.Invalid, c.says)
		})
	}
	if n := len(provider.Requests()); n > 0 {
		t.Errorf("the model was asked %d times", n)
	}
}

func TestLoopShowsLaterTurnsTheEarlierCalls(t *testing.T) {
	provider := testkit.NewProvider(t, modelTracks, modelAnswers)
	s := testkit.Scenario()
	s.Prompt, s.UserTurns = "", []string{"Find 7.", "Say it again."}
	model := runtimes.OpenAIModel(windtunnel.Config{Model: "small"}, runtimes.BaseURL(provider.BaseURL(wire.Chat)))
	testkit.Expect(t, testkit.Run(t, s, windtunnel.Options{Runtime: runtimes.Loop(model)}).Trials[0], windtunnel.Pass)
	testkit.Holds(t, testkit.Transcript(provider.Requests()[2].Messages), `user: Find 7.
call: parcel_track {"id":7}
tool: {"id":7,"status":"delayed"}
assistant: Parcel 7 is delayed.
user: Say it again.`)
}
