package exactjson_test

import (
	"encoding/json"
	"testing"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

func TestCanonicalNumber(t *testing.T) {
	for in, want := range map[json.Number]json.Number{
		"1.0": "1", "10e-1": "1", "-0.0": "0", "1840.50": "1840.5", "0.0075": "0.0075",
		"-12E2": "-1200", "9007199254740993": "9007199254740993", "10e99999": "1e100000",
	} {
		if got := exactjson.CanonicalNumber(in); got != want {
			t.Errorf("CanonicalNumber(%s) = %s, want %s", in, got, want)
		}
	}
}

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		name, a, b string
		want       bool
	}{
		{"key order is no difference", `{"a":1,"b":[2.0]}`, `{"b":[2], "a":1}`, true},
		{"large integers differ", `9007199254740993`, `9007199254740992`, false},
		{"a string is not a number", `"1"`, `1`, false},
		{"trailing text is not JSON", `{} x`, `{}`, false},
	} {
		if got := exactjson.Equal([]byte(c.a), []byte(c.b)); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}
