package english

import (
	"encoding/json"
	"html"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A char is a normalised character and the bytes of the original it came from.
type char struct {
	r          rune
	start, end int32
}

// Control characters of the input become spaces, so these three can stand for markup.
const (
	wildcard  = '\x01' // a fact's * after a letter
	strike    = '\x02' // ~~
	thinSpace = '\x03' // sets thousands apart, or else is a space
	longDash  = '—'
)

var (
	entity     = regexp.MustCompile(`^&#?\w{1,10};`)
	inlineTag  = regexp.MustCompile(`^(?i)</?(b|i|u|em|strong|code|mark|br ?/?)>`)
	jsonEscape = regexp.MustCompile(`^(\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.)`)
)

// normalise removes every difference of spelling but case from s.
func normalise(s string, isFact bool) []char {
	trimmed := strings.TrimSpace(s)
	isJSON := !isFact && strings.Contains(s, `\`) && strings.ContainsAny(trimmed[:1], `{["`) && json.Valid([]byte(s))
	chars := make([]char, 0, utf8.RuneCountInString(s))
	for i := 0; i < len(s); {
		text, size := nextSegment(s[i:], isJSON)
		for _, r := range text {
			if r = plain(r); r >= 0 {
				chars = append(chars, char{r, int32(i), int32(i + size)})
			}
		}
		i += size
	}
	return dropEmphasis(chars, isFact)
}

// nextSegment decodes the first escape, tag or composed character of s, and
// returns the number of bytes that it took.
func nextSegment(s string, isJSON bool) (string, int) {
	head := s[:min(len(s), 12)]
	switch c := s[0]; {
	case c == '\\' && isJSON:
		var text string
		if m := jsonEscape.FindString(head); json.Unmarshal([]byte(`"`+m+`"`), &text) == nil && m != "" {
			return norm.NFKC.String(text), len(m)
		}
	case c == '\\' && len(s) > 1 && strings.IndexByte("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\n", s[1]) >= 0:
		return s[1:2], 2
	case strings.HasPrefix(s, "{,}"): // LaTeX's comma in a number
		return ",", len("{,}")
	case c == '&':
		if m := entity.FindString(head); m != "" && html.UnescapeString(m) != m {
			return html.UnescapeString(m), len(m)
		}
	case c == '<':
		if m := inlineTag.FindString(head); strings.Contains(strings.ToLower(m), "br") {
			return "\n", len(m)
		} else if m != "" {
			return "", len(m)
		}
	case c < utf8.RuneSelf && (len(s) == 1 || s[1] < utf8.RuneSelf):
		return s[:1], 1
	}
	r, size := utf8.DecodeRuneInString(s)
	if r == utf8.RuneError || keepsItsForm(r) {
		return s[:size], size
	}
	size = max(size, norm.NFKC.NextBoundaryInString(s, true))
	if norm.NFKC.QuickSpanString(s[:size]) == size {
		return s[:size], size
	}
	return norm.NFKC.String(s[:size]), size
}

// keepsItsForm reports whether compatibility folding would change the meaning
// of r: 75² is not 752, and Heron™ is not HeronTM.
func keepsItsForm(r rune) bool {
	isSubscript := '₀' <= r && r <= '₉'
	return unicode.Is(unicode.No, r) && !isSubscript || strings.ContainsRune("™℠´º\u2009\u202f", r)
}

// plain maps a typographic character to its plain form, and an invisible one to -1.
func plain(r rune) rune {
	switch r {
	case '\n', '\r', '\u0085', '\u2028', '\u2029':
		return '\n'
	case '‘', '’', '‚', '‛', 'ʼ', '´', '′':
		return '\''
	case '“', '”', '„', '‟', '«', '»':
		return '"'
	case '‐', '‑', '‒', '–', '−':
		return '-'
	case '―':
		return longDash
	case '\u2009', '\u202f':
		return thinSpace
	case 'º':
		return '°'
	}
	switch {
	case unicode.IsSpace(r) || unicode.IsControl(r):
		return ' '
	case r < utf8.RuneSelf:
		return r
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return -1
	case unicode.IsDigit(r):
		// Unicode lays every set of decimal digits out from zero to nine.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}
	return r
}

// dropEmphasis removes Markdown's inline marks, in place.
func dropEmphasis(chars []char, isFact bool) []char {
	out := chars[:0]
	emphasised := false
	for i := 0; i < len(chars); {
		c := chars[i]
		before := '\n'
		if len(out) > 0 {
			before = out[len(out)-1].r
		}
		if !strings.ContainsRune("*_`~>", c.r) {
			if before == 'm' && (c.r == '²' || c.r == '³') {
				c.r += '2' - '²'
			}
			out = append(out, c)
			i++
			continue
		}
		j := i
		for j < len(chars) && chars[j].r == c.r {
			j++
		}
		after := ' '
		if j < len(chars) {
			after = chars[j].r
		}
		switch {
		case c.r == '*' && isFact && unicode.In(before, unicode.L, unicode.M) && !emphasised:
			out = append(out, char{wildcard, c.start, c.end})
		case c.r == '*' && isDigit(before) && isDigit(after) && !emphasised:
			out = append(out, char{'×', c.start, c.end})
		case c.r == '*':
			emphasised = !emphasised && after != ' '
		case c.r == '~' && j-i == 2:
			out = append(out, char{strike, c.start, c.end})
		case c.r == '>' && before == '\n' && after == ' ': // a block quote
		case c.r == '~', c.r == '>', c.r == '_' && isAlnum(before) && isAlnum(after):
			out = append(out, chars[i:j]...)
		}
		i = j
	}
	return out
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isAlnum(r rune) bool { return isDigit(r) || isLetter(r) }

// isLetter reports whether r is part of a word in a script that sets words apart.
func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return unicode.In(r, unicode.L, unicode.Mn, unicode.Mc) && !IsUnspaced(r)
}

// IsUnspaced reports whether r belongs to a script in which a fact matches anywhere.
func IsUnspaced(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan))
}

func isCurrency(r rune) bool { return unicode.Is(unicode.Sc, r) }
