package mockmcp

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/schema"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A ToolOption adds to a tool's definition.
type ToolOption func(*windtunnel.Tool)

// WithEffect gives a tool its effect class, for policies, sweeps and triage.
// Clients are offered it as MCP's hints, such as readOnlyHint.
func WithEffect(e windtunnel.Effect) ToolOption {
	return func(t *windtunnel.Tool) { t.Effect = e }
}

// Idempotent declares that repeating a call with the same arguments changes
// nothing more, so a fault sweep does not take a retry for a second write.
func Idempotent() ToolOption {
	return func(t *windtunnel.Tool) { t.Idempotent = true }
}

// WithSchema replaces the input schema that [Tool] infers, to add an enum, say.
func WithSchema(schema string) ToolOption {
	return func(t *windtunnel.Tool) { t.InputSchema = json.RawMessage(schema) }
}

// Tool adds a typed tool. Its input schema is inferred from In, a struct or a
// map: a field is required unless it is tagged omitempty or omitzero, and a
// `jsonschema:"…"` tag describes it. Arguments against the schema are rejected
// before f runs.
//
// The agent reads a string result as text and any other as JSON. An error is
// the tool's own, and the agent reads its text. A panic makes the trial INVALID.
func Tool[In, Out any](s *Server, name, description string, f func(context.Context, In) (Out, error), opts ...ToolOption) {
	inputSchema, err := schemaOf(reflect.TypeFor[In]())
	if err != nil {
		s.errs = append(s.errs, fmt.Errorf("tool %q: %w", name, err))
		return
	}
	tool := windtunnel.Tool{Name: name, Description: description, InputSchema: inputSchema}
	s.add(tool, func(ctx context.Context, args json.RawMessage) (windtunnel.ToolResult, error) {
		in, err := decode[In](args)
		if err != nil {
			rejected := toolError(fmt.Errorf("invalid arguments: %w", err))
			rejected.Rejected = true
			return rejected, nil
		}
		out, err := f(ctx, in)
		if err != nil {
			return toolError(err), nil
		}
		value, err := exactjson.Marshal(out)
		if err != nil {
			return windtunnel.ToolResult{}, fmt.Errorf("encoding its result: %w", err)
		}
		return windtunnel.ToolResult{Value: value}, nil
	}, opts)
}

// RawTool adds a tool with a JSON Schema of your own, whose arguments and result
// stay JSON. Otherwise it is like [Tool].
func RawTool(s *Server, name, description, schema string, f func(ctx context.Context, args json.RawMessage) (json.RawMessage, error), opts ...ToolOption) {
	Tool(s, name, description, f, append([]ToolOption{WithSchema(schema)}, opts...)...)
}

func toolError(err error) windtunnel.ToolResult {
	return windtunnel.ToolResult{Value: exactjson.String(err.Error()), IsError: true}
}

func decode[In any](args json.RawMessage) (In, error) {
	var in In
	err := exactjson.Unmarshal(args, &in)
	if err == nil {
		return in, nil
	}
	// 2.0 is an integer to a schema, but not to encoding/json.
	plain, err := exactjson.Canonical(args)
	if err != nil {
		return in, err
	}
	var again In
	err = exactjson.Unmarshal(plain, &again)
	return again, err
}

var inferred sync.Map // a reflect.Type to its schema

func schemaOf(t reflect.Type) (json.RawMessage, error) {
	if raw, ok := inferred.Load(t); ok {
		return raw.(json.RawMessage), nil
	}
	if t.Kind() == reflect.Pointer {
		return schemaOf(t.Elem())
	}
	rawJSON := reflect.TypeFor[json.RawMessage]()
	if t == rawJSON || t.Kind() == reflect.Interface {
		return json.RawMessage(`{"type":"object"}`), nil
	}
	s, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		rawJSON: {}, reflect.TypeFor[json.Number](): {Type: "number"},
	}})
	if err != nil {
		return nil, err
	}
	if t.Kind() == reflect.Map {
		s.Type, s.Types = "object", nil
	}
	if s.Type != "object" {
		return nil, fmt.Errorf("its input is %v, and must be a struct or a map, since arguments are a JSON object", t)
	}
	if t.Kind() == reflect.Struct && s.Properties == nil {
		s.Properties = map[string]*jsonschema.Schema{} // some providers refuse an object schema without them
	}
	raw, err := exactjson.Marshal(s)
	if err != nil {
		return nil, err
	}
	raw = schema.Portable(raw)
	inferred.Store(t, raw)
	return raw, nil
}
