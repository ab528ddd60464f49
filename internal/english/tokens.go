package english

import (
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

type kind uint8

const (
	symbol  kind = iota // one mark of punctuation, or a sign
	letters             // a word, or one character of a script without spaces
	digits              // digits that are part of an id, compared as written
	numeral             // a number, compared by value
)

type flags uint16

const (
	spaced      flags = 1 << iota // white space stands before the token
	opensLine                     // it is the first of its line
	bound                         // it continues an id, so no fact starts here or ends just before
	hyphened                      // a hyphen that counts as a space stands before it
	struck                        // it is ~~struck out~~
	openEnded                     // in a fact, any ending may follow
	linkPart                      // it is the bracket or the address of a Markdown link
	listMarker                    // it numbers an item of a list
	opensMoment                   // in a fact, a date or a time of day starts here
)

type token struct {
	word             // normalised
	start, end int32 // bytes of the original
	kind       kind
	flags      flags
}

func (k *token) has(f flags) bool { return k.flags&f != 0 }

// A lexer cuts normalised characters into the tokens of a Text.
type lexer struct {
	*Text
	chars   []char
	pos     int
	pending flags // for the next token
}

func parse(s string, isFact bool) *Text {
	l := lexer{
		Text:    &Text{source: s, hasAddress: strings.Contains(s, "://") || strings.Contains(s, "@")},
		chars:   normalise(s, isFact),
		pending: opensLine,
	}
	l.tokens = make([]token, 0, countPieces(l.chars))
	for l.pos < len(l.chars) {
		l.next()
	}
	l.markLinks()
	l.markLists()
	if isFact {
		l.markMoments()
	}
	l.purpose = sync.OnceValue(l.readPurpose)
	return l.Text
}

// countPieces estimates the number of tokens, so that their slice seldom grows.
func countPieces(chars []char) int {
	n, previous := 0, ' '
	for _, c := range chars {
		if c.r > ' ' && (!isAlnum(c.r) || !isAlnum(previous)) {
			n++
		}
		previous = c.r
	}
	return n + n/16
}

func (l *lexer) next() {
	switch r := l.at(l.pos); {
	case r == '\n':
		l.pending = l.pending&^struck | spaced | opensLine
		l.pos++
	case r == ' ' || r == thinSpace:
		l.pending |= spaced
		l.pos++
	case r == strike:
		l.pending ^= struck
		l.pos++
	case r == wildcard:
		l.tokens[len(l.tokens)-1].flags |= openEnded
		l.pos++
	case l.number():
	case isAlnum(r):
		l.compound()
	case IsUnspaced(r):
		l.take(letters, l.pos+1)
	case r == longDash:
		l.emit(symbol, "-", l.pos+1)
	default:
		l.take(symbol, l.pos+1)
	}
}

// at returns the character at i. The text lies between two line breaks.
func (l *lexer) at(i int) rune {
	if i < 0 || i >= len(l.chars) {
		return '\n'
	}
	return l.chars[i].r
}

// skip returns the end of the run of a class of characters that starts at i.
func (l *lexer) skip(i int, class func(rune) bool) int {
	for i < len(l.chars) && class(l.chars[i].r) {
		i++
	}
	return i
}

// folded returns the characters from i up to j, without case.
func (l *lexer) folded(i, j int) string {
	var b strings.Builder
	b.Grow(j - i)
	simple := true
	for _, c := range l.chars[i:j] {
		r := c.r
		if 'A' <= r && r <= 'Z' {
			r += 'a' - 'A'
		}
		simple = simple && (r < utf8.RuneSelf || !isLetter(r))
		b.WriteRune(r)
	}
	if simple {
		return b.String()
	}
	// Folding İ leaves a dot above the i, which has one already.
	return norm.NFC.String(strings.ReplaceAll(cases.Fold().String(b.String()), "i\u0307", "i"))
}

// wordAt returns the word that starts at i, or "" if it is too long to be in any list.
func (l *lexer) wordAt(i int) (word string, end int) {
	const longest = 16
	for end = i; isLetter(l.at(end)); end++ {
		if end-i == longest {
			return "", i
		}
	}
	return l.folded(i, end), end
}

// take makes a token of the characters up to end.
func (l *lexer) take(k kind, end int) { l.emit(k, l.folded(l.pos, end), end) }

// emit makes a token that stands for text of the characters up to end.
func (l *lexer) emit(k kind, text string, end int) {
	l.tokens = append(l.tokens, token{word{text, classes[text]}, l.chars[l.pos].start, l.chars[end-1].end, k, l.pending})
	l.pending &= struck
	l.pos = end
}

// longestAddress bounds the tokens in the address of a link.
const longestAddress = 100

// markLinks flags all but the label of each [label](address), so that a fact
// can run into and out of a link.
func (t *Text) markLinks() {
	open := -1
	for i := range t.tokens {
		switch t.word(i) {
		case "[":
			open = i
		case "]":
			if open >= 0 && t.word(i+1) == "(" {
				for j := i + 1; j < min(len(t.tokens), i+longestAddress) && !t.tokens[j].has(spaced); j++ {
					if t.word(j) == ")" {
						t.tokens[open].flags |= linkPart
						for ; j >= i; j-- {
							t.tokens[j].flags |= linkPart
						}
						break
					}
				}
			}
			open = -1
		}
	}
}
