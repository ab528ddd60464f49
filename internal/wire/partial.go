package wire

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// A partialObject is a JSON object whose members arrive in pieces.
type partialObject map[string]any

// add joins a string or a list to the member's earlier pieces, and an object
// member by member. Any other value replaces them.
func (g partialObject) add(key string, piece gjson.Result) {
	switch {
	case piece.Type == gjson.Null:
	case piece.Type == gjson.String:
		text, ok := g[key].(*strings.Builder)
		if !ok {
			text = &strings.Builder{}
			g[key] = text
		}
		text.WriteString(piece.Str)
	case piece.IsArray():
		list, ok := g[key].([]json.RawMessage)
		if !ok {
			list = []json.RawMessage{}
		}
		for _, item := range piece.Array() {
			list = append(list, raw(item))
		}
		g[key] = list
	case piece.IsObject():
		inner, ok := g[key].(partialObject)
		if !ok {
			inner = partialObject{}
			g[key] = inner
		}
		for name, value := range piece.ForEach {
			inner.add(name.Str, value)
		}
	default:
		g[key] = raw(piece)
	}
}

func (g partialObject) whole() object {
	o := object{}
	for key, value := range g {
		switch value := value.(type) {
		case *strings.Builder:
			o[key] = value.String()
		case partialObject:
			o[key] = value.whole()
		default:
			o[key] = value
		}
	}
	return o
}
