package wire

import (
	"cmp"
	"encoding/json"
	"maps"

	"github.com/tidwall/gjson"
)

// A responsesStream numbers its events.
type responsesStream []Event

func (s *responsesStream) send(kind string, parts ...object) {
	data := object{"sequence_number": len(*s)}
	for _, part := range parts {
		maps.Copy(data, part)
	}
	*s = append(*s, typedEvent("response."+kind, data))
}

func streamResponses(doc gjson.Result) []Event {
	var s responsesStream
	opening := members(doc, "usage", "incomplete_details")
	opening["status"], opening["output"] = "in_progress", []object{}
	s.send("created", object{"response": opening})
	s.send("in_progress", object{"response": opening})
	for i, item := range doc.Get("output").Array() {
		s.item(i, item)
	}
	s.send(cmp.Or(doc.Get("status").Str, "completed"), object{"response": raw(doc)})
	return s
}

func (s *responsesStream) item(index int, item gjson.Result) {
	at, id, empty := object{"output_index": index}, object{"item_id": item.Get("id").Str}, members(item)
	switch item.Get("type").Str {
	case "function_call":
		empty["arguments"], empty["status"] = "", "in_progress"
		s.send("output_item.added", at, object{"item": empty})
		args := item.Get("arguments").String()
		for _, piece := range pieces(args) {
			s.send("function_call_arguments.delta", at, id, object{"delta": piece})
		}
		s.send("function_call_arguments.done", at, id, object{"arguments": args, "name": item.Get("name").Str})
	case "message":
		empty["content"], empty["status"] = []object{}, "in_progress"
		s.send("output_item.added", at, object{"item": empty})
		for i, part := range item.Get("content").Array() {
			s.part(part, object{"output_index": index, "item_id": id["item_id"], "content_index": i})
		}
	default:
		s.send("output_item.added", at, object{"item": empty})
	}
	s.send("output_item.done", at, object{"item": raw(item)})
}

func (s *responsesStream) part(part gjson.Result, at object) {
	kind, member := "output_text", "text"
	if part.Get("type").Str == "refusal" {
		kind, member = "refusal", "refusal"
	}
	empty, words := members(part), part.Get(member).Str
	empty[member] = ""
	s.send("content_part.added", at, object{"part": empty})
	for _, piece := range pieces(words) {
		s.send(kind+".delta", at, object{"delta": piece, "logprobs": []object{}})
	}
	s.send(kind+".done", at, object{member: words, "logprobs": []object{}})
	s.send("content_part.done", at, object{"part": raw(part)})
}

// assembleResponses needs no deltas: the stream repeats each item whole.
func assembleResponses(events []Event) (any, error) {
	items := []json.RawMessage{}
	for _, e := range events {
		switch event := gjson.ParseBytes(e.Data); event.Get("type").Str {
		case "response.output_item.done":
			items = append(items, raw(event.Get("item")))
		case "response.completed", "response.incomplete", "response.failed":
			whole := members(event.Get("response"))
			if !event.Get("response.output.0").Exists() { // some servers do not repeat them at the end
				whole["output"] = items
			}
			return whole, nil
		}
	}
	return nil, ErrBrokenOff
}
