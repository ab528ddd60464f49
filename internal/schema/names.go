package schema

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
)

// Names are the names of arguments that some input schemas list, at any depth.
type Names struct {
	// Listed says of each name whether it can hold more than true, false and null.
	Listed map[string]bool
	// Open says that a schema allows other names somewhere, and OpenAtTop that
	// it does among the arguments themselves.
	Open, OpenAtTop bool
}

// NamesIn returns the names that tools with these input schemas take.
func NamesIn(inputSchemas ...json.RawMessage) Names {
	names := Names{Listed: map[string]bool{}}
	for _, raw := range inputSchemas {
		root := gjson.ParseBytes(raw)
		names.OpenAtTop = names.OpenAtTop || slices.ContainsFunc(alternativesOf(root, root), alternative.isOpen)
		names.add(root, root, map[string]bool{})
	}
	return names
}

// add adds the names within s, unless the same text has been seen already.
func (n *Names) add(root, s gjson.Result, seen map[string]bool) {
	if seen[s.Raw] {
		return
	}
	seen[s.Raw] = true
	for _, way := range alternativesOf(root, s) {
		if slices.ContainsFunc(way, func(k keywords) bool { return k["enum"].Exists() || k["const"].Exists() }) {
			continue
		}
		var inner []gjson.Result
		if slices.Contains(way.types(), "object") {
			n.Open = n.Open || way.isOpen()
			for _, name := range way.names() {
				n.Listed[name] = n.Listed[name] || slices.ContainsFunc(alternativesOf(root, way.member(name)...), holdsMoreThanFlags)
			}
			for _, k := range way {
				inner = slices.Concat(inner, membersOf(k["properties"]), membersOf(k["patternProperties"]), k["additionalProperties"].Array())
			}
		}
		if slices.Contains(way.types(), "array") {
			for _, k := range way {
				inner = slices.Concat(inner, k["items"].Array(), k["prefixItems"].Array(), k["additionalItems"].Array())
			}
			n.Open = n.Open || len(inner) == 0
		}
		for _, s := range inner {
			n.add(root, s, seen)
		}
	}
}

func holdsMoreThanFlags(way alternative) bool {
	return slices.ContainsFunc(way.types(), func(name string) bool { return name != "boolean" && name != "null" })
}
