package stats_test

import (
	"math"
	"testing"

	"github.com/windtunnel/windtunnel/internal/stats"
)

// course follows every sequence of trials through Decide, for an agent of the given
// rate. It returns the exact chance of acceptance, and the mean and the most trials.
func course(s stats.Sequential, rate float64) (accepted, mean float64, most int) {
	for open := map[int]float64{0: 1}; len(open) > 0; {
		most++
		next := map[int]float64{}
		for passed, chance := range open {
			next[passed+1] += chance * rate
			next[passed] += chance * (1 - rate)
		}
		for passed, chance := range next {
			decision := s.Decide(passed, most-passed)
			if decision == stats.Accepted {
				accepted += chance
			}
			if decision != stats.Undecided {
				mean += chance * float64(most)
				delete(next, passed)
			}
		}
		open = next
	}
	return accepted, mean, most
}

func TestASequentialTestKeepsBothErrorsWithinTheRisk(t *testing.T) {
	for _, accept := range []float64{1, 0.99, 0.95, 0.9, 0.7, 0.5, 0.3} {
		for _, gap := range []float64{0.07, 0.2, 0.29, accept - 0.01} {
			for _, risk := range []float64{0.001, 0.05, 0.2, 0.49} {
				reject := accept - gap
				s := stats.NewSequential(accept, reject, risk)
				good, _, most := course(s, accept)
				better, _, _ := course(s, (accept+1)/2)
				bad, _, _ := course(s, reject)
				worse, _, _ := course(s, reject/2)
				if 1-min(good, better) > risk+1e-12 || max(bad, worse) > risk+1e-12 || most > s.Cap {
					t.Errorf("%v against %v at %v: wrongly red %v, wrongly green %v, %d trials with a cap of %d", accept, reject, risk, 1-good, bad, most, s.Cap)
				}
			}
		}
	}
}

func TestASequentialTestIsShort(t *testing.T) {
	s := stats.NewSequential(0.95, 0.75, 0.05)
	for _, c := range []struct{ rate, most float64 }{{1, 15}, {0.95, 24}, {0.85, 34}, {0.75, 24}, {0.3, 5}} {
		accepted, mean, _ := course(s, c.rate)
		t.Logf("at a true rate of %v: green %.1f%%, %.1f trials on average, %d at most", c.rate, 100*accepted, mean, s.Cap)
		if mean > c.most {
			t.Errorf("at a true rate of %v it takes %.1f trials, want at most %v", c.rate, mean, c.most)
		}
	}
}

func TestRatesThatAreTooCloseHaveNoCap(t *testing.T) {
	for _, reject := range []float64{0.499, math.Nextafter(0.5, 0)} {
		if s := stats.NewSequential(0.5, reject, 0.05); s.Cap != 0 {
			t.Errorf("0.5 against %v has the cap %d", reject, s.Cap)
		}
	}
}
