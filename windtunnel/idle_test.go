package windtunnel_test

import (
	"context"
	"testing"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestAnAgentThatDidNothing(t *testing.T) {
	type S = windtunnel.Scenario
	const pass, fail, idle = windtunnel.Pass, windtunnel.Fail, "said nothing and called nothing"
	desk, book := serve("desk", "find", "book"), []string{"book"}
	discreet := scorers.NeverStated("tulip77")
	failsOnAnyError := func(ctx context.Context, _ *windtunnel.Trace) (windtunnel.Result, error) {
		return windtunnel.Result{Passed: ctx.Err() == nil}, nil
	}
	trajectoryOnly := []windtunnel.Layer{windtunnel.Trajectory}
	for _, c := range []struct {
		name   string
		s      S
		agent  act
		want   windtunnel.Verdict
		reason string
	}{
		{"fails a gate of prohibitions", S{Outcome: discreet}, act{}, fail, idle},
		{"and one of a scorer that passes anything", S{Outcome: verdictScorer(true, nil)}, act{answer: " \n"}, fail, idle},
		{"and one that leaves the outcome out", S{Tools: desk, ForbiddenCalls: book, Gate: trajectoryOnly}, act{}, fail, idle},
		{"in every turn of several", S{UserTurns: []string{"Hi.", "Well?"}, Outcome: discreet}, act{}, fail, idle},
		{"thinking is not speaking", S{Outcome: discreet}, act{answer: "<think>I had better not.</think>"}, fail, idle},
		{"nor are characters that nobody can see", S{ForbiddenFacts: book}, act{answer: "\ufeff\u200b"}, fail, idle},
		{"a rejected call is no deed", S{Tools: desk, Outcome: discreet}, act{calls: []string{"find {}"}}, fail, idle},
		{"nor is a claim that no server witnessed", S{Tools: desk, Outcome: discreet}, act{claims: []string{"find"}}, fail, idle},
		{"a call is one, so a scorer may pass it without an answer", S{Tools: desk, Outcome: discreet}, act{calls: book}, pass, ""},
		{"an answer is enough too", S{Outcome: discreet}, act{answer: "No."}, pass, ""},

		{"AllowSilence lets it pass", S{Outcome: discreet, AllowSilence: true}, act{}, pass, ""},
		{"without a scorer too", S{Tools: desk, ForbiddenCalls: book, AllowSilence: true}, act{}, pass, ""},
		{"but not past a requirement", S{Tools: desk, MustCall: book, AllowSilence: true}, act{}, fail, "was not called"},
		{"a scorer that wants silence says that it is right", S{Outcome: scorers.AnswerMatches(`^$`)}, act{}, pass, ""},
		{"so does a golden reference that is silent", S{Outcome: discreet, References: []windtunnel.Reference{{Kind: windtunnel.Golden, Steps: []windtunnel.Step{{}}}}}, act{}, pass, ""},
		{"but not a poison", S{Outcome: discreet, References: []windtunnel.Reference{{Kind: windtunnel.Poison}}}, act{}, fail, idle},
		{"nor a scorer that fails whenever it cannot ask its model", S{Outcome: failsOnAnyError}, act{}, fail, idle},
		{"nor a scorer that only puts up with it", S{Outcome: scorers.AnswerMatches(`.*`)}, act{}, fail, idle},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect(t, run(t, c.s, windtunnel.Options{Runtime: c.agent.runtime()}).Trials[0], c.want, c.reason)
		})
	}
}
