package scorers_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestLogic(t *testing.T) {
	yes, no, nor := scorers.Stated("done"), scorers.Stated("late"), scorers.Stated("lost")
	broken := func(context.Context, *windtunnel.Trace) (windtunnel.Result, error) {
		return windtunnel.Result{Passed: true}, errors.New("out of order")
	}
	panics := func(context.Context, *windtunnel.Trace) (windtunnel.Result, error) { panic("oops") }
	agent := calling()
	hold(t, []rule{
		{"AllOf passes when all do", scorers.AllOf(yes, yes), agent, pass, ""},
		{"AllOf reports every failure", scorers.AllOf(no, yes, nor), agent, fail, "\"late\"\nno answer states \"lost\""},
		{"AnyOf passes when one does", scorers.AnyOf(no, yes), agent, pass, `states "done"`},
		{"AnyOf lists the alternatives", scorers.AnyOf(no, nor), agent, fail, `and no answer states "lost"`},
		{"AnyOf keeps a branch's lines together", scorers.AnyOf(scorers.AllOf(no, nor), no), agent, fail,
			"\"late\"\n  no answer states \"lost\"\nand no answer states \"late\"\n(any one of these 2 alternatives"},
		{"Not turns a failure into a pass", scorers.Not(no), agent, pass, ""},
		{"Not turns a pass into a failure", scorers.Not(yes), agent, fail, "must not hold"},
		{"an error outweighs an earlier failure", scorers.AllOf(no, broken), agent, invalid, "out of order"},
		{"an error outweighs an earlier pass", scorers.AnyOf(yes, broken), agent, invalid, "out of order"},
		{"Not keeps an error", scorers.Not(broken), agent, invalid, "out of order"},
		{"a panic in a branch is no pass", scorers.AnyOf(yes, panics), agent, invalid, "oops"},
	})
}

func TestNonsenseIsNeitherPassNorFailure(t *testing.T) {
	p := scorers.Call("lookup")
	judge := judgeSays(`{"reason":"fine","verdict":"pass"}`)
	for name, check := range map[string]windtunnel.Scorer{
		"AllOf of nothing":           scorers.AllOf(),
		"AnyOf of nothing":           scorers.AnyOf(),
		"a nil branch":               scorers.AnyOf(scorers.Stated("done"), nil),
		"Not of nil":                 scorers.Not(nil),
		"the zero pattern":           scorers.NotCalled(scorers.Pattern{}),
		"a blank tool":               scorers.NotCalled(scorers.Call("lookup", " ")),
		"arguments that are no JSON": scorers.NotCalled(p.With(`{order_id: 1}`)),
		"arguments that are a list":  scorers.NotCalled(p.WithExactly([]int{1})),
		"no arguments for With":      scorers.Called(p.With(`{}`)),
		"a nil predicate":            scorers.NotCalled(p.Where("x", nil)),
		"calls in turn 0":            scorers.NotCalled(p.InTurn(0)),
		"a negative count":           scorers.CalledTimes(p, -1),
		"at least none":              scorers.CalledAtLeast(p, 0),
		"a trajectory of nothing":    scorers.CallsInOrder(),
		"a bad second pattern":       scorers.PrecededBy(scorers.Call("refund"), scorers.Pattern{}),
		"a blank fact":               scorers.Stated("done", " "),
		"no facts":                   scorers.NeverStated(),
		"a fact in turn 0":           scorers.StatedInTurn(0, "done"),
		"a bad expression":           scorers.AnswerMatches("("),
		"an empty expression":        scorers.AnswerMatches(""),
		"a schema that is no JSON":   scorers.AnswerJSON("{"),
		"a nil schema":               scorers.AnswerJSON(nil),
		"a misspelt keyword":         scorers.AnswerJSON(`{"properties":{"a":{"requird":["b"]}}}`),
		"a misspelt type":            scorers.AnswerJSON(`{"items":{"type":"text"}}`),
		"a reference to nowhere":     scorers.AnswerJSON(`{"$ref":"#/$defs/gone"}`),
		"a budget of 0":              scorers.MaxTokens(0),
		"a negative budget":          scorers.MaxDuration(-time.Second),
		"a nil check of state":       scorers.Observation[int]("shop", "", nil),
		"state that has no JSON":     scorers.ObservationEquals("shop", "", func() {}),
		"a blank fact to source":     scorers.SubstantiatedByTools(""),
		"a blank argument to source": scorers.SubstantiatedArgs(p, ""),
		"a blank rubric":             scorers.LLMJudge(" ", judge),
		"no judge":                   scorers.LLMJudge("polite", nil),
		"no votes":                   scorers.LLMJudge("polite", judge, scorers.Votes(0)),
		"votes that can tie":         scorers.LLMJudge("polite", judge, scorers.Votes(2)),
		"an unknown effect class":    scorers.ApprovalRequired("risky").Check,
		"a blank phrase":             scorers.ApprovalRequired(windtunnel.EffectDraft, "").Check,
	} {
		hold(t, []rule{{name, scorers.Not(check), calling(lookup), invalid, "is wrongly written"}})
	}
}
