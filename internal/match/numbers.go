package match

import (
	"math"
	"strconv"
)

// Number is a number that stands free in a text.
type Number struct {
	Value      string // the exact value, as exactjson.CanonicalNumber spells it
	Text       string // as written
	Start, End int    // bytes of the original text
	ListMarker bool   // "1." or "2)" that numbers a list
}

// Numbers returns every number written in digits, in order. Those inside ids,
// dates, times and versions are left out.
func (t *Text) Numbers() []Number {
	var numbers []Number
	for i, k := range t.tokens {
		if k.kind == numeral {
			numbers = append(numbers, Number{t.word(i), t.quote(span{i, i + 1}), int(k.start), int(k.end), t.isListMarker(i)})
		}
	}
	return numbers
}

func (t *Text) isListMarker(i int) bool {
	k, mark, item := t.token(i), t.word(i+1), t.token(i+2)
	return k.kind == numeral && k.end-k.start <= 3 && (mark == "." || mark == ")") &&
		k.has(opensLine) && item.has(spaced) && !item.has(opensLine)
}

// HasNumber looks for a number by exact value, next to unit if that is not
// empty. A number that is denied is not stated.
func (t *Text) HasNumber(value float64, unit string) Finding {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return Finding{}
	}
	return t.States(strconv.FormatFloat(value, 'f', -1, 64) + " " + unit)
}
