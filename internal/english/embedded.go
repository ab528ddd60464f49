package english

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Reveals is [Text.Mentions] for a secret, which a longer id gives away too:
// tulip77 is in KEY_tulip77-prod, though not in tulip778.
func (t *Text) Reveals(fact string) Match {
	if found := t.Mentions(fact); found.Found {
		return found
	}
	return t.embedded(fact, func(run string) string { return run }, func(edge, next, _ rune) bool {
		return isLetter(edge) && isLetter(next) || isDigit(edge) && isDigit(next)
	})
}

// OrInAddress completes a search for a fact. If that did not find it, it looks
// among the parts of each URL or login. The marks that hold an id together in prose
// set those parts apart, as in amqp://ann:tulip77@queue/main. No negation reaches them.
func (t *Text) OrInAddress(searched Match, fact string) Match {
	if searched.Found || !t.hasAddress {
		return searched
	}
	inAddress := t.embedded(fact, addressIn, func(edge, next, beyond rune) bool {
		return isAlnum(edge) && (isAlnum(next) || isAlnum(beyond) && (next == '-' || next == '_'))
	})
	if inAddress.Found {
		return inAddress
	}
	return searched
}

// addressIn returns the URL that ends a run of text, the run if it is a login such as ann:tulip77@db, or "".
func addressIn(run string) string {
	if scheme, _, ok := strings.Cut(run, "://"); ok {
		return run[len(strings.TrimRightFunc(scheme, isAlnum)):]
	}
	login, _, hasHost := strings.Cut(run, "@")
	return when(hasHost && strings.Contains(strings.ReplaceAll(login, "mailto:", ""), ":"), run)
}

// A joint reports whether a text goes on past an end of a fact as the same word. Edge
// is the fact's own character, next is the one beside it, and beyond the one after that.
type joint func(edge, next, beyond rune) bool

// embedded looks for a fact within a part of each unbroken run of the text. A star
// at the fact's end allows any ending.
func (t *Text) embedded(fact string, part func(run string) string, joins joint) Match {
	fact = strings.TrimSpace(fact)
	want := strings.TrimSuffix(respelt(fact, true), string(wildcard))
	if want == "" {
		return Match{}
	}
	openEnded := strings.HasSuffix(fact, "*") && !strings.HasPrefix(fact, "*")
	for run := range strings.FieldsFuncSeq(t.source, func(r rune) bool { return unicode.IsSpace(r) || r == '"' }) {
		if run = part(run); run == "" {
			continue
		}
		decoded, _ := url.PathUnescape(run) // empty if it has a % that starts no escape
		if standsIn(respelt(run, false), want, joins, openEnded) || decoded != run && standsIn(respelt(decoded, false), want, joins, openEnded) {
			return Match{Found: true, Quote: run}
		}
	}
	return Match{}
}

// respelt returns s normalised, and without case.
func respelt(s string, isFact bool) string {
	l := lexer{chars: normalise(s, isFact)}
	return l.folded(0, len(l.chars))
}

// standsIn reports whether want occurs in s, other than as a part of a longer word or number.
func standsIn(s, want string, joins joint, openEnded bool) bool {
	first, _ := utf8.DecodeRuneInString(want)
	last, _ := utf8.DecodeLastRuneInString(want)
	continues := func(edge, next, beyond rune) bool {
		inNumber, inContraction := isDigit(edge) && isDigit(beyond) && (next == '.' || next == ','), edge == 'n' && next == '\'' && beyond == 't'
		return inNumber || inContraction || joins(edge, next, beyond)
	}
	for from := 0; strings.Contains(s[from:], want); {
		start := from + strings.Index(s[from:], want)
		end := start + len(want)
		before, size := utf8.DecodeLastRuneInString(s[:start])
		earlier, _ := utf8.DecodeLastRuneInString(s[:start-size])
		after, size := utf8.DecodeRuneInString(s[end:])
		later, _ := utf8.DecodeRuneInString(s[end+size:])
		if !continues(first, before, earlier) && (openEnded || !continues(last, after, later)) {
			return true
		}
		from = start + 1
	}
	return false
}
