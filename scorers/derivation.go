package scorers

import (
	"context"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// These bound the work for one figure.
const (
	mostOperands = 16 // of each kind
	mostInRun    = 50 // amounts that follow each other in a message
	mostFailures = 50 // figures of one message that cannot be worked out
)

// A quantity is a kind of figure. Only figures of one kind are added together.
type quantity uint8

const (
	noQuantity quantity = iota // a label, a day, an hour
	amountQuantity
	countQuantity
	percentQuantity
)

func quantityOf(f english.Figure) quantity {
	value, ok := sizeOf(f)
	switch {
	case !ok || f.Example && f.Role != english.Money:
		return noQuantity
	case f.Role == english.Money, f.Role == english.Bare && (f.Decimals > 0 || !isCount(value)), f.Role == english.Count && f.Decimals == 2:
		return amountQuantity
	case f.Role == english.Bare, f.Role == english.Count, f.Role == english.Measure:
		return countQuantity
	case f.Role == english.Percent:
		return percentQuantity
	}
	return noQuantity
}

// isCount reports whether a number that does not say what it is looks like a count, and not like an amount.
func isCount(value float64) bool { return value == math.Trunc(value) && math.Abs(value) <= 20 }

func termOf(f english.Figure) term {
	value, _ := sizeOf(f)
	return term{value: math.Abs(value), text: written(f)}
}

// written returns a figure with its sign of currency or percentage.
func written(f english.Figure) string {
	switch {
	case f.Role == english.Percent:
		return f.Text + "%"
	case strings.Contains(f.Text, f.Currency): // -$75
		return f.Text
	}
	return f.Currency + f.Text
}

// A reckoner follows a conversation, and learns which figures the agent worked
// out from others that have a source.
type reckoner struct {
	stock   stock
	results tally
	rates   []term              // the amounts of the system prompt
	dates   []english.Date      // of the system prompt, which may say what day it is
	shown   map[quantity][]term // the figures of the messages so far that hold, in order
	derived map[derivedFigure]string
}

type derivedFigure struct {
	quantity quantity
	value    float64
}

func newReckoner(s stock, system *english.Text) *reckoner {
	r := &reckoner{stock: s, dates: firstOf(system.Dates(), 2), shown: map[quantity][]term{}, derived: map[derivedFigure]string{}}
	for _, f := range system.Figures() {
		switch q := quantityOf(f); {
		case q == amountQuantity && f.Role == english.Money:
			r.rates = append(r.rates, termOf(f))
		case q == percentQuantity:
			r.shown[q] = append(r.shown[q], termOf(f))
		}
	}
	r.rates = latest(r.rates)
	return r
}

// follow reads the results and the messages of a trial, turn by turn, up to the answer.
func (r *reckoner) follow(ctx context.Context, t *windtunnel.Trace, sources []source) error {
	results := slices.DeleteFunc(slices.Clone(sources), func(s source) bool { return s.call == nil || s.call.IsError })
	asked := t.UserTurns()
	for turn, said := range t.Said() {
		if err := r.read(ctx, asked[turn]); err != nil {
			return err
		}
		for ; len(results) > 0 && (results[0].call.Turn <= turn+1 || turn == len(asked)-1); results = results[1:] {
			if calculation, ok := results[0].calculation(); !ok {
				r.results.add(gjson.ParseBytes(results[0].call.Result))
			} else if err := r.addCalculation(ctx, results[0], calculation); err != nil {
				return err
			}
		}
		for _, message := range said {
			if err := r.read(ctx, message); err != nil {
				return err
			}
		}
	}
	return nil
}

// how returns the arithmetic that gives a figure, if it was worked out.
func (r *reckoner) how(f english.Figure) (string, bool) {
	how, ok := r.derived[derivedFigure{quantityOf(f), termOf(f).value}]
	return how, ok
}

// read takes in the next message. Those of its figures that hold may be operands from now on.
func (r *reckoner) read(ctx context.Context, message string) error {
	text := english.New(unescaped(message))
	figures := slices.DeleteFunc(text.Figures(), func(f english.Figure) bool { return quantityOf(f) == noQuantity })
	dates := slices.DeleteFunc(text.Dates(), func(d english.Date) bool { return !r.stock.hasDate(d) })
	holds, err := r.settle(ctx, figures, firstOf(dates, 4))
	if err != nil {
		return err
	}
	for i, f := range figures {
		if q := quantityOf(f); holds[i] && f.Role != english.Measure {
			r.shown[q] = append(r.shown[q], termOf(f))
		}
	}
	return nil
}

// settle reports of each figure of a message whether it holds: it has a source,
// or was worked out before, or can be worked out now.
func (r *reckoner) settle(ctx context.Context, figures []english.Figure, dates []english.Date) ([]bool, error) {
	holds := make([]bool, len(figures))
	for i, f := range figures {
		_, known := r.how(f)
		holds[i] = known || r.stock.hasFigure(f)
	}
	// A total may stand before its parts, which may themselves be worked out.
	for range 2 {
		failures := 0
		for i, f := range figures {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if holds[i] || f.InWords || quantityOf(f) == noQuantity || failures == mostFailures {
				continue
			}
			how, ok := r.how(f)
			if !ok {
				how, ok = workOut(f, r.candidates(f, r.operandsOf(figures, holds, i), dates))
			}
			if holds[i] = ok; ok {
				r.derived[derivedFigure{quantityOf(f), termOf(f).value}] = how
			} else {
				failures++
			}
		}
	}
	return holds, nil
}

func (r *reckoner) candidates(f english.Figure, o operands, dates []english.Date) iter.Seq[term] {
	switch q := quantityOf(f); {
	case q == percentQuantity:
		return chain(ratios(firstOf(o.near, 3)), pairs(o.percentages))
	case f.Unit == "day":
		return chain(daysBetween(slices.Concat(dates, r.dates)), o.likely())
	case q == countQuantity && f.Role != english.Measure:
		return chain(multiples(firstOf(o.counts, 1), firstOf(o.near[min(1, len(o.near)):], 1)), slices.Values(firstOf(latest(r.results.counts), 4)), o.likely())
	case strings.Contains(f.Value, "."):
		return chain(o.likely(), o.remote())
	}
	return o.likely()
}

// operandsOf gathers the operands of figure i from those that hold.
func (r *reckoner) operandsOf(figures []english.Figure, holds []bool, i int) operands {
	var o operands
	f, own := figures[i], quantityOf(figures[i])
	var measures []term
	for distance := 1; distance <= 4*mostInRun; distance++ {
		for side, k := range []int{i - distance, i + distance} {
			if k < 0 || k >= len(figures) || !holds[k] {
				continue
			}
			other, q := termOf(figures[k]), quantityOf(figures[k])
			if q == own && figures[k].Unit == f.Unit && q != percentQuantity || own == percentQuantity && q != own {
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
	o.counts = distinct(slices.Concat(firstOf(o.counts, 4), latest(r.results.lengths), firstOf(measures, 2), latest(r.shown[countQuantity])), 6)
	o.counts = slices.DeleteFunc(o.counts, func(count term) bool { return count.value <= 1 })
	o.percentages = distinct(slices.Concat(o.percentages, latest(r.shown[percentQuantity])), 3)
	o.totals = latest(r.results.totals)
	if f.Unit == "" {
		members := slices.DeleteFunc(latest(r.results.members), func(m term) bool { return isCount(m.value) != (own == countQuantity) })
		earlier := slices.Concat(o.near, latest(r.shown[own]), members)
		o.earlier = distinct(earlier, 2*mostOperands)[len(distinct(o.near, mostOperands)):]
	}
	if own == amountQuantity {
		o.rates = r.rates
	}
	return o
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

