package wire

import (
	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/windtunnel"
)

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
	return object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "content": content, "stop_reason": stop, "stop_sequence": nil,
		"usage": object{"input_tokens": step.Usage.InputTokens, "output_tokens": step.Usage.OutputTokens},
	}
}
