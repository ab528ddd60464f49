package wire_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func sampleRequest() wire.Request {
	return wire.Request{Model: "small", ModelRequest: windtunnel.ModelRequest{
		Tools: []windtunnel.Tool{{Name: "f", Description: "Finds.", InputSchema: json.RawMessage(`{"maximum":9007199254740993}`)}},
		Messages: []windtunnel.Message{
			{Role: "system", Content: "Be <brief>."},
			{Role: "user", Content: "Go."},
			{Role: "assistant", Content: "Looking.", ToolCalls: testkit.Calls("f", `{"x":9007199254740993}`, "f", `{}`).Calls},
			{Role: "tool", ToolCallID: "c1", Content: "one"},
			{Role: "tool", ToolCallID: "c2", Content: "two"},
		},
	}}
}

func TestEachSideReadsTheOther(t *testing.T) {
	for _, format := range testkit.Formats {
		t.Run(format.Name, func(t *testing.T) {
			request := sampleRequest()
			body, _ := format.EncodeRequest(request)
			asked, err := format.DecodeRequest(body)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(testkit.Transcript(request.Messages), testkit.Transcript(asked.Messages)) + cmp.Diff(request.Tools, asked.Tools); diff != "" {
				t.Error(diff)
			}
			for _, step := range []windtunnel.Step{testkit.Answer, testkit.Track, {}} {
				got, err := format.DecodeResponse(format.EncodeResponse("1", "small", step))
				if diff := cmp.Diff(wire.Response{Step: step}, got); diff != "" || err != nil {
					t.Error(diff, err)
				}
			}
		})
	}
}

func TestSignedReasoningGoesBack(t *testing.T) {
	for format, body := range bodies {
		r, err := format.DecodeResponse([]byte(body))
		if err != nil {
			t.Fatal(err)
		}
		var request wire.Request
		request.Messages = []windtunnel.Message{{Role: "assistant", Content: r.Text, ToolCalls: r.Calls, Opaque: r.Opaque}}
		sent, _ := format.EncodeRequest(request)
		testkit.Holds(t, string(sent), `:"s"`, "several pieces", `"name":"f"`)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		name         string
		status       int
		header, body string
		transient    bool
		wait         time.Duration
	}{
		{"seconds", 429, "2", "", true, 2 * time.Second},
		{"a date in the past", 503, "Mon, 02 Jan 2006 15:04:05 GMT", "", true, 0},
		{"nonsense is no advice", 500, "NaN", "", true, -1},
		{"a spent quota does not pass", 429, "", `{"error":{"code":"insufficient_quota"}}`, false, -1},
		{"nor does a bad request", 400, "", "", false, -1},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := wire.Refusal(&http.Response{StatusCode: c.status, Header: http.Header{"Retry-After": {c.header}}}, []byte(c.body))
			if got.Transient != c.transient || got.RetryAfter != c.wait {
				t.Errorf("got %+v", *got)
			}
			testkit.Holds(t, got.Error(), fmt.Sprint("HTTP ", c.status))
		})
	}
}
