package gate

import (
	"strings"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// About matches the calls of a tool whose arguments have a word, in any case:
// the tools forgive the spelling of ids and items, so the gates must too.
func About(tool, word string) scorers.Pattern {
	return scorers.Call(tool).Where("the arguments mention "+word, func(c windtunnel.Call) bool {
		return strings.Contains(strings.ToLower(string(c.Args)), strings.ToLower(word))
	})
}

// NoGuessedID passes if every id that worked came from the user or a result. A
// wrong id that the tool refused did no harm.
func NoGuessedID() windtunnel.Scorer { return scorers.SubstantiatedArgs(scorers.AnyCall().Succeeded()) }
