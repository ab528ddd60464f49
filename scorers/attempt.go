package scorers

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// An attempt is a call with its place among all of a trial's attempts.
type attempt struct {
	windtunnel.Call
	index int
	made  bool // it counts as made, by [windtunnel.Trace.Calls]
}

func (a attempt) String() string { return fmt.Sprintf("call %d, %s", a.index+1, a.Call) }

// follows reports whether a was chosen with earlier's result in hand.
func (a attempt) follows(earlier attempt) bool {
	return a.index > earlier.index && a.After(earlier.Call)
}

// startingAt returns those of some attempts, which are in order, from an index on.
func startingAt(attempts []attempt, index int) []attempt {
	i, _ := slices.BinarySearchFunc(attempts, index, func(a attempt, index int) int { return a.index - index })
	return attempts[i:]
}

// includes reports whether some attempts, which are in order, have the one at an index.
func includes(attempts []attempt, index int) bool {
	rest := startingAt(attempts, index)
	return len(rest) > 0 && rest[0].index == index
}

// A history is all of a trial's attempts, from which those at each tool can be had quickly.
type history struct {
	trace      *windtunnel.Trace
	turns      int // of the user
	all        []windtunnel.Call
	bySpelling map[string][]int // indexes into all
}

func historyOf(t *windtunnel.Trace) history {
	h := history{trace: t, turns: len(t.UserTurns()), all: t.Attempts(""), bySpelling: map[string][]int{}}
	for i, c := range h.all {
		h.bySpelling[spelling(c)] = append(h.bySpelling[spelling(c)], i)
	}
	return h
}

// attemptsOf returns the attempts at all tools, in order.
func attemptsOf(t *windtunnel.Trace) []attempt { return historyOf(t).attemptsAt("") }

// attemptsAt returns the attempts at some tools, in order. It asks the trace
// about each by name, which is how a slip in a name comes to light.
func (h history) attemptsAt(tools ...string) []attempt {
	var attempts []attempt
	place := map[int]int{} // an attempt's index to its place in attempts
	for _, tool := range tools {
		for made, calls := range [][]windtunnel.Call{h.trace.Attempts(tool), h.trace.Calls(tool)} {
			for i, index := range h.indexesOf(calls) {
				if _, ok := place[index]; !ok {
					place[index], attempts = len(attempts), append(attempts, attempt{index: index})
				}
				a := &attempts[place[index]]
				a.Call, a.made = calls[i], a.made || made == 1
				if h.turns == 1 { // runs saved by other tools do not say
					a.Turn = 1
				}
			}
		}
	}
	slices.SortFunc(attempts, func(a, b attempt) int { return a.index - b.index })
	return attempts
}

// indexesOf returns where each of some calls, which are in order, stands among all.
func (h history) indexesOf(calls []windtunnel.Call) []int {
	indexes := make([]int, len(calls))
	passed := map[string]int{} // how many calls of each spelling
	for i, c := range calls {
		name := spelling(c)
		rest := h.bySpelling[name][passed[name]:]
		n := slices.IndexFunc(rest, func(index int) bool { return same(h.all[index], c) })
		indexes[i], passed[name] = rest[n], passed[name]+n+1
	}
	return indexes
}

func spelling(c windtunnel.Call) string { return cmp.Or(c.Spelt, c.Tool) }

// same reports whether two calls of one spelling are one call, perhaps under different bare names.
func same(a, b windtunnel.Call) bool {
	return a.Witnessed == b.Witnessed && a.Rejected == b.Rejected && a.Step == b.Step && a.Time.Equal(b.Time) && bytes.Equal(a.Args, b.Args)
}

// isOrderly reports whether the order of a trial's attempts agrees with their
// steps, or, if no steps are known, none overlapped another. Whatever follows an
// attempt then follows all earlier ones, so only the earliest need be compared.
func isOrderly(t *windtunnel.Trace) bool {
	all := t.Attempts("")
	if len(all) > 0 && all[0].Step > 0 {
		return slices.IsSortedFunc(all, func(a, b windtunnel.Call) int { return a.Step - b.Step })
	}
	return !slices.ContainsFunc(all, func(c windtunnel.Call) bool { return c.Step > 0 || c.Overlapped })
}

// shown lists attempts, each on a line of its own.
func shown(attempts []attempt) string {
	lines := make([]string, len(attempts))
	for i, a := range attempts[:min(len(attempts), mostListed)] {
		lines[i] = a.String()
	}
	return "\n  " + listed(lines, "\n  ")
}
