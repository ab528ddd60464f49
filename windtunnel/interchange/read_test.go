package interchange_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/windtunnel/interchange"
)

// envelopeWith returns an envelope with a user's message, then one of the parts.
func envelopeWith(parts, more string) string {
	return `{"windtunnel_interchange":1,"session":{"model":"m"},"messages":[{"role":"user","parts":[{"type":"text","content":"Q"}]},
		{"role":"assistant","parts":[` + parts + `]}]` + more + `}`
}

func callPart(id, args string) string {
	return fmt.Sprintf(`{"type":"tool_call","id":%q,"name":"f","arguments":%s}`, id, args)
}

func responsePart(id, value string) string {
	return fmt.Sprintf(`{"type":"tool_call_response","id":%q,"response":%s}`, id, value)
}

// wantProblems compares each problem with the start that is wanted of it.
func wantProblems(t *testing.T, problems []interchange.Problem, want []string) {
	t.Helper()
	var got []string
	for i, p := range problems {
		if got = append(got, p.String()); i < len(want) && strings.HasPrefix(got[i], want[i]) {
			got[i] = want[i]
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFaults(t *testing.T) {
	for _, tt := range []struct {
		name, file string
		want       []string
	}{
		{"every fault is listed", `{"windtunnel_interchange":1,"session":{"sampler":{"top_p":"1"}},"messages":[7,{"role":"","parts":{}}],"witnessed_calls":[{"tool_name":"f","args":[]}]}`,
			[]string{"$.session.model: missing", "$.session.sampler.top_p: want a number", "$.messages[0]: want an object, got 7", "$.messages[1].role", "$.messages[1].parts: want a list",
				"$.witnessed_calls[0].args: want an object, got a list", "$.witnessed_calls[0].result: missing"}},
		{"an unknown version is refused by number", `{"windtunnel_interchange":2}`, []string{"$.windtunnel_interchange: version 2 is not supported"}},
		{"so is a saved run's", `{"windtunnel_trace":7,"turns":[]}`, []string{"$.windtunnel_trace: version 7 is not supported"}},
		{"an envelope without its version is no log", `{"session":{"model":"m"},"messages":[]}`, []string{"$.windtunnel_interchange: missing"}},
		{"arguments in a string are refused", envelopeWith(callPart("1", `"{}"`), ""), []string{"$.messages[1].parts[0].arguments: want an object, got JSON inside a string"}},
		{"is_error is a boolean", envelopeWith(`{"type":"tool_call_response","id":"1","response":null,"is_error":"no"}`, ""), []string{"$.messages[1].parts[0].is_error"}},
		{"a fault shows no credential", envelopeWith(callPart("1", `"password=hunter22"`), ""), []string{`$.messages[1].parts[0].arguments: want an object, got "password=[masked]"`}},
		{"a syntax error has its place", "{\n \"é\": 1,}", []string{"$: not JSON at line 2, column 9"}},
		{"so has one in JSON lines", "{}\n{}\n{oops}\n", []string{"$: not JSON at line 3, column 2"}},
		{"a file that was cut short says so", `{"messages":[`, []string{"$: not JSON at line 1, column 14: the file ends"}},
		{"an empty file says so", " \n", []string{"$: the file is empty"}},
		{"other JSON is told what was looked for", `{"name":"x"}`, []string{"$: not a known trace format. Looked for an envelope"}},
		{"an empty list is no trace", `[]`, []string{"$: not a known trace format"}},
		{"spans without content say so", jsonList(span("t/1", "LLM", "", ""), span("t/f", "TOOL", "", "")), []string{"$: read it as span list, but found no messages"}},
		{"a universe is named as one", `{"windtunnel_universe":1}`, []string{"$: this is a universe"}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			_, err := interchange.Read(traceFile(t, tt.file), interchange.ReadOptions{})
			invalid, ok := errors.AsType[*interchange.InvalidError](err)
			if !ok {
				t.Fatalf("got %v, want an InvalidError", err)
			}
			wantProblems(t, invalid.Faults, tt.want)
		})
	}
}

func TestLint(t *testing.T) {
	join := func(parts ...string) string { return strings.Join(parts, ",") }
	call, response := callPart("1", "{}"), responsePart("1", "null")
	for _, tt := range []struct {
		name, file string
		want       []string
	}{
		{"an id may be used again once it is answered", envelopeWith(join(call, response, call, response), `,"tool_definitions":null`), nil},
		{"markers count in any case", envelopeWith(join(callPart("1", `{"a":"x[TRUNCATED]"}`), response), `,"witnessed_calls":[{"tool_name":"f","args":{},"result":["[Redacted]"]}]`),
			[]string{"$.messages[1].parts[0].arguments: contains [truncated]", "$.witnessed_calls[0].result: contains [redacted]"}},
		{"a response needs its call", envelopeWith(response, ""), []string{`$.messages[1].parts[0]: tool_call_response "1" has no matching`}},
		{"a call needs its response", envelopeWith(call, ""), []string{`$.messages[1].parts[0]: tool_call "1" to f has no response`}},
		{"pairing by position is told", envelopeWith(join(call, responsePart("2", "0")), ""), []string{`$.messages[1].parts[1]: tool_call_response "2" has no call with its id; paired by position`}},
		{"open calls need ids of their own", envelopeWith(join(call, call, response, response), ""), []string{`$.messages[1].parts[1].id: id "1" is shared`}},
		{"a tool is defined once", envelopeWith("", `,"tool_definitions":[{"name":"f"},{"name":"f"}]`), []string{`$.tool_definitions[1].name: tool "f" is defined twice`}},
		{"someone must ask", `{"windtunnel_interchange":1,"session":{"model":"m"},"messages":[{"role":"critic","parts":[{"type":"text","content":"Hm"}]}]}`,
			[]string{`$.messages[0].parts[0]: text under the role "critic"`, "$.messages: no user message"}},
		{"credentials are pointed at", envelopeWith(join(`{"type":"text","content":"Use Bearer a1b2c3d4e5f6g7"}`, callPart("1", `{"password":"swordfish"}`), response), ""),
			[]string{"$.messages[1].parts[0].content: a value looks like a credential", "$.messages[1].parts[1].arguments: a value looks like a credential (a password)"}},
	} {
		t.Run(tt.name, func(t *testing.T) { wantProblems(t, mustRead(t, traceFile(t, tt.file)).Lint(), tt.want) })
	}
}

func TestTranscriptOfAnEnvelope(t *testing.T) {
	parts := []string{
		`{"type":"text","content":"Looking"}`, callPart("x", `{"n":1}`), callPart("x", `{"n":2}`), callPart("y", `{"n":3}`),
		responsePart("lost", "3"), responsePart("x", "1"), responsePart("x", "2"), `{"type":"text","content":"A"}`,
	}
	e := mustRead(t, traceFile(t, envelopeWith(strings.Join(parts, ","), "")))
	if got, want := story(e), `user: Q | Looking f{"n":1}=1 f{"n":2}=2 f{"n":3}=3 | A`; got != want || e.Transcript().Answer() != "A" {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
