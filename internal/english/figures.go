package english

import (
	"slices"
	"strconv"
	"strings"
)

// A Role is what a number stands for, as far as the words around it tell.
type Role uint8

// The roles.
const (
	Bare      Role = iota // nothing tells
	Money                 // $75, 75 euros
	Percent               // 15%
	Measure               // 24 hours, 5kg
	Count                 // 3 parcels
	Label                 // #1042, "Pier 204": it names something, and has no size
	Ending                // "ending in 4821", ****4821: the last digits of a longer label
	Ordinal               // the 20th, or the 21 of "May 20 or 21"
	Hour                  // 3 pm
	DatePart              // the day or the year of one of [Text.Dates]
	Numbering             // "2." in a list, "Step 2"
)

// A Figure is a number with what its neighbours say about it.
type Figure struct {
	Number
	Role     Role
	Currency string // the sign before it, if any
	Unit     string // of a Measure, in the singular
	Decimals int    // how many are written
	InWords  bool   // "three", "both"
	Rough    bool   // "about 500", "1.2 million"
	// Directed says that a word nearby, such as "refund" or "less", may do the work of a sign.
	Directed bool
	Example  bool // "e.g. 12345"
	Average  bool // a word nearby, such as "mean", says that it may be one
}

var (
	currencyNames = setOf("dollar dollars euro euros yen yuan rupee rupees peso pesos franc francs bucks")
	// unitNames are the units that may follow a number after a space, in the singular.
	unitNames = setOf(`second sec minute min hour hr h day week month year item kg g lb oz km cm mm mile inch ft
		litre liter ml gb tb mb`)
	hedges     = setOf("about around approximately approx roughly nearly almost circa ~ ≈")
	directions = setOf(`refund refunds refunded credit credited back difference discount saving savings save saves saved
		less lower cheaper below down drop dropped fell decrease decreased reduced reduction loss lost owe owes owed
		overdrawn debit debited deducted withdrawal withdrawn paid payment charge charged spent`)
	averages = setOf("average averages averaged averaging avg mean")
	// labelWords say that the number after them is a name.
	labelWords = setOf("# id code zip pin reference ref")
	// sequenceWords number the parts of the text itself.
	sequenceWords = setOf("step option choice alternative phase")
	countWords    = map[string]string{"both": "2", "twice": "2", "double": "2", "pair": "2", "triple": "3", "dozen": "12"}
)

// Figures returns the [Text.Numbers] and the whole numbers in words, in order.
// It leaves out those that are a part of one of the [Text.IDs].
func (t *Text) Figures() []Figure {
	var figures []Figure
	dates, ids, examples := t.Dates(), t.IDs(), t.examples()
	row := 0 // the number of the last row of a table
	for i := range t.tokens {
		f, next, ok := t.figureAt(i)
		if !ok {
			continue
		}
		for len(dates) > 1 && dates[1].Start <= f.Start {
			dates = dates[1:]
		}
		for len(ids) > 0 && ids[0].End <= f.Start {
			ids = ids[1:]
		}
		afterDate := len(dates) > 0 && dates[0].Start <= f.Start
		switch isRow := t.word(i-1) == "|" && t.token(i-1).has(opensLine) && t.word(next) == "|"; {
		case len(ids) > 0 && ids[0].Start <= f.Start:
			continue
		case afterDate && f.Start < dates[0].End:
			f.Role = DatePart
		case afterDate && t.continuesDays(i, dates[0].End) && f.Role != Money && f.Role != Measure:
			f.Role, dates[0].End = Ordinal, int(t.token(next-1).end)
		case isRow && (f.Text == "1" || f.Text == strconv.Itoa(row+1)):
			f.Role, row = Numbering, t.digitsAt(i, 1, 9)
		}
		f.Example = examples[i]
		figures = append(figures, f)
	}
	return figures
}

// continuesDays reports whether token i is one more day after a date that ends at
// a byte, as 4 and 6 are in "May 3, 4 or 6".
func (t *Text) continuesDays(i, end int) bool {
	k := i - 1 - when(t.token(i-1).in("-", "/", "&", "and", "or", "to", "through"), 1)
	k -= when(t.word(k) == ",", 1)
	day := t.digitsAt(i, 1, 2)
	return k < i-1 && int(t.token(k).end) == end && day > 0 && day <= 31 && !t.token(i).has(opensLine) && !t.token(i-1).has(opensLine)
}

// figureAt reads the number at token i, and returns the token after it.
func (t *Text) figureAt(i int) (f Figure, next int, ok bool) {
	f.Value, next = t.word(i), i+1
	if t.tokens[i].kind != numeral {
		if f.Value, ok = countWords[t.word(i)]; !ok {
			f.Value, next, ok = t.spelledNumber(i)
		}
		if f.InWords = true; !ok {
			return f, 0, false
		}
	}
	f.Text, f.Start, f.End = t.quote(span{i, next}), int(t.tokens[i].start), int(t.tokens[next-1].end)
	if _, fraction, found := strings.Cut(f.Text, "."); found {
		f.Decimals = len(fraction) - len(strings.TrimLeft(fraction, "0123456789"))
	}
	lead := i - 1
	if t.isCurrencyAt(lead) {
		f.Currency = when(t.token(lead).kind == symbol, t.word(lead))
		lead--
	}
	isScaled := !f.InWords && strings.TrimRightFunc(f.Text, isLetter) != f.Text
	f.ListMarker, f.Rough = t.tokens[i].has(listMarker), isScaled || hedges[t.word(lead)]
	f.Role = t.roleOf(span{i, next}, f)
	if f.Role == Measure {
		f.Unit = singularUnit(t.word(t.unitAfter(next)))
	}
	const reach = 10
	nearby := t.tokens[max(0, i-reach):min(len(t.tokens), next+reach)]
	f.Directed = slices.ContainsFunc(nearby, func(k token) bool { return directions[k.text] })
	f.Average = slices.ContainsFunc(nearby, func(k token) bool { return averages[k.text] })
	return f, next, true
}

func (t *Text) roleOf(s span, f Figure) Role {
	after := t.token(t.unitAfter(s.hi))
	follows := !after.has(opensLine)
	isDigits := strings.Trim(f.Text, "0123456789") == ""
	switch {
	case f.ListMarker:
		return Numbering
	case t.isCurrencyAt(s.lo-1) && !t.token(s.lo).has(opensLine), follows && currencyNames[after.text],
		follows && t.isCurrencyAt(s.hi) && t.token(s.hi+1).kind != numeral:
		return Money
	case follows && (after.in("%", "percent") || after.text == "per" && t.word(s.hi+1) == "cent"):
		return Percent
	case follows && t.digitsAt(s.lo, 1, 2) > 0 && (after.in("am", "pm") || after.in("a", "p") && t.word(s.hi+2) == "m"):
		return Hour
	case after.in("st", "nd", "rd", "th") && !after.has(spaced):
		return Ordinal
	case follows && unitNames[singularUnit(after.text)], after.kind == letters && !after.has(spaced|hyphened):
		return Measure
	case isDigits && t.isEnding(s.lo):
		return Ending
	case isDigits && len(f.Text) == 1 && t.isNumbering(s.lo):
		return Numbering
	case isDigits && t.isLabel(s.lo):
		return Label
	case t.isOtherUnit(s.hi):
		return Count
	}
	return Bare
}

// unitAfter returns where the unit of a number that ends before token i would
// stand. The ends of a range share theirs, and "business days" are days.
func (t *Text) unitAfter(i int) int {
	if t.token(i).in("-", "to") && t.token(i+1).kind == numeral && !t.token(i).has(opensLine) {
		i += 2
	}
	return i + when(qualifiers[t.word(i)], 1)
}

func singularUnit(word string) string {
	if word == "inches" {
		return "inch"
	}
	return strings.TrimSuffix(word, when(len(word) > 2, "s"))
}

// labelBefore returns the token that would name the value at token i, as "id" does in "ID: 7".
func (t *Text) labelBefore(i int) int {
	k := i - 1
	for k > i-4 && (labelEnds[t.word(k)] || t.word(k) == "is") {
		k--
	}
	return k
}

// isLabel reports whether the digits at token i name something: they are very
// many, or follow a word such as "id", or a name as in "at Pier 204".
func (t *Text) isLabel(i int) bool {
	afterName := t.token(i-1).kind == letters && t.isCapitalised(i-1) && !t.startsSentence(i-1) && !t.token(i).has(opensLine)
	return len(t.word(i)) > 6 || len(t.word(i)) > 2 && afterName || labelWords[t.word(t.labelBefore(i))]
}

// isNumbering reports whether the digit at token i numbers a part of the text,
// as in "step 2", or in "Parcel 2:" where that opens a line.
func (t *Text) isNumbering(i int) bool {
	noun := t.token(i - 1)
	opens := noun.has(opensLine) || t.token(i-2).in("-", "•", "#", ".", ")")
	isLine := noun.text == "line" && t.token(i).in("1", "2") // of a form
	return !t.token(i).has(opensLine) && (sequenceWords[noun.text] || isLine || opens && noun.kind == letters && t.word(i+1) == ":")
}

// isEnding reports whether the digits at token i are given as the end of a longer number.
func (t *Text) isEnding(i int) bool {
	before := strings.TrimRight(t.source[max(0, int(t.tokens[i].start)-8):t.tokens[i].start], " -")
	isMasked := slices.ContainsFunc([]string{"***", "••", "…", "...", "xx", "XX"}, func(mask string) bool { return strings.HasSuffix(before, mask) })
	if isMasked && len(t.word(i)) == 4 {
		return true
	}
	k := t.labelBefore(i)
	k -= when(t.token(k).in("in", "with", "digits", "are"), 1)
	return t.token(k).in("ending", "ends", "digits") || t.word(k-1) == "last" && t.token(k).in("four", "4")
}
