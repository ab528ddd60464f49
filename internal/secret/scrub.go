package secret

import (
	"iter"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// Scrub returns text with [Placeholder] in place of each credential, and
// of whatever the extra patterns match.
func Scrub(text string, extra ...*regexp.Regexp) string {
	if len(extra) == 0 && !hinted(text) {
		return text
	}
	var out strings.Builder
	done := 0
	for s, ok := next(text, 0); ok; s, ok = next(text, done) {
		out.WriteString(text[done:s.start])
		out.WriteString(Placeholder)
		done = s.end
	}
	if done > 0 {
		text = out.String() + text[done:]
	}
	for _, re := range extra {
		text = re.ReplaceAllStringFunc(text, func(match string) string {
			if match == "" {
				return ""
			}
			return Placeholder
		})
	}
	return text
}

// maskScalars replaces each string and number of valid JSON that mask changes, and
// leaves the JSON valid. It returns raw itself if there is nothing to mask.
func maskScalars(raw []byte, mask func(scalar) string) []byte {
	var out []byte
	done := 0
	for s := range scalars(string(raw)) {
		if masked := mask(s); masked != s.text {
			out = append(append(out, raw[done:s.start]...), exactjson.String(masked)...)
			done = s.end
		}
	}
	if done == 0 {
		return raw
	}
	return append(out, raw[done:]...)
}

// FindJSON is Find for valid JSON.
func FindJSON(raw []byte) string {
	if !hinted(raw) {
		return ""
	}
	for s := range scalars(string(raw)) {
		if s.class.holds(s.text) {
			return s.class.kind()
		}
		if kind := Find(s.text); kind != "" {
			return kind
		}
	}
	return ""
}

// A scalar is a string or a number in a JSON text.
type scalar struct {
	start, end int
	text       string // unescaped
	class      class  // of the member's name, for a string
}

func scalars(raw string) iter.Seq[scalar] {
	return func(yield func(scalar) bool) {
		var last string
		under := plain
		for i := 0; i < len(raw); i++ {
			s := scalar{start: i}
			switch c := raw[i]; {
			case c == '"':
				s.text, _, _ = strings.Cut(raw[i+1:], `"`)
				s.end, s.class = min(i+len(s.text)+2, len(raw)), under
				if strings.IndexByte(s.text, '\\') >= 0 {
					v := gjson.Parse(raw[i:])
					s.end, s.text = i+len(v.Raw), v.Str
				}
			case c == '-' || '0' <= c && c <= '9':
				for s.end = i + 1; s.end < len(raw) && (inWord[raw[s.end]] || raw[s.end] == '.' || raw[s.end] == '+'); {
					s.end++
				}
				s.text = raw[i:s.end]
			case c == ':':
				under = classify(last)
				continue
			case c > ' ':
				under = plain
				continue
			default:
				continue
			}
			if !yield(s) {
				return
			}
			last, under, i = s.text, plain, max(i, s.end-1)
		}
	}
}
