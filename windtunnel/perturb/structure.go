package perturb

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// Results are edited as raw JSON, so what a fault leaves alone keeps its order and its digits.

// structure parses text, and reports whether it is a JSON object or list.
func structure(text string) (gjson.Result, bool) {
	v := gjson.Parse(text)
	return v, v.Type == gjson.JSON && gjson.Valid(text)
}

type member struct {
	key   string
	value gjson.Result
}

// members returns an object's members in order, and nil for any other value.
func members(v gjson.Result) []member {
	if !v.IsObject() {
		return nil
	}
	var all []member
	for key, value := range v.ForEach {
		all = append(all, member{key.Str, value})
	}
	return all
}

// with sets a member, in place if its key is there.
func with(all []member, m member) []member {
	if i := slices.IndexFunc(all, func(other member) bool { return other.key == m.key }); i >= 0 {
		all[i] = m
		return all
	}
	return append(all, m)
}

func object(all []member) string {
	parts := make([]string, len(all))
	for i, m := range all {
		parts[i] = string(exactjson.String(m.key)) + ":" + m.value.Raw
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func list(items []gjson.Result) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = item.Raw
	}
	return "[" + strings.Join(parts, ",") + "]"
}
