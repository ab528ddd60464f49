package wire

import (
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/windtunnel"
)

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
	return object{
		"id": "resp_" + id, "object": "response", "created_at": time.Now().Unix(), "status": "completed", "output": output,
		"error": nil, "incomplete_details": nil, "parallel_tool_calls": true, "tool_choice": "auto", "tools": []object{},
		"usage": object{
			"input_tokens": step.Usage.InputTokens, "output_tokens": step.Usage.OutputTokens, "total_tokens": step.Usage.Total(),
			"input_tokens_details": object{"cached_tokens": 0, "cache_write_tokens": 0}, "output_tokens_details": object{"reasoning_tokens": 0},
		},
	}
}
