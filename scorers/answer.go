package scorers

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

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
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		answer := t.Answer()
		if underNot(ctx) {
			answer = t.WholeAnswer()
		}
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
