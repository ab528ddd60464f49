package stats

import (
	"math"
	"slices"
)

// A Count is how many of some trials passed.
type Count struct{ Passed, Trials int }

// Rate returns the share of the trials that passed.
func (c Count) Rate() float64 { return float64(c.Passed) / float64(c.Trials) }

// A Pair is one scenario before and after a change. Each side has at least one trial.
type Pair struct{ Before, After Count }

// A distribution gives the chance of each whole number from first on.
type distribution struct {
	first   int
	chances []float64
}

// unchanged returns the distribution of the passes after the change, if it made
// no difference: all the pair's passes are then dealt to its two sides at random.
func (p Pair) unchanged() distribution {
	before, after, passed := p.Before.Trials, p.After.Trials, p.Before.Passed+p.After.Passed
	d := distribution{first: max(0, passed-before)}
	for n := d.first; n <= min(passed, after); n++ {
		d.chances = append(d.chances, math.Exp(logChoose(after, n)+logChoose(before, passed-n)-logChoose(before+after, passed)))
	}
	return d.trimmed()
}

// negligible is a chance that no decision depends on. Leaving such tails out keeps large suites quick.
const negligible = 1e-30

func (d distribution) trimmed() distribution {
	for d.chances[0] < negligible {
		d.first, d.chances = d.first+1, d.chances[1:]
	}
	for d.chances[len(d.chances)-1] < negligible {
		d.chances = d.chances[:len(d.chances)-1]
	}
	return d
}

// plus returns the distribution of the sum of two independent numbers.
func (d distribution) plus(e distribution) distribution {
	sum := distribution{d.first + e.first, make([]float64, len(d.chances)+len(e.chances)-1)}
	for i, x := range d.chances {
		for j, y := range e.chances {
			sum.chances[i+j] += x * y
		}
	}
	return sum.trimmed()
}

// atMost returns the chance of n or less.
func (d distribution) atMost(n int) float64 {
	sum := 0.0
	for _, chance := range d.chances[:min(max(0, n-d.first+1), len(d.chances))] {
		sum += chance
	}
	return min(1, sum)
}

// BroadFall returns the p-value of the exact one-sided test, stratified by
// scenario, that the pass rates fell: the chance of so few passes after the
// change, in all scenarios together, if none of their rates had changed.
func BroadFall(pairs ...Pair) float64 {
	total, passed := distribution{chances: []float64{1}}, 0
	for _, p := range pairs {
		total, passed = total.plus(p.unchanged()), passed+p.After.Passed
	}
	return total.atMost(passed)
}

// A Family is the scenarios that are each tested for a fall of their own.
type Family struct {
	// levels has, for each scenario, the p-values that its counts allow, in rising order.
	levels [][]float64
}

// NewFamily prepares the tests of the given scenarios.
func NewFamily(pairs []Pair) Family {
	f := Family{make([][]float64, len(pairs))}
	for i, p := range pairs {
		sum := 0.0
		for _, chance := range p.unchanged().chances {
			sum += chance
			f.levels[i] = append(f.levels[i], sum)
		}
	}
	return f
}

// Fall returns the p-value of Fisher's one-sided test of scenario i, if it had the
// counts of p, corrected for the others being tested too. Each of them adds its own
// chance of a p-value as small. That is Bonferroni's correction, but a scenario
// whose counts allow no such value, as when all its trials passed, adds nothing.
func (f Family) Fall(i int, p Pair) float64 {
	own := BroadFall(p)
	corrected := own
	for j, levels := range f.levels {
		if n, _ := slices.BinarySearch(levels, own*ties); n > 0 && j != i {
			corrected += levels[n-1]
		}
	}
	return min(1, corrected)
}

// Significant reports whether a p-value is at most a level, even if rounding has put it just above.
func Significant(p, level float64) bool { return p <= level*ties }
