package match

import (
	"math"
	"strconv"
	"strings"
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
func (t *Text) HasNumber(value float64, unit string) Finding {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return Finding{}
	}
	written := strconv.FormatFloat(value, 'f', -1, 64)
	if Blank(unit) {
		return t.States(written)
	}
	number, units := parse(written, true), spellingsOf(unit)
	// Read as one fact, the two also match where the unit is a scale or makes an id: 2 million, 18C.
	together := parse(written+" "+unit, true)
	return t.first(func(yield func(span) bool) {
		for i := range t.tokens {
			hi, ok := t.matchAt(i, number)
			s := span{i, hi}
			if ok {
				s, ok = t.withUnit(s, units)
			} else if s.hi, ok = t.matchAt(i, together); !ok && t.word(i) == "one" && value == 1 {
				s, ok = t.withUnit(span{i, i + 1}, units)
				ok = ok && t.word(i-1) != "no" && !t.isNumberWord(i-1)
			}
			if ok && !yield(s) {
				return
			}
		}
	}, t.stated())
}

// spellingsOf returns a unit with its singular or plural, and the like.
func spellingsOf(unit string) []*Text {
	unit = strings.ToLower(strings.TrimSpace(unit))
	spellings := []string{unit}
	switch singular, isPlural := strings.CutSuffix(unit, "s"); {
	case unit == "%" || unit == "percent":
		spellings = []string{"%", "percent", "per cent"}
	case isPlural && len(singular) > 2:
		spellings = append(spellings, singular)
	case len(unit) > 2:
		spellings = append(spellings, unit+"s")
	}
	units := make([]*Text, len(spellings))
	for i, s := range spellings {
		units[i] = parse(s, true)
	}
	return units
}

// qualifiers may stand between a count and what it counts: 75 open orders.
var qualifiers = setOf(`° open closed new total more pending active overdue unpaid paid outstanding matching remaining
	separate distinct unique different individual completed cancelled canceled failed full whole business calendar working us`)

// withUnit widens the number s to take in a unit that stands next to it.
func (t *Text) withUnit(s span, units []*Text) (span, bool) {
	after, before := s.hi, s.lo
	// The ends of a range share their unit.
	isRange := func(i int) bool {
		return t.word(i) == "to" || t.word(i) == "-" && !t.token(i).has(opensLine)
	}
	if isRange(after) && t.token(after+1).kind == numeral {
		after += 2
	}
	if isRange(before-1) && t.token(before-2).kind == numeral {
		before -= 2
	}
	for _, unit := range units {
		for i := after; i <= after+2; i++ {
			// A sign that leads the next number is that number's, and a label is its value's.
			hi, ok := t.matchAt(i, unit)
			isTaken := t.isCurrencyAt(i) && t.token(hi).kind == numeral && !t.token(hi).has(spaced) || t.token(i).has(opensLine) && t.word(hi) == ":"
			if ok && !isTaken {
				return span{s.lo, hi}, true
			}
			if !qualifiers[t.word(i)] {
				break
			}
		}
		if lo, ok := t.unitBefore(before, unit); ok && (t.isCurrencyAt(lo) || !t.isOtherUnit(after)) {
			return span{lo, s.hi}, true
		}
	}
	return s, false
}

// unitBefore finds a unit before the number at i: a currency, or a label as in "Orders: 75".
func (t *Text) unitBefore(i int, unit *Text) (lo int, ok bool) {
	end := i
	for end > i-3 && t.word(end-1) != "" && strings.Contains(`:=|")`, t.word(end-1)) {
		end--
	}
	lo = end - len(unit.tokens)
	if lo < 0 || end == i && !t.isCurrencyAt(end-1) {
		return 0, false
	}
	hi, ok := t.matchAt(lo, unit)
	touches := end == i && !t.token(i).has(spaced)
	isTaken := t.token(lo-1).kind == numeral && !t.token(lo).has(opensLine) && !touches
	return lo, ok && hi == end && !isTaken
}

// isOtherUnit reports whether the token at i, after a number, may be its unit.
func (t *Text) isOtherUnit(i int) bool {
	k := t.token(i)
	return t.word(i) == "%" || k.kind == letters && !k.has(opensLine) && t.class(i)&(grammatical|adverb) == 0 && !qualifiers[t.word(i)]
}
