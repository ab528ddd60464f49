package scorers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/schema"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// AnswerJSON passes if the whole final answer is JSON that fits a JSON Schema,
// given as a string of JSON or as a value that encodes to one. Prose or a code
// fence around the JSON fails, as it would in a program that reads the answer.
func AnswerJSON(jsonSchema any) windtunnel.Scorer {
	compiled, properties, err := compile(jsonSchema)
	if err != nil {
		return miswritten("AnswerJSON", fmt.Errorf("reading the schema: %w", err))
	}
	return func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		f, answer := wanting(windtunnel.KindAnswer, "JSON that fits the schema"), t.Answer()
		if err := exactjson.Unmarshal([]byte(answer), new(any)); err != nil {
			return f.got(answer).fail("the answer is not JSON (%s): %s", display.Line(err.Error(), 100), display.Quote(answer, 300))
		}
		if err := compiled.Check(json.RawMessage(answer)); err != nil {
			return f.got(answer).fail("the answer does not fit the schema: %s", display.Line(err.Error(), 600))
		}
		if err := checkMembers(properties, membersOf(gjson.Parse(answer))); err != nil {
			return undecided("the schema may not apply to the answer: %w", err)
		}
		return f.pass("the answer is JSON that fits the schema")
	}
}

// compile returns a schema, and the names of the properties that it has at any depth.
func compile(spec any) (*schema.Schema, []string, error) {
	raw, err := encode(spec)
	if err != nil {
		return nil, nil, err
	}
	if raw[0] != '{' {
		return nil, nil, errors.New("it is not a JSON object")
	}
	var root jsonschema.Schema
	if err := json.Unmarshal(raw, &root); err != nil {
		return nil, nil, err
	}
	var properties []string
	older := false // the schema has keywords that the latest draft ignores
	for _, s := range withSubschemas(&root) {
		if err := checkWords(s); err != nil {
			return nil, nil, err
		}
		properties = slices.AppendSeq(properties, maps.Keys(s.Properties))
		older = older || len(s.ItemsArray)+len(s.DependencySchemas)+len(s.DependencyStrings) > 0
	}
	if older && root.Schema == "" {
		raw = append([]byte(`{"$schema":"http://json-schema.org/draft-07/schema#",`), raw[1:]...)
	}
	slices.Sort(properties)
	compiled, err := schema.Compile(raw)
	return compiled, properties, err
}

// checkWords refuses an unknown keyword, which would let any answer pass, and
// an unknown type, which would let none.
func checkWords(s *jsonschema.Schema) error {
	for _, keyword := range slices.Sorted(maps.Keys(s.Extra)) {
		if !strings.HasPrefix(keyword, "x-") {
			return fmt.Errorf("unknown keyword %q; start an annotation of your own with x-", keyword)
		}
	}
	for _, name := range append([]string{s.Type}, s.Types...) {
		if !slices.Contains([]string{"", "null", "boolean", "object", "array", "number", "integer", "string"}, name) {
			return fmt.Errorf("unknown type %q", name)
		}
	}
	return nil
}

// withSubschemas returns s and every schema within it.
func withSubschemas(s *jsonschema.Schema) []*jsonschema.Schema {
	if s == nil {
		return nil
	}
	children := slices.Concat(s.AllOf, s.AnyOf, s.OneOf, s.PrefixItems, s.ItemsArray, []*jsonschema.Schema{
		s.Not, s.If, s.Then, s.Else, s.Items, s.AdditionalItems, s.Contains, s.UnevaluatedItems,
		s.AdditionalProperties, s.PropertyNames, s.UnevaluatedProperties,
	})
	for _, named := range []map[string]*jsonschema.Schema{s.Properties, s.PatternProperties, s.Defs, s.Definitions, s.DependentSchemas} {
		children = slices.AppendSeq(children, maps.Values(named))
	}
	all := []*jsonschema.Schema{s}
	for _, child := range children {
		all = append(all, withSubschemas(child)...)
	}
	return all
}
