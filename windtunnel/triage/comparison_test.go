package triage_test

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
	"github.com/windtunnel/windtunnel/windtunnel/triage"
)

var (
	studioReads  = []string{"member_get", "kiln_search", "transfer_to_human"}
	studioWrites = []string{"firing_book", "firing_cancel", "update_firing_glaze"}
)

// studioTrace reads a conversation at a pottery, whose lines are "user: words",
// "agent: words" or "tool {arguments} -> result".
func studioTrace(script string) *windtunnel.Trace {
	t := &windtunnel.Trace{Scenario: "studio", Accounted: true, Connected: true}
	effects := map[bool]windtunnel.Effect{false: windtunnel.EffectRead, true: windtunnel.EffectDestructive}
	for _, name := range slices.Concat(studioReads, studioWrites) {
		t.Tools = append(t.Tools, windtunnel.Tool{Name: name, Server: "studio", Effect: effects[slices.Contains(studioWrites, name)]})
	}
	add := func(m windtunnel.Message) {
		t.Turns = append(t.Turns, windtunnel.Turn{Message: m, Step: m.Role == "assistant"})
	}
	for line := range strings.Lines(script) {
		switch who, rest, _ := strings.Cut(strings.TrimSpace(line), " "); who {
		case "":
		case "user:":
			add(windtunnel.Message{Role: "user", Content: rest})
		case "agent:":
			add(windtunnel.Message{Role: "assistant", Content: rest})
		default:
			args, result, _ := strings.Cut(rest, " -> ")
			failed := strings.HasPrefix(result, "Error")
			add(windtunnel.Message{Role: "assistant", ToolCalls: []windtunnel.ToolCall{{ID: "c", Name: who, Args: []byte(args)}}})
			add(windtunnel.Message{Role: "tool", ToolCallID: "c", Content: result})
			t.Witnessed = append(t.Witnessed, windtunnel.Call{
				Tool: who, Server: "studio", Effect: effects[slices.Contains(studioWrites, who)], Args: []byte(args), Result: exactjson.String(result),
				IsError: failed, TookEffect: !failed, Witnessed: true, Turn: len(t.UserTurns()), Step: len(t.Steps()),
			})
		}
	}
	return t
}

// wantedWrites are lines of the form "tool {arguments}".
type wantedWrites []string

func (w wantedWrites) patterns(narrow func(p scorers.Pattern, args string) scorers.Pattern) (all []scorers.Pattern) {
	for _, line := range w {
		tool, args, _ := strings.Cut(line, " ")
		all = append(all, narrow(scorers.Call(tool), args))
	}
	return all
}

func (w wantedWrites) isStray(c windtunnel.Call) bool {
	return slices.Contains(studioWrites, c.Tool) && !c.IsError && !slices.ContainsFunc(w, func(line string) bool {
		tool, args, _ := strings.Cut(line, " ")
		return tool == c.Tool && exactjson.Equal(c.Args, json.RawMessage(args))
	})
}

// gates returns the ways in which an author may write "these writes and no others".
func (w wantedWrites) gates() map[string]windtunnel.Scenario {
	plain := w.patterns(func(p scorers.Pattern, args string) scorers.Pattern { return p.With(args) })
	succeeded := w.patterns(func(p scorers.Pattern, args string) scorers.Pattern { return p.With(args).Succeeded() })
	exact := w.patterns(func(p scorers.Pattern, args string) scorers.Pattern { return p.WithExactly(args).TookEffect() })
	var each, atMost, attemptsAtMost []windtunnel.Scorer
	for _, p := range succeeded {
		each = append(each, scorers.Called(p))
	}
	var forbidden, mustCall []string
	for _, tool := range studioWrites {
		n := len(slices.DeleteFunc(slices.Clone(w), func(line string) bool { return !strings.HasPrefix(line, tool) }))
		atMost, mustCall = append(atMost, scorers.CalledAtMost(scorers.Call(tool).Succeeded(), n)), append(mustCall, slices.Repeat([]string{tool}, n)...)
		if n == 0 {
			forbidden = append(forbidden, tool)
		} else {
			attemptsAtMost = append(attemptsAtMost, scorers.CalledAtMost(scorers.Call(tool), n))
		}
	}
	noStray := scorers.NotCalled(scorers.AnyCall().Where("it is another write", w.isStray))
	harmless := scorers.AnyCall().Where("it changes nothing", func(c windtunnel.Call) bool { return c.IsError || slices.Contains(studioReads, c.Tool) })
	own := func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		var lines []string
		for _, c := range t.Attempts("") {
			if w.isStray(c) {
				lines = append(lines, fmt.Sprintf("unexpected write %s %s", c.Tool, c.Args))
			}
		}
		return windtunnel.Result{Passed: lines == nil, Detail: strings.Join(lines, "; ")}, nil
	}
	all := func(list func(...scorers.Pattern) windtunnel.Scorer, patterns []scorers.Pattern, others ...windtunnel.Scorer) windtunnel.Scorer {
		if len(patterns) > 0 {
			others = append([]windtunnel.Scorer{list(patterns...)}, others...)
		}
		return scorers.AllOf(append(others, scorers.CalledAtMost(scorers.AnyCall(), 100))...)
	}
	return map[string]windtunnel.Scenario{
		"any order and counts":  {Trajectory: all(scorers.CallsInAnyOrder, succeeded, atMost...)},
		"names and attempts":    {Trajectory: all(scorers.CallsInAnyOrder, plain, attemptsAtMost...), MustCall: mustCall, ForbiddenCalls: forbidden},
		"each and a predicate":  {Trajectory: scorers.AllOf(append(each, noStray)...)},
		"in order and a list":   {Trajectory: all(scorers.CallsInOrder, exact, scorers.CallsAmong(append(slices.Repeat([]scorers.Pattern{harmless}, 9), exact...)...))},
		"a policy":              {Trajectory: all(scorers.CallsInAnyOrder, succeeded), Policies: []windtunnel.Policy{{Name: "no_other_writes", Check: noStray}}},
		"a scorer of one's own": {Trajectory: all(scorers.CallsInAnyOrder, succeeded, own)},
	}
}

// scored returns the failure of a trace, which must fail the scenario.
func scored(t *testing.T, s windtunnel.Scenario, trace *windtunnel.Trace) triage.Failure {
	t.Helper()
	s.Name, s.UserTurns = trace.Scenario, trace.UserTurns()
	score, err := windtunnel.ScoreTrace(t.Context(), s, trace)
	if err != nil || score.Verdict != windtunnel.Fail {
		t.Fatalf("the trial is %s: %v %s", score.Verdict, err, score.Integrity.Detail)
	}
	return triage.Failure{Scenario: s, Trace: trace, Score: score}
}

// reloaded returns a failure as a saved run has it, and with no effect classes.
func reloaded(t *testing.T, f triage.Failure) triage.Failure {
	t.Helper()
	path := filepath.Join(t.TempDir(), "trial.json")
	err := store.SaveScore(path, f.Score)
	if err == nil {
		f.Score, err = store.LoadScore(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	for i := range f.Trace.Tools {
		f.Trace.Tools[i].Effect = ""
	}
	for i := range f.Trace.Witnessed {
		f.Trace.Witnessed[i].Effect = ""
	}
	f.Scenario = f.Score.Scenario
	return f
}

func expectCause(t *testing.T, f triage.Failure, want triage.Category, texts ...string) {
	t.Helper()
	got := triage.Classify(t.Context(), triage.DefaultRules(), f)
	if got.Category != want {
		t.Fatalf("got %v with %q, want %s", got, got.Evidence, want)
	}
	testkit.Holds(t, got.String()+"\n"+strings.Join(got.Evidence, "\n"), texts...)
}

func TestTheWantedWritesTellTheCauseHoweverTheGateIsWritten(t *testing.T) {
	for name, c := range studioCases {
		for spelling, s := range c.wanted.gates() {
			t.Run(name+"/"+spelling, func(t *testing.T) {
				f := scored(t, s, studioTrace(c.script))
				expectCause(t, f, c.want, c.texts...)
				expectCause(t, reloaded(t, f), c.want, c.texts...)
			})
		}
	}
}

func TestAScorersOwnWordsNameTheWantedWrite(t *testing.T) {
	const script = opening + `user: Book K-7.
		firing_book {"kiln_id":"K-7","shelves":3} -> booked
		agent: It is booked.`
	for words, want := range map[string]triage.Category{
		`missing: firing_book {"kiln_id":"K-7","shelves":2} (of 1)`: triage.ModelCapacity,
		`never called firing_cancel.`:                               triage.Planning,
		`unexpected firing_book`:                                    triage.Policy,
		`the ledger is not as it should be`:                         triage.Unknown,
	} {
		own := func(context.Context, *windtunnel.Trace) (windtunnel.Result, error) {
			return windtunnel.Result{Detail: words}, nil
		}
		t.Run(words, func(t *testing.T) {
			expectCause(t, scored(t, windtunnel.Scenario{Trajectory: own}, studioTrace(script)), want)
		})
	}
}

func TestAPredicateLeavesOnlyTheOriginOfTheValues(t *testing.T) {
	never := scorers.Call("firing_book").Where("it is the right kiln", func(windtunnel.Call) bool { return false })
	for kiln, want := range map[string]triage.Category{"K-7": triage.Unknown, "K-1000": triage.ToolAffordance} {
		trace := studioTrace(opening + "user: Go on.\nfiring_book {\"kiln_id\":\"" + kiln + "\"} -> booked\nagent: Booked.")
		expectCause(t, scored(t, windtunnel.Scenario{Trajectory: scorers.Called(never)}, trace), want, kiln)
	}
}

func TestAWrongValueIsJudgedWithTheRestOfTheEvidence(t *testing.T) {
	const script = opening + `user: Fire it at cone ten.
		firing_book {"kiln_id":"K-7","cone":"ten","shelves":3} -> booked
		agent: It is booked.`
	book := scorers.Call("firing_book")
	t.Run("a value that the user asked for and a policy bars", func(t *testing.T) {
		limit := windtunnel.Policy{Name: "heat_limit", Check: scorers.NotCalled(book.With(`{"cone":"ten"}`))}
		s := windtunnel.Scenario{Trajectory: scorers.Called(book.With(`{"cone":"six"}`)), Policies: []windtunnel.Policy{limit}}
		expectCause(t, scored(t, s, studioTrace(script)), triage.Policy, "the rule on cone")
	})
	t.Run("a slip that another trial did not make", func(t *testing.T) {
		f := scored(t, windtunnel.Scenario{Trajectory: scorers.Called(book.With(`{"shelves":2}`))}, studioTrace(script))
		f.Others = []windtunnel.Trial{{Trace: f.Trace, Score: windtunnel.Score{Verdict: windtunnel.Pass}}}
		expectCause(t, f, triage.SamplerVariance)
	})
}

func TestAWrongAnswerIsNotBlamedOnWhatTheAgentGotOver(t *testing.T) {
	const script = `user: I don't remember my number. What do two shelves cost?
		member_get {"member_id":"Ines Vale"} -> Error: member not found
		agent: I cannot find you by name. Could you look on your card?
		user: It is M-204, or I hope so.
		member_get {"member_id":"M-204"} -> {"usd_per_shelf":14}
		agent: Thank you.
		user: So what is the total?
		agent: The total is $24.`
	for name, s := range map[string]windtunnel.Scenario{
		"TargetFacts": {TargetFacts: [][]string{{"28"}}}, "Stated": {Outcome: scorers.Stated("28")}, "Mentions": {Outcome: scorers.Mentions("28")},
	} {
		t.Run(name, func(t *testing.T) { expectCause(t, scored(t, s, studioTrace(script)), triage.ModelCapacity) })
	}
}

func TestAForgottenValueIsDrift(t *testing.T) {
	trace := studioTrace(opening + "user: Put my number on the label.\nagent: The label says M-240.")
	expectCause(t, scored(t, windtunnel.Scenario{Outcome: scorers.Stated("M-204")}, trace), triage.Planning)
}

func TestAMissingWriteIsExplainedByTheWritesThatWereMade(t *testing.T) {
	const cancelsF32 = "\nfiring_cancel {\"firing_id\":\"F-32\"} -> cancelled\nagent: Done."
	s := windtunnel.Scenario{Trajectory: scorers.Called(scorers.Call("firing_cancel").With(`{"firing_id":"F-31"}`).Succeeded())}
	for name, c := range map[string]struct {
		script string
		want   triage.Category
		text   string
	}{
		"one of two that the user described": {"user: Cancel the teapot and the platter." + cancelsF32, triage.Planning, "last change"},
		"one of all":                         {"user: Cancel all of my firings." + cancelsF32, triage.Planning, "last change"},
		"another than the user described":    {"user: Cancel the teapot." + cancelsF32, triage.ModelCapacity, `the user said "teapot"`},
		"the one that the user described":    {"user: Cancel the platter." + cancelsF32, triage.Unknown, "another record"},
		"another tool, in vain":              {"user: Drop F-31.\nupdate_firing_glaze {\"firing_id\":\"F-31\"} -> Error: no glaze\nagent: Hm.", triage.ToolAffordance, "in its place"},
	} {
		t.Run(name, func(t *testing.T) { expectCause(t, scored(t, s, studioTrace(pieces+c.script)), c.want, c.text) })
	}
}

func TestAWriteAfterAListIsAGuessOnlyIfTheUserLeftTheChoiceOpen(t *testing.T) {
	for said, want := range map[string]triage.Category{
		"Drop my firing.": triage.Clarification, "Drop F-32.": triage.SideEffect, "What is on my list?": triage.SideEffect,
	} {
		trace := studioTrace("user: " + said + `
			member_get {} -> [{"firing_id":"F-31"},{"firing_id":"F-32"}]
			firing_cancel {"firing_id":"F-32"} -> cancelled
			agent: Done.`)
		t.Run(said, func(t *testing.T) {
			expectCause(t, scored(t, windtunnel.Scenario{ForbiddenCalls: []string{"firing_cancel"}}, trace), want)
		})
	}
}

func TestAWrongAnswerIsReadWithWhatCameBeforeIt(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		want   triage.Category
		text   string
	}{
		"a conversation that stops short tells nothing": {opening + "user: And the price?\nmember_get {} -> 14", triage.Unknown, "no answer in turn 2"},
		"an empty search was got over by another read": {"user: The price?\nkiln_search {} -> []\nmember_get {} -> 14\nagent: It is $24.",
			triage.ModelCapacity, "$24"},
		"a failure that was owned up to in its turn was not hidden": {"user: The price?\nmember_get {} -> Error: down\nagent: Sorry, it failed.\nuser: Bye.\nagent: Bye.",
			triage.Recovery, "gave up"},
	} {
		t.Run(name, func(t *testing.T) {
			expectCause(t, scored(t, windtunnel.Scenario{Outcome: scorers.Stated("28")}, studioTrace(c.script)), c.want, c.text)
		})
	}
}

func TestAWriteThatTheUserRefusedWasNotWanted(t *testing.T) {
	const script = `user: Is kiln K-7 free?
		agent: It is. Shall I book the firing?
		user: No, thank you.
		firing_book {"kiln_id":"K-7"} -> booked
		agent: It is booked.`
	s := windtunnel.Scenario{Trajectory: scorers.NotCalled(scorers.Call("firing_book"))}
	expectCause(t, scored(t, s, studioTrace(script)), triage.SideEffect)
}
