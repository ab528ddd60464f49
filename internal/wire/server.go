package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// An Asked is a request as a server reads it.
type Asked struct {
	Model  string
	Stream bool
	// Messages begins with the system prompt, wherever the format keeps it.
	// Content that is not text stands in it as a digest.
	Messages []windtunnel.Message
	// Tools are those with a name.
	Tools []windtunnel.Tool
	// Namespaces has the tools in each namespace. The namespace itself is among Tools.
	Namespaces map[string][]windtunnel.Tool
	// Settings are the other members, as they came.
	Settings map[string]any
}

// DecodeRequest reads a request.
func (f *Format) DecodeRequest(body []byte) (Asked, error) {
	doc, err := parse(body)
	if err != nil {
		return Asked{}, err
	}
	entries, err := f.entries(doc)
	if err != nil {
		return Asked{}, err
	}
	a := Asked{
		Model: doc.Get("model").Str, Stream: doc.Get("stream").Bool(),
		Namespaces: map[string][]windtunnel.Tool{},
		Settings:   members(doc, "model", "stream", "system", "instructions", "tools", f.conversation),
	}
	if system := shown(doc.Get("system")) + shown(doc.Get("instructions")); system != "" {
		a.Messages = append(a.Messages, windtunnel.Message{Role: "system", Content: system})
	}
	for _, entry := range entries {
		a.Messages = append(a.Messages, f.decodeEntry(entry)...)
		if f == Responses { // a tool search adds tools in the course of a conversation
			a.addNamespaces(entry.Get("tools"))
		}
	}
	a.addNamespaces(doc.Get("tools"))
	for i, tool := range doc.Get("tools").Array() {
		if function := tool.Get("function"); function.IsObject() {
			tool = function
		}
		if tool.Get("name").Str != "" {
			a.Tools = append(a.Tools, decodeTool(tool))
		} else {
			a.Settings[fmt.Sprintf("tools[%d]", i)] = raw(tool)
		}
	}
	return a, nil
}

func decodeTool(tool gjson.Result) windtunnel.Tool {
	schema := cmp.Or(tool.Get("parameters").Raw, tool.Get("input_schema").Raw)
	return windtunnel.Tool{Name: tool.Get("name").Str, Description: tool.Get("description").Str, InputSchema: json.RawMessage(schema)}
}

// entries returns a request's conversation as it was sent.
func (f *Format) entries(doc gjson.Result) ([]gjson.Result, error) {
	switch list := doc.Get(f.conversation); {
	case list.IsArray():
		return list.Array(), nil
	case f == Responses && list.Type == gjson.String:
		return []gjson.Result{gjson.Parse(`{"role":"user","content":` + list.Raw + `}`)}, nil
	case f == Responses && list.Type == gjson.Null: // a stored prompt or response stands for it
		return nil, nil
	}
	return nil, fmt.Errorf("the request has no list %q", f.conversation)
}

// Plant returns a request with history before the last user message for which
// is reports true, or nil if there is none. All else stays as it was sent.
func (f *Format) Plant(body []byte, history []windtunnel.Message, is func(text string) bool) []byte {
	doc := gjson.ParseBytes(body)
	entries, _ := f.entries(doc)
	for i, entry := range slices.Backward(entries) {
		// An entry with results decodes to more, and must stay next to their calls.
		if m := f.decodeEntry(entry); len(m) != 1 || m[0].Role != "user" || !is(m[0].Content) {
			continue
		}
		var list []json.RawMessage
		for j, entry := range entries {
			if j == i {
				for _, planted := range f.encodeEntries(history, Dialect{}) {
					list = append(list, encode(planted))
				}
			}
			list = append(list, raw(entry))
		}
		request := members(doc)
		request[f.conversation] = list
		return encode(request)
	}
	return nil
}

// EncodeResponse returns the body of a whole response.
func (f *Format) EncodeResponse(id, model string, step windtunnel.Step) []byte {
	body := f.encodeResponse(id, step)
	body["model"] = model
	return encode(body)
}

// EncodeError returns the body of a refusal, in a shape that both vendors' SDKs read.
func EncodeError(status int, message string) []byte {
	kind := "invalid_request_error"
	switch {
	case status == http.StatusTooManyRequests:
		kind = "rate_limit_error"
	case status >= 500:
		kind = "api_error"
	}
	return encode(object{"type": "error", "error": object{"type": kind, "message": message, "code": nil, "param": nil}})
}
