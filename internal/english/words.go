package english

import (
	"cmp"
	"strings"
	"unicode"
)

// setOf returns the set of the words in list.
func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for _, w := range strings.Fields(list) {
		set[w] = true
	}
	return set
}

var (
	// idSuffixes make an adjective of an id and are no part of it: INV-7-related.
	idSuffixes = setOf("related based specific like style linked compatible compliant")
	// bareContractions are written without their apostrophe.
	bareContractions = setOf("isnt arent wasnt werent hasnt havent hadnt dont doesnt didnt couldnt wouldnt shouldnt")
	// contracted gives the verbs whose stem changes before n't.
	contracted = map[string]string{"can": "can", "won": "will", "shan": "shall", "ain": "is"}
)

// compound reads a word, a chain of hyphenated words, or an id.
func (l *lexer) compound() {
	if word, end := l.wordAt(l.pos); l.prefix(word, end) {
		return
	}
	end, isID := l.compoundEnd()
	if isID {
		l.id(end)
		return
	}
	for l.pos < end {
		if l.at(l.pos) == '-' {
			l.pending |= hyphened
			l.pos++
		}
		l.plainWord()
	}
}

// prefix reads a word that stands apart from the digits which it touches, as
// in USD75, No.7 and v1.2.
func (l *lexer) prefix(word string, end int) bool {
	switch {
	case currencyCodes[word] && l.isPrice(end):
		l.take(letters, end)
	case (word == "no" || word == "rs" || word == "approx") && l.at(end) == '.' && isDigit(l.at(end+1)):
		l.take(letters, end)
		l.take(symbol, end+1)
	case len(word) == 1 && l.at(l.pos-1) == '°', (word == "am" || word == "pm") && l.at(end) == '-' && l.token(len(l.tokens)-1).kind >= digits:
		l.take(letters, end)
	case word == "non" && l.at(end) == '-' && isLetter(l.at(end+1)):
		l.take(letters, end)
		l.pending |= hyphened
		l.pos++
	case word == "v" && isDigit(l.at(end)) && l.at(l.skip(end, isDigit)) == '.' && isDigit(l.at(l.skip(end, isDigit)+1)):
		l.take(letters, end)
		end, _ = l.compoundEnd()
		l.id(end)
	default:
		return false
	}
	return true
}

// isPrice reports whether the digits at i, after the code of a currency, are an
// amount. In CAD12X and CAD12-2 they are part of an id.
func (l *lexer) isPrice(i int) bool {
	if !isDigit(l.at(i)) {
		return false
	}
	f, ok := l.figure(i)
	return ok && !isAlnum(l.at(f.end)) && (!isAlnum(l.at(f.end+1)) || !l.joins(f.end, true))
}

// compoundEnd finds the end of the letters and digits that are joined from
// here on. Anything but letters and hyphens makes them an id.
func (l *lexer) compoundEnd() (end int, isID bool) {
	if end = l.dateOrTimeEnd(); end > l.pos {
		return end, true
	}
	for {
		start := end
		end = l.skip(start, isAlnum)
		isID = isID || l.skip(start, isLetter) < end
		next := end + 1
		if l.at(end) == '_' {
			next = l.skip(end, func(r rune) bool { return r == '_' })
		}
		if !isAlnum(l.at(next)) || !l.joins(end, isID) {
			return end, isID
		}
		isID = isID || l.at(end) != '-'
		end = next
	}
}

// joins reports whether the mark at i, between letters or digits, holds them together.
func (l *lexer) joins(i int, inID bool) bool {
	switch l.at(i) {
	case '_', '@':
		return true
	case '-':
		word, _ := l.wordAt(i + 1)
		return !inID || !idSuffixes[word]
	case '.':
		// "overdue.Please" is two sentences without the space between them.
		return !unicode.IsUpper(l.at(i+1)) || !unicode.IsLower(l.at(i+2)) || l.beforeAtSign(i+1)
	case '/':
		return isDigit(l.at(i + 1))
	case '+':
		return l.beforeAtSign(i + 1)
	}
	return false
}

// beforeAtSign reports whether i lies in the local part of an e-mail address.
func (l *lexer) beforeAtSign(i int) bool {
	const longestLocalPart = 64
	for end := i + longestLocalPart; i < end && (isAlnum(l.at(i)) || strings.ContainsRune("._-+", l.at(i))); {
		i++
	}
	return l.at(i) == '@'
}

// dateOrTimeEnd returns the end of a date or a time of day that starts here.
// Each stands alone even in 2026-01-05T10:30 and 9:00-17:00.
func (l *lexer) dateOrTimeEnd() int {
	for _, shape := range []string{"0000-00-00", "00:00:00", "0:00:00", "00:00", "0:00"} {
		end := l.pos + len(shape)
		if !l.hasShape(l.pos, shape) || isDigit(l.at(end)) {
			continue
		}
		isDate := shape[len(shape)-3] == '-'
		if !isDate || l.at(end)|0x20 == 't' && l.hasShape(end+1, "00:00") || l.hasShape(end+1, shape) {
			return end
		}
	}
	return l.pos
}

// hasShape compares the text at i with shape, in which 0 is any digit.
func (l *lexer) hasShape(i int, shape string) bool {
	for k, want := range shape {
		if got := l.at(i + k); got != want && (want != '0' || !isDigit(got)) {
			return false
		}
	}
	return true
}

// id reads the parts of an id and binds them together.
func (l *lexer) id(end int) {
	for first := l.pos; l.pos < end; {
		if l.pos > first {
			l.pending |= bound
		}
		switch r := l.at(l.pos); {
		case isLetter(r):
			l.take(letters, l.skip(l.pos, isLetter))
		case isDigit(r):
			stop := l.skip(l.pos, isDigit)
			for stop < end && l.at(stop) == '.' && isDigit(l.at(stop+1)) {
				stop = l.skip(stop+1, isDigit)
			}
			l.take(digits, stop)
		case r == '-' && isLetter(l.at(l.pos-1)) && isLetter(l.at(l.pos+1)):
			l.pending |= hyphened
			l.pos++
		default:
			l.take(symbol, l.pos+1)
		}
	}
	if l.at(end)|0x20 == 't' && l.hasShape(end+1, "00:00") {
		l.take(letters, end+1)
	}
}

// plainWord reads a run of letters. It spells "isn't" and "cannot" out as two words.
func (l *lexer) plainWord() {
	start, end := l.pos, l.skip(l.pos, isLetter)
	word := l.folded(start, end)
	// negated emits a verb that ends at split, and a "not" that ends at stop.
	negated := func(verb string, split, stop int) {
		l.emit(letters, verb, split)
		l.pending |= bound
		l.emit(letters, "not", stop)
	}
	switch {
	case word == "cannot" && end-start == len(word):
		negated("can", end-len("not"), end)
	case (word == "cant" || word == "wont") && end-start == len(word):
		negated(contracted[word[:len("can")]], end-len("t"), end)
	case bareContractions[word] && end-start == len(word):
		negated(word[:len(word)-len("nt")], end-len("nt"), end)
	case len(word) > 2 && strings.HasSuffix(word, "n") && l.at(end) == '\'' && l.at(end+1)|0x20 == 't' && !isLetter(l.at(end+2)):
		negated(cmp.Or(contracted[word], word[:len(word)-1]), end-1, end+2)
	case word == "o" && l.at(end) == '\'' && isLetter(l.at(end+1)):
		l.take(letters, l.skip(end+1, isLetter))
	default:
		l.emit(letters, word, end)
		// C is not C++, nor C#.
		if signs := l.skip(end, func(r rune) bool { return r == '+' || r == '#' }); end-start == 1 && signs > end && !isLetter(l.at(signs)) {
			l.pending |= bound
			l.take(symbol, signs)
		}
	}
}
