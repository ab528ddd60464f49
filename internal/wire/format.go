// Package wire reads and writes the three formats in which agents talk to
// models: Chat Completions, Responses and Messages. Each [Format] has a client's
// side and a server's. JSON stays raw throughout, so numbers stay exact.
//
// A stream is only a way to carry a response: it is assembled into the body
// that the provider would have sent whole, and made from such a body.
//
// The package also has the client's side of MCP, in which agents talk to tools.
package wire

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// AnyModel is the model that a client names when a stand-in needs no name.
const AnyModel = "stand-in"

// A Format is one way to ask a model.
type Format struct {
	Name   string
	Vendor *Vendor
	Path   string // below the vendor's base URL

	// named has the paths, in requests and responses, of the objects whose name is a tool's. A # is each item of a list.
	named []string

	encodeRequest  func(Request) object // without the members that are the same in all formats
	encodeTool     func(windtunnel.Tool) object
	decodeResponse func(gjson.Result) (Response, error)

	conversation   string // the member of a request that holds it
	decodeEntry    func(gjson.Result) []windtunnel.Message
	encodeEntries  func([]windtunnel.Message, Dialect) []object
	encodeResponse func(id string, step windtunnel.Step) object
	stream         func(gjson.Result) []Event
	assemble       func([]Event) (any, error)
}

// excerptLimit is how much of a body an error shows.
const excerptLimit = 500

// An object is a JSON object that is being built.
type object = map[string]any

// parse reads a JSON object.
func parse(body []byte) (gjson.Result, error) {
	text := string(body)
	if disk.TooDeep(text) {
		return gjson.Result{}, disk.ErrTooDeep
	}
	if doc := gjson.Parse(text); doc.IsObject() && json.Valid(body) {
		return doc, nil
	}
	return gjson.Result{}, fmt.Errorf("the body is not a JSON object: %s", display.Quote(text, excerptLimit))
}

// members returns an object's members as they are, except those named and those that are null.
func members(v gjson.Result, except ...string) object {
	o := object{}
	if v.IsObject() {
		for key, value := range v.ForEach {
			if value.Type != gjson.Null && !slices.Contains(except, key.Str) {
				o[key.Str] = raw(value)
			}
		}
	}
	return o
}

func raw(v gjson.Result) json.RawMessage {
	if !v.Exists() {
		return nil
	}
	return json.RawMessage(v.Raw)
}

// encode marshals a value whose raw parts are known to be valid.
func encode(v any) json.RawMessage {
	data, _ := exactjson.Marshal(v)
	return data
}
