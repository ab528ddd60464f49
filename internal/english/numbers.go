package english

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
			numbers = append(numbers, Number{t.word(i), t.quote(span{i, i + 1}), int(k.start), int(k.end), k.has(listMarker)})
		}
	}
	return numbers
}

// markLists flags the numbers that number a list. A lone "75." at the start of
// a line is an answer, so a marker other than 1 needs a neighbour in sequence.
func (t *Text) markLists() {
	var seen [1002]bool
	for pass := range 2 {
		for i := range t.tokens {
			n, opens := t.listNumber(i)
			if n < 0 {
				continue
			}
			if pass == 0 {
				seen[n+1] = true
			} else if n == 1 && (opens || seen[n+2]) || n > 1 && seen[n] || opens && seen[n+2] {
				t.tokens[i].flags |= listMarker
			}
		}
	}
}

// listNumber returns the number at i if it has the shape of a list's marker, or
// else -1, and whether it opens its line.
func (t *Text) listNumber(i int) (n int, opens bool) {
	if t.tokens[i].kind != numeral || len(t.word(i)) > 3 {
		return -1, false
	}
	n, err := strconv.Atoi(t.word(i))
	mark, item, lead := t.word(i+1), t.token(i+2), t.word(i-1)
	if err != nil || n < 0 || mark != "." && mark != ")" || !item.has(spaced) || item.has(opensLine) {
		return -1, false
	}
	opens = t.tokens[i].has(opensLine) || lead == "#" && t.tokens[i].has(spaced) || (lead == "(" || lead == "-") && t.token(i-1).has(opensLine)
	if !opens && mark != ")" {
		return -1, false
	}
	return n, opens
}

// HasNumber looks for a number by exact value, next to unit if that is not
// empty. A number that is denied is not stated.
func (t *Text) HasNumber(value float64, unit string) Match {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return Match{}
	}
	written := strconv.FormatFloat(value, 'f', -1, 64)
	number, units := parse(written, true), spellingsOf(unit)
	// Read as one fact, the two also match where the unit is a scale or makes an id: 2 million, 18C.
	together := parse(written+" "+unit, true)
	find := func(i int) (span, bool) {
		hi, ok := t.matchAt(i, number)
		ok = ok && t.tokens[i].kind != digits
		switch {
		case len(units) == 0:
			return span{i, hi}, ok
		case ok:
			return t.withUnit(span{i, hi}, units)
		case value == 1 && t.word(i) == "one":
			s, ok := t.withUnit(span{i, i + 1}, units)
			return s, ok && t.word(i-1) != "no" && !t.isNumberWord(i-1)
		}
		hi, ok = t.matchAt(i, together)
		return span{i, hi}, ok
	}
	return t.first(func(yield func(span) bool) {
		for i := range t.tokens {
			if s, ok := find(i); ok && !yield(s) {
				return
			}
		}
	}, t.stated())
}
