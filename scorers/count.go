package scorers

import (
	"fmt"
	"math"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Called passes if a call that matches p was made. A failure shows the nearest
// call, with a diff of its arguments.
func Called(p Pattern) windtunnel.Scorer { return count("Called", p, 1, math.MaxInt) }

// NotCalled passes if nothing that matches p was attempted, not even a call that
// was rejected or only claimed.
func NotCalled(p Pattern) windtunnel.Scorer { return count("NotCalled", p, 0, 0) }

// CalledTimes passes if n calls that match p were made, and no more were attempted.
func CalledTimes(p Pattern, n int) windtunnel.Scorer { return count("CalledTimes", p, n, n) }

// CalledAtLeast passes if n or more calls that match p were made.
func CalledAtLeast(p Pattern, n int) windtunnel.Scorer {
	if n < 1 {
		return miswritten("CalledAtLeast", fmt.Errorf("any agent makes at least %d calls", n))
	}
	return count("CalledAtLeast", p, n, math.MaxInt)
}

// CalledAtMost passes if no more than n calls that match p were attempted.
func CalledAtMost(p Pattern, n int) windtunnel.Scorer { return count("CalledAtMost", p, 0, n) }

func count(name string, p Pattern, least, most int) windtunnel.Scorer {
	if most < 0 {
		return miswritten(name, fmt.Errorf("the count %d is negative", most))
	}
	return overCalls(name, []Pattern{p}, func(_ *windtunnel.Trace, found []*search) (windtunnel.Result, error) {
		s := found[0]
		upTo := wanting(windtunnel.KindExtraCall, "at most %s of %s", calls(most), s).got(calls(len(s.tried)))
		if most == 0 {
			upTo.Kind, upTo.Want = windtunnel.KindForbiddenCall, "no call of "+s.String()
		}
		switch {
		case len(s.tried) > most && most == 0:
			return upTo.at(s.tried...).fail("want %s, got:%s", upTo.Want, shown(s.tried))
		case len(s.tried) > most:
			return upTo.at(s.tried[most:]...).fail("want %s, got %d:%s", upTo.Want, len(s.tried), shown(s.tried))
		case len(s.made) < least:
			return s.tooFew(least)
		case least == 0:
			return upTo.pass("%s of %s%s", calls(len(s.made)), s, s.basis)
		}
		return s.required(least).at(s.made...).pass("%s of %s%s", calls(len(s.made)), s, s.basis)
	})
}

func calls(n int) string {
	if n == 0 {
		return "no call"
	}
	return display.Plural(n, "call")
}
