package scorers

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/internal/english"
)

// A term is a number with a source, or arithmetic on such numbers.
type term struct {
	value float64 // never negative
	text  string
	isSum bool // it needs brackets inside another term
}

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

// sizeOf returns a figure's value without regard to exactness, if it is small enough to reckon with.
func sizeOf(f english.Figure) (float64, bool) {
	value, err := strconv.ParseFloat(f.Value, 64)
	return value, err == nil && math.Abs(value) < 1e12
}

// rounded rounds a half up, even where a float falls just short of it.
func rounded(value float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(value*scale*(1+1e-14)) / scale
}

// The operands of a figure are the terms from which the agent may have worked it
// out. Each list begins with the likeliest.
type operands struct {
	before, after []term // of the figure's own kind, in its message
	near          []term // those two together
	earlier       []term // of its kind, in earlier messages and in short results
	rates         []term // the amounts of the system prompt
	totals        []term // of the lists in results
	counts        []term // by which an amount may be multiplied
	percentages   []term
}

// workOut looks for a figure among some candidates.
//
// Enough arithmetic gives any number, so it gives up once the candidates that
// look like the figure are more than a small share of all numbers that do. It
// tries few for $40, more for $412 and many for $412.37.
func workOut(f english.Figure, candidates iter.Seq[term]) (how string, ok bool) {
	const share, fewest = 0.03, 4
	want, ok := sizeOf(f)
	if !ok || f.Decimals > 6 {
		return "", false
	}
	want = math.Abs(want)
	decimals := max(f.Decimals, 2)
	if f.Decimals == 1 && f.Role != english.Money || f.Rough || f.Role == english.Percent {
		decimals = f.Decimals
	}
	// Numbers look alike if their first digits are in the same place, and none has a digit after the figure's last.
	units := func(value float64) int64 { return int64(math.Round(rounded(value, decimals) * math.Pow10(decimals))) }
	wanted := units(want)
	digits := strconv.FormatInt(wanted, 10)
	significant := max(1, len(strings.TrimRight(digits, "0")))
	least, step := int64(math.Pow10(len(digits)-1)), int64(math.Pow10(len(digits)-significant))
	most := max(fewest, int(share*9*math.Pow10(significant-1)))
	alike := map[int64]bool{}
	for c := range candidates {
		if !(c.value < 1e12) { // nor NaN
			continue
		}
		got := units(c.value)
		if got == wanted {
			return c.text, true
		}
		if got >= least && got/10 < least && got%step == 0 {
			if alike[got] = true; len(alike) >= most {
				break
			}
		}
	}
	return "", false
}

// likely yields the arithmetic that agents mostly do, the likeliest first: on
// neighbours in one message, on what was shown last, and on a list in a result.
func (o operands) likely() iter.Seq[term] {
	const closest = 4
	all := slices.Concat(o.near, o.earlier)
	next, few, counts := firstOf(o.near, 2), firstOf(all, closest), firstOf(o.counts, 2)
	shortRuns := slices.Collect(chain(runs(firstOf(o.before, closest)), runs(firstOf(o.after, closest))))
	return chain(
		pairs(next), runs(o.before), runs(o.after), multiples(counts, next), pairs(firstOf(o.near, closest)),
		portions(o.percentages, few), slices.Values(firstOf(o.totals, closest)),
		multiples(counts, shortRuns), pairs(few), multiples(counts, firstOf(all, 2)), multiples(counts, o.rates),
		multiples(counts, slices.Collect(pairs(firstOf(o.near, 3)))), shares(counts, next),
		crossed(next, all), pairs(o.near), multiples(o.counts, o.near),
	)
}

// remote yields arithmetic on more terms and on older ones. Only a figure with
// a fraction, such as cents, is distinct enough to be told from chance there.
func (o operands) remote() iter.Seq[term] {
	all := slices.Concat(o.near, o.earlier)
	all = slices.DeleteFunc(all, func(a term) bool { return a.value == math.Trunc(a.value) && !slices.Contains(o.near, a) })
	return chain(
		pairs(all), slices.Values(o.totals), multiples(o.counts, all), portions(o.percentages, all),
		crossed(firstOf(all, 4), o.totals), subsets(firstOf(all, 10)), crossed(firstOf(all, 4), slices.Collect(pairs(firstOf(all, 8)))),
	)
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

// each yields what combine makes of each term of one list with each of another.
func each(outer, inner []term, combine func(a, b term) []term) iter.Seq[term] {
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

func multiples(counts, terms []term) iter.Seq[term] {
	return each(terms, counts, func(a, count term) []term { return []term{count.times(a)} })
}

func shares(counts, terms []term) iter.Seq[term] {
	return each(terms, counts, func(a, count term) []term { return []term{a.over(count)} })
}

// crossed yields the difference and the sum of each of some terms with each other term.
func crossed(some, others []term) iter.Seq[term] {
	return each(others, some, func(a, b term) []term {
		if a == b {
			return nil
		}
		return []term{a.minus(b), a.plus(b)}
	})
}

// portions yields a percentage of each term, and the term with that added or taken off.
func portions(percentages, terms []term) iter.Seq[term] {
	return each(terms, percentages, func(a, percentage term) []term {
		part := term{value: a.value * percentage.value / 100, text: percentage.text + " of " + a.text}
		return []term{part, a.plus(part), a.minus(part)}
	})
}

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
