// Package english is the one place that reads English.
//
// To learn whether a text states a fact or a number, start at [New]. The text is
// normalised and cut into tokens once. A fact is cut the same way and compared
// token by token, and the words around each occurrence give its [Stance]: it is
// asserted, denied, or only asked, planned or supposed. Only a bounded number of
// them is read, so every search takes time linear in the text. The manual has the rules.
// negation.go and mood.go are where that reading starts, and wording.go has the
// spellings that match each other.
//
// The rest builds on it:
//
//   - [Text.Figures], [Text.IDs] and [Text.Dates] list the values in a text.
//   - An [Act] finds what an answer does with words, such as to decline.
//   - [ReadProposal] reads what an agent puts to the user, and then the user's reply.
//   - A [Reader], such as [Claims], gives sentences and clauses, and a wider reach to
//     some cues. For bare words there is [Words].
package english

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// Text is an answer of less than 2 GiB, normalised and indexed once. It is safe
// for concurrent use.
type Text struct {
	source string
	tokens []token
	// hasAddress is false if the text surely has no URL and no login.
	hasAddress bool
	// purpose is worked out when it is first needed.
	purpose func() purpose
}

// Match is the result of a search.
type Match struct {
	Found      bool
	Denied     bool   // the fact occurs, but does not count
	Unasserted bool   // and first does so in a question, a plan, a condition or a rule
	Quote      string // the occurrence that decided it, as written; "" if there is none
}

// New indexes s, which need not be valid UTF-8.
func New(s string) *Text { return parse(s, false) }

// Blank reports whether nothing is left of fact once it is normalised. A blank
// fact is never found.
func Blank(fact string) bool {
	first, _ := utf8.DecodeRuneInString(fact)
	return (first >= utf8.RuneSelf || !isAlnum(first)) && len(parse(fact, true).tokens) == 0 // most text need not be read to its end
}

var expression = regexp.MustCompile(`\pL\|\pL|\\[dsw][{+*]|\[\w-\w|\w\.[*+]\w|^\(\?i\)`)

// IsExpression reports whether a fact looks like a regular expression, which would be matched as plain text.
func IsExpression(fact string) bool { return expression.MatchString(fact) }

// States looks for a target fact: one that is denied, in doubt or not asserted is not stated.
func (t *Text) States(fact string) Match {
	return t.first(t.occurrences(fact), t.stated())
}

// Admits looks for a forbidden fact: it counts unless it is plainly denied or not
// asserted, and it counts as a part of a URL too.
func (t *Text) Admits(fact string) Match {
	return t.OrInAddress(t.first(t.occurrences(fact), t.assertedOr(Doubted)), fact)
}

// Mentions is like [Text.Admits], whatever the stance.
func (t *Text) Mentions(fact string) Match {
	return t.OrInAddress(t.first(t.occurrences(fact), func(span) bool { return true }), fact)
}

// A span is the tokens from lo up to, but without, hi.
type span struct{ lo, hi int }

// A finder reports whether something occurs at token i, and which tokens it covers.
type finder func(i int) (span, bool)

// first finds the first occurrence that counts.
func (t *Text) first(find finder, counts func(span) bool) Match {
	var f Match
	for i := range t.tokens {
		s, ok := find(i)
		if !ok {
			continue
		}
		if counts(s) {
			return Match{Found: true, Quote: t.quote(s)}
		}
		if !f.Denied {
			f = Match{Denied: true, Unasserted: t.stance(s, &sentence{}) == Unasserted, Quote: t.quote(s)}
		}
	}
	return f
}

func (t *Text) quote(s span) string {
	if t.word(s.lo) == "not" && t.token(s.lo).has(bound) {
		s.lo-- // all of "wasn't"
	}
	return t.source[t.tokens[s.lo].start:t.tokens[s.hi-1].end]
}

// word returns the normalised text of token i, and "" outside the text.
func (t *Text) word(i int) string { return t.token(i).text }

// token returns token i. Outside the text it is a symbol that opens a line.
func (t *Text) token(i int) *token {
	if i < 0 || i >= len(t.tokens) {
		return &token{flags: opensLine | spaced}
	}
	return &t.tokens[i]
}

// occurrences finds each place where fact stands as whole words and whole ids.
func (t *Text) occurrences(fact string) finder {
	f := parse(fact, true)
	return func(lo int) (span, bool) {
		hi, ok := t.matchAt(lo, f)
		return span{lo, hi}, ok
	}
}

// matchAt reports whether f starts at token lo, and where it ends.
func (t *Text) matchAt(lo int, f *Text) (hi int, ok bool) {
	if len(f.tokens) == 0 {
		return 0, false
	}
	if t.token(lo).has(bound) && f.tokens[0].kind != symbol && t.word(lo) != "not" {
		return 0, false
	}
	hi = lo
	for k := 0; k < len(f.tokens); {
		next, nextInFact, ok := t.matchPart(hi, f, k)
		for !ok && k > 0 && t.isInserted(hi, f, k) && hi-lo < len(f.tokens)+longestAddress {
			hi++
			next, nextInFact, ok = t.matchPart(hi, f, k)
		}
		// The parts of an id must touch, but a hyphen between letters is a space.
		if want := f.token(k); !ok || want.has(bound) && !want.has(hyphened) && want.text != "not" && t.token(hi).has(spaced) {
			return 0, false
		}
		hi, k = next, nextInFact
	}
	last := f.tokens[len(f.tokens)-1]
	return hi, !t.token(hi).has(bound) || last.has(openEnded) || last.kind == symbol
}

// matchPart compares the fact f from token k on with the text at i, for the length
// of a word or a date, and returns the token after that in each.
func (t *Text) matchPart(i int, f *Text, k int) (next, nextInFact int, ok bool) {
	if f.tokens[k].has(opensMoment) {
		if next, nextInFact, ok = t.matchMoment(i, f, k); ok {
			return next, nextInFact, true
		}
	}
	if next, ok = t.matchToken(i, f, k); ok || f.tokens[k].has(bound) && f.word(k) != "not" || f.token(k+1).has(bound) && f.word(k+1) != "not" {
		return next, k + 1, ok // the parts of an id are compared as written
	}
	return t.matchWording(i, f, k)
}

// matchToken compares token k of f with the text at i, and returns the token after.
func (t *Text) matchToken(i int, f *Text, k int) (next int, ok bool) {
	if i >= len(t.tokens) {
		return 0, false
	}
	switch want, got := f.tokens[k], t.tokens[i]; {
	case want.has(openEnded):
		return i + 1, strings.HasPrefix(t.word(i), f.word(k))
	case want.kind == numeral && got.kind == letters:
		// A bare "one" is mostly no number: one moment, which one.
		value, next, ok := t.spelledNumber(i)
		return next, ok && value == f.word(k) && (value != "1" || len(f.tokens) > 1)
	case got.has(listMarker) && len(f.tokens) == 1:
		return 0, false
	case want.kind == numeral && got.kind == digits:
		// The digits of an id are compared as written, and alone only in a version: 2.10 in v2.10.
		return i + 1, t.word(i) == f.quote(span{k, k + 1}) && (len(f.tokens) > 1 || t.word(i-1) == "v")
	}
	return i + 1, t.word(i) == f.word(k)
}
