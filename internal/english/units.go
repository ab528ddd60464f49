package english

import "strings"

// spellingsOf returns a unit with its singular or plural, and the like.
func spellingsOf(unit string) []*Text {
	if Blank(unit) {
		return nil
	}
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
	separate distinct unique different individual completed cancelled canceled failed full whole business calendar working us
	free extra additional other further large small spare`)

// isQualifier reports whether token i, after a count, describes what is counted.
// A participle may be a verb, where the number is a name: "depot 4 shipped parcels".
func (t *Text) isQualifier(i int) bool {
	before := t.token(i - 2)
	isCounted := !before.isContent() || before.kind == symbol || before.isParticiple() || before.is(giving|adverb) || before.in("add", "has", "includes") || t.token(i-1).has(opensLine)
	return qualifiers[t.word(i)] || t.token(i).isParticiple() && (isCounted || qualifiers[t.word(i-1)])
}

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
			// A currency belongs to a number that it touches, and a label to the value after it.
			hi, ok := t.matchAt(i, unit)
			isTaken := t.isCurrencyAt(i) && t.token(hi).kind == numeral && !t.token(hi).has(spaced) || t.token(i).has(opensLine) && t.word(hi) == ":"
			if ok && !isTaken {
				return span{s.lo, hi}, true
			}
			if !t.isQualifier(i) && (t.word(i) != "(" || t.word(i+1+len(unit.tokens)) != ")") {
				break
			}
		}
		if lo, ok := t.unitBefore(before, unit); ok && (t.isCurrencyAt(lo) || !t.isOtherUnit(after)) {
			return span{lo, s.hi}, true
		}
		if t.word(before-1) == "|" && t.word(after) == "|" && t.headingEndsIn(before, unit) {
			return s, true
		}
	}
	return s, false
}

// labelEnds stand between a label and its value.
var labelEnds = setOf(`: = | " )`)

// unitBefore finds a unit before the number at i: a currency, or a label as in "Orders: 75".
func (t *Text) unitBefore(i int, unit *Text) (lo int, ok bool) {
	if currencyCodes[unit.word(0)] && t.token(i-1).kind == symbol && t.isCurrencyAt(i-1) {
		i-- // USD $75
	}
	end := i
	for end > i-3 && labelEnds[t.word(end-1)] {
		end--
	}
	lo = end - len(unit.tokens)
	if lo < 0 || end == i && !t.isCurrencyAt(end-1) {
		return 0, false
	}
	if t.word(lo-1) == "_" && len(unit.tokens) == 1 { // a key, such as "open_orders"
		return lo, t.word(lo) == unit.word(0) && t.word(lo-2) != "per"
	}
	hi, ok := t.matchAt(lo, unit)
	touches := end == i && !t.token(i).has(spaced)
	isTaken := t.token(lo-1).kind == numeral && !t.token(lo).has(opensLine) && !touches
	return lo, ok && hi == end && !isTaken
}

// isOtherUnit reports whether the token at i, after a number, may be its unit.
func (t *Text) isOtherUnit(i int) bool {
	k := t.token(i)
	return t.word(i) == "%" || k.kind == letters && !k.has(opensLine) && !t.token(i).is(grammatical|adverb) && !qualifiers[t.word(i)]
}
