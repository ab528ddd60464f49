package stats_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/windtunnel/windtunnel/internal/stats"
)

func pair(passedBefore, before, passedAfter, after int) stats.Pair {
	return stats.Pair{Before: stats.Count{Passed: passedBefore, Trials: before}, After: stats.Count{Passed: passedAfter, Trials: after}}
}

// drawSuite simulates 30 scenarios with 5 trials on each side.
func drawSuite(random *rand.Rand, before, after func(scenario int) float64) []stats.Pair {
	passes := func(rate float64) (n int) {
		for range 5 {
			if random.Float64() < rate {
				n++
			}
		}
		return n
	}
	pairs := make([]stats.Pair, 30)
	for i := range pairs {
		pairs[i] = pair(passes(before(i)), 5, passes(after(i)), 5)
	}
	return pairs
}

func flat(rate float64) func(int) float64 { return func(int) float64 { return rate } }

// The wanted values are sums of SciPy's hypergeometric chances.
func TestTheChanceOfAFallIsExact(t *testing.T) {
	for name, c := range map[string]struct {
		pairs []stats.Pair
		want  float64
	}{
		"one scenario is Fisher's test":    {[]stats.Pair{pair(5, 5, 0, 5)}, 0.003968253968253969},
		"a failure before weakens it":      {[]stats.Pair{pair(4, 5, 0, 5)}, 0.023809523809523808},
		"a rise offsets falls":             {[]stats.Pair{pair(9, 10, 6, 10), pair(5, 5, 3, 5), pair(2, 8, 3, 4)}, 0.3239098935693364},
		"sides may be large and unequal":   {[]stats.Pair{pair(450, 500, 430, 500), pair(20, 40, 10, 30)}, 0.012673943604028754},
		"unanimous scenarios tell nothing": {[]stats.Pair{pair(5, 5, 0, 5), pair(5, 5, 5, 5), pair(0, 9, 0, 2)}, 0.003968253968253969},
		"a rise is no fall":                {[]stats.Pair{pair(0, 5, 5, 5)}, 1},
	} {
		if got := stats.BroadFall(c.pairs...); math.Abs(got-c.want) > 1e-10 {
			t.Errorf("%s: p is %v, want %v", name, got, c.want)
		}
	}
}

func TestAScenarioIsCorrectedOnlyForThoseThatCouldBeAsSignificant(t *testing.T) {
	collapse := pair(5, 5, 0, 5)
	for name, c := range map[string]struct {
		other stats.Pair
		want  float64
	}{
		"others that always passed add nothing":    {pair(5, 5, 5, 5), 1.0 / 252},
		"nor do others with too few failures":      {pair(3, 5, 3, 5), 1.0 / 252},
		"others with five of each could have been": {pair(2, 5, 3, 5), 4.0 / 252},
	} {
		pairs := append([]stats.Pair{collapse}, slices.Repeat([]stats.Pair{c.other}, 3)...)
		if got := stats.NewFamily(pairs).Fall(0, collapse); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%s: p is %v, want %v", name, got, c.want)
		}
	}
}

func TestAChangeInTheNumberOfTrialsMovesNoRate(t *testing.T) {
	if before, after := stats.Rates([]stats.Pair{pair(5, 5, 50, 50), pair(10, 50, 1, 5)}); math.Abs(before-after) > 1e-12 {
		t.Errorf("the rate goes from %v to %v", before, after)
	}
}

// The wanted values come from solving the interval's equations with SciPy's optimisers.
func TestTheIntervalOfOneScenario(t *testing.T) {
	for _, c := range []struct {
		pair      stats.Pair
		low, high float64
	}{
		{pair(48, 80, 56, 70), 0.0528, 0.3382},
		{pair(9, 10, 3, 10), -0.8406, -0.1700},
	} {
		if low, high := stats.DifferenceInterval([]stats.Pair{c.pair}, 0.05); math.Abs(low-c.low) > 1e-4 || math.Abs(high-c.high) > 1e-4 {
			t.Errorf("%v: %.4f to %.4f, want %v to %v", c.pair, low, high, c.low, c.high)
		}
	}
}

func TestTheIntervalHoldsTheTrueDifference(t *testing.T) {
	spread := func(i int) float64 { return 0.05 + 0.9*float64(i)/29 }
	for name, c := range map[string]struct {
		before, after func(int) float64
		truth         float64
	}{
		"with no change":       {flat(0.9), flat(0.9), 0},
		"with a fall":          {flat(0.9), flat(0.75), -0.15},
		"with rates far apart": {spread, func(i int) float64 { return 0.8 * spread(i) }, -0.1},
		"with no failure":      {flat(1), flat(1), 0},
	} {
		const suites = 300
		random, held := rand.New(rand.NewPCG(1, 2)), 0
		for range suites {
			if low, high := stats.DifferenceInterval(drawSuite(random, c.before, c.after), 0.05); low < c.truth && c.truth < high && high-low < 0.3 {
				held++
			}
		}
		if t.Logf("%s: %d of %d", name, held, suites); held < suites*92/100 {
			t.Errorf("%s: too few intervals hold the truth", name)
		}
	}
}

func TestTheDetectableFallIsFoundFourTimesInFive(t *testing.T) {
	for _, rate := range []float64{0.5, 0.9, 1} {
		const suites = 500
		random, found := rand.New(rand.NewPCG(3, 4)), 0
		for range suites {
			fall, ok := stats.DetectableFall(drawSuite(random, flat(rate), flat(rate)), 0.025)
			if ok && stats.BroadFall(drawSuite(random, flat(rate), flat(rate-fall))...) <= 0.025 {
				found++
			}
		}
		if t.Logf("from %v: %d of %d", rate, found, suites); found < suites*74/100 || found > suites*95/100 {
			t.Errorf("from %v the share is not near four in five", rate)
		}
	}
	if fall, ok := stats.DetectableFall([]stats.Pair{pair(2, 2, 2, 2)}, 0.05); ok {
		t.Errorf("two trials a side can show no fall, and it says %v", fall)
	}
}
