package english

import "strings"

// valueLeads stand before a value, where "minus" and brackets are a sign.
var valueLeads = setOf(": | = is was of at to are be")

// maySign reports whether the hyphen at i can be a minus: not in 10%-20% or a--b.
func (l *lexer) maySign(i int) bool {
	before := l.at(i - 1)
	if isCurrency(before) {
		return !isDigit(l.at(i - 2))
	}
	return !isAlnum(before) && !strings.ContainsRune("-%°)]", before) && (!IsUnspaced(before) || !isDigit(l.at(i-2)))
}

// signInWords reports whether the number from start to end is made negative by
// "minus", by "negative" or by an accountant's brackets.
func (l *lexer) signInWords(start, end int) bool {
	k := len(l.tokens) - 1
	isMoney := isCurrency(l.at(start-1)) || currencyCodes[l.word(k)]
	if isMoney {
		k--
	}
	if isMoney && l.word(k) == "us" {
		k--
	}
	switch sign := l.token(k); l.word(k) {
	case "-": // -USD 90, or a true minus sign before a space
		if l.source[sign.start:sign.end] == "−" {
			return l.token(k-1).kind != numeral
		}
		return l.token(k+1).kind == letters && sign.has(spaced|opensLine) && !l.token(k+1).has(spaced)
	case "negative":
		return true
	case "minus":
		return k == 0 || valueLeads[l.word(k-1)]
	case "(":
		if l.at(end) != ')' {
			return false
		}
		isAmount := isMoney || strings.ContainsAny(l.folded(start, end), ",.")
		return isCurrency(l.at(start-2)) || isAmount && valueLeads[l.word(k-1)]
	}
	return false
}
