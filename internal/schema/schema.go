// Package schema checks JSON against JSON Schemas, exactly, compiling each once.
package schema

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// A Schema is compiled, and safe for concurrent use.
type Schema struct{ resolved *jsonschema.Resolved }

var compiled sync.Map // a schema's text to its *Schema

// Compile returns the schema that raw spells. It follows no remote reference.
func Compile(raw json.RawMessage) (*Schema, error) {
	if s, ok := compiled.Load(string(raw)); ok {
		return s.(*Schema), nil
	}
	var parsed jsonschema.Schema
	if err := json.Unmarshal(raw, &parsed); err != nil {
		return nil, err
	}
	// The validator refuses every value for a draft that it does not know by name.
	if strings.Contains(parsed.Schema, "/draft-0") {
		parsed.Schema = "http://json-schema.org/draft-07/schema#"
	} else {
		parsed.Schema = ""
	}
	resolved, err := parsed.Resolve(nil)
	if err != nil {
		return nil, err
	}
	s := &Schema{resolved}
	compiled.Store(string(raw), s)
	return s, nil
}

// Check reports how a value departs from the schema.
func (s *Schema) Check(raw json.RawMessage) error {
	var v any
	if err := exactjson.Unmarshal(raw, &v); err != nil {
		return fmt.Errorf("not JSON: %w", err)
	}
	return s.resolved.Validate(exactjson.MapNumbers(v, native))
}

// native gives the validator integers exactly, and fractions as the floats that
// it holds a schema's bounds in, so that 0.1 meets a minimum of 0.1.
func native(n json.Number) any {
	if i, err := exactjson.CanonicalNumber(n).Int64(); err == nil {
		return i
	}
	if f, err := n.Float64(); err == nil {
		return f
	}
	return n
}
