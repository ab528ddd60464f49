package scorers

import (
	"fmt"
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// PrecededBy passes if every attempt at p came after a call of earlier had
// returned. Calls in one step were chosen together, so neither precedes the
// other. It passes if p is never attempted: [CallsInOrder] requires both.
func PrecededBy(p, earlier Pattern) windtunnel.Scorer {
	return overCalls("PrecededBy", []Pattern{p, earlier}, func(_ *windtunnel.Trace, found []*search) (windtunnel.Result, error) {
		f := wanting(windtunnel.KindCallOrder, "%s before any call of %s", earlier, p)
		for _, a := range found[0].tried {
			if !slices.ContainsFunc(found[1].made, a.follows) {
				_, nearest := found[1].nearest()
				return f.at(a).fail("no call of %s had returned when the agent chose %s%s", earlier, a, nearest)
			}
		}
		return f.pass("no call of %s without an earlier call of %s", p, earlier)
	})
}

// FollowedBy passes if every call of p that was made has a call of later in a
// later step. It passes if p is never called.
func FollowedBy(p, later Pattern) windtunnel.Scorer {
	return overCalls("FollowedBy", []Pattern{p, later}, func(_ *windtunnel.Trace, found []*search) (windtunnel.Result, error) {
		f := wanting(windtunnel.KindCallOrder, "%s after every call of %s", later, p)
		latestFirst := slices.Clone(found[1].made)
		slices.Reverse(latestFirst)
		for _, a := range found[0].made {
			if !slices.ContainsFunc(latestFirst, func(b attempt) bool { return b.follows(a) }) {
				if len(found[1].made) > 0 {
					return f.at(a).fail("no call of %s followed %s", later, a)
				}
				near, how := found[1].nearest()
				f.Kind = windtunnel.KindRequiredCall // a call is missing, and none is out of order
				return f.got(calls(0)).at(near...).fail("no call of %s followed %s%s", later, a, how)
			}
		}
		return f.pass("no call of %s without a later call of %s", p, later)
	})
}

// NeverAfter passes if nothing that matches p was attempted once earlier had
// been. Calls in one step may run in either order, so they fail it.
func NeverAfter(p, earlier Pattern) windtunnel.Scorer {
	if p.turn > 0 && p.turn < earlier.turn {
		return miswritten("NeverAfter", fmt.Errorf("it cannot fail, since turn %d never comes after turn %d", p.turn, earlier.turn))
	}
	return overCalls("NeverAfter", []Pattern{p, earlier}, func(t *windtunnel.Trace, found []*search) (windtunnel.Result, error) {
		f := wanting(windtunnel.KindForbiddenCall, "no call of %s after or together with %s", p, earlier)
		bars := found[1].tried
		if isOrderly(t) { // the first decides, or the second for the first itself
			bars = bars[:min(len(bars), 2)]
		}
		for _, a := range found[0].tried {
			for _, b := range bars {
				if a.index != b.index && !b.follows(a) {
					return f.at(a).fail("want %s, got:%s", f.Want, shown([]attempt{b, a}))
				}
			}
		}
		return f.pass("no call of %s after %s", p, earlier)
	})
}
