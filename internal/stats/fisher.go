package stats

import (
	"cmp"
	"math"
	"slices"
)

// ties allows for chances that are equal, and differ by rounding.
const ties = 1 + 1e-9

// Fisher returns the two-sided p-value of Fisher's exact test for two pass
// rates: the chance, if they are the same, of a split no likelier than this one.
func Fisher(passedA, trialsA, passedB, trialsB int) float64 {
	passed := passedA + passedB
	chance := func(a int) float64 {
		return math.Exp(logChoose(trialsA, a) + logChoose(trialsB, passed-a) - logChoose(trialsA+trialsB, passed))
	}
	p, limit := 0.0, chance(passedA)*ties
	for a := max(0, passed-trialsB); a <= min(passed, trialsA); a++ {
		if c := chance(a); c <= limit {
			p += c
		}
	}
	return min(1, p)
}

func logChoose(n, k int) float64 {
	logFactorial := func(n int) float64 {
		v, _ := math.Lgamma(float64(n + 1))
		return v
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}

// Holm returns p-values corrected for being tested together, in the same order.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	corrected, floor := make([]float64, len(p)), 0.0
	for rank, i := range order {
		floor = min(1, max(floor, float64(len(p)-rank)*p[i]))
		corrected[i] = floor
	}
	return corrected
}

// TrialsToTell returns about how many trials of each side find a true
// difference between two unequal rates four times in five, at the level alpha.
// It is the normal approximation with Fleiss's correction for continuity.
func TrialsToTell(a, b, alpha float64) int {
	mean, gap := (a+b)/2, math.Abs(a-b)
	root := (quantile(1-alpha/2)*math.Sqrt(2*mean*(1-mean)) + quantile(0.8)*math.Sqrt(a*(1-a)+b*(1-b))) / gap
	n := root * root
	return int(math.Ceil(n / 4 * math.Pow(1+math.Sqrt(1+4/(n*gap)), 2)))
}
