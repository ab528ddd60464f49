package scorers

import (
	"encoding/json"
	"reflect"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/secret"
)

// decode returns a JSON value in which equal numbers are spelt alike. Text that
// is not JSON comes back as a string.
func decode(raw []byte) any {
	var v any
	if exactjson.Unmarshal(raw, &v) != nil {
		return string(raw)
	}
	return exactjson.MapNumbers(v, func(n json.Number) any { return exactjson.CanonicalNumber(n) })
}

// project drops from got, in place, the members that want does not speak of.
func project(got, want any) any {
	switch got := got.(type) {
	case map[string]any:
		if want, ok := want.(map[string]any); ok {
			for key := range got {
				if wanted, ok := want[key]; ok {
					got[key] = project(got[key], wanted)
				} else {
					delete(got, key)
				}
			}
		}
	case []any:
		if want, ok := want.([]any); ok {
			for i := range min(len(got), len(want)) {
				got[i] = project(got[i], want[i])
			}
		}
	}
	return got
}

// distance counts the members in which two decoded values differ.
func distance(want, got any) int {
	w, wantObject := want.(map[string]any)
	g, gotObject := got.(map[string]any)
	if !wantObject || !gotObject {
		if reflect.DeepEqual(want, got) {
			return 0
		}
		return len(w) + 1
	}
	n := 0
	for key := range g {
		if _, ok := w[key]; !ok {
			n++
		}
	}
	for key := range w {
		if member, ok := g[key]; ok {
			n += distance(w[key], member)
		} else {
			n++
		}
	}
	return n
}

// diff shows where two decoded values differ, as JSON that is safe to log. Path leads to them, and may be empty.
func diff(path string, want, got any) string {
	// Mask first: a diff may cut a long string, and a credential with it.
	masked := func(v any) any {
		raw, _ := exactjson.Marshal(v) // it was decoded from JSON
		return decode(secret.MaskJSON(raw))
	}
	differences := exactjson.Differences(path, masked(want), masked(got))
	if len(differences) == 0 {
		return "only in a credential"
	}
	lines := make([]string, len(differences))
	for i, d := range differences[:min(len(lines), mostListed)] {
		lines[i] = display.Line(d.String(), 300)
	}
	return "(-want +got):\n" + listed(lines, "\n")
}
