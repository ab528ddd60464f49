package scenariofile

import (
	"reflect"
	"time"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// Schema returns a JSON Schema of a scenario file, which gives an editor completion.
// A file can fit it and still be wrong: [Validate] checks more.
func Schema() []byte {
	d := definitions{}
	root := d.ofFields(fieldsOf(reflect.TypeFor[document]()))
	root["$schema"], root["title"] = "http://json-schema.org/draft-07/schema#", "Wind Tunnel scenario"
	root["patternProperties"] = keywords{"^" + anchorPrefix: keywords{}}
	root["definitions"] = d
	raw, _ := exactjson.Marshal(root) // it holds only maps, lists and text
	return append(exactjson.Indent(raw, ""), '\n')
}

type keywords = map[string]any

// definitions holds the parts of a schema that others refer to, by name.
type definitions map[string]keywords

// define returns a reference to a part, which it builds the first time.
func (d definitions) define(name string, build func() keywords) keywords {
	if _, ok := d[name]; !ok {
		d[name] = nil // a check holds checks
		d[name] = build()
	}
	return keywords{"$ref": "#/definitions/" + name}
}

func anyOf(schemas ...keywords) keywords { return keywords{"anyOf": schemas} }

func oneOrList(item keywords) keywords { return anyOf(keywords{"type": "array", "items": item}, item) }

// cellSchema describes a placeholder.
var cellSchema = keywords{"type": "string", "pattern": `\{\{.*\}\}`}

// of describes what [reader.decode] takes for a type.
func (d definitions) of(t reflect.Type) keywords {
	switch reflect.Zero(t).Interface().(type) {
	case value:
		return keywords{}
	case object:
		return keywords{"type": "object"}
	case checks:
		return kindsSchema(d, "check", checkKinds)
	case perturbations:
		return kindsSchema(d, "perturbation", perturbationKinds)
	case preconditions:
		return kindsSchema(d, "precondition", preconditionKinds)
	case caseList:
		return anyOf(keywords{"type": "string"}, oneOrList(keywords{"type": "object"}))
	case generatorMap:
		return d.of(reflect.TypeFor[map[string]generatorKeys]())
	case itemList:
		return keywords{"type": "array", "minItems": 2}
	case time.Duration:
		return keywords{"type": "string"}
	}
	if words := choices[t]; words != nil {
		return anyOf(keywords{"enum": words}, cellSchema)
	}
	switch t.Kind() {
	case reflect.Pointer:
		return d.of(t.Elem())
	case reflect.Slice:
		return oneOrList(d.of(t.Elem()))
	case reflect.Map:
		return keywords{"type": "object", "additionalProperties": d.of(t.Elem())}
	case reflect.Struct:
		return d.define(t.Name(), func() keywords { return d.ofStruct(t) })
	case reflect.Bool:
		return anyOf(keywords{"type": "boolean"}, cellSchema)
	case reflect.Int:
		return anyOf(keywords{"type": "integer"}, cellSchema)
	case reflect.Float64:
		return anyOf(keywords{"type": "number"}, cellSchema)
	default:
		// YAML reads 1840 as a number, and the reader takes its text.
		return d.define("text", func() keywords { return keywords{"type": []string{"string", "number", "boolean"}} })
	}
}

func (d definitions) ofStruct(t reflect.Type) keywords {
	whole := d.ofFields(fieldsOf(t))
	if takesTrue(t) {
		return anyOf(whole, keywords{"const": true})
	}
	if short, ok := shortOf(fieldsOf(t)); ok && short.typ.Kind() == reflect.Slice {
		return anyOf(whole, d.of(short.typ.Elem()))
	} else if ok {
		return anyOf(whole, d.of(short.typ))
	}
	return whole
}

func kindsSchema[T any](d definitions, name string, kinds []kind[T]) keywords {
	fields := make([]field, len(kinds))
	for i, k := range kinds {
		fields[i] = k.field
	}
	return oneOrList(d.define(name, func() keywords { return d.ofFields(fields) }))
}

func (d definitions) ofFields(fields []field) keywords {
	properties, required := keywords{}, []string{}
	for _, f := range fields {
		property := d.of(f.typ)
		property["description"], properties[f.key] = f.doc, property
		if f.required {
			required = append(required, f.key)
		}
	}
	return keywords{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}
