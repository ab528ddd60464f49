package wire

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A Request is what a model is asked.
type Request struct {
	windtunnel.ModelRequest
	Model             string
	Temperature, TopP *float64
	MaxTokens         int
	ReasoningEffort   string
	Extra             map[string]any // further members of the body
	Dialect           Dialect
}

// EncodeRequest returns the body of a request for a whole response.
func (f *Format) EncodeRequest(r Request) (json.RawMessage, error) {
	if r.ForceTool != "" {
		// Many servers ignore a choice by name, but all know "any tool".
		i := slices.IndexFunc(r.Tools, func(t windtunnel.Tool) bool { return t.Name == r.ForceTool })
		if i < 0 {
			return nil, fmt.Errorf("ForceTool names %q, which is not among the request's tools", r.ForceTool)
		}
		r.Tools = r.Tools[i : i+1]
	}
	body := f.encodeRequest(r)
	body["model"] = r.Model
	if len(r.Tools) > 0 {
		tools := make([]object, len(r.Tools))
		for i, tool := range r.Tools {
			if len(tool.InputSchema) == 0 {
				tool.InputSchema = json.RawMessage(`{"type":"object","properties":{}}`)
			}
			tools[i] = f.encodeTool(tool)
		}
		body["tools"] = tools
	}
	if r.Temperature != nil {
		body["temperature"] = *r.Temperature
	}
	if r.TopP != nil {
		body["top_p"] = *r.TopP
	}
	if err := addExtra(body, r); err != nil {
		return nil, err
	}
	return exactjson.Marshal(body)
}

// ownMembers make up the conversation, so an extra member may not replace them.
var ownMembers = []string{"model", "messages", "input", "system", "instructions", "tools"}

// addExtra merges r.Extra into a request's body. It refuses to change a setting
// that r has, since the saved run would then claim one that the model never got.
func addExtra(body object, r Request) error {
	if len(r.Extra) == 0 {
		return nil
	}
	var extra object
	data, err := exactjson.Marshal(r.Extra)
	if err == nil {
		err = exactjson.Unmarshal(data, &extra)
	}
	if err != nil {
		return fmt.Errorf("the extra members of the request are not JSON: %w", err)
	}
	for _, name := range ownMembers {
		if _, ok := extra[name]; ok {
			return fmt.Errorf("the extra member %q is one that the client writes itself", name)
		}
	}
	fixed := []string{"temperature", "top_p", "reasoning_effort", "effort"} // in the body only if r has them
	if r.MaxTokens > 0 {
		fixed = append(fixed, "max_tokens", "max_completion_tokens", "max_output_tokens")
	}
	return merge(body, extra, fixed)
}

// merge copies from into body, object by object. A null removes a member.
func merge(body, from object, fixed []string) error {
	for _, name := range slices.Sorted(maps.Keys(from)) {
		old, exists := body[name]
		oldObject, wasObject := old.(object)
		newObject, isObject := from[name].(object)
		switch _, holdsEffort := oldObject["effort"]; {
		case wasObject && isObject:
			if err := merge(oldObject, newObject, fixed); err != nil {
				return err
			}
		case exists && slices.Contains(fixed, name) || holdsEffort:
			return fmt.Errorf("the extra member %q is also set in the Config; set it in one place", name)
		case from[name] == nil:
			delete(body, name)
		default:
			body[name] = from[name]
		}
	}
	return nil
}

// A Dialect holds the points on which servers of one format disagree. The zero
// value makes the choices that a server either honours or refuses, and never ignores.
type Dialect struct {
	// CompletionTokens says max_completion_tokens, which OpenAI's reasoning
	// models demand and some other servers silently ignore.
	CompletionTokens bool
	// BoxedArguments is for servers that parse the arguments of past calls.
	BoxedArguments bool
	// NoReasoning does not ask for encrypted reasoning.
	NoReasoning bool
}

// Adapt changes r's dialect if that may get past a refusal, and reports whether it did.
func (f *Format) Adapt(r *Request, refusal *StatusError) bool {
	d, before := &r.Dialect, r.Dialect
	invalid := refusal.Status == http.StatusBadRequest || refusal.Status == http.StatusUnprocessableEntity
	said := strings.ToLower(refusal.Message)
	switch {
	case refusal.cause != nil: // the server understood the request
	case invalid && f == Chat && r.MaxTokens > 0 && strings.Contains(said, "max_completion_tokens"):
		d.CompletionTokens = true
	case invalid && f == Responses && strings.Contains(said, "encrypted"):
		d.NoReasoning = true
	case (invalid || refusal.Status == http.StatusInternalServerError) && f != Messages && slices.ContainsFunc(r.Messages, hasInvalidArguments):
		d.BoxedArguments = true
	}
	return *d != before
}

func hasInvalidArguments(m windtunnel.Message) bool {
	return slices.ContainsFunc(m.ToolCalls, func(c windtunnel.ToolCall) bool { return !IsObject(Arguments(c.Args)) })
}

// arguments returns the arguments of a past call as the server takes them.
func (d Dialect) arguments(args json.RawMessage) string {
	if d.BoxedArguments {
		return string(boxed(args))
	}
	return string(Arguments(args))
}
