package scorers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// checkMembers returns an error if a check names a member that a JSON document
// lacks, and the document has one that is spelt almost alike. A check of a member
// that is not there can pass whatever the agent did. Names with digits are ids, of
// which one is often like the next.
func checkMembers(names []string, document json.RawMessage) error {
	members := membersOf(decode(document))
	for _, name := range names {
		if _, ok := slices.BinarySearch(members, name); ok || strings.ContainsAny(name, "0123456789") {
			continue
		}
		if i := slices.IndexFunc(members, func(m string) bool { return english.Slip(name, m) && !slices.Contains(names, m) }); i >= 0 {
			return fmt.Errorf("it has no member %q; did you mean %q?", name, members[i])
		}
	}
	return nil
}

// checkFields is [checkMembers] for the fields of v, which was decoded from a document.
func checkFields(v any, document json.RawMessage) error {
	encoded, _ := exactjson.Marshal(v) // what cannot be encoded names no field
	// Decoding ignores case.
	return checkMembers(membersOf(decode(bytes.ToLower(encoded))), bytes.ToLower(document))
}

// membersOf returns the names of a decoded value's members at any depth, sorted.
func membersOf(v any) []string {
	names := map[string]bool{}
	var walk func(any)
	walk = func(v any) {
		switch v := v.(type) {
		case map[string]any:
			for name, member := range v {
				names[name] = true
				walk(member)
			}
		case []any:
			for _, item := range v {
				walk(item)
			}
		}
	}
	walk(v)
	return slices.Sorted(maps.Keys(names))
}

// pathPart finds a name in a gjson path, in its group. It passes over a query's value and a modifier.
var pathPart = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[=<>%]~?\s*[\w-]+|@\w+|((?:[\pL\pN_-]|\\.)+)`)

// namesIn returns the names of the members that a gjson path goes through or asks about.
func namesIn(path string) []string {
	var names []string
	for _, m := range pathPart.FindAllStringSubmatch(path, -1) {
		if m[1] != "" {
			names = append(names, strings.ReplaceAll(m[1], `\`, ""))
		}
	}
	return names
}
