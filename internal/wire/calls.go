package wire

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// SplitHosted takes the calls that the provider runs itself out of a response.
func (r Response) SplitHosted() (step windtunnel.Step, hosted []windtunnel.ToolCall) {
	step = r.Step
	step.Calls = nil
	for i, call := range r.Calls {
		if slices.Contains(r.Hosted, i) {
			hosted = append(hosted, call)
		} else {
			step.Calls = append(step.Calls, call)
		}
	}
	return step, hosted
}

// callList returns the path of the list in a whole response that holds its calls,
// and reports which of the list's items are calls for the agent.
func (f *Format) callList() (path string, isCall func(item gjson.Result) bool) {
	kind := func(kinds ...string) func(gjson.Result) bool {
		return func(item gjson.Result) bool { return slices.Contains(kinds, item.Get("type").Str) }
	}
	switch f {
	case Responses:
		return "output", kind("function_call", "custom_tool_call")
	case Messages:
		return "content", kind("tool_use")
	}
	return "choices.0.message.tool_calls", func(gjson.Result) bool { return true }
}

// KeepCalls returns a whole response with only some of its calls for the agent.
// Keep has an entry for each call that [Response.SplitHosted] leaves.
func (f *Format) KeepCalls(whole []byte, keep []bool) []byte {
	path, isCall := f.callList()
	list := gjson.GetBytes(whole, path)
	var kept []gjson.Result
	for _, item := range list.Array() {
		if isCall(item) {
			stays := keep[0]
			if keep = keep[1:]; !stays {
				continue
			}
		}
		kept = append(kept, item)
	}
	return exactjson.Splice(whole, []exactjson.Edit{{At: list, With: encode(raws(kept))}})
}

// hostedItems are the kinds of call in Responses that the provider has carried out itself.
var hostedItems = []string{"mcp_call", "web_search_call", "file_search_call", "code_interpreter_call", "image_generation_call", "tool_search_call"}

// UnusualCalls names the tools that a whole response asks the agent to run in another way
// than by an ordinary call of a function, so that an ordinary result would not answer it.
func (f *Format) UnusualCalls(whole []byte) (tools []string) {
	doc := gjson.ParseBytes(whole)
	for _, item := range doc.Get("output").Array() {
		switch kind := item.Get("type").Str; {
		case kind == "custom_tool_call" || kind == "mcp_approval_request":
			tools = append(tools, item.Get("name").Str)
		case kind != "function_call" && strings.HasSuffix(kind, "_call") && !slices.Contains(hostedItems, kind):
			tools = append(tools, strings.TrimSuffix(kind, "_call")) // such as shell, apply_patch or computer
		}
	}
	for i, choice := range doc.Get("choices").Array() {
		message := choice.Get("message")
		ordinary := message.Get("tool_calls").Array()
		for j, call := range chatCalls(message) {
			if i > 0 || j >= len(ordinary) || ordinary[j].Get("custom").IsObject() {
				tools = append(tools, call.Name)
			}
		}
		if legacy := message.Get("function_call.name"); legacy.Exists() && len(ordinary) > 0 {
			tools = append(tools, legacy.Str)
		}
	}
	return tools
}

var signOfCall = regexp.MustCompile(`"(tool_calls|function_call|functionCall|toolUse)"\s*:\s*(\[\s*)?\{|"type"\s*:\s*"(tool_use|\w+_call)"`)

// MayHoldCall reports whether a body that could not be decoded, or is in none of the three formats, may ask for a tool.
func MayHoldCall(body []byte) bool { return signOfCall.Match(body) }

// Offered returns all the tools that a request offers the model, each by the name that a call of it has.
// Known is false if a prompt that the provider stores may offer more.
func (f *Format) Offered(body []byte) (tools []windtunnel.Tool, known bool) {
	doc := gjson.ParseBytes(body)
	var add func(list gjson.Result)
	add = func(list gjson.Result) {
		for _, tool := range list.Array() {
			if function := tool.Get("function"); function.IsObject() {
				tool = function
			}
			if tool.Get("type").Str == "namespace" {
				add(tool.Get("tools"))
			} else if tool.Get("name").Str != "" {
				tools = append(tools, decodeTool(tool))
			}
		}
	}
	add(doc.Get("tools"))
	add(doc.Get("functions"))
	for _, found := range doc.Get("input.#.tools").Array() { // by a tool search
		add(found)
	}
	return tools, !doc.Get("prompt").IsObject()
}
