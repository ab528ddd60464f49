package wire

import (
	"time"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/windtunnel"
)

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
	return object{
		"id": "chatcmpl-" + id, "object": "chat.completion", "created": time.Now().Unix(),
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish, "logprobs": nil}},
		"usage":   object{"prompt_tokens": step.Usage.InputTokens, "completion_tokens": step.Usage.OutputTokens, "total_tokens": step.Usage.Total()},
	}
}
