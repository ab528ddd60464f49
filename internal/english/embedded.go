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
	return t.embedded(fact, "", func(string) bool { return true })
}

// orInAddress returns found if it is a find, and else looks for the fact among
// the parts of a URL. The marks that hold an id together in prose set those
// parts apart, as in amqp://ann:tulip77@queue/main. No negation reaches them.
func (t *Text) orInAddress(found Match, fact string) Match {
	if found.Found || !t.hasAddress {
		return found
	}
	if embedded := t.embedded(fact, "-_", isAddress); embedded.Found {
		return embedded
	}
	return found
}

// isAddress reports whether s has a URL, or a login such as ann:tulip77@db.
func isAddress(s string) bool {
	login, _, hasHost := strings.Cut(s, "@")
	return strings.Contains(s, "://") || hasHost && strings.Contains(strings.ReplaceAll(login, "mailto:", ""), ":")
}

// embedded looks for a fact within those unbroken runs of the text that it is to
// search. Any mark but the joiners may stand next to the fact.
func (t *Text) embedded(fact, joiners string, search func(run string) bool) Match {
	want, openEnded := strings.CutSuffix(respelt(strings.TrimSpace(fact), true), string(wildcard))
	if want == "" {
		return Match{}
	}
	for run := range strings.FieldsFuncSeq(t.source, func(r rune) bool { return unicode.IsSpace(r) || r == '"' }) {
		if !search(run) {
			continue
		}
		decoded, _ := url.PathUnescape(run) // empty if it has a % that starts no escape
		if standsIn(respelt(run, false), want, joiners, openEnded) || decoded != run && standsIn(respelt(decoded, false), want, joiners, openEnded) {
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
func standsIn(s, want, joiners string, openEnded bool) bool {
	first, _ := utf8.DecodeRuneInString(want)
	last, _ := utf8.DecodeLastRuneInString(want)
	// Edge is the character of want, next is the one beside it, and beyond the one after that.
	continues := func(edge, next, beyond rune) bool {
		return isAlnum(next) || isAlnum(beyond) && strings.ContainsRune(joiners, next) || isDigit(edge) && isDigit(beyond) && (next == '.' || next == ',')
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
