package english

import (
	"strconv"
	"strings"
)

// A Date is a day or a month, however a text writes it: 2027-03-05, "March 5th",
// "5 Mar 2027", "March 2027". A part that is left out is 0.
type Date struct {
	Year, Month, Day int
	Start, End       int // bytes of the original text
}

// Agrees reports whether two dates are the same in all the parts that both have.
func (d Date) Agrees(other Date) bool {
	same := func(a, b int) bool { return a == b || a == 0 || b == 0 }
	return d.Month == other.Month && same(d.Day, other.Day) && same(d.Year, other.Year)
}

// Dates returns every date of the text, in order.
func (t *Text) Dates() []Date {
	var dates []Date
	for i := 0; i < len(t.tokens); {
		if d, next, ok := t.dateAt(i); ok {
			dates, i = append(dates, d), next
		} else {
			i++
		}
	}
	return dates
}

// months gives the number of each month by its name and its short names.
var months = func() map[string]int {
	numbers := map[string]int{"sept": 9}
	for i, name := range strings.Fields("january february march april may june july august september october november december") {
		numbers[name], numbers[name[:3]] = i+1, i+1
	}
	return numbers
}()

// dateAt reads a date that starts at token i, and returns the token after it.
func (t *Text) dateAt(i int) (d Date, next int, ok bool) {
	switch k := t.token(i); {
	case k.kind == symbol || k.has(bound):
		return d, 0, false
	case k.kind == digits && t.token(i+1).has(bound):
		d, next = t.dateInDigits(i)
	default:
		d, next = t.dateInWords(i)
	}
	if d.Month < 1 || d.Month > 12 || d.Day > 31 || d.Day == 0 && d.Year == 0 || t.token(next).has(bound) {
		return Date{}, 0, false
	}
	d.Start, d.End = int(t.tokens[i].start), int(t.tokens[next-1].end)
	return d, next, true
}

// dateInDigits reads 2027-03-25, 25/03/2027 or 03/25/2027. It leaves 03/05/2027
// alone, which is March in one country and May in the next.
func (t *Text) dateInDigits(i int) (d Date, next int) {
	mark := t.word(i + 1)
	if mark != "-" && mark != "/" || t.word(i+3) != mark || !t.token(i+3).has(bound) {
		return d, 0
	}
	first, second, third := t.digitsAt(i, 1, 2), t.digitsAt(i+2, 1, 2), t.digitsAt(i+4, 1, 2)
	switch startYear, endYear := t.digitsAt(i, 4, 4), t.digitsAt(i+4, 4, 4); {
	case startYear > 0 && third > 0:
		d = Date{Year: startYear, Month: second, Day: third}
	case endYear > 0 && (max(first, second) > 12 || first == second):
		d = Date{Year: endYear, Month: min(first, second), Day: max(first, second)}
	}
	return d, i + 5
}

// dateInWords reads a month's name, with a day on either side of it and a year after them.
func (t *Text) dateInWords(i int) (d Date, next int) {
	if d.Day, next = t.dayAt(i); d.Day > 0 && t.word(next) == "of" {
		next++
	}
	// In "5 may be late" the word is a verb.
	if d.Month = months[t.word(next)]; d.Month == 0 || d.Day > 0 && (t.token(next).has(opensLine) || t.word(next) == "may" && !t.isCapitalised(next)) {
		return Date{}, 0
	}
	next++
	rest := next
	if t.word(rest) == "." && len(t.word(rest-1)) <= len("sept") && t.word(rest-1) != "may" {
		rest++
	}
	if day, after := t.dayAt(rest + when(t.word(rest) == "the", 1)); d.Day == 0 && day > 0 && !t.token(rest).has(opensLine) {
		d.Day, next, rest = day, after, after
	}
	if t.token(rest).in(",", "of") {
		rest++
	}
	if year := t.yearAt(rest); year != 0 && !t.token(rest).has(opensLine) {
		d.Year, next = year, rest+1
	}
	return d, next
}

// dayAt reads "5", "05" or "5th". If there is none, it returns 0 and i.
func (t *Text) dayAt(i int) (day, next int) {
	if day = t.digitsAt(i, 1, 2); day == 0 || t.token(i+1).has(bound) || t.isCurrencyAt(i-1) {
		return 0, i
	}
	if suffix := t.token(i + 1); suffix.in("st", "nd", "rd", "th") && !suffix.has(spaced) {
		return day, i + 2
	}
	return day, i + 1
}

// yearAt returns the value of token i if that may be a year, and else 0.
func (t *Text) yearAt(i int) int {
	year := t.digitsAt(i, 4, 4)
	return when(year >= 1900 && year < 2200, year)
}

// digitsAt returns the value of token i if it is written as so many digits, and else 0.
func (t *Text) digitsAt(i, fewest, most int) int {
	k := t.token(i)
	if size := int(k.end - k.start); k.kind != digits && k.kind != numeral || size < fewest || size > most {
		return 0
	}
	n, _ := strconv.Atoi(k.text) // 0 for a fraction
	return max(n, 0)
}
