package wire

import (
	"cmp"
	"errors"
	"maps"
	"time"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// Chat is OpenAI's Chat Completions, which most servers of open models speak too.
var Chat = &Format{
	Name: "chat_completions", Vendor: OpenAI, Path: "/chat/completions",
	named: []string{
		"tools.#.function", "tools.#.custom", "functions.#", "function_call", "tool_choice.function", "tool_choice.allowed_tools.tools.#.function",
		"messages.#.tool_calls.#.function", "messages.#.tool_calls.#.custom", "messages.#.function_call", "messages.#",
		"choices.#.message.tool_calls.#.function", "choices.#.message.tool_calls.#.custom", "choices.#.message.function_call",
	},
	encodeRequest: encodeChatRequest, encodeTool: encodeChatTool, decodeResponse: decodeChatResponse,
	conversation: "messages", decodeEntry: decodeChatEntry, encodeEntries: chatMessages,
	encodeResponse: encodeChatResponse, stream: streamChat, assemble: assembleChat,
}

func encodeChatTool(t windtunnel.Tool) object {
	return object{"type": "function", "function": object{"name": t.Name, "description": t.Description, "parameters": t.InputSchema}}
}

func encodeChatRequest(r Request) object {
	body := object{"messages": chatMessages(r.Messages, r.Dialect)}
	if r.ForceTool != "" {
		body["tool_choice"] = "required"
	}
	if r.ReasoningEffort != "" {
		body["reasoning_effort"] = r.ReasoningEffort
	}
	if r.MaxTokens > 0 && r.Dialect.CompletionTokens {
		body["max_completion_tokens"] = r.MaxTokens
	} else if r.MaxTokens > 0 {
		body["max_tokens"] = r.MaxTokens
	}
	return body
}

func chatMessages(messages []windtunnel.Message, d Dialect) []object {
	out := make([]object, len(messages))
	for i, m := range messages {
		opaque := gjson.GetBytes(m.Opaque, "chat")
		out[i] = members(opaque.Get("message"))
		maps.Copy(out[i], object{"role": m.Role, "content": m.Content})
		if m.Role == "tool" {
			out[i]["tool_call_id"] = m.ToolCallID
		}
		if len(m.ToolCalls) == 0 {
			continue
		}
		calls, extras := make([]object, len(m.ToolCalls)), opaque.Get("calls").Array()
		for j, c := range m.ToolCalls {
			calls[j] = object{"id": c.ID, "type": "function", "function": object{"name": c.Name, "arguments": d.arguments(c.Args)}}
			if j < len(extras) {
				maps.Copy(calls[j], members(extras[j]))
			}
		}
		out[i]["tool_calls"] = calls
	}
	return out
}

func decodeChatResponse(doc gjson.Result) (Response, error) {
	choice := doc.Get("choices.0")
	message, finish := choice.Get("message"), choice.Get("finish_reason").Str
	if err := reportedError(choice); err != nil {
		return Response{}, err
	}
	var r Response
	// A gateway that says only "error" keeps the provider's own reason beside it.
	if err := new(Response).endedBy(choice.Get("native_finish_reason").Str); errors.Is(err, ErrBrokenCall) {
		return Response{}, err
	}
	if err := r.endedBy(finish); err != nil {
		return Response{}, err
	}
	if !message.IsObject() && !r.Refused {
		return Response{}, errors.New("the response has no choices[0].message")
	}
	refusal := message.Get("refusal").Str
	r.Refused = r.Refused || refusal != ""
	r.Text, r.Calls = cmp.Or(text(message.Get("content")), refusal), chatCalls(message)
	r.Usage, r.Opaque = chatUsage.decode(doc.Get("usage")), chatOpaque(message)
	return r, nil
}

func chatCalls(message gjson.Result) []windtunnel.ToolCall {
	var calls []windtunnel.ToolCall
	for _, c := range message.Get("tool_calls").Array() {
		call := windtunnel.ToolCall{ID: c.Get("id").String(), Name: c.Get("function.name").Str, Args: arguments(c.Get("function.arguments"))}
		if custom := c.Get("custom"); custom.IsObject() {
			call.Name, call.Args = custom.Get("name").Str, raw(custom.Get("input"))
		}
		calls = append(calls, call)
	}
	if legacy := message.Get("function_call"); legacy.IsObject() && calls == nil {
		calls = append(calls, windtunnel.ToolCall{Name: legacy.Get("name").Str, Args: arguments(legacy.Get("arguments"))})
	}
	return calls
}

// chatOpaque keeps the reasoning and thought signatures that providers add to
// a message and its calls, and want back.
func chatOpaque(message gjson.Result) []byte {
	found := false
	keep := func(v gjson.Result, names ...string) object {
		kept := object{}
		for _, name := range names {
			if member := v.Get(name); member.Type != gjson.Null {
				kept[name], found = raw(member), true
			}
		}
		return kept
	}
	own := keep(message, "reasoning", "reasoning_content", "reasoning_details", "thinking_blocks", "extra_content")
	var calls []object
	for _, c := range message.Get("tool_calls").Array() {
		calls = append(calls, keep(c, "extra_content", "provider_specific_fields"))
	}
	if !found {
		return nil
	}
	return encode(object{"chat": object{"message": own, "calls": calls}})
}

func decodeChatEntry(entry gjson.Result) []windtunnel.Message {
	return []windtunnel.Message{{
		Role: entry.Get("role").Str, Content: shown(entry.Get("content")),
		ToolCalls: chatCalls(entry), ToolCallID: entry.Get("tool_call_id").String(),
	}}
}

func encodeChatResponse(id string, step windtunnel.Step) object {
	message, finish := chatMessages([]windtunnel.Message{{Role: "assistant", Content: step.Text, ToolCalls: step.Calls}}, Dialect{})[0], "stop"
	message["refusal"] = nil
	if len(step.Calls) > 0 {
		finish = "tool_calls"
		if step.Text == "" {
			message["content"] = nil
		}
	}
	if step.Truncated {
		finish = "length"
	}
	return object{
		"id": "chatcmpl-" + id, "object": "chat.completion", "created": time.Now().Unix(),
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish, "logprobs": nil}},
		"usage":   chatUsage.encode(step.Usage),
	}
}
