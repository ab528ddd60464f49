// Package stats holds the statistics behind verdict lines, reports and comparisons.
package stats

import "math"

// z95 is the normal quantile that leaves 2.5% in each tail.
const z95 = 1.959963984540054

// Wilson returns the 95% score interval of a pass rate, or 0 to 1 without trials.
func Wilson(passed, trials int) (low, high float64) {
	if trials == 0 {
		return 0, 1
	}
	k, n := float64(passed), float64(trials)
	centre := (k + z95*z95/2) / (n + z95*z95)
	half := z95 * math.Sqrt(k*(n-k)/n+z95*z95/4) / (n + z95*z95)
	return max(0, centre-half), min(1, centre+half)
}

// PassHat returns pass^k for k from 1 to upTo, which is at most trials: the
// chance that k trials drawn without replacement all passed, C(passed,k)/C(trials,k).
func PassHat(passed, trials, upTo int) []float64 {
	curve, chance := make([]float64, upTo), 1.0
	for i := range curve {
		chance *= float64(max(0, passed-i)) / float64(trials-i)
		curve[i] = chance
	}
	return curve
}
