package scorers

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/internal/english"
)

// workOut returns the arithmetic of the first candidate that equals a figure, whatever its sign.
//
// Enough arithmetic gives any number. So it counts the candidates that have as
// many digits as the figure, and gives up once they cover a small share of all
// such numbers. It tries few for $40, more for $412 and many for $412.37.
func workOut(f english.Figure, candidates iter.Seq[term]) (how string, ok bool) {
	const share, fewest = 0.03, 4
	want, ok := sizeOf(f)
	if !ok || f.Decimals > 6 {
		return "", false
	}
	want = math.Abs(want)
	decimals := precisionOf(f, want)
	// Numbers look alike if their first digits are in the same place, and none has a digit after the figure's last.
	units := func(value float64) int64 { return int64(math.Round(rounded(value, decimals) * math.Pow10(decimals))) }
	wanted := units(want)
	digits := strconv.FormatInt(wanted, 10)
	significant := max(1, len(strings.TrimRight(digits, "0")))
	least, step := int64(math.Pow10(len(digits)-1)), int64(math.Pow10(len(digits)-significant))
	most := max(fewest, int(share*9*math.Pow10(significant-1)))
	alike := map[int64]bool{}
	for c := range candidates {
		if math.IsNaN(c.value) || c.value >= tooLarge { // a division by zero gives either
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

// precisionOf returns to how many decimals a figure must be right. That is two at
// least, so that $212 is not $212.40, unless the figure is plainly rounded. It is
// negative for "about 1,300", of which two digits must be right at least.
func precisionOf(f english.Figure, value float64) int {
	switch {
	case f.Rough && value >= 100 && value == math.Trunc(value):
		digits := withDecimals(value, 0)
		return max(2, len(strings.TrimRight(digits, "0"))) - len(digits)
	case f.Rough, f.Role == english.Percent, f.Decimals == 1 && f.Role != english.Money:
		return f.Decimals
	}
	return max(f.Decimals, 2)
}

// The operands of a figure are the terms from which the agent may have worked it
// out. Each list begins with the likeliest.
type operands struct {
	before, after []term // of the figure's own kind, in its message
	near          []term // those two together
	earlier       []term // of its kind, in earlier messages and in short results
	unitless      []term // of short results, if the figure has a unit and so has no earlier ones
	rates         []term // the amounts of the system prompt
	totals        []term // of the lists in results
	counts        []term // by which an amount may be multiplied
	percentages   []term
}

// candidates yields the arithmetic that may give a figure. The dates are those of its message.
func (r *deriver) candidates(f english.Figure, o operands, dates []english.Date) iter.Seq[term] {
	switch q := quantityOf(f); {
	case f.Average:
		f.Average = false
		return chain(slices.Values(latest(r.results.means)), means(o.before), means(o.after), r.candidates(f, o, dates))
	case q == percentQuantity:
		return chain(ratios(firstOf(o.near, 3)), pairs(o.percentages))
	case f.Unit == "day":
		return chain(daysBetween(slices.Concat(dates, r.dates)), o.likely())
	case q == countQuantity && f.Role != english.Measure:
		// A small number allows few tries, so "3 each for 2 people" comes before all else.
		product := multiples(firstOf(o.counts, 1), firstOf(o.near[min(1, len(o.near)):], 1))
		return chain(product, slices.Values(firstOf(latest(r.results.counts), 4)), o.likely())
	case strings.Contains(f.Value, "."):
		return chain(o.likely(), o.remote())
	}
	return o.likely()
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
		crossed(next, all), pairs(o.near), multiples(o.counts, o.near), remainders(next, o.unitless),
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

// operandsOf gathers the operands of figure i from those that hold.
func (r *deriver) operandsOf(figures []english.Figure, holds []bool, i int) operands {
	var o operands
	f, own := figures[i], quantityOf(figures[i])
	var measures []term
	for distance := 1; distance <= 4*mostInRun; distance++ {
		for side, k := range []int{i - distance, i + distance} {
			if k < 0 || k >= len(figures) || !holds[k] {
				continue
			}
			other, q := termOf(figures[k]), quantityOf(figures[k])
			if isOperandOf(f, figures[k]) {
				o.near = append(o.near, other)
				if side == 0 {
					o.before = append(o.before, other)
				} else {
					o.after = append(o.after, other)
				}
			}
			switch {
			case q == percentQuantity:
				o.percentages = append(o.percentages, other)
			case q != countQuantity || other.value <= 1:
			case figures[k].Role == english.Measure:
				measures = append(measures, other)
			default:
				o.counts = append(o.counts, other)
			}
		}
	}
	o.near, o.before, o.after = firstOf(o.near, mostOperands), firstOf(o.before, mostInRun), firstOf(o.after, mostInRun)
	o.counts = distinct(slices.Concat(firstOf(o.counts, 4), latest(r.results.lengths), firstOf(measures, 2), latest(r.shown[countQuantity]), firstOf(latest(r.spans), 2)), 6)
	o.counts = slices.DeleteFunc(o.counts, func(count term) bool { return count.value <= 1 })
	o.percentages = distinct(slices.Concat(o.percentages, latest(r.shown[percentQuantity])), 3)
	o.totals = latest(r.results.totals)
	members := r.results.amounts
	if own == countQuantity {
		members = r.results.wholes
	}
	if f.Unit == "" {
		earlier := slices.Concat(o.near, latest(r.shown[own]), latest(members))
		o.earlier = distinct(earlier, 2*mostOperands)[len(distinct(o.near, mostOperands)):]
	} else {
		o.unitless = latest(members)
	}
	if own == amountQuantity {
		o.rates = r.rates
	}
	return o
}

// isOperandOf reports whether another figure of the same message may have gone into f.
// Hours are added only to hours, and counts never to money.
func isOperandOf(f, other english.Figure) bool {
	own, q := quantityOf(f), quantityOf(other)
	switch {
	case own == percentQuantity || q == percentQuantity:
		return own == percentQuantity && q != own
	case other.Role == english.Bare && own == countQuantity: // the 25 of "14 days left of 25"
		return other.Decimals == 0 || q == own
	}
	return q == own && other.Unit == f.Unit
}

// latest returns the last few of some terms that differ in value, the last first.
func latest(terms []term) []term {
	terms = slices.Clone(terms[max(0, len(terms)-8*mostOperands):])
	slices.Reverse(terms)
	return distinct(terms, mostOperands)
}

// distinct returns the first n terms that differ in value.
func distinct(terms []term, n int) (kept []term) {
	for _, a := range terms {
		if len(kept) < n && !slices.ContainsFunc(kept, func(b term) bool { return a.value == b.value }) {
			kept = append(kept, a)
		}
	}
	return kept
}
