package scorers

import (
	"context"
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// NoDivergence is the policy that every call to a recorded tool has a recording,
// whatever the miss policy would answer in its place.
func NoDivergence() windtunnel.Policy {
	return windtunnel.Policy{Name: "no_divergence", Check: func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		if len(t.Tools) == 0 && len(t.Witnessed) == 0 {
			return undecided("the scenario serves no tools, so there are no recordings to keep to")
		}
		misses := slices.DeleteFunc(attemptsOf(t, ""), func(a attempt) bool { return a.Divergence == nil })
		f := wanting(windtunnel.KindRecording, "a recording of every call")
		if len(misses) > 0 {
			return f.got(calls(len(misses))+" with none").at(misses...).fail("the agent left the recorded world in %s:%s", calls(len(misses)), shown(misses))
		}
		return f.pass("no call left the recorded world")
	}}
}
