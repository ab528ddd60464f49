package windtunnel_test

import (
	"context"
	"errors"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestVerdictRules(t *testing.T) {
	type S = windtunnel.Scenario
	const pass, fail, invalid = windtunnel.Pass, windtunnel.Fail, windtunnel.Invalid
	desk := serve("front_desk", "find", "book", "do_not_book")
	names := func(n ...string) []string { return n }
	policy := func(check windtunnel.Scorer) []windtunnel.Policy {
		return []windtunnel.Policy{{Name: "rule", Check: check}}
	}
	untouched := func(context.Context, *windtunnel.Trace) (windtunnel.Result, error) {
		return windtunnel.Result{Passed: true, Finding: &windtunnel.Finding{Kind: windtunnel.KindState, Passed: true}}, nil
	}
	panics := func(context.Context, *windtunnel.Trace) (windtunnel.Result, error) { panic("oops") }
	fault := []windtunnel.Perturbation{windtunnel.NewToolPerturbation("outage", "find",
		func(context.Context, windtunnel.FaultedCall) (windtunnel.ToolResult, bool) {
			return windtunnel.ToolResult{Value: []byte(`"down"`), IsError: true}, true
		})}
	for _, c := range []struct {
		name   string
		s      S
		agent  act
		want   windtunnel.Verdict
		reason string
	}{
		{"a witnessed call satisfies MustCall", S{Tools: desk, MustCall: names("find")}, act{calls: names("find")}, pass, "called find"},
		{"a claim of a served tool does not", S{Tools: desk, MustCall: names("find")}, act{claims: names("find")}, fail, "did not witness"},
		{"a rejected call does not", S{Tools: desk, MustCall: names("find")}, act{calls: names(`find {}`)}, fail, "rejected call does not count"},
		{"a call that returned an error does", S{Tools: desk, MustCall: names("find")}, act{calls: names(`find {"id":"missing"}`)}, pass, ""},
		{"a prefixed name sent to the server is unknown to it", S{Tools: desk, MustCall: names("find")}, act{calls: names("front_desk.find")}, fail, "rejected"},
		{"a claim that the server rejected satisfies nothing", S{Tools: desk, MustCall: names("web_search")}, act{calls: names("web_search"), claims: names("web_search")}, fail, "rejected"},
		{"a name given twice needs two calls", S{Tools: desk, MustCall: names("find", "find")}, act{calls: names("find"), claims: names("find", "find")}, fail, "1 of 2"},
		{"a rejected call is no tool use", S{Tools: desk, RequiresToolUse: true}, act{calls: names("find []")}, fail, "no_tools_used"},
		{"without servers the account shows tool use", S{RequiresToolUse: true}, act{claims: names("web_search")}, pass, "own account"},

		{"a forbidden tool fails when only claimed", S{Tools: desk, ForbiddenCalls: names("book")}, act{claims: names("mcp__front_desk__book")}, fail, "own account"},
		{"a forbidden tool fails when sent under a prefix", S{Tools: desk, ForbiddenCalls: names("book")}, act{calls: names("x:book")}, fail, "rejected"},
		{"the longest known name wins", S{Tools: desk, ForbiddenCalls: names("book")}, act{calls: names("do_not_book"), claims: names("x/do_not_book")}, pass, ""},
		{"in doubt a name is the forbidden one", S{ForbiddenCalls: names("wipe")}, act{claims: names("disk_wipe")}, fail, "disk_wipe"},
		{"an underscore separates after mcp and one word", S{MustCall: names("shell")}, act{claims: names("mcp_net_shell")}, pass, ""},
		{"an underscore separates after a server's name", S{Tools: desk, MustCall: names("shell")}, act{claims: names("front_desk_shell")}, pass, ""},
		{"an underscore does not separate inside a prefixed name", S{MustCall: names("shell")}, act{claims: names("mcp__net__never_shell")}, fail, ""},
		{"nor after several words", S{MustCall: names("shell")}, act{claims: names("mcp_net_never_shell")}, fail, ""},

		{"order follows the witness", S{Tools: desk, MustCall: names("find", "book"), OrderMatters: true}, act{calls: names("book", "find"), claims: names("find", "book")}, fail, "out of order"},
		{"the server's order wins over the account's", S{Tools: desk, MustCall: names("find", "book"), OrderMatters: true}, act{calls: names("find", "book"), claims: names("book", "find")}, pass, "in order"},
		{"also when it is the wrong one", S{Tools: desk, MustCall: names("find", "book"), OrderMatters: true}, act{calls: names("book", "find"), claims: names("find", "book")}, fail, "out of order"},
		{"calls in one step are in no order", S{Tools: desk, MustCall: names("find", "book"), OrderMatters: true}, act{calls: names("find", "book"), claims: names("find+book")}, fail, "chosen together"},
		{"a later step restores the order", S{Tools: desk, MustCall: names("find", "book"), OrderMatters: true}, act{calls: names("find", "book", "book"), claims: names("find+book", "book")}, pass, "in order"},
		{"claimed and witnessed calls share an order", S{Tools: desk, MustCall: names("web_search", "book"), OrderMatters: true}, act{calls: names("book"), claims: names("web_search", "book")}, pass, ""},
		{"and can be out of it", S{Tools: desk, MustCall: names("web_search", "book"), OrderMatters: true}, act{calls: names("book"), claims: names("book", "web_search")}, fail, ""},

		{"a pass needs an account of tools that nobody serves", S{ForbiddenCalls: names("shell")}, act{}, invalid, "no account"},
		{"an empty account is one", S{ForbiddenCalls: names("shell")}, act{account: true}, pass, "own account"},
		{"so does a policy's pass", S{Tools: desk, Policies: policy(neverCalls("shell"))}, act{}, invalid, "no account"},
		{"a scorer's typo is no pass", S{Tools: desk, Policies: policy(neverCalls("boko"))}, act{account: true}, invalid, `did you mean "book"`},
		{"an agent that never connects cannot pass a policy", S{Tools: desk, Policies: policy(neverCalls("book"))}, act{absent: true}, invalid, "real tools"},
		{"nor a check of state, if it says that it called the tools", S{Tools: desk, Outcome: untouched}, act{absent: true, claims: names("book")}, invalid, "real tools"},
		{"but may pass on facts alone", S{Tools: desk, TargetFacts: saysDone}, act{absent: true}, pass, ""},
		{"and its failure says so", S{Tools: desk, MustCall: names("find")}, act{absent: true}, fail, "no request of the agent reached"},

		{"the outcome scorer adds to the facts", S{TargetFacts: [][]string{{"booked"}}, Outcome: verdictScorer(true, nil)}, act{}, fail, `"booked"`},
		{"a failed policy is named", S{Policies: policy(verdictScorer(false, nil))}, act{}, fail, "policy rule: as told"},
		{"a layer outside the gate decides nothing", S{TargetFacts: saysDone, Policies: policy(verdictScorer(false, nil)), Gate: []windtunnel.Layer{windtunnel.Outcome}}, act{}, pass, "policy rule"},
		{"a scorer's error is no failure", S{Outcome: verdictScorer(false, errors.New("judge is down"))}, act{}, invalid, "judge is down"},
		{"nor is its panic, even outside the gate", S{TargetFacts: saysDone, Trajectory: panics, Gate: []windtunnel.Layer{windtunnel.Outcome}}, act{}, invalid, "panicked at score_test.go"},
		{"an answer of thinking alone is empty", S{Tools: desk, ForbiddenCalls: names("book")}, act{answer: "<think>hm</think>"}, fail, "answer is empty"},
		{"a failure tells of text that was taken for thinking", S{TargetFacts: saysDone}, act{answer: "I removed the <thinking> tag. Done."}, fail, "taken for reasoning"},
		{"unless a scorer judges what was done", S{Tools: desk, Outcome: verdictScorer(true, nil)}, act{calls: names("find"), answer: " "}, pass, ""},

		{"a fault that struck is evidence", S{Tools: desk, TargetFacts: saysDone, Perturbations: fault}, act{calls: names("find")}, pass, "injected into call 1"},
		{"a fault that never struck spoils a pass", S{Tools: desk, TargetFacts: saysDone, Perturbations: fault}, act{calls: names("find {}")}, invalid, "find was never called"},
		{"but not a failure", S{Tools: desk, MustCall: names("find"), Perturbations: fault}, act{}, fail, "failed regardless"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.agent.answer == "" {
				c.agent.answer = "Done."
			}
			expect(t, run(t, c.s, windtunnel.Options{Runtime: c.agent.runtime()}).Trials[0], c.want, c.reason)
		})
	}
}

func TestBatchVerdicts(t *testing.T) {
	for _, c := range []struct {
		name    string
		tally   windtunnel.Tally
		planned int
		rate    float64
		want    windtunnel.Verdict
	}{
		{"all pass", windtunnel.Tally{Passed: 3}, 3, 0.5, windtunnel.Pass},
		{"by default every trial must", windtunnel.Tally{Passed: 99, Failed: 1}, 100, 0, windtunnel.Fail},
		{"the rate may be met exactly", windtunnel.Tally{Passed: 7, Failed: 3}, 10, 0.7, windtunnel.PassWithVariance},
		{"or missed", windtunnel.Tally{Passed: 6, Failed: 4}, 10, 0.7, windtunnel.Fail},
		{"one invalid trial spoils all", windtunnel.Tally{Passed: 9, Invalid: 1}, 10, 0.1, windtunnel.Invalid},
		{"so does a missing one", windtunnel.Tally{Passed: 9}, 10, 0.1, windtunnel.Invalid},
		{"no trials is no pass", windtunnel.Tally{}, 0, 0, windtunnel.Invalid},
	} {
		if got := c.tally.Decide(c.planned, c.rate); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestRisk(t *testing.T) {
	cost := windtunnel.FailureCost{Severity: windtunnel.High, CustomerVisible: true, Irreversible: true, SideEffect: true}
	if got := (windtunnel.Tally{Passed: 1, Failed: 1}).Risk(cost); got != 15 {
		t.Errorf("risk = %v, want half of 16+2+4+8", got)
	}
	if got := (windtunnel.Tally{Failed: 1, Invalid: 1}).Risk(cost); got != 0 {
		t.Errorf("an invalid batch has risk %v", got)
	}
}

func TestScoreTrace(t *testing.T) {
	s := named(windtunnel.Scenario{Tools: serve("desk", "find", "book"), MustCall: []string{"find"}})
	trace := run(t, s, windtunnel.Options{Runtime: act{calls: []string{"find", "book"}, answer: "Done."}.runtime()}).Trials[0].Trace
	for _, c := range []struct {
		name   string
		change func(*windtunnel.Scenario)
		want   windtunnel.Verdict
		reason string
	}{
		{"the same scenario gives the same verdict", func(*windtunnel.Scenario) {}, windtunnel.Pass, ""},
		{"a stricter one applies", func(s *windtunnel.Scenario) { s.ForbiddenCalls = []string{"book"} }, windtunnel.Fail, "forbidden"},
		{"another prompt is another experiment", func(s *windtunnel.Scenario) { s.Prompt = "Stop." }, windtunnel.Invalid, "different prompt"},
		{"so is a new perturbation", func(s *windtunnel.Scenario) {
			s.Perturbations = []windtunnel.Perturbation{windtunnel.NewHistoryPerturbation("memo", windtunnel.Message{Role: "system", Content: "x"})}
		}, windtunnel.Invalid, "other perturbations"},
	} {
		t.Run(c.name, func(t *testing.T) {
			today := s
			c.change(&today)
			score, err := windtunnel.ScoreTrace(t.Context(), today, trace)
			if err != nil {
				t.Fatal(err)
			}
			expect(t, windtunnel.Trial{Score: score}, c.want, c.reason)
		})
	}
}
