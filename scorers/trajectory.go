package scorers

import (
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/windtunnel"
)

const togetherNote = "calls that were chosen together have no order"

// CallsExactly passes if the agent made these calls, each in a later step than
// the last, and attempted no others.
func CallsExactly(patterns ...Pattern) windtunnel.Scorer {
	return overCalls("CallsExactly", patterns, func(t *windtunnel.Trace, found []search) (windtunnel.Result, error) {
		all := attemptsOf(t, "")
		for i, s := range found {
			switch {
			case len(s.made) == 0:
				return fail("%s", s.missing())
			case i >= len(all):
				return fail("want %s as call %d, but the agent made only %s", s, i+1, calls(len(all)))
			case !slices.ContainsFunc(s.made, func(a attempt) bool { return a.index == i }):
				return fail("want %s as call %d, got %s", s, i+1, all[i].Call)
			case i > 0 && !all[i].follows(all[i-1]):
				return fail("want %s after %s, but %s", s, found[i-1], togetherNote)
			}
		}
		if len(all) > len(found) {
			return fail("want only %s, got also:%s", calls(len(found)), shown(all[len(found):]))
		}
		return pass("the calls are exactly %s", sequence(found, ", then "))
	})
}

// CallsInOrder passes if the agent made these calls, each in a later step than
// the last. Other calls may come between.
func CallsInOrder(patterns ...Pattern) windtunnel.Scorer {
	return overCalls("CallsInOrder", patterns, func(_ *windtunnel.Trace, found []search) (windtunnel.Result, error) {
		var reached []attempt // the calls that can stand for the pattern before
		for i, s := range found {
			if len(s.made) == 0 {
				return fail("%s", s.missing())
			}
			next := slices.DeleteFunc(slices.Clone(s.made), func(a attempt) bool { return i > 0 && !slices.ContainsFunc(reached, a.follows) })
			if len(next) == 0 {
				why := ""
				if s.made[len(s.made)-1].index > reached[0].index {
					why = "; " + togetherNote
				}
				return fail("want %s, but no call of %s followed %s%s", sequence(found, ", then "), s, reached[0], why)
			}
			reached = next
		}
		return pass("called %s", sequence(found, ", then "))
	})
}

// CallsInAnyOrder passes if each pattern has a call of its own. Other calls may
// be made too: add [CallsAmong] to forbid them.
func CallsInAnyOrder(patterns ...Pattern) windtunnel.Scorer {
	return overCalls("CallsInAnyOrder", patterns, func(_ *windtunnel.Trace, found []search) (windtunnel.Result, error) {
		choices := make([][]int, len(found))
		for i, s := range found {
			for _, a := range s.made {
				choices[i] = append(choices[i], a.index)
			}
		}
		var lacking []string
		for _, i := range unpaired(choices) {
			if s := found[i]; len(s.made) == 0 {
				lacking = append(lacking, s.missing())
			} else {
				lacking = append(lacking, "no call is left for "+s.String()+": each call meets one expectation"+s.nearest())
			}
		}
		if len(lacking) > 0 {
			return fail("%s", listed(lacking, "\n"))
		}
		return pass("called %s", sequence(found, ", and "))
	})
}

// CallsAmong passes if each call that the agent attempted has a pattern of its
// own, so the calls are a subset of these. A pattern given twice allows two calls.
func CallsAmong(patterns ...Pattern) windtunnel.Scorer {
	return overCalls("CallsAmong", patterns, func(t *windtunnel.Trace, found []search) (windtunnel.Result, error) {
		all := attemptsOf(t, "")
		choices := make([][]int, len(all))
		for i, s := range found {
			for _, a := range s.tried {
				choices[a.index] = append(choices[a.index], i)
			}
		}
		var extra []attempt
		for _, i := range unpaired(choices) {
			extra = append(extra, all[i])
		}
		if len(extra) > 0 {
			return fail("want calls among %s, each once, got also:%s", sequence(found, ", "), shown(extra))
		}
		return pass("the calls are among %s", sequence(found, ", "))
	})
}

// unpaired gives as many entries as it can one of their choices, none to two of
// them, and returns the entries that are left. An entry gives up its choice
// when it has another, so a broad pattern cannot take a narrow one's only call.
func unpaired(choices [][]int) []int {
	holder := map[int]int{}
	var place func(entry int, seen map[int]bool) bool
	place = func(entry int, seen map[int]bool) bool {
		for _, choice := range choices[entry] {
			if seen[choice] {
				continue
			}
			seen[choice] = true
			if other, held := holder[choice]; !held || place(other, seen) {
				holder[choice] = entry
				return true
			}
		}
		return false
	}
	var left []int
	for entry := range choices {
		if !place(entry, map[int]bool{}) {
			left = append(left, entry)
		}
	}
	return left
}

func sequence(found []search, separator string) string {
	parts := make([]string, len(found))
	for i, s := range found {
		parts[i] = s.String() + s.basis
	}
	return strings.Join(parts, separator)
}
