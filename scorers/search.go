package scorers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A search is what a pattern found in a trace. Patterns that are alike share
// one, so nothing may change it.
type search struct {
	Pattern
	among []attempt // all attempts at its tools
	tried []attempt // those of them that match
	made  []attempt // those of them that count as made
	basis string    // what the finding rests on, unless that is a server
	// impossible says why no tool could take a call that matches, if none could.
	impossible error
}

// searchAll returns the search of each pattern. With an error, it returns any
// attempt of which the trace does not say whether it matches.
func searchAll(t *windtunnel.Trace, patterns []Pattern) (found []*search, unclear []attempt, err error) {
	h, offered := historyOf(t), offerOf(t)
	toolsOf := func(p Pattern) string { return strings.Join(p.tools, "\x00") }
	byTools := map[string][]Pattern{}
	for _, p := range patterns {
		byTools[toolsOf(p)] = append(byTools[toolsOf(p)], p)
	}
	indexes, searches := map[string]*argIndex{}, map[string]*search{}
	for _, p := range patterns {
		if p.turn > h.turns {
			return nil, nil, noSuchTurn(p.turn, h.turns)
		}
		tools, id := toolsOf(p), p.identity()
		if indexes[tools] == nil {
			indexes[tools] = indexArgs(h.attemptsAt(p.tools...), byTools[tools])
		}
		if searches[id] == nil {
			if searches[id], unclear, err = p.search(indexes[tools], offered); err != nil {
				return nil, unclear, err
			}
		}
		found = append(found, searches[id])
	}
	return found, nil, nil
}

func (p Pattern) search(index *argIndex, offered offer) (s *search, unclear []attempt, err error) {
	s = &search{Pattern: p, among: index.attempts}
	for _, a := range index.candidates(p) {
		switch ok, err := p.matches(a.Call); {
		case err != nil:
			return nil, []attempt{a}, err
		case ok && a.made:
			s.tried, s.made = append(s.tried, a), append(s.made, a)
		case ok:
			s.tried = append(s.tried, a)
		}
	}
	if len(s.made) == 0 { // a call that matches shows that one can, whatever the schema says
		if s.impossible = s.checkSchemas(offered); s.impossible != nil && len(s.tried) == 0 {
			return nil, nil, s.impossible
		}
	}
	if offered.lacksToolOf(p) {
		s.basis = " (by the agent's own account)"
		if !offered.accounted {
			s.basis = " (no server offers it, and the agent gives no account of its calls)"
		}
	}
	return s, nil, nil
}

// required starts the finding on n calls that must be made.
func (s *search) required(n int) finding {
	return wanting(windtunnel.KindRequiredCall, "%s of %s", calls(n), s.inFull()).got(calls(len(s.made)))
}

// inFull returns the pattern with its arguments described at length. A message
// cuts them short, but triage compares a finding's with those that the agent sent.
func (s *search) inFull() Pattern {
	p := s.Pattern
	p.conditions = slices.Clone(p.conditions)
	for i, c := range p.conditions {
		if c.args != nil {
			word, _, _ := strings.Cut(c.text, "{")
			p.conditions[i].text = word + display.Line(c.id, 3000)
		}
	}
	return p
}

// tooFew is the failure of a search that found fewer than n calls. It shows the nearest.
func (s *search) tooFew(n int) (windtunnel.Result, error) {
	text := fmt.Sprintf("no call of %s", s)
	if len(s.made) > 0 {
		text = fmt.Sprintf("want %s of %s, got %d", calls(n), s, len(s.made))
	}
	near, how := s.nearest()
	return s.required(n).at(near...).fail("%s%s%s", text, s.basis, how)
}

// mostCompared is how many attempts that do not match are looked at to find the nearest.
const mostCompared = 100

// nearest returns the attempt that came closest to counting, if there is one, and describes it.
func (s *search) nearest() (near []attempt, text string) {
	if i := slices.IndexFunc(s.tried, func(a attempt) bool { return !a.made }); i >= 0 {
		return s.tried[i : i+1], fmt.Sprintf("\nthis does not count as made: %s", s.tried[i])
	}
	least, compared := 0, 0
	var unmet condition // the last one on arguments that the nearest attempt fails
	for _, a := range s.among {
		if includes(s.tried, a.index) {
			continue
		}
		if off, c := s.distanceTo(a.Call); near == nil || off < least {
			near, least, unmet = []attempt{a}, off, c
		}
		if compared++; compared == mostCompared {
			break
		}
	}
	if near == nil {
		return nil, ""
	}
	text = fmt.Sprintf("\nnearest is %s", near[0])
	if unmet.args != nil {
		text += "\narguments " + diff("", unmet.args, unmet.view(near[0].Call))
	}
	return near, text
}

// overCalls returns a scorer that decides on what each pattern found.
func overCalls(name string, patterns []Pattern, decide func(*windtunnel.Trace, []*search) (windtunnel.Result, error)) windtunnel.Scorer {
	if len(patterns) == 0 {
		return miswritten(name, errors.New("it has no patterns; NotCalled(AnyCall()) forbids every call"))
	}
	for _, p := range patterns {
		if err := p.check(); err != nil {
			return miswritten(name, err)
		}
	}
	judge := func(ctx context.Context, t *windtunnel.Trace, patterns []Pattern) (windtunnel.Result, error) {
		found, unclear, err := searchAll(t, patterns)
		if err != nil {
			return undecidedAt(err, unclear...)
		}
		r, err := decide(t, found)
		// A rejected attempt at an impossible pattern can fail the agent, but gives no ground to pass it.
		if i := slices.IndexFunc(found, func(s *search) bool { return s.impossible != nil }); i >= 0 && err == nil && agentPasses(ctx, r.Passed) {
			return windtunnel.Result{}, found[i].impossible
		}
		return r, err
	}
	patterns = slices.Clone(patterns)
	wider, unset := withoutUnset(patterns)
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		r, err := judge(ctx, t, patterns)
		if err != nil || !agentPasses(ctx, r.Passed) || len(unset) == 0 {
			return r, err
		}
		if other, err := judge(ctx, t, wider); err != nil || other.Passed != r.Passed {
			return undecided("scorers.%s lets the agent pass only because a struct given to With has zero for %q; "+
				"tag a field omitzero to leave it out, or make it a pointer to ask for zero", name, unset)
		}
		return r, nil
	}
}
