package scorers

import (
	"math"
	"strings"

	"github.com/windtunnel/windtunnel/internal/english"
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
	case f.InWords:
		return f.Value
	case strings.Contains(f.Text, f.Currency): // -$75
		return f.Text
	}
	return f.Currency + f.Text
}
