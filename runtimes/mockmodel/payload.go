package mockmodel

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/secret"
)

var (
	// structural are the members of a request or a response whose strings a
	// client reads as ids or enums, or sends back unread.
	structural = []string{
		"route", "role", "type", "object", "status", "finish_reason", "stop_reason", "reason", "code",
		"id", "call_id", "signature", "encrypted_content",
	}
	// naming are the members that name a model or a tool.
	naming = []string{"model", "name", "namespace"}
	// freeForm are the members whose objects are the user's own, names and all.
	freeForm = []string{"input", "arguments", "input_schema", "parameters", "metadata"}
)

// A payload is a part of a request or a response that may hold a credential.
type payload struct {
	at     gjson.Result
	isName bool
	text   string          // if it is a string that holds no JSON
	value  json.RawMessage // otherwise
}

// appendPayloads adds the payloads of v, which is the value of the named member.
func appendPayloads(all []*payload, name string, v gjson.Result) []*payload {
	switch {
	case v.IsObject() && slices.Contains(freeForm, name):
		return append(all, &payload{at: v, value: []byte(v.Raw)})
	case v.Type == gjson.JSON:
		v.ForEach(func(key, member gjson.Result) bool {
			if name == "settings" && member.IsObject() {
				key.Str = freeForm[0]
			}
			all = appendPayloads(all, key.Str, member)
			return true
		})
		return all
	case v.Type != gjson.String || slices.Contains(structural, name):
		return all
	case secret.IsJSON(v.Str):
		return append(all, &payload{at: v, value: []byte(v.Str)})
	}
	return append(all, &payload{at: v, isName: slices.Contains(naming, name), text: v.Str})
}

// A document is the JSON of a request's [content] or of a response, and its payloads.
type document struct {
	raw      json.RawMessage
	payloads []*payload
}

func newDocument(raw json.RawMessage) *document {
	return &document{raw, appendPayloads(nil, "", gjson.ParseBytes(raw))}
}

// newResponseDocument takes all of a response for payload if its route is not one of the known formats.
func newResponseDocument(route string, raw json.RawMessage) *document {
	if raw = exactjson.AppendCompact(nil, raw); strings.Contains(route, " ") {
		return &document{raw, appendPayloads(nil, freeForm[0], gjson.ParseBytes(raw))}
	}
	return newDocument(raw)
}

// maskDocuments masks the payloads of all the documents together.
func maskDocuments(m *secret.Masker, documents ...*document) {
	var names, texts []*string
	var values []*json.RawMessage
	for _, d := range documents {
		for _, p := range d.payloads {
			switch {
			case p.value != nil:
				values = append(values, &p.value)
			case p.isName:
				names = append(names, &p.text)
			default:
				texts = append(texts, &p.text)
			}
		}
	}
	m.MaskAll(texts, values)
	m.MaskNames(names)
	for _, d := range documents {
		d.splice()
	}
}

// splice puts the payloads that have changed into the JSON.
func (d *document) splice() {
	var edits []exactjson.Edit
	for _, p := range d.payloads {
		if text := p.text + string(p.value); p.at.Type != gjson.String {
			edits = append(edits, exactjson.Edit{At: p.at, With: p.value})
		} else if text != p.at.Str {
			edits = append(edits, exactjson.Edit{At: p.at, With: exactjson.String(text)})
		}
	}
	d.raw, d.payloads = exactjson.Splice(d.raw, edits), nil
}
