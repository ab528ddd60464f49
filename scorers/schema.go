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

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/schema"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// AnswerJSON passes if the whole final answer is JSON that fits a JSON Schema,
// given as a string of JSON or as a value that encodes to one. Prose or a code
// fence around the JSON fails, as it would in a program that reads the answer.
func AnswerJSON(jsonSchema any) windtunnel.Scorer {
	compiled, err := compile(jsonSchema)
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
		return f.pass("the answer is JSON that fits the schema")
	}
}

func compile(spec any) (*schema.Schema, error) {
	raw, err := encode(spec)
	if err != nil {
		return nil, err
	}
	if raw[0] != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	var s jsonschema.Schema
	if err := json.Unmarshal(raw, &s); err != nil {
		return nil, err
	}
	if err := checkWords(&s); err != nil {
		return nil, err
	}
	return schema.Compile(raw)
}

// checkWords refuses an unknown keyword, which would let any answer pass, and
// an unknown type, which would let none.
func checkWords(s *jsonschema.Schema) error {
	if s == nil {
		return nil
	}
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
	children := slices.Concat(s.AllOf, s.AnyOf, s.OneOf, s.PrefixItems, s.ItemsArray, []*jsonschema.Schema{
		s.Not, s.If, s.Then, s.Else, s.Items, s.AdditionalItems, s.Contains, s.UnevaluatedItems,
		s.AdditionalProperties, s.PropertyNames, s.UnevaluatedProperties,
	})
	for _, named := range []map[string]*jsonschema.Schema{s.Properties, s.PatternProperties, s.Defs, s.Definitions, s.DependentSchemas} {
		children = slices.AppendSeq(children, maps.Values(named))
	}
	for _, child := range children {
		if err := checkWords(child); err != nil {
			return err
		}
	}
	return nil
}
