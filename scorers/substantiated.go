package scorers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// SubstantiatedByTools passes if every number, id and date in the final answer
// comes from a tool's result, the user or the system prompt. The result must be witnessed,
// or of the agent's own tool and seen by the stand-in. The numbering of
// a list and an example after "e.g." are no claims. The agent's own words, and an
// error that echoes its argument, are no sources.
//
// A number may also be worked out from others that have a source: as a sum, a
// difference, a multiple, a mean, a percentage or a count. The result then shows
// the arithmetic. Only likely operands are tried, such as the amounts next to it,
// so a figure that rests on amounts which the agent never showed may fail.
//
// Given facts, it checks those instead: each one that the answer states must be
// stated by a source. It does not require that the answer states any.
func SubstantiatedByTools(facts ...string) windtunnel.Scorer {
	if slices.ContainsFunc(facts, english.Blank) {
		return miswritten("SubstantiatedByTools", errors.New("a fact is blank"))
	}
	claimsOf := valueClaims
	if facts = slices.Clone(facts); len(facts) > 0 {
		claimsOf = func(ctx context.Context, t *windtunnel.Trace) ([]claim, error) { return factClaims(ctx, t, facts) }
	}
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		claims, err := claimsOf(ctx, t)
		if err != nil {
			return windtunnel.Result{}, err
		}
		f := wanting(windtunnel.KindSource, "a source for each claim in the answer")
		var baseless, workings []string
		for _, c := range claims {
			if c.working != "" {
				workings = append(workings, c.working)
			}
			if !c.holds && len(baseless) < mostListed {
				baseless, f.Quotes = append(baseless, display.Quote(c.text, 100)), append(f.Quotes, c.quote)
			}
		}
		switch {
		case len(baseless) > 0:
			return unsourced(t, f.got(listed(baseless, ", ")), "the answer states "+listed(baseless, ", "))
		case len(workings) > 0:
			return f.pass("each claim in the answer has a source (%d checked): %s", len(claims), listed(workings, "; "))
		}
		return f.pass("each claim in the answer has a source (%d checked)", len(claims))
	}
}

// unsourced fails an agent for what no source gave it, if all sources are known.
func unsourced(t *windtunnel.Trace, f finding, deed string) (windtunnel.Result, error) {
	const unchecked = "%s, and the source cannot be checked: %s"
	if len(t.Tools) == 0 && !t.Accounted {
		return undecided(unchecked, deed, "the scenario serves no tools and the agent gives no account of its calls")
	}
	for _, a := range attemptsOf(t) {
		if a.made && !a.hasKnownResult() {
			return undecidedAt(fmt.Errorf(unchecked, deed, "no server witnessed, and no stand-in saw, the result of "+a.String()), a)
		}
	}
	return f.fail("%s, which no tool and no user gave it", deed)
}

// A claim is something that an answer states.
type claim struct {
	text    string
	quote   string // how the answer puts it
	holds   bool   // it has a source
	working string // the arithmetic that gives it, if no source has it as it stands
}

// factClaims returns those of the facts that the answer states.
func factClaims(ctx context.Context, t *windtunnel.Trace, facts []string) ([]claim, error) {
	text, sources := english.New(t.WholeAnswer()), indexSources(sourcesOf(t))
	var claims []claim
	for _, fact := range facts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		found := text.Admits(fact)
		if !found.Found {
			continue
		}
		claims = append(claims, claim{text: fact, quote: found.Quote, holds: sources.some(fact, func(s source) bool {
			// "Is it paid?" does not say that it is paid, but "Where is INV-7?" gives an id.
			if s.call == nil && !strings.ContainsFunc(fact, unicode.IsDigit) {
				return english.New(english.Sources.Read(s.plain).Asserted()).States(fact).Found
			}
			return s.gives(func(r *reading) bool { return r.text().States(fact).Found })
		})})
	}
	return claims, nil
}
