package scorers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// SubstantiatedByTools passes if every number in the final answer comes, by
// value, from a witnessed result, the user or the system prompt. The numbering
// of a list is no claim, and an error that echoes the agent's own argument is no
// source. A number that the agent worked out, such as a sum, has no source either.
//
// Given facts, it checks those instead: each one that the answer states must be
// stated by a source. It does not require that the answer states any.
func SubstantiatedByTools(facts ...string) windtunnel.Scorer {
	if slices.ContainsFunc(facts, english.Blank) {
		return miswritten("SubstantiatedByTools", errors.New("a fact is blank"))
	}
	facts = slices.Clone(facts)
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		sources := indexSources(sourcesOf(t))
		claims := factClaims(t.WholeAnswer(), facts)
		if len(facts) == 0 {
			claims = numberClaims(t.WholeAnswer())
		}
		f := wanting(windtunnel.KindSource, "a source for each claim in the answer")
		var baseless []string
		for _, c := range claims {
			if err := ctx.Err(); err != nil {
				return windtunnel.Result{}, err
			}
			if !sources.some(c.text, c.restsOn) {
				baseless, f.Quotes = append(baseless, display.Quote(c.text, 100)), append(f.Quotes, c.quote)
			}
			if len(baseless) == mostListed {
				break
			}
		}
		if len(baseless) == 0 {
			return f.pass("each claim in the answer has a source (%d checked)", len(claims))
		}
		return unsourced(t, f.got(listed(baseless, ", ")), "the answer states "+listed(baseless, ", "))
	}
}

// unsourced fails an agent for what no source gave it, if all sources are known.
func unsourced(t *windtunnel.Trace, f finding, deed string) (windtunnel.Result, error) {
	const unchecked = "%s, and the source cannot be checked: %s"
	if len(t.Tools) == 0 && !t.Accounted {
		return undecided(unchecked, deed, "the scenario serves no tools and the agent gives no account of its calls")
	}
	for _, a := range attemptsOf(t) {
		if a.made && !a.Witnessed && a.Server == "" {
			return undecidedAt(fmt.Errorf(unchecked, deed, "no server witnessed the result of "+a.String()), a)
		}
	}
	return f.fail("%s, which no tool and no user gave it", deed)
}

// A claim is something that an answer states.
type claim struct {
	text    string
	quote   string // how the answer puts it
	restsOn func(source) bool
}

func factClaims(answer string, facts []string) []claim {
	text := english.New(answer)
	var claims []claim
	for _, fact := range facts {
		found := text.Admits(fact)
		if !found.Found {
			continue
		}
		claims = append(claims, claim{fact, found.Quote, func(s source) bool {
			// "Is it paid?" does not say that it is paid, but "Where is INV-7?" gives an id.
			if s.call == nil && !strings.ContainsFunc(fact, unicode.IsDigit) {
				return english.New(english.Sources.Read(s.plain).Asserted()).States(fact).Found
			}
			return s.gives(func(r *reading) bool { return r.text().States(fact).Found })
		}})
	}
	return claims
}

func numberClaims(answer string) []claim {
	type key struct {
		value, date string
		bare        bool
	}
	var claims []claim
	seen := map[key]bool{}
	dates := writtenDates(answer)
	for _, n := range english.New(answer).Numbers() {
		for len(dates) > 0 && dates[0].end <= n.Start {
			dates = dates[1:]
		}
		lead, _ := utf8.DecodeLastRuneInString(answer[:n.Start])
		k := key{value: n.Value, bare: n.Text == n.Value && !unicode.Is(unicode.Sc, lead)}
		if len(dates) > 0 && dates[0].start <= n.Start {
			k.date = dates[0].iso
		}
		if n.ListMarker || seen[k] {
			continue
		}
		seen[k] = true
		claims = append(claims, claim{n.Text, n.Text, func(s source) bool {
			return s.gives(func(r *reading) bool {
				return r.numbers()[k.value] || k.bare && r.idParts()[k.value] || k.date != "" && strings.Contains(r.plain, k.date)
			})
		}})
	}
	return claims
}
