package jsonview

import (
	"encoding/json"
	"iter"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// Raw returns v's text without copying it, which halves the memory of a large
// file. Nothing may write to the result.
func Raw(v Value) json.RawMessage { return unsafe.Slice(unsafe.StringData(v.Raw), len(v.Raw)) }

// children yields the items of a valid list, or the names and values of a valid
// object in turn. Nested text is scanned again for each level above it, so speed
// matters: unlike gjson's own walk, this one skips a string with one search.
func children(container string) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := 1; i < len(container); {
			var v Value
			switch c := container[i]; {
			case c <= ' ' || c == ',' || c == ':':
				i++
				continue
			case c == '}' || c == ']':
				return
			case c == '{' || c == '[':
				v = Value{Type: gjson.JSON, Raw: container[i:containerEnd(container, i)]}
			case c == '"':
				v = stringValue(container[i:exactjson.StringEnd(container, i)])
			default:
				if v = gjson.Parse(container[i:]); v.Raw == "" {
					return
				}
			}
			if i += len(v.Raw); !yield(v) {
				return
			}
		}
	}
}

func stringValue(raw string) Value {
	if len(raw) < 2 || strings.IndexByte(raw, '\\') >= 0 {
		return gjson.Parse(raw)
	}
	return Value{Type: gjson.String, Raw: raw, Str: raw[1 : len(raw)-1]}
}

func containerEnd(text string, i int) int {
	for depth := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = exactjson.StringEnd(text, i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
