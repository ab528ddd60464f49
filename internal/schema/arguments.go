package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/jsonview"
)

// A shape is what a schema says of one value: of all the arguments, or of a part of them.
type shape struct {
	root gjson.Result
	ways []alternative
}

func shapeOf(inputSchema json.RawMessage) shape {
	root := gjson.ParseBytes(inputSchema)
	return shape{root, alternativesOf(root, root)}
}

// within returns the shape of a part of a value of the given type. Schemas finds the part's in one alternative.
func (s shape) within(kind string, schemas func(alternative) []gjson.Result) shape {
	part := shape{root: s.root}
	for _, way := range s.ways {
		if slices.Contains(way.types(), kind) {
			part.ways = append(part.ways, alternativesOf(s.root, schemas(way)...)...)
		}
	}
	return part
}

func (s shape) member(name string) shape {
	return s.within("object", func(way alternative) []gjson.Result { return way.member(name) })
}

func (s shape) item() shape {
	return s.within("array", func(way alternative) []gjson.Result { return way.item(0) })
}

// gather returns what f finds in any of the alternatives, sorted.
func (s shape) gather(f func(alternative) []string) (all []string) {
	for _, way := range s.ways {
		all = append(all, f(way)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

func (s shape) allows(kind string) bool { return slices.Contains(s.gather(alternative.types), kind) }

// needs reports whether an object must have a member, with a value other than null.
func (s shape) needs(name string) bool {
	return slices.Contains(s.gather(alternative.required), name) && !s.member(name).allows("null")
}

// hasDefault reports whether a value has a default. Strict mode requires it all the same.
func (s shape) hasDefault() bool {
	return slices.ContainsFunc(slices.Concat(s.ways...), func(k keywords) bool { return k["default"].Exists() })
}

// Lists reports whether an input schema names an argument.
func Lists(inputSchema json.RawMessage, name string) bool {
	return slices.Contains(shapeOf(inputSchema).gather(alternative.names), name)
}

// Takes reports whether an input schema allows an argument, whether or not it names it.
func Takes(inputSchema json.RawMessage, name string) bool {
	return len(shapeOf(inputSchema).member(name).ways) > 0
}

// FromText returns an argument that was sent as text, as in a URL, in the type that the
// input schema gives it. Several texts make a list. Text that does not spell
// such a value stays a string, for the schema's check to refuse.
func FromText(inputSchema json.RawMessage, name string, texts []string) json.RawMessage {
	s := shapeOf(inputSchema).member(name)
	if len(texts) == 1 {
		if value, ok := s.read(texts[0]); ok || !s.allows("array") {
			return value
		}
		if !s.item().allows("string") { // a string may hold a comma of its own
			texts = strings.Split(texts[0], ",")
		}
	}
	items := make([]string, len(texts))
	for i, text := range texts {
		item, _ := s.item().read(text)
		items[i] = string(item)
	}
	return json.RawMessage("[" + strings.Join(items, ",") + "]")
}

// read returns text as a value of the shape, or else as a string and false.
func (s shape) read(text string) (json.RawMessage, bool) {
	if s.allows("string") {
		return exactjson.String(text), true
	}
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil && s.allows("integer") { // also 007, which is no JSON
		return strconv.AppendInt(nil, whole, 10), true
	}
	if flag, err := strconv.ParseBool(text); err == nil && s.allows("boolean") {
		return json.RawMessage(strconv.FormatBool(flag)), true
	}
	if v := gjson.Parse(text); jsonview.Valid(text) &&
		(v.Type == gjson.Number && s.allows("integer") || v.IsObject() && s.allows("object") || v.IsArray() && s.allows("array")) {
		return exactjson.AppendCompact(nil, []byte(text)), true
	}
	return exactjson.String(text), false
}

// WithoutNulls returns arguments without each member, at any depth, that is null where
// the input schema takes no null but lets it be left out. Anything but JSON stays as it is.
func WithoutNulls(inputSchema, args json.RawMessage) json.RawMessage {
	if text := string(args); strings.Contains(text, "null") && jsonview.Valid(text) {
		return json.RawMessage(shapeOf(inputSchema).withoutNulls(gjson.Parse(text)).Raw)
	}
	return args
}

func (s shape) withoutNulls(v gjson.Result) gjson.Result {
	switch {
	case !strings.Contains(v.Raw, "null"):
	case v.IsArray():
		items, item := v.Array(), s.item()
		for i := range items {
			items[i] = item.withoutNulls(items[i])
		}
		return gjson.Parse(jsonview.List(items))
	case v.IsObject():
		var kept jsonview.Object
		for _, m := range jsonview.Members(v) {
			if member := s.member(m.Name); m.Value.Type != gjson.Null || member.allows("null") || s.needs(m.Name) {
				kept = append(kept, jsonview.Member{Name: m.Name, Value: member.withoutNulls(m.Value)})
			}
		}
		return gjson.Parse(kept.JSON())
	}
	return v
}

// Differences says how an agent's input schema for a tool differs from its mock's: in the
// arguments' names, types and enums, and in which are required. How a schema is spelt makes no
// difference, and an argument that may be null counts as one that may be left out.
func Differences(agent, mock json.RawMessage) []string {
	if len(agent) == 0 {
		agent = json.RawMessage(`{"type":"object","additionalProperties":false}`)
	}
	const deepest = 4 // a schema may refer to itself
	return differences(shapeOf(agent), shapeOf(mock), "", deepest)
}

func differences(agent, mock shape, path string, depth int) (found []string) {
	const most = 10
	if depth == 0 {
		return nil
	}
	if own, other := agent.describe(), mock.describe(); path != "" && own != other && other != "" {
		return []string{fmt.Sprintf("%s takes %s, and in the mock %s", path, cmp.Or(own, "anything"), other)}
	}
	own, other := agent.gather(alternative.names), mock.gather(alternative.names)
	isOpen := len(other) == 0 && slices.ContainsFunc(mock.ways, alternative.isOpen)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(own, other)))) {
		switch at := within(path, name); {
		case isOpen || len(found) >= most:
		case !slices.Contains(other, name):
			found = append(found, "the mock has no argument "+at)
		case !slices.Contains(own, name):
			found = append(found, "only the mock has the argument "+at)
		case mock.needs(name) && !agent.needs(name):
			found = append(found, "only the mock requires "+at)
		case agent.needs(name) && !agent.member(name).hasDefault() && !slices.Contains(mock.gather(alternative.required), name):
			found = append(found, "the mock does not require "+at)
		default:
			found = append(found, differences(agent.member(name), mock.member(name), at, depth-1)...)
		}
	}
	if path != "" && agent.allows("array") && mock.allows("array") {
		found = append(found, differences(agent.item(), mock.item(), path+"[]", depth-1)...)
	}
	return found
}

// describe returns the enum or the types of a shape, apart from null. It is empty if any value will do.
func (s shape) describe() string {
	types := slices.DeleteFunc(s.gather(alternative.types), func(kind string) bool { return kind == "null" })
	values := map[string]bool{}
	for _, way := range s.ways {
		for _, k := range way {
			for _, v := range slices.Concat(k["enum"].Array(), k["const"].Array()) {
				if canonical, err := exactjson.Canonical([]byte(v.Raw)); err == nil && v.Type != gjson.Null {
					values[string(canonical)] = true
				}
			}
		}
	}
	switch {
	case len(values) > 0:
		return "one of " + strings.Join(slices.Sorted(maps.Keys(values)), ", ")
	case len(types) == len(allTypes)-1:
		return ""
	}
	return describeTypes(types)
}
