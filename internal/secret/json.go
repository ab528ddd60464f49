package secret

import (
	"bytes"
	"encoding/json"
	"iter"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// FindJSON is [Find] for valid JSON.
func FindJSON(raw []byte) string {
	for _, kind := range inJSON(raw) {
		return kind
	}
	return ""
}

// inJSON yields each credential in valid JSON, and what it looks like. The
// values share raw's memory.
func inJSON(raw []byte) iter.Seq2[string, string] {
	return func(yield func(value, kind string) bool) {
		if !hinted(raw) {
			return
		}
		for s := range scalars(raw) {
			if s.class.holds(s.text) && !yield(s.text, s.class.kind()) {
				return
			}
			for found := range inText(s.text) {
				if !yield(s.text[found.start:found.end], found.kind) {
					return
				}
			}
		}
	}
}

// maskScalars replaces each string and number of valid JSON that mask changes, and
// leaves the JSON valid. It returns raw itself if there is nothing to mask.
func maskScalars(raw []byte, mask func(scalar) string) []byte {
	var out []byte
	done := 0
	for s := range scalars(raw) {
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

// IsJSON reports whether text is a JSON object or array.
func IsJSON(text string) bool { return opensJSON(text) && json.Valid([]byte(text)) }

func opensJSON(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	return text != "" && (text[0] == '{' || text[0] == '[')
}

// ReplaceInJSON returns valid JSON with what replace makes of each string that holds
// part. A string that is itself JSON, as a call's arguments are, stays JSON.
func ReplaceInJSON(raw []byte, part string, replace func(string) string) []byte {
	if !bytes.Contains(raw, []byte(part)) {
		return raw
	}
	return maskScalars(raw, func(s scalar) string {
		switch {
		case !strings.Contains(s.text, part):
			return s.text
		case IsJSON(s.text):
			return string(ReplaceInJSON([]byte(s.text), part, replace))
		}
		return replace(s.text)
	})
}

// A scalar is a string or a number in a JSON text.
type scalar struct {
	start, end int
	text       string // unescaped
	class      class  // of the member's name, for a string
	isName     bool   // it is the name of a member
}

// scalars yields the strings, names included, and the numbers of valid JSON.
func scalars(data []byte) iter.Seq[scalar] {
	raw := unsafe.String(unsafe.SliceData(data), len(data)) // a large value is not copied, and nothing writes to it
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
				s.isName = strings.HasPrefix(strings.TrimLeft(raw[min(s.end, len(raw)):], " \t\r\n"), ":")
			case c == '-' || '0' <= c && c <= '9':
				for s.end = i + 1; s.end < len(raw) && (inWord(raw[s.end]) || raw[s.end] == '.' || raw[s.end] == '+'); {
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
