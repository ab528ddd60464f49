package scorers

import (
	"context"
	"slices"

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

// A deriver follows a conversation, and learns which figures the agent worked
// out from others that have a source.
type deriver struct {
	inventory inventory
	results   tally
	rates     []term              // the amounts of the system prompt
	dates     []english.Date      // of the system prompt, which may say what day it is
	shown     map[quantity][]term // the figures of the messages so far that hold, in order
	spans     []term              // the measures that the user gave, such as the 6 of "for 6 days"
	derived   map[derivedFigure]string
}

type derivedFigure struct {
	quantity quantity
	value    float64
}

func newDeriver(s inventory, system *english.Text) *deriver {
	r := &deriver{inventory: s, dates: firstOf(system.Dates(), 2), shown: map[quantity][]term{}, derived: map[derivedFigure]string{}}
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
func (r *deriver) follow(ctx context.Context, t *windtunnel.Trace, sources []source) error {
	results := slices.DeleteFunc(slices.Clone(sources), func(s source) bool { return s.call == nil || s.call.IsError })
	asked := t.UserTurns()
	for turn, said := range t.Said() {
		if err := r.read(ctx, asked[turn]); err != nil {
			return err
		}
		for _, f := range english.New(asked[turn]).Figures() {
			if f.Role == english.Measure && quantityOf(f) == countQuantity {
				r.spans = append(r.spans, termOf(f))
			}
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

// working returns the arithmetic that gives a figure, if it was worked out.
func (r *deriver) working(f english.Figure) (string, bool) {
	how, ok := r.derived[derivedFigure{quantityOf(f), termOf(f).value}]
	return how, ok
}

// read takes in the next message. Those of its figures that hold may be operands from now on.
func (r *deriver) read(ctx context.Context, message string) error {
	text := english.New(unescaped(message))
	figures := slices.DeleteFunc(text.Figures(), func(f english.Figure) bool { return quantityOf(f) == noQuantity })
	dates := slices.DeleteFunc(text.Dates(), func(d english.Date) bool { return !r.inventory.hasDate(d) })
	holds, err := r.checkFigures(ctx, figures, firstOf(dates, 4))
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

// checkFigures reports of each figure of a message whether it holds: it has a source,
// or was worked out before, or can be worked out now.
func (r *deriver) checkFigures(ctx context.Context, figures []english.Figure, dates []english.Date) ([]bool, error) {
	holds := make([]bool, len(figures))
	for i, f := range figures {
		_, known := r.working(f)
		holds[i] = known || r.inventory.hasFigure(f)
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
			how, ok := r.working(f)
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
