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
	return overCalls("CallsExactly", patterns, func(t *windtunnel.Trace, found []*search) (windtunnel.Result, error) {
		all := attemptsOf(t)
		r, err := inExactOrder(all, found)
		if r.Passed || r.Finding.Kind == windtunnel.KindExtraCall {
			return r, err
		}
		// The first departure must not hide a call that has no place anywhere.
		placed := map[int]bool{}
		for _, s := range found {
			for _, a := range s.tried {
				placed[a.index] = true
			}
		}
		strays := slices.DeleteFunc(slices.Clone(all), func(a attempt) bool { return placed[a.index] })
		if len(strays) == 0 {
			return r, err
		}
		f := wanting(windtunnel.KindExtraCall, "only %s", sequence(found, ", ")).got(calls(len(strays)) + " besides")
		extra, _ := f.at(strays...).fail("no pattern fits:%s", shown(strays)) // a failure has no error
		both := results{r, extra}
		return both.combined().fail("%s", both.details("\n"))
	})
}

// inExactOrder finds the first of all attempts that departs from the patterns.
func inExactOrder(all []attempt, found []*search) (windtunnel.Result, error) {
	order := wanting(windtunnel.KindCallOrder, "exactly %s", sequence(found, ", then "))
	for i, s := range found {
		switch f := wanting(windtunnel.KindRequiredCall, "%s as call %d", s, i+1); {
		case len(s.made) == 0:
			return s.tooFew(1)
		case i >= len(all):
			return f.fail("want %s, but the agent made only %s", f.Want, calls(len(all)))
		case !includes(s.made, i):
			return f.got(all[i].Call.String()).at(all[i]).fail("want %s, got %s", f.Want, all[i].Call)
		case i > 0 && !all[i].follows(all[i-1]):
			return order.at(all[i]).fail("want %s after %s, but %s", s, found[i-1], togetherNote)
		}
	}
	if extra := all[len(found):]; len(extra) > 0 {
		f := wanting(windtunnel.KindExtraCall, "only %s", calls(len(found))).got(calls(len(all)))
		return f.at(extra...).fail("want %s, got also:%s", f.Want, shown(extra))
	}
	return order.at(all...).pass("the calls are %s", order.Want)
}

// CallsInOrder passes if the agent made these calls, each in a later step than
// the last. Other calls may come between.
func CallsInOrder(patterns ...Pattern) windtunnel.Scorer {
	return overCalls("CallsInOrder", patterns, func(t *windtunnel.Trace, found []*search) (windtunnel.Result, error) {
		f, orderly := wanting(windtunnel.KindCallOrder, "%s", sequence(found, ", then ")), isOrderly(t)
		var reached []attempt // the calls that can stand for the pattern before
		for i, s := range found {
			if len(s.made) == 0 {
				return neverMade(found[i:])
			}
			next := s.made
			if i > 0 {
				next = following(reached, s.made, orderly)
			}
			if len(next) == 0 {
				why := ""
				if s.made[len(s.made)-1].index > reached[0].index {
					why = "; " + togetherNote
				}
				return f.at(reached[0]).fail("want %s, but no call of %s followed %s%s", f.Want, s, reached[0], why)
			}
			reached = next
		}
		return f.pass("called %s", f.Want)
	})
}

// neverMade is the failure of each search that found no call, of which the first is one.
func neverMade(found []*search) (windtunnel.Result, error) {
	var lacking results
	for i, s := range found {
		if len(s.made) == 0 && len(lacking) < mostListed && !slices.Contains(found[:i], s) {
			r, _ := s.tooFew(1) // a failure has no error
			lacking = append(lacking, r)
		}
	}
	if len(lacking) == 1 {
		return lacking[0], nil
	}
	return lacking.combined().fail("%s", lacking.details("\n"))
}

// following returns the candidates that follow one of the attempts reached. In
// an orderly trial the first of each stands for all.
func following(reached, candidates []attempt, orderly bool) (next []attempt) {
	if orderly {
		reached = reached[:1]
	}
	for _, a := range startingAt(candidates, reached[0].index+1) {
		if slices.ContainsFunc(reached, a.follows) {
			if next = append(next, a); orderly {
				break
			}
		}
	}
	return next
}

// CallsInAnyOrder passes if each pattern has a call of its own. Other calls may
// be made too: add [CallsAmong] to forbid them.
func CallsInAnyOrder(patterns ...Pattern) windtunnel.Scorer {
	return overCalls("CallsInAnyOrder", patterns, func(_ *windtunnel.Trace, found []*search) (windtunnel.Result, error) {
		left, holder := pair(found, func(s *search) []attempt { return s.made })
		if len(left) == 0 {
			f := wanting(windtunnel.KindRequiredCall, "%s", sequence(found, ", and "))
			return f.pass("called %s", f.Want)
		}
		var lacking results
		details := make([]string, len(left))
		for n, s := range left[:min(len(left), mostListed)] {
			var r windtunnel.Result
			if len(s.made) == 0 {
				r, _ = s.tooFew(1) // a failure has no error
			} else {
				near, how := s.nearest()
				r, _ = s.required(1).at(near...).fail("no call is left for %s: each call meets one expectation%s", s, how)
			}
			r.Finding.Calls = slices.DeleteFunc(r.Finding.Calls, func(i int) bool { return holder[i] != nil }) // those met another pattern
			lacking, details[n] = append(lacking, r), r.Detail
		}
		return lacking.combined().fail("%s", listed(details, "\n"))
	})
}

// CallsAmong passes if each call that the agent attempted has a pattern of its
// own, so the calls are a subset of these. A pattern given twice allows two calls.
func CallsAmong(patterns ...Pattern) windtunnel.Scorer {
	return overCalls("CallsAmong", patterns, func(t *windtunnel.Trace, found []*search) (windtunnel.Result, error) {
		all := attemptsOf(t)
		_, holder := pair(found, func(s *search) []attempt { return s.tried })
		extra := slices.DeleteFunc(slices.Clone(all), func(a attempt) bool { return holder[a.index] != nil })
		f := wanting(windtunnel.KindExtraCall, "calls among %s, each once", sequence(found, ", ")).got(calls(len(all)))
		if len(extra) > 0 {
			return f.at(extra...).fail("want %s, got also:%s", f.Want, shown(extra))
		}
		return f.pass("the calls are among %s", sequence(found, ", "))
	})
}

func sequence(found []*search, separator string) string {
	parts := make([]string, len(found))
	for i, s := range found {
		parts[i] = s.String() + s.basis
	}
	return strings.Join(parts, separator)
}
