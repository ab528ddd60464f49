package wire

import (
	"maps"
	"strings"

	"github.com/tidwall/gjson"
)

func streamMessages(doc gjson.Result) []Event {
	opening := members(doc)
	maps.Copy(opening, object{"content": []object{}, "stop_reason": nil, "stop_sequence": nil})
	events := []Event{typedEvent("message_start", object{"message": opening})}
	for i, block := range doc.Get("content").Array() {
		empty, deltas := messagesDeltas(block)
		events = append(events, typedEvent("content_block_start", object{"index": i, "content_block": empty}))
		for _, delta := range deltas {
			events = append(events, typedEvent("content_block_delta", object{"index": i, "delta": delta}))
		}
		events = append(events, typedEvent("content_block_stop", object{"index": i}))
	}
	ending := object{"stop_reason": raw(doc.Get("stop_reason")), "stop_sequence": raw(doc.Get("stop_sequence"))}
	return append(events,
		typedEvent("message_delta", object{"delta": ending, "usage": members(doc.Get("usage"))}),
		typedEvent("message_stop", object{}))
}

// messagesDeltas takes a block apart into its empty form and what fills it.
func messagesDeltas(block gjson.Result) (empty object, deltas []object) {
	empty = members(block)
	fill := func(kind, member string, parts ...string) {
		for _, part := range parts {
			deltas = append(deltas, object{"type": kind, member: part})
		}
	}
	switch kind := block.Get("type").Str; {
	case kind == "text":
		empty["text"] = ""
		fill("text_delta", "text", pieces(block.Get("text").Str)...)
	case kind == "thinking":
		empty["thinking"], empty["signature"] = "", ""
		fill("thinking_delta", "thinking", pieces(block.Get("thinking").Str)...)
		fill("signature_delta", "signature", block.Get("signature").Str)
	case strings.HasSuffix(kind, "tool_use"):
		empty["input"] = object{}
		fill("input_json_delta", "partial_json", pieces(block.Get("input").Raw)...)
	}
	return empty, deltas
}

// A messagesBlock is a content block while its deltas arrive.
type messagesBlock struct {
	start gjson.Result
	parts partialObject
	input strings.Builder
}

func assembleMessages(events []Event) (any, error) {
	whole, counts := object{}, object{}
	var blocks []*messagesBlock
	open := map[int64]*messagesBlock{} // the latest block under each index
	for _, e := range events {
		event := gjson.ParseBytes(e.Data)
		switch index := event.Get("index").Int(); event.Get("type").Str {
		case "message_start":
			whole, counts = members(event.Get("message")), members(event.Get("message.usage"))
		case "content_block_start":
			open[index] = &messagesBlock{start: event.Get("content_block"), parts: partialObject{}}
			blocks = append(blocks, open[index])
		case "content_block_delta":
			if open[index] == nil {
				return nil, ErrBrokenOff
			}
			open[index].add(event.Get("delta"))
		case "message_delta":
			maps.Copy(whole, members(event.Get("delta")))
			for name, count := range members(event.Get("usage")) {
				// The counts only grow, and a gateway may put 0 for one that it gave at the start.
				if counts[name] == nil || event.Get("usage").Get(gjson.Escape(name)).Raw != "0" {
					counts[name] = count
				}
			}
		case "message_stop":
			content := []object{}
			for _, block := range blocks {
				content = append(content, block.whole())
			}
			whole["content"], whole["usage"] = content, counts
			return whole, nil
		}
	}
	return nil, ErrBrokenOff
}

func (b *messagesBlock) add(delta gjson.Result) {
	for key, value := range delta.ForEach {
		member := key.Str
		switch member {
		case "type":
			continue
		case "partial_json":
			b.input.WriteString(value.Str)
			continue
		case "citation":
			member, value = "citations", gjson.Parse("["+value.Raw+"]")
		}
		if b.parts[member] == nil {
			b.parts.add(member, b.start.Get(gjson.Escape(member)))
		}
		b.parts.add(member, value)
	}
}

func (b *messagesBlock) whole() object {
	block := members(b.start)
	maps.Copy(block, b.parts)
	if b.input.Len() > 0 {
		block["input"] = boxed([]byte(b.input.String()))
	}
	return block
}
