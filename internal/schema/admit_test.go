package schema_test

import (
	"encoding/json"
	"testing"

	"github.com/windtunnel/windtunnel/internal/schema"
)

// A real server may offer a schema that a mock would refuse.
func TestWhatCannotBeReadRulesOutOnlyWhatIsPlain(t *testing.T) {
	for name, a := range map[string]string{
		"a reference to itself":         `{"$ref":"#/properties/a"}`,
		"a loop that branches":          `{"anyOf":[{"$ref":"#/properties/a"},{"allOf":[{"$ref":"#/properties/a"},{"$ref":"#/properties/a"}]}]}`,
		"a reference to nothing":        `{"$ref":"#/$defs/Gone"}`,
		"a reference to another file":   `{"$ref":"other.json#/properties/n"}`,
		"an expression that Go refuses": `{"pattern":"^(?!x)"}`,
		"a type of another language":    `{"type":"str"}`,
		"a schema that is no schema":    `"string"`,
	} {
		t.Run(name, func(t *testing.T) {
			raw := json.RawMessage(`{"properties":{"n":{"type":"integer"},"a":` + a + `}}`)
			if err := schema.Admits(raw, map[string]any{"a": "text"}, false); err != nil {
				t.Errorf("the value is refused: %v", err)
			}
			if schema.Admits(raw, map[string]any{"a": "text", "n": "text"}, false) == nil {
				t.Error("a string for the integer beside it is admitted")
			}
			if names := schema.NamesIn(raw); len(names.Listed) != 2 || !names.Open || names.OpenAtTop {
				t.Errorf("got %+v", names)
			}
		})
	}
}
