package schema_test

import (
	"testing"

	"github.com/windtunnel/windtunnel/internal/schema"
)

func TestPortable(t *testing.T) {
	const o = `{"type":"object",`
	for _, c := range []struct{ name, given, want string }{
		{"no schema is any object", ``, `{"type":"object"}`},
		{"a missing type is added", ` { "required": ["a"] }`, o + `"required":["a"]}`},
		{"true and false are spelt out", o + `"properties":{"z":true,"a":false}}`, o + `"properties":{"z":{},"a":{"not":{}}}}`},
		{"at any depth", o + `"$defs":{"l":{"anyOf":[true,{"items":true}]}},"additionalProperties":{"items":true}}`, o + `"$defs":{"l":{"anyOf":[{},{"items":{}}]}},"additionalProperties":{"items":{}}}`},
		{"flags and values stay", o + `"additionalProperties":false,"properties":{"items":{"default":true,"const":{"items":true},"maximum":9007199254740993}}}`, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.want == "" {
				c.want = c.given
			}
			if got := string(schema.Portable([]byte(c.given))); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
