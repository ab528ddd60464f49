package wire

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A Detour is what passed between a model and its tools while an agent waited for one
// response. The agent never learns of it, so it is put back into the agent's later requests.
type Detour struct {
	// After is the last message of the agent's request.
	After windtunnel.Message
	// Steps are the responses that the agent did not get, each with its results.
	Steps []windtunnel.Step
	// Last is the response that the agent got, or zero if it got none. The agent
	// was not shown the calls that have Results here.
	Last windtunnel.Step
	// Given are the calls that it was shown.
	Given []windtunnel.ToolCall
}

// IsOpen reports whether the agent got no response at the end of the detour, or an empty one.
func (d Detour) IsOpen() bool { return strings.TrimSpace(d.Last.Text) == "" && len(d.Given) == 0 }

// Extend returns a request with steps and their results at the end of its conversation. A choice of tool
// that the steps have met is lifted, unless it is for any tool and keepRequired is set.
func (f *Format) Extend(body []byte, steps []windtunnel.Step, keepRequired bool) []byte {
	if len(steps) == 0 {
		return body
	}
	doc := gjson.ParseBytes(body)
	entries, _ := f.entries(doc) // the request has been decoded before
	request := members(doc)
	if doc.Get("conversation").Type != gjson.Null { // the provider has added all but the results to that
		request[f.conversation] = f.encodeFor(doc, steps[len(steps)-1].Results)
	} else {
		request[f.conversation] = append(raws(entries), f.encodeFor(doc, messagesOf(steps...))...)
	}
	choice := doc.Get("tool_choice")
	named := choice.Get("name").Exists() || choice.Get("function.name").Exists()
	required := slices.Contains([]string{choice.Str, choice.Get("mode").Str, choice.Get("allowed_tools.mode").Str}, "required") || choice.Get("type").Str == "any"
	if named || required && !keepRequired {
		request["tool_choice"] = f.lifted(choice)
	}
	return encode(request)
}

// lifted returns a choice of tool that lets the model answer, and keeps its other limits.
func (f *Format) lifted(choice gjson.Result) any {
	free := members(choice, "name")
	switch {
	case f == Messages:
		free["type"] = "auto"
	case choice.Get("mode").Exists():
		free["mode"] = "auto"
	case choice.Get("allowed_tools").Exists():
		free["allowed_tools"] = object{"mode": "auto", "tools": raw(choice.Get("allowed_tools.tools"))}
	default:
		return "auto"
	}
	return free
}

// Restore returns a request with each detour, given from the oldest on, before the
// response that ended it. One whose response the agent has left out is left out too.
func (f *Format) Restore(body []byte, detours []Detour) []byte {
	if !slices.ContainsFunc(detours, func(d Detour) bool { return len(d.Steps)+len(d.Last.Results) > 0 }) {
		return body
	}
	doc := gjson.ParseBytes(body)
	entries, _ := f.entries(doc) // the request has been decoded before
	parts := f.partsOf(entries)
	placeDetours(parts, detours)
	// A provider that keeps the conversation has the calls already, and waits for all of their results.
	stored := doc.Get("previous_response_id").Type != gjson.Null || doc.Get("conversation").Type != gjson.Null

	var list []json.RawMessage
	var owed []json.RawMessage // results that belong with the agent's own
	for i, p := range parts {
		own := p.entries
		switch {
		case p.detour != nil && len(p.detour.Last.Results) > 0 && p.repeats(*p.detour):
			list = append(list, f.encodeFor(doc, append(messagesOf(p.detour.Steps...), p.whole()))...)
			owed = f.encodeFor(doc, p.detour.Last.Results)
			continue
		case p.detour != nil:
			list = append(list, f.encodeFor(doc, messagesOf(p.detour.Steps...))...)
		case stored && i == 0:
			for _, d := range slices.Backward(detours) {
				if slices.ContainsFunc(p.messages, func(m windtunnel.Message) bool { return m.Role == "tool" && hasCall(d.Given, m.ToolCallID) }) {
					owed = f.encodeFor(doc, d.Last.Results)
					break
				}
			}
		}
		list, owed = append(list, f.withResults(owed, own)...), nil
	}
	request := members(doc)
	request[f.conversation] = append(list, owed...)
	return encode(request)
}

// withResults puts results before some entries. In Messages the results of one response must share an entry.
func (f *Format) withResults(results []json.RawMessage, entries []gjson.Result) []json.RawMessage {
	if f == Messages && len(results) > 0 && len(entries) > 0 && entries[0].Get("content").IsArray() {
		joined := members(entries[0])
		joined["content"] = raws(append(gjson.GetBytes(results[0], "content").Array(), entries[0].Get("content").Array()...))
		return append([]json.RawMessage{encode(joined)}, raws(entries[1:])...)
	}
	return append(results, raws(entries)...)
}

// A part is a run of a request's entries that are all the model's, or all not. Between
// two messages of the user there is an empty part of the model's, where the agent has left a response out.
type part struct {
	entries  []gjson.Result
	messages []windtunnel.Message
	byModel  bool
	detour   *Detour // that ended in this response of the model
}

func (f *Format) partsOf(entries []gjson.Result) (parts []*part) {
	for _, entry := range entries {
		messages := f.decodeEntry(entry)
		byModel := !slices.ContainsFunc(messages, func(m windtunnel.Message) bool { return m.Role != "assistant" })
		if kind := entry.Get("type").Str; strings.HasSuffix(kind, "_output") || strings.HasSuffix(kind, "_response") {
			byModel = false // the result of an unusual call, which is decoded as a digest
		}
		if !byModel && len(parts) > 0 && !parts[len(parts)-1].byModel && messages[0].Role == "user" {
			parts = append(parts, &part{byModel: true})
		}
		if len(parts) == 0 || parts[len(parts)-1].byModel != byModel {
			parts = append(parts, &part{byModel: byModel})
		}
		p := parts[len(parts)-1]
		p.entries, p.messages = append(p.entries, entry), append(p.messages, messages...)
	}
	return parts
}

// placeDetours finds the response in which each detour ended. An agent may reword a response
// or the message before it, so the surest matches are made first. It drops its oldest
// messages first, so of equal responses the latest is taken.
func placeDetours(parts []*part, detours []Detour) {
	follows := func(d Detour, i int) bool {
		if i == 0 {
			return false
		}
		before := parts[i-1].messages[len(parts[i-1].messages)-1]
		return before.Role == d.After.Role && before.ToolCallID == d.After.ToolCallID && before.Content == d.After.Content
	}
	placed := make([]bool, len(detours))
	for _, fits := range []func(Detour, int) bool{
		func(d Detour, i int) bool { return follows(d, i) && parts[i].repeats(d) },
		func(d Detour, i int) bool { return parts[i].repeats(d) },
		func(d Detour, i int) bool { return follows(d, i) && (len(parts[i].entries) > 0 || d.IsOpen()) },
	} {
		for n, d := range slices.Backward(detours) {
			for i := len(parts) - 1; i >= 0 && !placed[n]; i-- {
				if p := parts[i]; p.byModel && p.detour == nil && fits(d, i) {
					p.detour, placed[n] = &detours[n], true
				}
			}
		}
	}
}

// repeats reports whether the part is the response that the agent got at the end of a detour.
func (p *part) repeats(d Detour) bool {
	text, calls := p.content()
	if len(d.Given) > 0 {
		first := d.Given[0] // an agent may change a call's id, or its arguments
		return slices.ContainsFunc(calls, func(c windtunnel.ToolCall) bool {
			return c.Name == first.Name && (c.ID == first.ID || exactjson.Equal(c.Args, first.Args))
		})
	}
	return len(calls) == 0 && d.Last.Text != "" && strings.TrimSpace(text) == strings.TrimSpace(d.Last.Text)
}

func (p *part) content() (text string, calls []windtunnel.ToolCall) {
	for _, m := range p.messages {
		text, calls = text+m.Content, append(calls, m.ToolCalls...)
	}
	return text, calls
}

// whole returns the response that the part repeats with all its calls. Those that the agent got have its ids for them.
func (p *part) whole() windtunnel.Message {
	m := MessageOf(p.detour.Last)
	m.ToolCalls = slices.Clone(m.ToolCalls)
	_, own := p.content()
	for i, call := range m.ToolCalls {
		answered := slices.ContainsFunc(p.detour.Last.Results, func(result windtunnel.Message) bool { return result.ToolCallID == call.ID })
		if !answered && len(own) > 0 {
			m.ToolCalls[i].ID, own = own[0].ID, own[1:]
		}
	}
	return m
}

func hasCall(calls []windtunnel.ToolCall, id string) bool {
	return slices.ContainsFunc(calls, func(c windtunnel.ToolCall) bool { return c.ID == id })
}

func messagesOf(steps ...windtunnel.Step) (messages []windtunnel.Message) {
	for _, step := range steps {
		messages = append(append(messages, MessageOf(step)), step.Results...)
	}
	return messages
}

// MessageOf returns a step as it goes back to the model.
func MessageOf(step windtunnel.Step) windtunnel.Message {
	return windtunnel.Message{Role: "assistant", Content: step.Text, ToolCalls: step.Calls, Opaque: step.Opaque}
}

// encodeFor returns messages as entries of a request.
func (f *Format) encodeFor(request gjson.Result, messages []windtunnel.Message) (entries []json.RawMessage) {
	unstored := request.Get("store").Type == gjson.False
	for _, e := range f.encodeEntries(messages, Dialect{BoxedArguments: true}) {
		entry := encode(e)
		// A provider that stores nothing refuses reasoning that it would have to look up.
		if !unstored || gjson.GetBytes(entry, "type").Str != "reasoning" || e["encrypted_content"] != nil || e["content"] != nil {
			entries = append(entries, entry)
		}
	}
	return entries
}

func raws(values []gjson.Result) []json.RawMessage {
	all := make([]json.RawMessage, len(values))
	for i, v := range values {
		all[i] = raw(v)
	}
	return all
}
