package dialect

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/windtunnel/windtunnel/internal/jsonview"
)

var schemaMembers = []string{"parameters", "input_schema", "inputSchema", "parameters_json_schema", "parametersJsonSchema", "arguments"}

// isDefinition reports whether o defines a tool, where it might be a result.
func isDefinition(o jsonview.Object) bool {
	return o.Text("type") == "function" && o.Has("function", "name") ||
		o.Has("function_declarations", "functionDeclarations", "toolSpec") ||
		o.Has("name") && (o.Has("input_schema") || o.Has("parameters") && o.Has("description"))
}

// ReadTools adds a tool definition, or a list of them.
func (x *Exchange) ReadTools(v jsonview.Value) {
	v = jsonview.Unquote(v)
	if v.IsArray() {
		for item := range v.Values() {
			x.ReadTools(item)
		}
		return
	}
	o := jsonview.Members(v)
	if inner := o.Get("function", "custom", "toolSpec", "function_declarations", "functionDeclarations", "json_schema", "tools"); inner.Exists() {
		x.ReadTools(inner)
		return
	}
	name, kind := o.Text("name"), o.Text("type")
	switch {
	case len(o) == 0:
	case name == "" || kind != "" && kind != "function" && kind != "custom" && kind != "tool" && !o.Has(schemaMembers...):
		x.Notes.Add("left out the provider's own tool %s", cmp.Or(name, kind, o[0].Name))
	default:
		x.Tools = append(x.Tools, Tool{
			Name:         name,
			Description:  o.Get("description").Str,
			InputSchema:  schema(o.Get(schemaMembers...)),
			ResultSchema: schema(o.Get("result_schema", "output_schema", "outputSchema")),
		})
	}
}

// geminiType finds a type in Gemini's capitals, which JSON Schema does not know.
var geminiType = regexp.MustCompile(`"type"\s*:\s*"(?:OBJECT|STRING|NUMBER|INTEGER|BOOLEAN|ARRAY|NULL)"`)

func schema(v jsonview.Value) json.RawMessage {
	v = jsonview.Unquote(v)
	if o := jsonview.Members(v); len(o) == 1 && o.Has("json", "jsonSchema") {
		v = jsonview.Unquote(o[0].Value) // Bedrock, and the Vercel AI SDK
	}
	if !v.IsObject() {
		return nil
	}
	if strings.Contains(v.Raw, `"OBJECT"`) {
		return geminiType.ReplaceAllFunc([]byte(v.Raw), bytes.ToLower)
	}
	return json.RawMessage(v.Raw)
}
