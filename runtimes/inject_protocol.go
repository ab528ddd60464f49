package runtimes

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const (
	injectVersion = 1
	injectRoute   = "/wt/inject"
	resetRoute    = "/wt/reset"
	// maxInjectBody limits a request and a response alike.
	maxInjectBody = 16 << 20
)

type injectHead struct {
	Version int `json:"wt_inject"`
}

type injectRequest struct {
	injectHead
	Session string         `json:"session_id"`
	Text    string         `json:"text"`
	Timeout float64        `json:"timeout_s"`
	Servers []injectServer `json:"mcp_servers"`
}

type injectServer struct {
	Name string `json:"name"`
	URL  string `json:"url"`
}

type injectResponse struct {
	injectHead
	Reply string       `json:"reply"`
	Calls []injectCall `json:"tool_calls"`
	Error string       `json:"error,omitempty"`
	// Unknown says that an empty list of calls is no account of them.
	Unknown bool `json:"tool_calls_unknown,omitempty"`
}

type injectCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// readInjectBody checks what every request and response has in common.
func readInjectBody(data []byte) (gjson.Result, error) {
	text := string(data)
	if disk.TooDeep(text) {
		return gjson.Result{}, disk.ErrTooDeep
	}
	body := gjson.Parse(text)
	if !gjson.Valid(text) || !body.IsObject() {
		return body, fmt.Errorf("the body must be a JSON object with wt_inject, and is %s", display.Quote(text, 300))
	}
	if version := body.Get("wt_inject"); version.Type != gjson.Number || version.Num != injectVersion {
		return body, badField("wt_inject", fmt.Sprint("the version number ", injectVersion), version)
	}
	return body, nil
}

func badField(name, want string, got gjson.Result) error {
	if !got.Exists() {
		return fmt.Errorf("field %s is missing; it must be %s", name, want)
	}
	return fmt.Errorf("field %s must be %s, and is %s", name, want, display.Line(got.Raw, 200))
}

// readInjectReply returns the agent's reply, or all that is wrong with it. The
// protocol gives the order of calls but not their grouping, so each is a step.
func readInjectReply(body gjson.Result) (windtunnel.Reply, error) {
	var breaches []error
	text, failure, calls := body.Get("reply"), body.Get("error"), body.Get("tool_calls")
	if failure.Type != gjson.String && failure.Type != gjson.Null {
		breaches = append(breaches, badField("error", "a string", failure))
	}
	if text.Type != gjson.String || text.Str == "" && failure.Str == "" {
		breaches = append(breaches, badField("reply", "a string, which may be empty only beside an error", text))
	}
	if !calls.IsArray() {
		return windtunnel.Reply{}, errors.Join(append(breaches, badField("tool_calls", "a list, even if it is empty", calls))...)
	}
	reply := windtunnel.Reply{Text: text.Str, Failure: failure.Str, Steps: []windtunnel.Step{}}
	for i, call := range calls.Array() {
		field, name, args := fmt.Sprintf("tool_calls[%d]", i), call.Get("name"), call.Get("arguments")
		switch {
		case !call.IsObject():
			breaches = append(breaches, badField(field, "an object", call))
		case name.Str == "":
			breaches = append(breaches, badField(field+".name", "a string that is not empty", name))
		case !args.IsObject():
			breaches = append(breaches, badField(field+".arguments", "an object", args))
		default:
			reply.Steps = append(reply.Steps, windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: name.Str, Args: json.RawMessage(args.Raw)}}})
			continue
		}
		break // the rest are likely to be wrong in the same way
	}
	if len(breaches) > 0 {
		return windtunnel.Reply{}, errors.Join(breaches...)
	}
	if len(reply.Steps) == 0 && body.Get("tool_calls_unknown").Bool() {
		reply.Steps = nil
	} else if reply.Text != "" {
		reply.Steps = append(reply.Steps, windtunnel.Step{Text: reply.Text})
	}
	return reply, nil
}
