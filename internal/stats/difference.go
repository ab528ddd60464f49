package stats

import "math"

// weight is how much a pair says about a difference in rates (Mantel and Haenszel's weight).
func (p Pair) weight() float64 {
	before, after := float64(p.Before.Trials), float64(p.After.Trials)
	return before * after / (before + after)
}

// Rates returns the mean pass rate of some scenarios before and after a change.
// A scenario weighs the same on both sides, so a change in its number of trials moves neither.
func Rates(pairs []Pair) (before, after float64) {
	weights := 0.0
	for _, p := range pairs {
		w := p.weight()
		before, after, weights = before+w*p.Before.Rate(), after+w*p.After.Rate(), weights+w
	}
	return before / weights, after / weights
}

// DifferenceInterval returns the interval of the change in [Rates] that misses the
// truth with the chance risk. It is Miettinen and Nurminen's stratified score
// interval, which stays open when every trial passed.
func DifferenceInterval(pairs []Pair, risk float64) (low, high float64) {
	before, after := Rates(pairs)
	z := quantile(1 - risk/2)
	fits := func(difference float64) bool {
		weights, variance := 0.0, 0.0
		for _, p := range pairs {
			w, trials := p.weight(), float64(p.Before.Trials+p.After.Trials)
			rate := p.likeliestBefore(difference)
			weights += w
			variance += w * w * (spread(rate, p.Before) + spread(rate+difference, p.After)) * trials / (trials - 1)
		}
		return math.Abs(after-before-difference)*weights <= z*math.Sqrt(variance)
	}
	return edge(after-before, -1, fits), edge(after-before, 1, fits)
}

// spread is the variance of a count's rate, if its true rate is the given one.
func spread(rate float64, c Count) float64 { return rate * (1 - rate) / float64(c.Trials) }

// likeliestBefore returns the rate before the change that best explains the counts, if the rate changed by difference.
func (p Pair) likeliestBefore(difference float64) float64 {
	slope := func(c Count, rate float64) float64 { // of the log-likelihood
		return float64(c.Passed)/rate - float64(c.Trials-c.Passed)/(1-rate)
	}
	return edge(max(0, -difference), min(1, 1-difference), func(rate float64) bool {
		return slope(p.Before, rate)+slope(p.After, rate+difference) > 0
	})
}

// DetectableFall returns about the smallest fall in [Rates] that [BroadFall] finds
// four times in five at the given level, if every scenario loses the same share of
// its passes. It reports false if even the loss of all passes would not be found so often.
func DetectableFall(pairs []Pair, level float64) (fall float64, ok bool) {
	rate, _ := Rates(pairs)
	// missed reports whether the loss of a share is found less often, by the normal approximation.
	missed := func(lost float64) bool {
		kept := 1 - lost
		var shortfall, variance, varianceUnchanged float64
		for _, p := range pairs {
			w, n, m := p.weight(), float64(p.Before.Trials), float64(p.After.Trials)
			// The square of an observed rate overstates that of the true one, so it is estimated by itself.
			mean, square := p.Before.Rate(), p.Before.Rate()*rate
			if n > 1 {
				square = mean * float64(p.Before.Passed-1) / (n - 1)
			}
			before, after := mean-square, kept*mean-kept*kept*square // the variances of one trial
			shortfall += w * lost * mean
			variance += w * w * (before/n + after/m)
			pooled := (n + m*kept) / (n + m)
			varianceUnchanged += w * (pooled*mean - pooled*pooled*square - (n*before+m*after)/(n+m)/(n+m)) * (n + m) / (n + m - 1)
		}
		const continuity = 0.5 // passes come in whole numbers
		return shortfall-continuity < quantile(1-level)*math.Sqrt(max(0, varianceUnchanged))+quantile(0.8)*math.Sqrt(variance)
	}
	return rate * edge(0, 1, missed), !missed(1)
}

// edge returns the point between from and to at which holds stops being true.
func edge(from, to float64, holds func(float64) bool) float64 {
	for range 32 {
		if middle := (from + to) / 2; holds(middle) {
			from = middle
		} else {
			to = middle
		}
	}
	return (from + to) / 2
}

// quantile returns the point of the standard normal distribution that has the share p below it.
func quantile(p float64) float64 { return math.Sqrt2 * math.Erfinv(2*p-1) }
