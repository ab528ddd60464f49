package universe

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/jsonview"
)

// maxInferredDepth keeps a schema, which nests twice as deep as its values,
// within what providers take.
const maxInferredDepth = 4

// A shape is what the values seen in one place have been.
type shape struct {
	types   []string
	members map[string]*shape
	items   *shape
}

// with returns s, which may be nil, after it has seen a call's arguments.
func (s *shape) with(args json.RawMessage) *shape { return s.see(gjson.ParseBytes(args), 0) }

func (s *shape) see(v jsonview.Value, depth int) *shape {
	if s == nil {
		s = &shape{}
	}
	if kind := typeOf(v); !slices.Contains(s.types, kind) {
		s.types = append(s.types, kind)
	}
	if v.Type != gjson.JSON || depth == maxInferredDepth {
		return s
	}
	if v.IsObject() && s.members == nil {
		s.members = map[string]*shape{}
	}
	for name, value := range v.ForEach {
		if v.IsObject() {
			s.members[name.Str] = s.members[name.Str].see(value, depth+1)
		} else {
			s.items = s.items.see(value, depth+1)
		}
	}
	return s
}

// typeOf never says "integer": whole numbers so far do not rule out a fraction.
func typeOf(v jsonview.Value) string {
	switch {
	case v.IsObject():
		return "object"
	case v.IsArray():
		return "array"
	case v.IsBool():
		return "boolean"
	case v.Type == gjson.Number:
		return "number"
	case v.Type == gjson.String:
		return "string"
	}
	return "null"
}

// schema requires and forbids nothing, since a few calls cannot show either.
func (s *shape) schema() json.RawMessage {
	var out struct {
		Type       any                        `json:"type,omitempty"`
		Properties map[string]json.RawMessage `json:"properties,omitzero"`
		Items      json.RawMessage            `json:"items,omitempty"`
	}
	switch {
	case s == nil || slices.Equal(s.types, []string{"null"}):
		return json.RawMessage("{}")
	case len(s.types) == 1:
		out.Type = s.types[0]
	default:
		out.Type = slices.Sorted(slices.Values(s.types))
	}
	if s.members != nil {
		out.Properties = map[string]json.RawMessage{}
		for name, member := range s.members {
			out.Properties[name] = member.schema()
		}
	}
	if slices.Contains(s.types, "array") { // some providers refuse a list without items
		out.Items = s.items.schema()
	}
	raw, _ := exactjson.Marshal(out) // it holds only strings and schemas
	return raw
}
