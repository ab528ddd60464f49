package schema

import (
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// keywords are the members of one schema.
type keywords map[string]gjson.Result

// An alternative is one way to meet a schema: a value must meet all its parts.
// Their references and unions have been followed already.
type alternative []keywords

// unknown stands for a schema that cannot be read. It rules nothing out.
var unknown = []alternative{{{"additionalProperties": gjson.Parse("true")}}}

// maxExpansion bounds the schemas that are followed and the alternatives that
// are kept for one value, since references may form a loop.
const maxExpansion = 256

// alternativesOf returns the ways to meet all of some schemas within root. It
// returns none if no value can.
func alternativesOf(root gjson.Result, schemas ...gjson.Result) []alternative {
	e := expander{root: root}
	return e.allOf(schemas)
}

type expander struct {
	root     gjson.Result
	followed int
}

func (e *expander) allOf(schemas []gjson.Result) []alternative {
	ways := []alternative{{}}
	for _, s := range schemas {
		ways = both(ways, e.expand(s))
	}
	return ways
}

func (e *expander) anyOf(schemas []gjson.Result) (ways []alternative) {
	for _, s := range schemas {
		ways = append(ways, e.expand(s)...)
	}
	return ways
}

func (e *expander) expand(s gjson.Result) []alternative {
	if e.followed++; e.followed > maxExpansion {
		return unknown
	}
	k := keywords(s.Map())
	if not := k["not"]; s.Type == gjson.False || not.Type == gjson.True || not.IsObject() && len(not.Map()) == 0 {
		return nil
	}
	ways := both([]alternative{{k}}, e.allOf(k["allOf"].Array()))
	if k["$ref"].Exists() || k["$dynamicRef"].Exists() {
		ways = both(ways, e.follow(k["$ref"].Str))
	}
	for _, union := range []string{"anyOf", "oneOf"} {
		if k[union].IsArray() {
			ways = both(ways, e.anyOf(k[union].Array()))
		}
	}
	// A conditional schema may not apply, so it can add names but rules nothing out.
	conditional := slices.Concat([]gjson.Result{k["if"], k["then"], k["else"]}, membersOf(k["dependentSchemas"]), membersOf(k["dependencies"]))
	ways = append(ways, both(ways, e.anyOf(slices.DeleteFunc(conditional, func(s gjson.Result) bool { return !s.IsObject() })))...)
	if k["nullable"].Bool() { // OpenAPI's spelling
		ways = append(ways, alternative{{"type": gjson.Parse(`"null"`)}})
	}
	return ways
}

// follow expands the target of a reference, if that is a JSON pointer into the root.
func (e *expander) follow(ref string) []alternative {
	ref, _ = url.PathUnescape(ref) // a malformed reference becomes empty, and so unknown
	steps := strings.Split(ref, "/")
	target := e.root
	for _, step := range steps[1:] {
		target = target.Get(gjson.Escape(strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")))
	}
	if steps[0] != "#" || !target.Exists() {
		return unknown
	}
	return e.expand(target)
}

// both returns the ways to meet one of left and one of right.
func both(left, right []alternative) (ways []alternative) {
	if len(left)*len(right) > maxExpansion {
		return unknown
	}
	for _, l := range left {
		for _, r := range right {
			ways = append(ways, slices.Concat(l, r))
		}
	}
	return ways
}

// membersOf returns the values of an object, in order.
func membersOf(object gjson.Result) (members []gjson.Result) {
	for _, member := range object.ForEach {
		members = append(members, member)
	}
	return members
}

var allTypes = []string{"string", "number", "integer", "boolean", "object", "array", "null"}

// types returns the types of value that the alternative allows. "integer" is
// among them wherever "number" is.
func (a alternative) types() []string {
	types := slices.Clone(allTypes)
	for _, k := range a {
		var named []string
		for _, name := range k["type"].Array() {
			named = append(named, name.Str)
		}
		if slices.Contains(named, "number") {
			named = append(named, "integer")
		}
		if slices.ContainsFunc(named, func(name string) bool { return slices.Contains(allTypes, name) }) {
			types = slices.DeleteFunc(types, func(name string) bool { return !slices.Contains(named, name) })
		}
	}
	return types
}

// typeOf returns the type of a decoded value whose numbers are canonical.
func typeOf(v any) string {
	switch v := v.(type) {
	case string:
		return "string"
	case bool:
		return "boolean"
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case json.Number:
		if strings.Contains(string(v), ".") || strings.Contains(string(v), "e-") {
			return "number"
		}
		return "integer"
	}
	return "null"
}

// required returns the names that an object must have.
func (a alternative) required() (names []string) {
	for _, k := range a {
		for _, name := range k["required"].Array() {
			if name.Type == gjson.String {
				names = append(names, name.Str)
			}
		}
	}
	return names
}

// names returns the names of an object's members that the alternative lists.
func (a alternative) names() []string {
	names := a.required()
	for _, k := range a {
		names = slices.AppendSeq(names, maps.Keys(k["properties"].Map()))
	}
	return names
}

// isOpen reports whether an object is meant to have members that are not listed.
// To JSON Schema it may unless it is closed, but generators such as pydantic
// close nothing, so a list of properties is taken to be the whole list.
func (a alternative) isOpen() bool {
	listed := false
	for _, k := range a {
		if len(k["patternProperties"].Map()) > 0 {
			return true
		}
		for _, others := range []gjson.Result{k["additionalProperties"], k["unevaluatedProperties"]} {
			if others.Exists() && others.Type != gjson.False {
				return true
			}
			listed = listed || others.Exists()
		}
		listed = listed || len(k["properties"].Map()) > 0
	}
	return !listed
}

// member returns the schemas that an object's member must meet.
func (a alternative) member(name string) (schemas []gjson.Result) {
	for _, k := range a {
		own, covered := k["properties"].Map()[name]
		if covered {
			schemas = append(schemas, own)
		}
		for pattern, s := range k["patternProperties"].ForEach {
			matches, err := regexp.MatchString(pattern.Str, name)
			if matches {
				schemas = append(schemas, s)
			}
			covered = covered || matches || err != nil // an expression that Go cannot read may match
		}
		if !covered {
			schemas = append(schemas, k["additionalProperties"])
		}
	}
	return schemas
}

// item returns the schemas that the item at index i of a list must meet.
func (a alternative) item(i int) (schemas []gjson.Result) {
	for _, k := range a {
		first, rest := k["prefixItems"].Array(), k["items"]
		if rest.IsArray() { // the spelling before draft 2020-12
			first, rest = rest.Array(), k["additionalItems"]
		}
		if i < len(first) {
			rest = first[i]
		}
		schemas = append(schemas, rest)
	}
	return schemas
}
