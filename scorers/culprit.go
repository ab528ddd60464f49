package scorers

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A stage is a checked value as it stood after one call changed the state.
type stage struct {
	value gjson.Result
	by    attempt // not set for the first stage, which is from before any change
}

// stagesOf works back from the state after the trial, and returns each value that
// a path had, in order. With no change on record, that is just the last one.
func stagesOf(t *windtunnel.Trace, source, path string) []stage {
	stages := []stage{{value: lookUp(t.Observations[source], path)}}
	// Asking for the attempts would tell the scoring that the check rests on them, so that comes later.
	if !slices.ContainsFunc(t.Witnessed, func(c windtunnel.Call) bool { return c.Server == source && len(c.Changes) > 0 }) {
		return stages
	}
	type change struct {
		windtunnel.StateChange
		by attempt
	}
	var changes []change
	for i, c := range t.Attempts("") {
		for _, each := range c.Changes {
			if c.Server == source {
				changes = append(changes, change{each, attempt{Call: c, index: i}})
			}
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return b.Order - a.Order })
	state := decode(t.Observations[source])
	for _, c := range changes {
		state = exactjson.Undo(state, decode(c.Before), decode(c.After))
		earlier, _ := exactjson.Marshal(state) // it was decoded from JSON
		stages[len(stages)-1].by = c.by
		stages = append(stages, stage{value: lookUp(earlier, path)})
	}
	slices.Reverse(stages)
	return stages
}

// lastToBreak returns the call after which an accepted value was never accepted again, if there is one.
func lastToBreak(stages []stage, accepted func(gjson.Result) bool) []attempt {
	for i := len(stages) - 1; i > 0; i-- {
		if accepted(stages[i-1].value) {
			return []attempt{stages[i].by}
		}
	}
	return nil
}

// culprits returns the calls that put into a value something that is not wanted, or took out
// something that is, where that lasted to the end of the trial. It goes back from the last stage, and
// blames each flaw of that on the call before which the flaw was not there. If ["a"] is wanted, and two
// calls make [] into ["b"] and then ["b","a"], the flaw is the "b", and the first call brought it.
func culprits(stages []stage, wanted json.RawMessage) (calls []attempt) {
	want := leavesOf(string(wanted))
	flawsAfter := flawsOf(leavesOf(stages[len(stages)-1].value.Raw), want)
	unexplained := maps.Clone(flawsAfter)
	for i := len(stages) - 1; i > 0; i-- {
		before := leavesOf(stages[i-1].value.Raw)
		flawsBefore, guilty := flawsOf(before, want), false
		for f, n := range unexplained {
			if flawsBefore[f] < n {
				unexplained[f] = flawsBefore[f]
				excused := isIncidental(f, flawsBefore, flawsAfter) || f.surplus && fellShort(f.leaf, before, want)
				guilty = guilty || !excused
			}
		}
		if guilty && hasNewFlaw(stages[i-1].value.Raw, stages[i].value.Raw, string(wanted)) {
			calls = append(calls, stages[i].by)
		}
		flawsAfter = flawsBefore
	}
	slices.SortFunc(calls, func(a, b attempt) int { return a.index - b.index })
	return slices.CompactFunc(calls, func(a, b attempt) bool { return a.index == b.index })
}

// hasNewFlaw reports whether a change added a whole item that is not wanted, or removed one that is.
// A right item may share a leaf, such as a quantity of 1, with a wrong one.
func hasNewFlaw(before, after, wanted string) bool {
	want := partsOf(wanted, true)
	known := flawsOf(partsOf(before, true), want)
	for f, n := range flawsOf(partsOf(after, true), want) {
		if n > known[f] {
			return true
		}
	}
	return false
}

// repeatsAmong keeps those of some calls that an earlier stage's call had made already.
// Past a count, any other call may be a right one that came after a wrong one.
func repeatsAmong(calls []attempt, stages []stage) []attempt {
	return slices.DeleteFunc(calls, func(a attempt) bool {
		return !slices.ContainsFunc(stages[1:], func(s stage) bool {
			return s.by.index < a.index && s.by.Tool == a.Tool && exactjson.Equal(s.by.Args, a.Args)
		})
	})
}
