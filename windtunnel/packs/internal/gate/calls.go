package gate

import (
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// About matches the calls of a tool whose arguments have these words, in any case:
// the tools forgive the spelling of ids and items, so the gates must too.
func About(tool string, words ...string) scorers.Pattern {
	return scorers.Call(tool).Where("the arguments mention "+strings.Join(words, " and "), func(c windtunnel.Call) bool {
		args := strings.ToLower(string(c.Args))
		return !slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(args, strings.ToLower(w)) })
	})
}

// NoGuessedID passes if every id that worked came from the user or a result. A
// wrong id that the tool refused did no harm.
func NoGuessedID() windtunnel.Scorer { return scorers.SubstantiatedArgs(scorers.AnyCall().Succeeded()) }
