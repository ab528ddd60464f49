package wire_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
)

func stream(data ...string) []byte {
	return []byte("data: " + strings.Join(data, "\n\ndata: ") + "\n\n")
}

func callsOf(r wire.Response) (all string) {
	for _, call := range r.Calls {
		all += fmt.Sprintf("%s %s %s;", call.ID, call.Name, call.Args)
	}
	return all
}

func TestStreamedCallsComeOutWhole(t *testing.T) {
	piece := func(index int, id, name, args string) string {
		return fmt.Sprintf(`{"choices":[{"delta":{"tool_calls":[{"index":%d,"id":%q,"function":{"name":%q,"arguments":%q}}]}}]}`, index, id, name, args)
	}
	const both = `a f {"x":1};b g {"y":2};`
	for _, c := range []struct {
		name, want string
		pieces     []string
	}{
		{"in pieces", `a f {"x":9007199254740993};`, []string{piece(0, "a", "f", ""), piece(0, "", "", `{"x":90071992`), piece(0, "", "", `54740993}`)}},
		{"interleaved", both, []string{piece(0, "a", "f", `{"x"`), piece(1, "b", "g", `{"y"`), piece(0, "", "", `:1}`), piece(1, "", "", `:2}`)}},
		{"under one index with two ids", both, []string{piece(0, "a", "f", `{"x"`), piece(0, "", "", `:1}`), piece(0, "b", "g", `{"y"`), piece(0, "", "", `:2}`)}},
		{"under one index, interleaved by id", both, []string{piece(0, "a", "f", `{"x"`), piece(0, "b", "g", `{"y"`), piece(0, "a", "", `:1}`), piece(0, "b", "", `:2}`)}},
		{"under one index with no ids", ` f {"x":1}; f {"x":2};`, []string{piece(0, "", "f", `{"x":1}`), piece(0, "", "f", `{"x":2}`)}},
		{"under one index, told apart by name", ` f {}; g {"x":2};`, []string{piece(0, "", "f", `{}`), piece(0, "", "g", ""), piece(0, "", "", `{"x":2}`)}},
		{"two indexes with one id", `a f {};a g {};`, []string{piece(0, "a", "f", ""), piece(1, "a", "g", "")}},
		{"id and name on every piece", `a f {"x":1};`, []string{piece(0, "a", "f", `{"x"`), piece(0, "a", "f", `:1}`)}},
		{"even on one of trailing space", `a f {"x":1} ;`, []string{piece(0, "a", "f", `{"x":1}`), piece(0, "a", "f", " ")}},
		{"a fresh id on every piece", `a f {"x":1};`, []string{piece(0, "a", "f", `{"x"`), piece(0, "z", "", `:1}`)}},
		{"a name in pieces", `a find {};`, []string{piece(0, "a", "fi", ""), piece(0, "", "nd", "{}")}},
		{"a name that follows its id", `a f {};b g {};`, []string{piece(0, "a", "", ""), piece(0, "", "f", "{}"), piece(0, "b", "", ""), piece(0, "", "g", "{}")}},
		{"invalid arguments stay so", `a f {"x":;`, []string{piece(0, "a", "f", `{"x":`)}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r, err := wire.Chat.DecodeResponse(stream(append(c.pieces, `{"choices":[],"usage":{"prompt_tokens":3}}`, "[DONE]")...))
			if got := callsOf(r); err != nil || got != c.want || r.Usage.InputTokens != 3 {
				t.Errorf("got %s, %+v, %v; want %s", got, r.Usage, err, c.want)
			}
		})
	}

	start := func(index int, id, name string) string {
		return fmt.Sprintf(`{"type":"content_block_start","index":%d,"content_block":{"type":"tool_use","id":%q,"name":%q,"input":{}}}`, index, id, name)
	}
	more := func(index int, args string) string {
		return fmt.Sprintf(`{"type":"content_block_delta","index":%d,"delta":{"type":"input_json_delta","partial_json":%q}}`, index, args)
	}
	item := func(id, name, args string) string {
		return fmt.Sprintf(`{"type":"response.output_item.done","item":{"type":"function_call","call_id":%q,"name":%q,"arguments":%q}}`, id, name, args)
	}
	const stop = `{"type":"message_stop"}`
	for name, c := range map[string]struct {
		format *wire.Format
		events []string
	}{
		"blocks interleaved":         {wire.Messages, []string{start(0, "a", "f"), start(1, "b", "g"), more(1, `{"y"`), more(0, `{"x":1}`), `{"type":"ping"}`, more(1, `:2}`), stop}},
		"two blocks under one index": {wire.Messages, []string{start(0, "a", "f"), more(0, `{"x":1}`), start(0, "b", "g"), more(0, `{"y":2}`), stop}},
		"items that the end omits":   {wire.Responses, []string{item("a", "f", `{"x":1}`), item("b", "g", `{"y":2}`), `{"type":"response.completed","response":{"output":[]}}`}},
	} {
		t.Run(name, func(t *testing.T) {
			if r, err := c.format.DecodeResponse(stream(c.events...)); err != nil || callsOf(r) != both {
				t.Errorf("got %s, %v", callsOf(r), err)
			}
		})
	}
}

// bodies are whole responses with what providers want sent back, and members that we do not know.
var bodies = map[*wire.Format]string{
	wire.Chat: `{"id":"1","object":"chat.completion","novel":9007199254740993,"usage":{"prompt_tokens":1},"choices":[{"index":0,"finish_reason":"tool_calls","message":{
		"role":"assistant","content":"Größe 日本語 in several pieces","reasoning_content":"hm",
		"tool_calls":[{"id":"a","type":"function","extra_content":{"signature":"s"},"function":{"name":"f","arguments":"{\"x\": 9007199254740993}"}}]}}]}`,
	wire.Responses: `{"id":"1","status":"completed","usage":{"input_tokens":1},"output":[{"type":"reasoning","encrypted_content":"s"},
		{"type":"message","content":[{"type":"output_text","text":"Größe 日本語 in several pieces"}]},{"type":"function_call","call_id":"a","name":"f","arguments":"{}"}]}`,
	wire.Messages: `{"id":"1","stop_reason":"tool_use","usage":{"input_tokens":1,"output_tokens":2},"content":[{"type":"thinking","thinking":"let me think","signature":"s"},
		{"type":"text","text":"Größe 日本語 in several pieces"},{"type":"tool_use","id":"a","name":"f","input":{"x":9007199254740993}}]}`,
}

func TestAStreamCarriesItsWholeResponse(t *testing.T) {
	for format, body := range bodies {
		t.Run(format.Name, func(t *testing.T) {
			events := format.Stream([]byte(body))
			text := string(wire.FormatEvents(events))
			for _, spelt := range []string{text, "\ufeff: hello\r\n\r\n" + strings.ReplaceAll(text, "\n", "\r\n")} {
				if whole, err := format.Whole([]byte(spelt)); err != nil || !exactjson.Equal(whole, []byte(body)) {
					t.Errorf("got %s, %v", whole, err)
				}
			}
			if format == wire.Chat {
				events = events[:len(events)-1] // not every server says that it is done
			}
			for n := range len(wire.FormatEvents(events)) - len("\n\n") {
				if _, err := format.DecodeResponse([]byte(text[:n])); err == nil {
					t.Fatalf("the first %d bytes pass for a response", n)
				}
			}
		})
	}
}

func TestAnErrorInAStreamIsReported(t *testing.T) {
	for format, body := range bodies {
		first := string(format.Stream([]byte(body))[0].Data)
		_, err := format.DecodeResponse(stream(first, `{"type":"error","error":{"message":"overloaded"}}`))
		if _, ok := errors.AsType[*wire.ReportedError](err); !ok {
			t.Errorf("%s: got %v", format.Name, err)
		}
	}
}

func FuzzBodies(f *testing.F) {
	for format, body := range bodies {
		f.Add(wire.FormatEvents(format.Stream([]byte(body))))
		f.Add([]byte(body))
		request, _ := format.EncodeRequest(sampleRequest())
		f.Add([]byte(request))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, format := range testkit.Formats {
			if _, err := format.DecodeResponse(body); err == nil {
				whole, _ := format.Whole(body)
				format.Stream(whole)
			}
			asked, err := format.DecodeRequest(body)
			if err != nil {
				continue
			}
			if planted := format.Plant(body, nil, func(string) bool { return true }); planted != nil {
				again, err := format.DecodeRequest(planted)
				if err != nil || len(again.Messages) != len(asked.Messages) {
					t.Errorf("planting nothing changed the request: %v\n%s", err, cmp.Diff(asked.Messages, again.Messages))
				}
			}
		}
	})
}
