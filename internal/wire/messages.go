package wire

import (
	"cmp"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// Messages is Anthropic's Messages API.
var Messages = &Format{
	Name: "messages", Vendor: Anthropic, Path: "/v1/messages",
	named:         []string{"tools.#", "tool_choice", "messages.#.content.#", "content.#"},
	encodeRequest: encodeMessagesRequest, encodeTool: encodeMessagesTool, decodeResponse: decodeMessagesResponse,
	conversation: "messages", decodeEntry: decodeMessagesEntry, encodeEntries: encodeMessagesEntries,
	encodeResponse: encodeMessagesResponse, stream: streamMessages, assemble: assembleMessages,
}

// defaultMaxTokens is sent when no limit is set, since the API demands one.
const defaultMaxTokens = 8192

func encodeMessagesTool(t windtunnel.Tool) object {
	return object{"name": t.Name, "description": t.Description, "input_schema": t.InputSchema}
}

func encodeMessagesRequest(r Request) object {
	system, turns := messagesTurns(r.Messages)
	body := object{"messages": turns, "max_tokens": cmp.Or(r.MaxTokens, defaultMaxTokens)}
	if system != "" {
		body["system"] = system
	}
	if r.ForceTool != "" {
		body["tool_choice"] = object{"type": "tool", "name": r.ForceTool}
	}
	if r.ReasoningEffort != "" {
		body["output_config"] = object{"effort": r.ReasoningEffort}
	}
	return body
}

// messagesTurns takes the system prompts out, and joins neighbours of one role:
// the results of a step's calls must share a message.
func messagesTurns(messages []windtunnel.Message) (system string, turns []object) {
	var prompts []string
	turns = []object{}
	for _, m := range messages {
		if m.Role == "system" {
			prompts = append(prompts, m.Content)
			continue
		}
		role, blocks := "user", messagesBlocks(m)
		if m.Role == "assistant" {
			role = m.Role
		}
		if last := len(turns) - 1; last >= 0 && turns[last]["role"] == role {
			turns[last]["content"] = append(turns[last]["content"].([]object), blocks...)
		} else if len(blocks) > 0 {
			turns = append(turns, object{"role": role, "content": blocks})
		}
	}
	return strings.Join(prompts, "\n\n"), turns
}

func messagesBlocks(m windtunnel.Message) []object {
	if m.Role == "tool" {
		return []object{{"type": "tool_result", "tool_use_id": m.ToolCallID, "content": m.Content, "is_error": m.IsError}}
	}
	toolUse := func(c windtunnel.ToolCall) object {
		return object{"type": "tool_use", "id": c.ID, "name": c.Name, "input": boxed(c.Args)}
	}
	var blocks []object
	calls, opaque := m.ToolCalls, gjson.GetBytes(m.Opaque, "messages").Array()
	if len(opaque) == 0 && strings.TrimSpace(m.Content) != "" { // the API refuses blank text
		blocks = append(blocks, object{"type": "text", "text": m.Content})
	}
	for _, kept := range opaque {
		switch kind := kept.Get("type").Str; {
		case kind == "tool_use" && len(calls) > 0:
			blocks, calls = append(blocks, toolUse(calls[0])), calls[1:]
		case kind != "text" || strings.TrimSpace(kept.Get("text").Str) != "":
			blocks = append(blocks, members(kept))
		}
	}
	for _, c := range calls {
		blocks = append(blocks, toolUse(c))
	}
	return blocks
}

func decodeMessagesResponse(doc gjson.Result) (Response, error) {
	content, counts, stop := doc.Get("content"), doc.Get("usage"), doc.Get("stop_reason").Str
	var r Response
	if err := r.endedBy(stop); err != nil {
		return Response{}, err
	}
	if !content.IsArray() {
		return Response{}, errors.New("the response has no content")
	}
	r.Text, r.Calls, r.Usage = text(content), messagesCalls(content), decodeMessagesUsage(counts)
	calls := 0
	for _, block := range content.Array() {
		kind := block.Get("type").Str
		if kind != "text" && kind != "tool_use" && r.Opaque == nil {
			r.Opaque = encode(object{"messages": raw(content)}) // thinking is signed in its place among the blocks
		}
		if strings.HasSuffix(kind, "_tool_use") {
			r.Hosted = append(r.Hosted, calls)
		}
		if strings.HasSuffix(kind, "tool_use") {
			calls++
		}
	}
	return r, nil
}

func messagesCalls(content gjson.Result) []windtunnel.ToolCall {
	var calls []windtunnel.ToolCall
	for _, block := range content.Array() {
		if strings.HasSuffix(block.Get("type").Str, "tool_use") { // also those that the provider runs
			calls = append(calls, windtunnel.ToolCall{ID: block.Get("id").Str, Name: block.Get("name").Str, Args: arguments(block.Get("input"))})
		}
	}
	return calls
}

func decodeMessagesEntry(entry gjson.Result) []windtunnel.Message {
	var messages []windtunnel.Message
	content := entry.Get("content")
	for _, block := range content.Array() {
		if block.Get("type").Str == "tool_result" {
			messages = append(messages, windtunnel.Message{
				Role: "tool", ToolCallID: block.Get("tool_use_id").Str, Content: shown(block.Get("content")), IsError: block.Get("is_error").Bool(),
			})
		}
	}
	if said := shown(content); said != "" || messages == nil {
		messages = append(messages, windtunnel.Message{Role: entry.Get("role").Str, Content: said, ToolCalls: messagesCalls(content)})
	}
	return messages
}

func encodeMessagesEntries(messages []windtunnel.Message, _ Dialect) []object {
	told := make([]windtunnel.Message, len(messages))
	for i, m := range messages {
		if told[i] = m; m.Role == "system" { // the conversation has no such role
			told[i].Role = "user"
		}
	}
	_, turns := messagesTurns(told)
	return turns
}

func encodeMessagesResponse(id string, step windtunnel.Step) object {
	content, stop := []object{}, "end_turn"
	if step.Text != "" || len(step.Calls) == 0 {
		content = append(content, object{"type": "text", "text": step.Text})
	}
	if len(step.Calls) > 0 {
		content, stop = append(content, messagesBlocks(windtunnel.Message{ToolCalls: step.Calls})...), "tool_use"
	}
	if step.Truncated {
		stop = "max_tokens"
	}
	return object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "content": content, "stop_reason": stop, "stop_sequence": nil,
		"usage": encodeMessagesUsage(step.Usage),
	}
}
