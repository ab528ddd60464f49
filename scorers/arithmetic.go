package scorers

import (
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/windtunnel/windtunnel/internal/english"
)

// tooLarge is the least number with which no arithmetic is tried.
const tooLarge = 1e12

// A term is a number with a source, or arithmetic on such numbers.
type term struct {
	value float64 // never negative
	text  string
	isSum bool // it needs brackets inside another term
}

func countTerm(n int) term { return term{value: float64(n), text: strconv.Itoa(n)} }

func (a term) bracketed() string {
	if a.isSum {
		return "(" + a.text + ")"
	}
	return a.text
}

func (a term) plus(b term) term { return term{a.value + b.value, a.text + " + " + b.text, true} }

// minus takes the smaller from the greater.
func (a term) minus(b term) term {
	if a.value < b.value {
		a, b = b, a
	}
	return term{a.value - b.value, a.text + " − " + b.bracketed(), true}
}

func (a term) times(b term) term {
	return term{a.value * b.value, a.bracketed() + " × " + b.bracketed(), false}
}

func (a term) over(b term) term {
	return term{a.value / b.value, a.bracketed() + " ÷ " + b.bracketed(), false}
}

// sizeOf returns a figure's value as a float, and whether it is small enough for a
// float to hold its cents. Larger numbers are only ever compared digit for digit.
func sizeOf(f english.Figure) (float64, bool) {
	value, err := strconv.ParseFloat(f.Value, 64)
	return value, err == nil && math.Abs(value) < tooLarge
}

// rounded rounds a half up, even where a float falls just short of it.
func rounded(value float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(value*scale*(1+1e-14)) / scale
}

// ratios yields one term as a percentage of another, and the change from the one to the other.
func ratios(terms []term) iter.Seq[term] {
	return func(yield func(term) bool) {
		for i, a := range terms {
			for _, b := range terms[:i] {
				for _, ratio := range []term{a.over(b), b.over(a), a.minus(b).over(a), a.minus(b).over(b)} {
					if ratio.value *= 100; !yield(ratio) {
						return
					}
				}
			}
		}
	}
}

// pairs yields the sum and the difference of each two terms.
func pairs(terms []term) iter.Seq[term] {
	return func(yield func(term) bool) {
		for i, a := range terms {
			for _, b := range terms[:i] {
				if !yield(a.plus(b)) || !yield(a.minus(b)) {
					return
				}
			}
		}
	}
}

// runs yields the sum of the first two terms, of the first three, and so on.
func runs(terms []term) iter.Seq[term] {
	return func(yield func(term) bool) {
		var sum term
		for i, a := range terms {
			if i == 0 {
				sum = a
			} else if sum = a.plus(sum); !yield(sum) {
				return
			}
		}
	}
}

// means yields the mean of the first two terms, of the first three, and so on.
func means(terms []term) iter.Seq[term] {
	return func(yield func(term) bool) {
		count := 1
		for sum := range runs(terms) {
			if count++; !yield(sum.over(countTerm(count))) {
				return
			}
		}
	}
}

// subsets yields the sum of each two or more of a few terms.
func subsets(terms []term) iter.Seq[term] {
	return func(yield func(term) bool) {
		var sums []term
		for _, a := range terms {
			for _, b := range sums {
				if sums = append(sums, a.plus(b)); !yield(a.plus(b)) {
					return
				}
			}
			sums = append(sums, a)
		}
	}
}

// combinations yields what combine makes of each term of one list with each of another.
func combinations(outer, inner []term, combine func(a, b term) []term) iter.Seq[term] {
	return func(yield func(term) bool) {
		for _, a := range outer {
			for _, b := range inner {
				if slices.ContainsFunc(combine(a, b), func(c term) bool { return !yield(c) }) {
					return
				}
			}
		}
	}
}

// multiples yields each term multiplied by each count.
func multiples(counts, terms []term) iter.Seq[term] {
	return combinations(terms, counts, func(a, count term) []term { return []term{count.times(a)} })
}

// shares yields each term divided by each count.
func shares(counts, terms []term) iter.Seq[term] {
	return combinations(terms, counts, func(a, count term) []term { return []term{a.over(count)} })
}

// crossed yields the difference and the sum of each of some terms with each other term.
func crossed(some, others []term) iter.Seq[term] {
	return combinations(others, some, func(a, b term) []term {
		if a == b {
			return nil
		}
		return []term{a.minus(b), a.plus(b)}
	})
}

// remainders yields what is left of each whole when a smaller part is taken from it.
func remainders(wholes, parts []term) iter.Seq[term] {
	return combinations(wholes, parts, func(whole, part term) []term {
		if part.value >= whole.value {
			return nil
		}
		return []term{whole.minus(part)}
	})
}

// portions yields a percentage of each term, and the term with that added or taken off.
func portions(percentages, terms []term) iter.Seq[term] {
	return combinations(terms, percentages, func(a, percentage term) []term {
		part := term{value: a.value * percentage.value / 100, text: percentage.text + " of " + a.text}
		return []term{part, a.plus(part), a.minus(part)}
	})
}

// chain yields the terms of each part in turn.
func chain(parts ...iter.Seq[term]) iter.Seq[term] {
	return func(yield func(term) bool) {
		for _, part := range parts {
			for a := range part {
				if !yield(a) {
					return
				}
			}
		}
	}
}

func firstOf[T any](items []T, n int) []T { return items[:min(n, len(items))] }
