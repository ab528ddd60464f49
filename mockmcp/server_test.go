package mockmcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// visit runs one trial in which f is the agent.
func visit(t *testing.T, listen windtunnel.Listener, servers []windtunnel.ToolServer, f func(context.Context, windtunnel.Setup)) *windtunnel.Trace {
	t.Helper()
	agent := runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		f(ctx, setup)
		return windtunnel.Reply{Text: "Done."}, nil
	})
	s := windtunnel.Scenario{Name: "visit", Prompt: "Go.", Tools: servers, TargetFacts: [][]string{{"done"}}}
	b, err := windtunnel.Run(t.Context(), s, windtunnel.Options{Runtime: agent, Listen: listen})
	if err != nil {
		t.Fatal(err)
	}
	return b.Trials[0].Trace
}

type parcel struct {
	Number int64 `json:"number"`
	Extra  any   `json:"extra,omitempty"`
}

var depot = mockmcp.New("depot", func(s *mockmcp.Server) {
	mockmcp.Tool(s, "echo", "Return the parcel.", func(_ context.Context, in parcel) (parcel, error) { return in, nil })
	mockmcp.Tool(s, "greet", "", func(context.Context, struct{}) (string, error) { return `say "hi"`, nil })
	mockmcp.Tool(s, "refuse", "", func(context.Context, struct{}) (any, error) { return nil, errors.New("closed today") })
	mockmcp.RawTool(s, "weigh", "", `{"type":"object","properties":{"kg":{"type":"number","minimum":0.1}},"required":["kg"]}`,
		func(_ context.Context, args json.RawMessage) (json.RawMessage, error) { return args, nil })
})

var production = mockmcp.Mount("production", func() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "production"}, nil)
	object := json.RawMessage(`{"type":"object"}`)
	count := 0
	mcp.AddTool(server, &mcp.Tool{Name: "count", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}},
		func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, parcel, error) {
			count++
			return nil, parcel{Number: int64(count)}, nil
		})
	server.AddTool(&mcp.Tool{Name: "mirror", InputSchema: object}, func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{StructuredContent: req.Params.Arguments}, nil
	})
	server.AddTool(&mcp.Tool{Name: "decline", InputSchema: object}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return nil, errors.New("no stock")
	})
	server.AddTool(&mcp.Tool{Name: "crash", InputSchema: object}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		panic("nil shelf")
	})
	return server
})

func TestCalls(t *testing.T) {
	const big = `{"number":9007199254740993,"extra":9007199254740995}`
	for _, c := range []struct {
		name, tool, args, want string
		isError, rejected      bool
	}{
		{"large integers pass through a typed tool", "echo", big, big, false, false},
		{"2.0 is an integer", "echo", `{"number":2.0}`, `{"number":2}`, false, false},
		{"a wrong type is rejected", "echo", `{"number":"2"}`, "invalid arguments", true, true},
		{"so is a missing field", "echo", `{}`, "number", true, true},
		{"and an unknown one", "echo", `{"number":1,"colour":"red"}`, "colour", true, true},
		{"and a number too large for its type", "echo", `{"number":1e30}`, "invalid arguments", true, true},
		{"and arguments that are no object", "greet", `"{}"`, "JSON object", true, true},
		{"and an unknown tool", "ech0", `{}`, "unknown tool", true, true},
		{"a string result is plain text", "greet", `{}`, `say "hi"`, false, false},
		{"an error is the tool's result", "refuse", `{}`, "closed today", true, false},
		{"a raw tool keeps the spelling", "weigh", `{"kg":0.10}`, `{"kg":0.10}`, false, false},
		{"and is validated", "weigh", `{"kg":0}`, "minimum", true, true},
		{"a mounted server starts fresh", "count", `{}`, `{"number":1}`, false, false},
		{"and fresh again", "count", `{}`, `{"number":1}`, false, false},
		{"its schema is enforced", "count", `{"x":1}`, "invalid arguments", true, true},
		{"its large integers are exact", "mirror", big, big, false, false},
		{"its protocol error is a tool's error", "decline", `{}`, "no stock", true, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			trace := visit(t, mockmcp.Listen, []windtunnel.ToolServer{depot, production}, func(ctx context.Context, setup windtunnel.Setup) {
				if got, err := testkit.CallTool(ctx, setup.AllTools.URL, c.tool, c.args); err != nil || !strings.Contains(got, c.want) {
					t.Errorf("the agent got %s (%v), want %s", got, err, c.want)
				}
			})
			if len(trace.Witnessed) != 1 || trace.Broken != "" {
				t.Fatalf("witnessed %v; broken: %s", trace.Witnessed, trace.Broken)
			}
			call := trace.Witnessed[0]
			if string(call.Args) != c.args || call.IsError != c.isError || call.Rejected != c.rejected || call.Time.Before(trace.Started) {
				t.Errorf("witnessed %s at %v", call, call.Time)
			}
			if c.want == big && string(call.Result) != big {
				t.Errorf("the trace has the result %s", call.Result)
			}
		})
	}
}

func TestAMountedServersPanicBreaksTheTrial(t *testing.T) {
	trace := visit(t, mockmcp.Listen, []windtunnel.ToolServer{production}, func(ctx context.Context, setup windtunnel.Setup) {
		_, _ = testkit.CallTool(ctx, setup.AllTools.URL, "crash", `{}`)
	})
	if !strings.Contains(trace.Broken, "nil shelf") || trace.Tools[0].Effect != windtunnel.EffectRead {
		t.Errorf("broken: %q; first tool: %+v", trace.Broken, trace.Tools[0])
	}
}

func TestEachServerHasItsOwnEndpoint(t *testing.T) {
	visit(t, mockmcp.Listen, []windtunnel.ToolServer{depot, production}, func(ctx context.Context, setup windtunnel.Setup) {
		for _, version := range []string{"2024-11-05", "2025-06-18", "2026-07-28"} {
			client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
			session, err := client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: setup.Tools[0].URL}, &mcp.ClientSessionOptions{ProtocolVersion: version})
			if err != nil {
				t.Errorf("%s: %v", version, err)
				continue
			}
			if list, err := session.ListTools(ctx, nil); err != nil || len(list.Tools) != 4 || list.Tools[0].Description != "Return the parcel." {
				t.Errorf("%s: %+v, %v", version, list, err)
			}
			if _, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "count"}); err == nil {
				t.Errorf("%s: one server answered for another's tool", version)
			}
			session.Close()
		}
	})
}

func TestSetupFaultsAreNamed(t *testing.T) {
	ok := func(context.Context, struct{}) (any, error) { return "", nil }
	for want, setup := range map[string]func(*mockmcp.Server){
		"added twice": func(s *mockmcp.Server) { mockmcp.Tool(s, "a", "", ok); mockmcp.Tool(s, "a", "", ok) },
		"must be a struct": func(s *mockmcp.Server) {
			mockmcp.Tool(s, "a", "", func(context.Context, string) (any, error) { return "", nil })
		},
		"input schema of":   func(s *mockmcp.Server) { mockmcp.Tool(s, "a", "", ok, mockmcp.WithSchema(`{"type":`)) },
		"fixture is absent": func(*mockmcp.Server) { panic("fixture is absent") },
	} {
		if _, err := mockmcp.New("bad", setup).Open(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhoMayConnect(t *testing.T) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	addr := free.Addr().String()
	free.Close()
	visit(t, mockmcp.ListenAt(addr, "localhost", "agent.example"), []windtunnel.ToolServer{depot}, func(ctx context.Context, _ windtunnel.Setup) {
		for _, c := range []struct {
			name, path, header, value string
			status                    int
		}{
			{"a fixed port has a stable path", "/mcp", "Origin", "http://localhost:3000", 200},
			{"and one for each server", "/mcp/depot", "Host", "agent.example", 200},
			{"but none for others", "/mcp/shop", "Host", "localhost", 404},
			{"a foreign Host is refused", "/mcp", "Host", "other.example", 403},
			{"so is a foreign Origin", "/mcp", "Origin", "https://other.example", 403},
		} {
			_, err := testkit.PostMCP(ctx, "http://"+addr+c.path, "tools/list", "{}", c.header, c.value)
			if (err == nil) != (c.status == 200) || err != nil && !strings.Contains(err.Error(), fmt.Sprint("status ", c.status)) {
				t.Errorf("%s: got %v, want status %d", c.name, err, c.status)
			}
		}
	})
}
