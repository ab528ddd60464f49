package exactjson_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

func decode(t rapid.TB, raw []byte) (v any) {
	if err := exactjson.Unmarshal(raw, &v); err != nil {
		t.Fatalf("%s: %v", raw, err)
	}
	return v
}

func anyValue(depth int) *rapid.Generator[any] {
	scalar := rapid.SampledFrom([]any{nil, true, 1, 2, "a"})
	if depth == 0 {
		return scalar
	}
	inner, names := anyValue(depth-1), rapid.SampledFrom([]string{"0", "1", "a.b"})
	return rapid.OneOf(scalar, rapid.SliceOfN(inner, 0, 4).AsAny(), rapid.MapOfN(names, inner, 0, 3).AsAny())
}

func TestUndoTakesADeltaBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, _ := exactjson.Marshal(anyValue(3).Draw(t, "before"))
		after, _ := exactjson.Marshal(anyValue(3).Draw(t, "after"))
		undone := after
		if was, is := exactjson.Delta(before, after); was != nil {
			undone, _ = exactjson.Marshal(exactjson.Undo(decode(t, after), decode(t, was), decode(t, is)))
		}
		if !exactjson.Equal(undone, before) {
			t.Errorf("got %s back from %s, want %s", undone, after, before)
		}
	})
}

func TestDifferences(t *testing.T) {
	for name, c := range map[string]struct{ root, a, b, want string }{
		"a member is named by its path":   {"", `{"a":{"n":1,"same":2}}`, `{"a":{"n":"1","same":2}}`, `- "a.n": 1|+ "a.n": "1"`},
		"an added item moves no other":    {"log", `["a","b","c"]`, `["x","a","b","c"]`, `+ "log.0": "x"`},
		"a missing member is shown whole": {"", `{"a":{"b":[null]}}`, `{}`, `- "a": {"b":[null]}`},
		"null is a value":                 {"", `null`, `[1]`, `- null|+ [1]`},
		"equal values have no line":       {"", `[{"a":1}]`, `[{"a":1}]`, ""},
	} {
		var lines []string
		for _, d := range exactjson.Differences(c.root, decode(t, []byte(c.a)), decode(t, []byte(c.b))) {
			lines = append(lines, d.String())
		}
		if got := strings.Join(lines, "|"); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
