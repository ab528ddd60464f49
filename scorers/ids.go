package scorers

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// SubstantiatedArgs passes if every id sent in an attempt at p came from the
// user, the system prompt, or a result that the agent had in hand, as [SubstantiatedByTools] counts them.
//
// Names are the arguments to check, at any depth. With none, it checks those
// named like id, order_id, orderId and order_ids. If the schemas of p's tools
// have no such argument, the check could not fail, and that is an error. Where a
// schema allows names that it does not list, only a near miss of a listed one is.
func SubstantiatedArgs(p Pattern, names ...string) windtunnel.Scorer {
	if slices.ContainsFunc(names, blank) {
		return miswritten("SubstantiatedArgs", errors.New("an argument's name is blank"))
	}
	names = slices.Clone(names)
	chosen := func(name string) bool {
		return slices.Contains(names, name) || len(names) == 0 && idName.MatchString(name)
	}
	return overCalls("SubstantiatedArgs", []Pattern{p}, func(t *windtunnel.Trace, found []*search) (windtunnel.Result, error) {
		if err := checkNames(t, found[0], names); err != nil {
			return windtunnel.Result{}, err
		}
		f := wanting(windtunnel.KindSource, "a source for each id sent to %s", p)
		sources, checked := indexSources(sourcesOf(t)), 0
		for _, a := range found[0].tried {
			if len(a.Args) == 0 && !a.Witnessed && !a.Rejected {
				return undecidedAt(fmt.Errorf("the agent's account leaves out the arguments of %s", a), a)
			}
			for _, id := range valuesOf(gjson.ParseBytes(a.Args), chosen, false) {
				checked++
				if !sourced(id, a, sources) {
					return unsourced(t, f.got(id).at(a), fmt.Sprintf("call %d, of %s, sends %s", a.index+1, display.Line(a.Tool, 100), display.Quote(id, 100)))
				}
			}
		}
		return f.pass("each id sent to %s has a source (%d checked)", p, checked)
	})
}

var idName = regexp.MustCompile(`(?i:(?:^|[_.-])(?:uu|gu)?ids?)$|[a-z0-9](?:Id|ID)s?$`)

// knownAt reports whether the agent had the source when it chose a call.
func (s source) knownAt(a attempt) bool {
	if s.call != nil {
		return a.follows(*s.call)
	}
	return s.turn <= a.Turn || a.Turn == 0
}

// sourced reports whether the agent had an id from some source when it chose a call.
func sourced(id string, a attempt, sources sourceIndex) bool {
	// Looking among whole values first saves reading a long list once for each of its ids.
	has := func(r *reading) bool { return r.values()[id] || r.idParts()[id] || r.text().Mentions(id).Found }
	if english.Blank(id) || strings.Contains(id, "*") { // as a fact it would match nothing, or too much
		has = func(r *reading) bool { return strings.Contains(r.plain, id) }
	}
	return sources.some(id, func(s source) bool { return s.knownAt(a) && s.gives(has) })
}

// valuesOf returns the strings and numbers in v that stand under a chosen name.
func valuesOf(v gjson.Result, chosen func(string) bool, within bool) []string {
	var values []string
	switch {
	case v.Type == gjson.JSON:
		for key, member := range v.ForEach {
			values = append(values, valuesOf(member, chosen, within || v.IsObject() && chosen(key.Str))...)
		}
	case within && v.Type == gjson.Number:
		values = append(values, fmt.Sprint(decode([]byte(v.Raw))))
	case within && !blank(v.Str):
		values = append(values, v.Str)
	}
	return values
}
