package english

import (
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A stop is a set of the ways in which a sentence can end.
type stop uint8

const (
	fullStop     stop = 1 << iota
	abbreviation      // the point of "Inc.", which may end a sentence and may not
	semicolon
	enclosed // a mark with a closing quote or bracket after it
)

var abbreviations = setOf("mr mrs ms dr no inc ltd co approx vs")

// stopBefore tells which mark ends a sentence just before token i, if one does.
func (t *Text) stopBefore(i int) stop {
	k := t.token(i)
	if t.token(i-1).kind != symbol || k.has(bound) || t.token(i-1).has(linkPart) {
		return 0
	}
	switch mark := t.word(i - 1); {
	case mark == "." && t.word(i-2) == "g" && t.word(i-4) == "e":
		return abbreviation
	case mark == "." && abbreviations[t.word(i-2)] && (t.word(i-2) != "no" || k.kind == numeral):
		return abbreviation
	case mark == ".", mark == "!", mark == "?", mark == "。":
		return fullStop
	case mark == ";":
		return semicolon
	}
	return 0
}

// startsSentence reports whether a sentence surely starts at token i, so that no
// negation before it denies a fact. A line break starts one unless it only wraps one.
func (t *Text) startsSentence(i int) bool {
	k := t.token(i)
	switch {
	case !k.has(opensLine):
		return t.stopBefore(i)&(fullStop|semicolon) != 0
	case i >= len(t.tokens) || k.kind == symbol || k.has(listMarker) || t.token(i-1).kind == symbol:
		return true
	case t.word(i-1) == "not" && t.token(i-2).is(auxiliary|copula):
		return false
	}
	first, _ := utf8.DecodeRuneInString(t.source[k.start:])
	return !unicode.IsLower(first) || t.word(i-2) == ":" || t.word(i+1) == ":"
}

// A Passage is a sentence or a clause.
type Passage struct {
	Text   string // as written, without outer white space
	Start  int    // in bytes
	Stance Stance // the greatest among its words
}

// Bare returns the passage without the mark that ends it.
func (p Passage) Bare() string { return strings.TrimRight(p.Text, ".!?。") }

// Sentences returns the sentences of the text. One ends with its line, or at a
// mark with a space after it. The marks of Chinese and Japanese need no space.
func (r *Reading) Sentences() []Passage {
	var all []Passage
	t, start, ended := r.text, 0, false
	for i := 1; i < len(t.tokens); i++ {
		last := t.tokens[i-1]
		mark, next := t.source[last.start:last.end], r.heeded[min(last.end, t.tokens[i].start)]
		stillEnded := ended && r.stops&enclosed != 0 && !last.has(spaced) && strings.ContainsAny(t.word(i-1), `"')`)
		ended = stillEnded || t.stopBefore(i)&r.stops != 0 && mark != "…"
		if ended && (strings.IndexByte(" \t\r\f", next) >= 0 || strings.ContainsAny(mark, "。！？")) {
			all, start, ended = r.appendLines(all, start, int(last.end)), int(last.end), false
		}
	}
	return r.appendLines(all, start, len(t.source))
}

// Clauses returns the sentences, cut further at each semicolon, dash, and
// conjunction such as "but". Those belong to neither side.
func (r *Reading) Clauses() []Passage {
	var all []Passage
	start := 0
	for _, s := range r.Sentences() {
		from, end := start, s.Start+len(s.Text)
		for _, at := range clauseEnd.FindAllStringIndex(r.text.source[from:end], -1) {
			all, start = r.appendLines(all, start, from+at[0]), from+at[1]
		}
		all, start = r.appendLines(all, start, end), end
	}
	return all
}

// appendLines adds a passage for each line between two offsets that is not blank.
func (r *Reading) appendLines(all []Passage, start, end int) []Passage {
	for line := range strings.Lines(r.text.source[start:end]) {
		if text := strings.TrimSpace(line); text != "" {
			all = append(all, Passage{text, start + strings.Index(line, text), r.StanceOf(start, start+len(line))})
		}
		start += len(line)
	}
	return all
}

var listBreak = regexp.MustCompile(`\n\s*(?:[-•]|\d+[.)])?[ \t]+|\n\s*\d+[.)]`)

// JoinLists makes the items of each list a part of the sentence that leads into it.
func JoinLists(s string) string { return listBreak.ReplaceAllString(s, ", ") }

var writtenNumber = regexp.MustCompile(`^(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+\.\d+)\b`)

// Spaced returns the [LowerWords] of s with a space on both sides of each, so that a search finds only whole words.
func Spaced(s string) string { return " " + strings.Join(LowerWords(s), " ") + " " }

// LowerWords returns the [Words] of s in lower case.
func LowerWords(s string) (words []string) {
	for _, word := range Words(strings.ToLower(s), false) {
		words = append(words, word)
	}
	return words
}

// Words yields each run of letters and digits in s, as written, after its offset.
// It suits names and data as well as prose. With wholeNumbers, 1,840.50 is one word.
func Words(s string, wholeNumbers bool) iter.Seq2[int, string] {
	inWord := func(r rune) bool {
		return isAlnum(r) && !unicode.Is(unicode.Variation_Selector, r) || unicode.IsNumber(r) || IsUnspaced(r)
	}
	return func(yield func(int, string) bool) {
		for rest := s; strings.ContainsFunc(rest, inWord); {
			rest = rest[strings.IndexFunc(rest, inWord):]
			size := len(rest) - len(strings.TrimLeftFunc(rest, inWord))
			if wholeNumbers {
				size = max(size, len(writtenNumber.FindString(rest)))
			}
			if !yield(len(s)-len(rest), rest[:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}
