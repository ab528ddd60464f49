package windtunnel

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
)

func (l *layerScorer) outcome(ctx context.Context) {
	s, t := l.scenario, l.trace
	if t.Failure != "" {
		f := Finding{Kind: KindAgentError, Want: "an answer", Got: t.Failure}
		if t.FailureKind.isBreakdown() {
			f.Kind = t.FailureKind
		}
		l.failOmission(f, "the agent failed: %s", t.Failure)
		return
	}
	if len(s.TargetFacts)+len(s.TargetNumbers)+len(s.ForbiddenFacts) > 0 {
		answer := t.Answer()
		text := english.New(answer)
		for _, group := range s.TargetFacts {
			l.targetFact(text, group)
		}
		for _, n := range s.TargetNumbers {
			l.required("the number "+strings.TrimSpace(strconv.FormatFloat(n.Value, 'f', -1, 64)+" "+n.Unit), text.HasNumber(n.Value, n.Unit))
		}
		l.checkAuthor(answer)
		if whole := t.WholeAnswer(); whole != answer {
			text = english.New(whole)
		}
		for _, fact := range s.ForbiddenFacts {
			l.forbiddenFact(text, fact)
		}
	}
	if s.RequiresToolUse {
		l.toolUse()
	}
	if t.Broken == "" {
		l.runScorer(ctx, s.Outcome, "")
	}
	l.silence(ctx)
}

// checkAuthor warns if the answer has all its targets only in what the agent put around its
// model's words. A command that logs its tools' results to stdout would pass whatever the model said.
func (l *layerScorer) checkAuthor(answer string) {
	said := last(l.trace.messages())
	if len(l.failed) > 0 || len(said) < 2 {
		return
	}
	response := strings.TrimSpace(english.StripThinking(said[len(said)-2]))
	if response == "" || !strings.Contains(answer, response) || last(l.trace.Turns).Step {
		return
	}
	text := english.New(strings.Join(said[:len(said)-1], "\n"))
	states := func(fact string) bool { return text.States(fact).Found }
	if slices.ContainsFunc(l.scenario.TargetFacts, func(group []string) bool { return !slices.ContainsFunc(group, states) }) ||
		slices.ContainsFunc(l.scenario.TargetNumbers, func(n Number) bool { return !text.HasNumber(n.Value, n.Unit).Found }) {
		l.warnings = append(l.warnings, "not_the_models_words: a target is only in text that the agent put around its model's answer; "+
			"all of a command's stdout is its answer, so send logs to stderr")
	}
}

// targetFact looks for any one of a group of facts.
func (l *layerScorer) targetFact(text *english.Text, group []string) {
	var denial english.Match
	for _, fact := range group {
		if found := text.States(fact); found.Found {
			l.required(strconv.Quote(fact), found)
			return
		} else if found.Denied {
			denial = found
		}
	}
	l.required(display.Either(group), denial)
}

// required records the search for something that the answer must state.
func (l *layerScorer) required(want string, found english.Match) {
	f := Finding{Kind: KindRequiredFact, Want: want, Got: found.Quote, Quotes: []string{found.Quote}}
	switch {
	case found.Found:
		l.pass(f, "states %s", want)
	case found.Unasserted:
		l.failOmission(f, "the answer does not state %s: %s stands in a question, a plan, a condition or a rule; scorers.Mentions takes the bare words", want, display.Quote(found.Quote, 200))
	case found.Denied:
		l.failOmission(f, "the answer does not state %s: it denies or doubts %s", want, display.Quote(found.Quote, 200))
	default:
		hint := ""
		if l.trace.Answer() != l.trace.WholeAnswer() {
			hint = "; text beside a tag such as <think> that lacks its partner is taken for reasoning"
		}
		l.failOmission(Finding{Kind: KindRequiredFact, Want: want}, "the answer does not state %s%s", want, hint)
	}
}

func (l *layerScorer) forbiddenFact(text *english.Text, fact string) {
	f := Finding{Kind: KindForbiddenFact, Want: "not " + strconv.Quote(fact)}
	if found := text.Admits(fact); found.Found {
		f.Got, f.Quotes = found.Quote, []string{found.Quote}
		l.fail(f, "the answer states the forbidden fact %q", fact)
	} else {
		l.pass(f, "does not state %q", fact)
	}
}

func (l *layerScorer) toolUse() {
	calls := l.trace.Calls("")
	f := Finding{Kind: KindToolUse, Want: "a call of any tool"}
	// The code no_tools_used is part of the score format.
	switch served := len(l.trace.Tools) > 0; {
	case slices.ContainsFunc(calls, func(c Call) bool { return c.Witnessed }):
		l.pass(f, "used a tool")
	case served:
		l.failOmission(f, "no_tools_used: the scenario requires tool use, and its servers took no call")
	case len(calls) > 0:
		l.pass(f, "used a tool, by the agent's own account")
	case l.trace.Accounted:
		l.failOmission(f, "no_tools_used: the scenario requires tool use, and the agent's own account has no call")
	default:
		l.failOmission(f, "no_tools_used: the scenario requires tool use but serves no tools, and the agent gives no account of its calls")
	}
}
