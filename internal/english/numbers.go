package english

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
	seen := map[int]bool{}
	for i := range t.tokens {
		if n, _ := t.listNumber(i); n >= 0 {
			seen[n] = true
		}
	}
	for i := range t.tokens {
		if n, opens := t.listNumber(i); n == 1 && (opens || seen[2]) || n > 1 && seen[n-1] || opens && seen[n+1] {
			t.tokens[i].flags |= listMarker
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
	return t.first(find, t.stated())
}

var (
	smallNumbers = func() map[string]int64 {
		values := map[string]int64{}
		for i, w := range strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve
			thirteen fourteen fifteen sixteen seventeen eighteen nineteen`) {
			values[w] = int64(i)
		}
		for i, w := range strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety") {
			values[w] = int64(i+2) * 10
		}
		return values
	}()
	largeNumbers = map[string]int64{"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
	// changesValue makes another value of a number in words next to it.
	changesValue = setOf(`point dozen half halves third thirds quarter quarters fifths tenths trillion minus negative
		first fourth fifth sixth seventh eighth ninth`)
)

func (t *Text) isNumberWord(i int) bool {
	_, small := smallNumbers[t.word(i)]
	return small || largeNumbers[t.word(i)] > 0
}

// spelledNumber reads a whole number in English words that starts at token i.
func (t *Text) spelledNumber(i int) (value string, next int, ok bool) {
	const longest = 24
	if _, small := smallNumbers[t.word(i)]; !small || changesValue[t.word(i-1)] && t.word(i-1) != "first" ||
		t.isNumberWord(i-1) && !t.token(i).has(opensLine) || t.word(i-1) == "and" && largeNumbers[t.word(i-2)] > 0 {
		return "", 0, false
	}
	var total, group int64
	room := int64(100) // the next small number must be less
	for next = i; next < i+longest && (next == i || !t.token(next).has(opensLine)); next++ {
		w := t.word(next)
		n, small := smallNumbers[w]
		switch large := largeNumbers[w]; {
		case small && n < room:
			group += n
			room = when(n >= 20, int64(10))
		case large == 100 && group > 0 && group < 100:
			group, room = group*100, 100
		case large > 100 && group > 0:
			total, group, room = total+group*large, 0, 100
		case w == "and" && room == 100 && t.isNumberWord(next+1):
		default:
			isWhole := !t.isNumberWord(next) && !changesValue[w] && (w != "and" || t.word(next+2) != "half")
			return strconv.FormatInt(total+group, 10), next, isWhole
		}
	}
	return strconv.FormatInt(total+group, 10), next, next < i+longest
}
