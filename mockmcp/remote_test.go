package mockmcp_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// scriptedServer starts an MCP server that lists the tools "first" and "ask" on
// two pages, and returns its address. Answer responds to a call, or to a request
// to resume the latest one, and is given the start of a response to that call.
func scriptedServer(t *testing.T, answer func(w http.ResponseWriter, r *http.Request, head string)) string {
	var latest atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request := gjson.ParseBytes(body)
		head := `{"jsonrpc":"2.0","id":` + request.Get("id").Raw
		w.Header().Set("Content-Type", "application/json")
		switch method := request.Get("method").Str; {
		case method == "initialize":
			fmt.Fprint(w, head, `,"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"scripted"}}}`)
		case method == "tools/list" && request.Get("params.cursor").Str == "":
			fmt.Fprint(w, head, `,"result":{"nextCursor":"2","tools":[{"name":"first","inputSchema":{"type":"object"}}]}}`)
		case method == "tools/list":
			fmt.Fprint(w, head, `,"result":{"tools":[{"name":"ask","inputSchema":`, mirrorSchema, `}]}}`)
		case method == "tools/call":
			latest.Store(head)
			answer(w, r, head)
		case r.Method == http.MethodGet:
			answer(w, r, latest.Load().(string))
		case request.Get("id").Exists():
			fmt.Fprint(w, head, `,"error":{"code":-32601,"message":"no such method"}}`)
		default:
			w.WriteHeader(http.StatusAccepted)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestHowRemoteAndTheLoopReadAServersAnswer(t *testing.T) {
	const (
		exact  = `{"n":9007199254740993}`
		result = `,"result":{"content":[],"structuredContent":` + exact + `}}`
	)
	refusal := func(status, code int) func(http.ResponseWriter, *http.Request, string) {
		return func(w http.ResponseWriter, _ *http.Request, head string) {
			w.WriteHeader(status)
			fmt.Fprintf(w, `%s,"error":{"code":%d,"message":"no stock"}}`, head, code)
		}
	}
	elsewhere := scriptedServer(t, func(w http.ResponseWriter, _ *http.Request, head string) { fmt.Fprint(w, head, result) })
	for _, c := range []struct {
		name                     string
		answer                   func(w http.ResponseWriter, r *http.Request, head string)
		want                     string // in what the model is shown, unless the trial breaks
		breaksRemote, breaksLoop bool   // behind Remote, and when the loop itself is the client
	}{
		{"a refusal of the arguments", refusal(http.StatusOK, -32602), "no stock", false, false},
		{"a refusal with an error status", refusal(http.StatusBadRequest, -32602), "no stock", false, false},
		{"a code of the server's own", refusal(http.StatusOK, 7), "no stock", false, false},
		{"the code of a broken exchange", refusal(http.StatusOK, -32603), "no stock", false, true},
		{"a gateway's error", func(w http.ResponseWriter, _ *http.Request, _ string) { w.WriteHeader(http.StatusBadGateway) }, "", true, true},
		{"a redirect to another server", func(w http.ResponseWriter, r *http.Request, _ string) {
			http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
		}, "", true, false},
		{"a stream that must be resumed", func(w http.ResponseWriter, r *http.Request, head string) {
			w.Header().Set("Content-Type", "text/event-stream")
			if r.Method == http.MethodPost {
				fmt.Fprint(w, "id: 1\nretry: 1\ndata:\n\n")
			} else {
				fmt.Fprint(w, "id: 2\ndata: ", head, result, "\n\n")
			}
		}, exact, false, true},
	} {
		address := scriptedServer(t, c.answer)
		check := func(t *testing.T, server windtunnel.ToolServer, way func(*windtunnel.Setup), breaks bool) {
			loop := withSetup{runtimes.Script(testkit.Calls("ask", `{}`), windtunnel.Step{Text: "Done."}), way}
			s := windtunnel.Scenario{Name: "ask", Prompt: "Go.", TargetFacts: [][]string{{"done"}}, Tools: []windtunnel.ToolServer{server}}
			trace := testkit.Run(t, s, windtunnel.Options{Runtime: loop}).Trials[0].Trace
			if (trace.Broken != "") != breaks {
				t.Fatalf("the trial is broken by %q, want broken: %v", trace.Broken, breaks)
			}
			if !breaks && !strings.Contains(trace.Turns[2].Content, c.want) {
				t.Errorf("the model was shown %q, want %q", trace.Turns[2].Content, c.want)
			}
		}
		t.Run(c.name+"/Remote", func(t *testing.T) { check(t, mockmcp.Remote("shop", address), directly, c.breaksRemote) })
		t.Run(c.name+"/the loop", func(t *testing.T) {
			check(t, depot, func(s *windtunnel.Setup) { s.AllTools.URL = address }, c.breaksLoop)
		})
	}
}

func TestASchemaOnALaterPageStaysExact(t *testing.T) {
	set, err := mockmcp.Remote("shop", scriptedServer(t, nil)).Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = set.Close() })
	if len(set.Tools) != 2 || string(set.Tools[1].InputSchema) != mirrorSchema {
		t.Errorf("got %s", set.Tools[len(set.Tools)-1].InputSchema)
	}
}
