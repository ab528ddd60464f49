package scorers

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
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

// attemptsOf returns the attempts at some tools, in order. It asks the trace
// about each by name, which is how a slip in a name comes to light.
func attemptsOf(t *windtunnel.Trace, tools ...string) []attempt {
	all := t.Attempts("")
	found := map[int]attempt{}
	for _, tool := range tools {
		for made, calls := range [][]windtunnel.Call{t.Attempts(tool), t.Calls(tool)} {
			for i, c := range all {
				if len(calls) > 0 && same(c, calls[0]) {
					found[i] = attempt{Call: calls[0], index: i, made: made == 1 || found[i].made}
					calls = calls[1:]
				}
			}
		}
	}
	attempts := slices.SortedFunc(maps.Values(found), func(a, b attempt) int { return a.index - b.index })
	if len(t.UserTurns()) == 1 { // runs saved by other tools do not say
		for i := range attempts {
			attempts[i].Turn = 1
		}
	}
	return attempts
}

// same reports whether a and b are one call, perhaps under different bare names.
func same(a, b windtunnel.Call) bool {
	return cmp.Or(a.Spelt, a.Tool) == cmp.Or(b.Spelt, b.Tool) && a.Witnessed == b.Witnessed && a.Rejected == b.Rejected &&
		a.Step == b.Step && a.Time.Equal(b.Time) && bytes.Equal(a.Args, b.Args)
}

// A search is what a pattern found in a trace.
type search struct {
	Pattern
	tried   []attempt // the attempts that match
	made    []attempt // those of them that count as made
	near    []attempt // the other attempts at its tools
	unclear []attempt // the one of which the trace does not say whether it matches
	basis   string    // what the finding rests on, unless that is a server
}

func (p Pattern) search(t *windtunnel.Trace) (search, error) {
	s := search{Pattern: p}
	if turns := len(t.UserTurns()); p.turn > turns {
		return s, noSuchTurn(p.turn, turns)
	}
	for _, a := range attemptsOf(t, p.tools...) {
		ok, err := p.matches(a.Call)
		switch {
		case err != nil:
			s.unclear = []attempt{a}
			return s, err
		case !ok:
			s.near = append(s.near, a)
		case a.made:
			s.tried, s.made = append(s.tried, a), append(s.made, a)
		default:
			s.tried = append(s.tried, a)
		}
	}
	if len(s.tried) == 0 { // an attempt that matches shows that one can, whatever the schema says
		if err := p.checkSchemas(t); err != nil {
			return s, err
		}
	}
	if p.namesUnservedTool(t) {
		s.basis = " (by the agent's own account)"
		if !t.Accounted {
			s.basis = " (no server offers it, and the agent gives no account of its calls)"
		}
	}
	return s, nil
}

// served reports whether a server offers the tool, or any tool if it is "".
func served(t *windtunnel.Trace, tool string) bool {
	return slices.ContainsFunc(t.Tools, func(offered windtunnel.Tool) bool { return tool == "" || offered.Name == tool })
}

// required starts the finding on n calls that must be made.
func (s search) required(n int) finding {
	return wanting(windtunnel.KindRequiredCall, "%s of %s", calls(n), s).got(calls(len(s.made)))
}

// tooFew is the failure of a search that found fewer than n calls. It shows the nearest.
func (s search) tooFew(n int) (windtunnel.Result, error) {
	text := fmt.Sprintf("no call of %s", s)
	if len(s.made) > 0 {
		text = fmt.Sprintf("want %s of %s, got %d", calls(n), s, len(s.made))
	}
	near, how := s.nearest()
	return s.required(n).at(near...).fail("%s%s%s", text, s.basis, how)
}

// nearest returns the attempt that came closest to counting, if there is one, and describes it.
func (s search) nearest() (near []attempt, text string) {
	if i := slices.IndexFunc(s.tried, func(a attempt) bool { return !a.made }); i >= 0 {
		return s.tried[i : i+1], fmt.Sprintf("\nthis does not count as made: %s", s.tried[i])
	}
	least := 0
	for _, a := range s.near[:min(len(s.near), 100)] {
		off, shown := 0, ""
		for _, c := range s.conditions {
			if holds, _ := c.holds(a.Call); holds {
				continue
			}
			off++
			if c.differences != nil {
				distance, diff := c.differences(a.Call)
				off, shown = off+distance, "\narguments "+diff
			}
		}
		if text == "" || off < least {
			near, text, least = []attempt{a}, fmt.Sprintf("\nnearest is %s%s", a, shown), off
		}
	}
	return near, text
}

// overCalls returns a scorer that decides on what each pattern found.
func overCalls(name string, patterns []Pattern, decide func(*windtunnel.Trace, []search) (windtunnel.Result, error)) windtunnel.Scorer {
	if len(patterns) == 0 {
		return miswritten(name, errors.New("it has no patterns; NotCalled(AnyCall()) forbids every call"))
	}
	for _, p := range patterns {
		if err := p.check(); err != nil {
			return miswritten(name, err)
		}
	}
	patterns = slices.Clone(patterns)
	wider, unset := withoutUnset(patterns)
	return func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		judge := func(patterns []Pattern) (windtunnel.Result, error) {
			found := make([]search, len(patterns))
			for i, p := range patterns {
				var err error
				if found[i], err = p.search(t); err != nil {
					return undecidedAt(err, found[i].unclear...)
				}
			}
			return decide(t, found)
		}
		r, err := judge(patterns)
		if err != nil || !r.Passed || len(unset) == 0 {
			return r, err
		}
		if other, err := judge(wider); err != nil || !other.Passed {
			return undecided("scorers.%s passes only because a struct given to With has zero for %q; tag a field omitzero to leave it out, or make it a pointer to ask for zero", name, unset)
		}
		return r, nil
	}
}

// shown lists attempts, each on a line of its own.
func shown(attempts []attempt) string {
	lines := make([]string, len(attempts))
	for i, a := range attempts[:min(len(attempts), mostListed)] {
		lines[i] = a.String()
	}
	return "\n  " + listed(lines, "\n  ")
}
