package schema

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// Portable returns a tool's schema in the spelling that every MCP client takes,
// with the same meaning for a JSON object. It says that its type is "object",
// unless it names another, and has {} in place of the schema true.
func Portable(raw json.RawMessage) json.RawMessage {
	raw = exactjson.AppendCompact(nil, raw)
	root := gjson.ParseBytes(raw)
	if !root.IsObject() || root.Raw == "{}" {
		return json.RawMessage(`{"type":"object"}`)
	}
	raw = exactjson.Splice(raw, booleanEdits(nil, root))
	if !root.Get("type").Exists() {
		return append([]byte(`{"type":"object",`), raw[1:]...)
	}
	return raw
}

// booleanEdits appends an edit for each schema within s that is true or false.
func booleanEdits(edits []exactjson.Edit, s gjson.Result) []exactjson.Edit {
	switch {
	case s.Type == gjson.True:
		return append(edits, exactjson.Edit{At: s, With: []byte(`{}`)})
	case s.Type == gjson.False:
		return append(edits, exactjson.Edit{At: s, With: []byte(`{"not":{}}`)})
	case s.IsArray():
		for _, item := range s.ForEach {
			edits = booleanEdits(edits, item)
		}
		return edits
	}
	for keyword, value := range s.ForEach {
		switch keyword.Str {
		case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
			for _, member := range value.ForEach {
				edits = booleanEdits(edits, member)
			}
		case "items", "prefixItems", "contains", "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
			edits = booleanEdits(edits, value)
		case "additionalProperties", "unevaluatedProperties":
			if value.IsObject() { // here true and false are the usual spelling
				edits = booleanEdits(edits, value)
			}
		}
	}
	return edits
}
