package scorers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// checkMembers returns an error if a check names a member that is not among some
// sorted members, and one of those is spelt almost alike. A check of a member that
// is not there can pass whatever the agent did. Names with digits are ids, of which
// one is often like the next.
func checkMembers(names, members []string) error {
	for _, name := range names {
		if _, ok := slices.BinarySearch(members, name); ok || strings.ContainsAny(name, "0123456789") {
			continue
		}
		if i := slices.IndexFunc(members, func(m string) bool { return english.Slip(name, m) && !slices.Contains(names, m) }); i >= 0 {
			return fmt.Errorf("it has no member %q; did you mean %q? If it is meant to be absent, decode what holds it into a map", name, members[i])
		}
	}
	return nil
}

// checkFields is [checkMembers] for the fields of v, which was decoded from a document.
func checkFields(v any, document json.RawMessage) error {
	encoded, _ := exactjson.Marshal(v) // what cannot be encoded names no field
	// Decoding ignores case.
	return checkMembers(membersOf(gjson.ParseBytes(bytes.ToLower(encoded))), membersOf(gjson.ParseBytes(bytes.ToLower(document))))
}

// membersOf returns the names of a value's members at any depth, sorted.
func membersOf(v gjson.Result) []string {
	names := map[string]bool{}
	var walk func(name, v gjson.Result) bool
	walk = func(name, v gjson.Result) bool {
		if name.Type == gjson.String {
			names[name.Str] = true
		}
		if v.Type == gjson.JSON {
			v.ForEach(walk)
		}
		return true
	}
	walk(gjson.Result{}, v)
	return slices.Sorted(maps.Keys(names))
}
