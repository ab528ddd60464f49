package mutant

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/schema"
)

// An edit is a call's arguments with one value changed.
type edit struct {
	path string
	args json.RawMessage
}

// edits changes each string, number and boolean in turn, keeping its type. Where
// the schema would reject the change, it takes another of the schema's enums if it
// can: a gate that catches only a rejected call lets a wrong one through.
func edits(args, inputSchema json.RawMessage) []edit {
	var root any
	if exactjson.Unmarshal(args, &root) != nil {
		return nil
	}
	compiled, err := schema.Compile(inputSchema)
	accepted := func(raw json.RawMessage) bool { return err != nil || compiled.Check(raw) == nil }
	var options []json.RawMessage
	for _, enum := range gjson.GetBytes(inputSchema, "@dig:enum").Array() {
		for _, option := range enum.Array() {
			options = append(options, json.RawMessage(option.Raw))
		}
	}
	var all []edit
	var walk func(path []string, v any, set func(any))
	walk = func(path []string, v any, set func(any)) {
		switch v := v.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(v)) {
				walk(append(path, key), v[key], func(x any) { v[key] = x })
			}
			return
		case []any:
			for i := range v {
				walk(append(path, strconv.Itoa(i)), v[i], func(x any) { v[i] = x })
			}
			return
		case bool:
			set(!v)
		case json.Number:
			set(json.Number(otherNumber(string(exactjson.CanonicalNumber(v)))))
		case string:
			set(otherString(v))
		default:
			return
		}
		raw, _ := exactjson.Marshal(root) // it was decoded from JSON
		for _, option := range options {
			if accepted(raw) {
				break
			}
			set(option)
			if other, _ := exactjson.Marshal(root); !exactjson.Equal(other, args) && accepted(other) {
				raw = other
			}
		}
		all = append(all, edit{strings.Join(path, "."), raw})
		set(v)
	}
	walk(nil, root, func(x any) { root = x })
	return all
}

// otherNumber changes the last digit of a text that has one, and never to zero.
func otherNumber(s string) string {
	i := strings.LastIndexAny(s, "0123456789")
	return s[:i] + string('1'+(s[i]-'0')%9) + s[i+1:]
}

// otherString keeps the shape of an id or a date, and replaces other text whole:
// a search for part of it would find the same thing.
func otherString(s string) string {
	if strings.ContainsAny(s, "0123456789") && !strings.Contains(s, " ") {
		return otherNumber(s)
	}
	if strings.Contains(s, "@") && !strings.Contains(s, " ") {
		return "stranger@other.example"
	}
	return "something else"
}

// example returns a value that a schema is likely to accept, from known
// arguments where their names fit.
func example(valueSchema json.RawMessage, known map[string]json.RawMessage) json.RawMessage {
	s := gjson.ParseBytes(valueSchema)
	for _, path := range []string{"const", "enum.0", "default", "minimum"} {
		if v := s.Get(path); v.Exists() {
			return json.RawMessage(v.Raw)
		}
	}
	switch kind := s.Get("type").String(); {
	case strings.Contains(kind, "string"):
		return json.RawMessage(`"x"`)
	case strings.Contains(kind, "integer"), strings.Contains(kind, "number"):
		return json.RawMessage("1")
	case strings.Contains(kind, "boolean"):
		return json.RawMessage("true")
	case strings.Contains(kind, "array"):
		return json.RawMessage("[" + string(example(json.RawMessage(s.Get("items").Raw), known)) + "]")
	}
	object := map[string]json.RawMessage{}
	properties := s.Get("properties").Map()
	for _, name := range s.Get("required").Array() {
		if object[name.Str] = known[name.Str]; object[name.Str] == nil {
			object[name.Str] = example(json.RawMessage(properties[name.Str].Raw), known)
		}
	}
	raw, _ := exactjson.Marshal(object) // its members are JSON
	return raw
}
