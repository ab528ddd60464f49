package wire

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// chatDone is the data of a stream's last event.
const chatDone = "[DONE]"

func streamChat(doc gjson.Result) []Event {
	var events []Event
	head := members(doc, "choices", "usage")
	head["object"] = "chat.completion.chunk"
	choices := doc.Get("choices").Array()
	for i, choice := range choices {
		send := func(delta object, finish json.RawMessage) {
			chunk := maps.Clone(head)
			chunk["choices"] = []object{{"index": i, "delta": delta, "finish_reason": finish}}
			// Usage in a chunk of its own, without choices, trips clients that did not ask for it.
			if finish != nil && i == len(choices)-1 {
				chunk["usage"] = raw(doc.Get("usage"))
			}
			events = append(events, Event{Data: encode(chunk)})
		}
		message := choice.Get("message")
		send(members(message, "content", "tool_calls"), nil)
		for _, piece := range pieces(text(message.Get("content"))) {
			send(object{"content": piece}, nil)
		}
		for j, call := range message.Get("tool_calls").Array() {
			opening := members(call)
			opening["index"] = j
			if call.Get("function").Exists() {
				opening["function"] = object{"name": call.Get("function.name").Str, "arguments": ""}
			}
			send(object{"tool_calls": []object{opening}}, nil)
			for _, piece := range pieces(call.Get("function.arguments").String()) {
				send(object{"tool_calls": []object{{"index": j, "function": object{"arguments": piece}}}}, nil)
			}
		}
		send(object{}, encode(cmp.Or(choice.Get("finish_reason").Str, "stop")))
	}
	return append(events, Event{Data: []byte(chatDone)})
}

func assembleChat(events []Event) (any, error) {
	whole, choices, done := object{}, map[int64]*chatChoice{}, false
	for _, e := range events {
		done = done || string(e.Data) == chatDone
		chunk := gjson.ParseBytes(e.Data)
		maps.Copy(whole, members(chunk, "choices", "obfuscation"))
		for _, part := range chunk.Get("choices").Array() {
			if err := reportedError(part); err != nil {
				return nil, err
			}
			i := part.Get("index").Int()
			if choices[i] == nil {
				choices[i] = &chatChoice{message: partialObject{"role": "assistant"}, open: map[int64]*chatCall{}}
			}
			choices[i].add(part)
		}
	}
	var list []object
	for _, i := range slices.Sorted(maps.Keys(choices)) {
		if choices[i].finish == "" && !done {
			return nil, ErrBrokenOff
		}
		list = append(list, choices[i].whole(i))
	}
	if list == nil {
		return nil, ErrBrokenOff
	}
	whole["object"], whole["choices"] = "chat.completion", list
	return whole, nil
}

// A chatChoice is a choice while its chunks arrive.
type chatChoice struct {
	message partialObject
	calls   []*chatCall
	open    map[int64]*chatCall // the latest call under each index
	finish  string
	native  string // the provider's own reason, which a gateway may add
}

type chatCall struct {
	id, name string
	args     strings.Builder
	rest     object
}

func (c *chatCall) complete() bool {
	args := strings.TrimSpace(c.args.String())
	return strings.HasSuffix(args, "}") && json.Valid([]byte(args))
}

func (c *chatChoice) add(part gjson.Result) {
	if finish := part.Get("finish_reason").Str; finish != "" {
		c.finish, c.native = finish, part.Get("native_finish_reason").Str
	}
	for key, value := range part.Get("delta").ForEach {
		if key.Str != "role" && key.Str != "tool_calls" {
			c.message.add(key.Str, value)
		}
	}
	for _, piece := range part.Get("delta.tool_calls").Array() {
		call := c.callOf(piece)
		if name := piece.Get("function.name").Str; name != call.name { // some servers repeat it
			call.name += name
		}
		call.args.WriteString(piece.Get("function.arguments").String())
		maps.Copy(call.rest, members(piece, "index", "id", "function"))
	}
}

// callOf finds the call that a piece continues, or begins one. Some servers put
// every call under one index, and tell them apart by id, or not at all.
func (c *chatChoice) callOf(piece gjson.Result) *chatCall {
	index, id, name := piece.Get("index").Int(), piece.Get("id").String(), piece.Get("function.name").Str
	call := c.open[index]
	switch {
	case call == nil:
	case id != "" && call.id != "" && id != call.id:
		call = nil
		if i := slices.IndexFunc(c.calls, func(earlier *chatCall) bool { return earlier.id == id }); i >= 0 {
			call = c.calls[i]
		} else if name == "" && !c.open[index].complete() {
			return c.open[index] // a fresh id on each piece of one call
		}
	case name != "" && (name != call.name || strings.HasPrefix(piece.Get("function.arguments").String(), "{")) && call.complete():
		call = nil
	}
	if call == nil {
		call = &chatCall{rest: object{"type": "function"}}
		c.calls = append(c.calls, call)
	}
	call.id = cmp.Or(call.id, id)
	c.open[index] = call
	return call
}

func (c *chatChoice) whole(index int64) object {
	for _, call := range c.calls {
		call.rest["id"], call.rest["function"] = call.id, object{"name": call.name, "arguments": call.args.String()}
		calls, _ := c.message["tool_calls"].([]object)
		c.message["tool_calls"] = append(calls, call.rest)
	}
	choice := object{"index": index, "message": c.message, "finish_reason": c.finish}
	if c.native != "" {
		choice["native_finish_reason"] = c.native
	}
	return choice
}
