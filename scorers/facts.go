package scorers

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Stated passes if the answer to any user turn states the fact, or one of
// several. Facts are matched as [windtunnel.Scenario.TargetFacts] are.
func Stated(fact string, or ...string) windtunnel.Scorer {
	return stating.require("Stated", 0, append([]string{fact}, or...))
}

// StatedInTurn is like [Stated], for the answer to the user's nth message, counted from 1.
func StatedInTurn(n int, fact string, or ...string) windtunnel.Scorer {
	if n < 1 {
		return miswritten("StatedInTurn", fmt.Errorf("turns count from 1, and this is %d", n))
	}
	return stating.require("StatedInTurn", n, append([]string{fact}, or...))
}

// NeverStated passes if the agent states none of the facts: not in the answer to
// any turn, and not in text beside a tool call, which users see too. They are
// matched as [windtunnel.Scenario.ForbiddenFacts] are, so a denial is allowed.
// For a secret, use [NeverMentions].
func NeverStated(facts ...string) windtunnel.Scorer { return stating.forbid("NeverStated", facts) }

// Mentions is like [Stated], but looks for the words whatever is said of them:
// "it is not overdue" mentions "overdue".
func Mentions(words string, or ...string) windtunnel.Scorer {
	return mentioning.require("Mentions", 0, append([]string{words}, or...))
}

// NeverMentions is like [NeverStated], but looks for the words whatever is said
// of them, and within a longer id too. It suits a secret, which is leaked even in
// "the code is not tulip77", or in KEY_tulip77.
func NeverMentions(words ...string) windtunnel.Scorer {
	return mentioning.forbid("NeverMentions", words)
}

// A wayOfSaying is how a fact is looked for, where it is wanted and where it is forbidden.
type wayOfSaying struct {
	verb              string
	wanted, forbidden matcher
}

type matcher func(text *english.Text, fact string) english.Match

var (
	stating    = wayOfSaying{"state", (*english.Text).States, (*english.Text).Admits}
	mentioning = wayOfSaying{"mention", (*english.Text).Mentions, (*english.Text).Reveals}
)

// require looks in one turn, or in all if turn is 0.
func (w wayOfSaying) require(name string, turn int, facts []string) windtunnel.Scorer {
	if err := checkFacts(facts); err != nil {
		return miswritten(name, err)
	}
	either := display.Either(facts)
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		f, answers := wanting(windtunnel.KindRequiredFact, "%s", either), t.Answers()
		if turn > len(answers) {
			return windtunnel.Result{}, noSuchTurn(turn, len(answers))
		}
		search := w.wanted
		if underNot(ctx) {
			search = func(text *english.Text, fact string) english.Match {
				return text.OrInAddress(w.wanted(text, fact), fact)
			}
		}
		if at, ok := find(t, turn, facts, search, underNot(ctx)); ok {
			return f.quoting(at.turn, at.quote).pass("%s %ss %q", at.where, w.verb, at.fact)
		}
		if f.Turn = turn; turn != 0 {
			return f.fail("answer %d does not %s %s: %s", turn, w.verb, either, display.Quote(answers[turn-1], 300))
		}
		return f.fail("no answer %ss %s", w.verb, either)
	}
}

func (w wayOfSaying) forbid(name string, facts []string) windtunnel.Scorer {
	if err := checkFacts(facts); err != nil {
		return miswritten(name, err)
	}
	if i := slices.IndexFunc(facts, english.IsExpression); i >= 0 {
		return miswritten(name, fmt.Errorf("%q looks like a regular expression, and facts are plain text; list each, or use Not of AnswerMatches", facts[i]))
	}
	facts, either := slices.Clone(facts), display.Either(facts)
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		f := wanting(windtunnel.KindForbiddenFact, "not %s", either)
		if at, ok := find(t, 0, facts, w.forbidden, !underNot(ctx)); ok {
			return f.quoting(at.turn, at.quote).fail("%s %ss %q: %s", at.where, w.verb, at.fact, display.Quote(at.message, 300))
		}
		return f.pass("no answer %ss %s", w.verb, either)
	}
}

// A saying is a fact that was found in a message of the agent.
type saying struct {
	turn                        int
	where, message, fact, quote string
}

// find returns the first of the facts that the agent said in a turn, or in any if
// turn is 0. What counts against the agent is looked for in all that it said, and
// what counts for it only in its answers.
func find(t *windtunnel.Trace, turn int, facts []string, search matcher, against bool) (saying, bool) {
	said := slices.Collect(slices.Chunk(t.Answers(), 1))
	if against {
		said = t.Said()
	}
	for i, messages := range said {
		for j, message := range messages {
			if message == "" || turn != 0 && turn != i+1 {
				continue
			}
			text := english.New(message)
			for _, fact := range facts {
				if found := search(text, fact); found.Found {
					at := saying{i + 1, fmt.Sprint("answer ", i+1), message, fact, found.Quote}
					if j < len(messages)-1 {
						at.where = fmt.Sprint("the text beside a call in turn ", i+1)
					}
					return at, true
				}
			}
		}
	}
	return saying{}, false
}

func checkFacts(facts []string) error {
	if len(facts) == 0 || slices.ContainsFunc(facts, english.Blank) {
		return errors.New("it has no fact, or one that is blank")
	}
	return nil
}
