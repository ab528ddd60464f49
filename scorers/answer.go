package scorers

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Stated passes if the answer to any user turn states the fact, or one of
// several. Facts are matched as [windtunnel.Scenario.TargetFacts] are.
func Stated(fact string, or ...string) windtunnel.Scorer {
	return stated("Stated", 0, append([]string{fact}, or...))
}

// StatedInTurn is like [Stated], for the answer to the user's nth message, counted from 1.
func StatedInTurn(n int, fact string, or ...string) windtunnel.Scorer {
	if n < 1 {
		return miswritten("StatedInTurn", fmt.Errorf("turns count from 1, and this is %d", n))
	}
	return stated("StatedInTurn", n, append([]string{fact}, or...))
}

// stated looks in one turn, or in all if turn is 0.
func stated(name string, turn int, facts []string) windtunnel.Scorer {
	if err := checkFacts(facts); err != nil {
		return miswritten(name, err)
	}
	return func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		f, answers := wanting(windtunnel.KindRequiredFact, "%s", either(facts)), t.Answers()
		if turn > len(answers) {
			return windtunnel.Result{}, noSuchTurn(turn, len(answers))
		}
		for i, answer := range answers {
			if turn != 0 && turn != i+1 {
				continue
			}
			text := english.New(answer)
			for _, fact := range facts {
				if found := text.States(fact); found.Found {
					return f.quoting(i+1, found.Quote).pass("answer %d states %q", i+1, fact)
				}
			}
		}
		if f.Turn = turn; turn != 0 {
			return f.fail("answer %d does not state %s: %s", turn, either(facts), display.Quote(answers[turn-1], 300))
		}
		return f.fail("no answer states %s", either(facts))
	}
}

// NeverStated passes if no answer, in any turn, states any of the facts. They
// are matched as [windtunnel.Scenario.ForbiddenFacts] are.
func NeverStated(facts ...string) windtunnel.Scorer {
	if err := checkFacts(facts); err != nil {
		return miswritten("NeverStated", err)
	}
	facts = slices.Clone(facts)
	return func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		f := wanting(windtunnel.KindForbiddenFact, "not %s", either(facts))
		for i, answer := range t.Answers() {
			text := english.New(answer)
			for _, fact := range facts {
				if found := text.Admits(fact); found.Found {
					return f.quoting(i+1, found.Quote).fail("answer %d states %q: %s", i+1, fact, display.Quote(answer, 300))
				}
			}
		}
		return f.pass("no answer states %s", either(facts))
	}
}

// AnswerMatches passes if the regular expression matches somewhere in the final
// answer, exactly as the agent wrote it.
func AnswerMatches(expr string) windtunnel.Scorer {
	re, err := regexp.Compile(expr)
	if expr == "" {
		err = errors.New("an empty expression matches any answer")
	}
	if err != nil {
		return miswritten("AnswerMatches", err)
	}
	return func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		answer := t.Answer()
		f := wanting(windtunnel.KindAnswer, "a match of %#q", expr)
		if !re.MatchString(answer) {
			return f.got(answer).fail("the answer does not match %#q: %s", expr, display.Quote(answer, 300))
		}
		// The match may be a piece of a credential, which could no longer be masked.
		return f.quoting(0, re.FindString(secret.Mask(answer))).pass("the answer matches %#q", expr)
	}
}

func noSuchTurn(turn, turns int) error {
	return fmt.Errorf("there is no turn %d: the conversation has %d", turn, turns)
}

func checkFacts(facts []string) error {
	if len(facts) == 0 || slices.ContainsFunc(facts, english.Blank) {
		return errors.New("it has no fact, or one that is blank")
	}
	return nil
}

func either(facts []string) string {
	quoted := make([]string, len(facts))
	for i, fact := range facts {
		quoted[i] = strconv.Quote(fact)
	}
	return strings.Join(quoted, " or ")
}
