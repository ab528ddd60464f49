package wire

import (
	"errors"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// Responses is OpenAI's Responses API.
var Responses = &Format{
	Name: "responses", Vendor: OpenAI, Path: "/responses",
	named:         []string{"tools.#", "tools.#.tools.#", "tool_choice", "tool_choice.tools.#", "input.#", "output.#"},
	encodeRequest: encodeResponsesRequest, encodeTool: encodeResponsesTool, decodeResponse: decodeResponsesResponse,
	conversation: "input", decodeEntry: decodeResponsesEntry, encodeEntries: responsesItems,
	encodeResponse: encodeResponsesResponse, stream: streamResponses, assemble: assembleResponses,
}

func encodeResponsesTool(t windtunnel.Tool) object {
	// Strict mode, the default here, would make every optional argument required.
	return object{"type": "function", "name": t.Name, "description": t.Description, "parameters": t.InputSchema, "strict": false}
}

func encodeResponsesRequest(r Request) object {
	// Nothing is stored with the provider, so reasoning travels with the conversation.
	body := object{"input": responsesItems(r.Messages, r.Dialect), "store": false}
	if !r.Dialect.NoReasoning {
		body["include"] = []string{"reasoning.encrypted_content"}
	}
	if r.ForceTool != "" {
		body["tool_choice"] = "required"
	}
	if r.ReasoningEffort != "" {
		body["reasoning"] = object{"effort": r.ReasoningEffort}
	}
	if r.MaxTokens > 0 {
		body["max_output_tokens"] = r.MaxTokens
	}
	return body
}

func responsesItems(messages []windtunnel.Message, d Dialect) []object {
	items := []object{}
	for _, m := range messages {
		calls, opaque := m.ToolCalls, gjson.GetBytes(m.Opaque, "responses").Array()
		switch {
		case m.Role == "tool":
			items = append(items, object{"type": "function_call_output", "call_id": m.ToolCallID, "output": m.Content})
		case len(opaque) == 0 && (m.Content != "" || len(calls) == 0):
			items = append(items, object{"type": "message", "role": m.Role, "content": m.Content})
		}
		for _, kept := range opaque {
			item := members(kept)
			if kept.Get("type").Str == "function_call" && len(calls) > 0 {
				item["call_id"], item["arguments"], calls = calls[0].ID, d.arguments(calls[0].Args), calls[1:]
			}
			items = append(items, item)
		}
		for _, c := range calls {
			items = append(items, object{"type": "function_call", "call_id": c.ID, "name": c.Name, "arguments": d.arguments(c.Args)})
		}
	}
	return items
}

func decodeResponsesResponse(doc gjson.Result) (Response, error) {
	output, status := doc.Get("output"), doc.Get("status").Str
	reason := doc.Get("incomplete_details.reason").Str
	if reason == "" && status != "incomplete" {
		reason = status
	}
	var r Response
	switch err := r.endedBy(reason); {
	case err != nil:
		return Response{}, err
	case status == "queued" || status == "in_progress":
		return Response{}, errors.New("the response is not finished")
	case !output.IsArray():
		return Response{}, errors.New("the response has no output")
	}
	r.Truncated = !r.Refused && !r.Paused && status == "incomplete"
	r.Usage = responsesUsage.decode(doc.Get("usage"))
	keep := false
	for _, item := range output.Array() {
		if call, ok := responsesCall(item); ok {
			hosted := item.Get("type").Str == "mcp_call"
			if hosted {
				r.Hosted = append(r.Hosted, len(r.Calls))
			}
			r.Calls = append(r.Calls, call)
			keep = keep || hosted || item.Get("namespace").Str != ""
		} else if item.Get("type").Str == "message" {
			r.Text += text(item.Get("content"))
			r.Refused = r.Refused || item.Get(`content.#(type=="refusal")`).Exists()
			keep = keep || item.Get("phase").Str != ""
		} else {
			keep = true
		}
	}
	if keep { // a reasoning item is valid only beside the items that followed it
		r.Opaque = encode(object{"responses": raw(output)})
	}
	return r, nil
}

func responsesCall(item gjson.Result) (call windtunnel.ToolCall, ok bool) {
	call = windtunnel.ToolCall{ID: item.Get("call_id").Str, Name: item.Get("name").Str}
	switch item.Get("type").Str {
	case "function_call", "mcp_call":
		call.Args = arguments(item.Get("arguments"))
	case "custom_tool_call":
		call.Args = raw(item.Get("input"))
	default:
		return call, false
	}
	return call, true
}

func decodeResponsesEntry(item gjson.Result) []windtunnel.Message {
	if call, ok := responsesCall(item); ok {
		return []windtunnel.Message{{Role: "assistant", ToolCalls: []windtunnel.ToolCall{call}}}
	}
	switch item.Get("type").Str {
	case "", "message":
		return []windtunnel.Message{{Role: item.Get("role").Str, Content: shown(item.Get("content"))}}
	case "function_call_output", "custom_tool_call_output":
		return []windtunnel.Message{{Role: "tool", ToolCallID: item.Get("call_id").Str, Content: shown(item.Get("output"))}}
	case "reasoning":
		return nil
	case "item_reference":
		return []windtunnel.Message{{Role: "assistant", Content: "[item_reference " + item.Get("id").Str + "]"}}
	}
	return []windtunnel.Message{{Role: "assistant", Content: digest(item)}}
}

func encodeResponsesResponse(id string, step windtunnel.Step) object {
	var output []object
	if step.Text != "" || len(step.Calls) == 0 {
		output = append(output, object{
			"type": "message", "id": "msg_" + id, "role": "assistant", "status": "completed",
			"content": []object{{"type": "output_text", "text": step.Text, "annotations": []object{}, "logprobs": []object{}}},
		})
	}
	for i, c := range step.Calls {
		output = append(output, object{
			"type": "function_call", "id": fmt.Sprintf("fc_%s_%d", id, i), "status": "completed",
			"call_id": c.ID, "name": c.Name, "arguments": string(Arguments(c.Args)),
		})
	}
	body := object{
		"id": "resp_" + id, "object": "response", "created_at": time.Now().Unix(), "status": "completed", "output": output,
		"error": nil, "incomplete_details": nil, "parallel_tool_calls": true, "tool_choice": "auto", "tools": []object{},
		"usage": responsesUsage.encode(step.Usage),
	}
	if step.Truncated {
		body["status"], body["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	return body
}
