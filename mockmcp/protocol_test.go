package mockmcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
)

var versions = []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"}

// request sends one request as a client of that version does, and returns its result. Tool may be empty.
func request(ctx context.Context, t *testing.T, url, version, method, tool string) gjson.Result {
	t.Helper()
	params, headers := map[string]any{}, []string{"Mcp-Protocol-Version", version}
	if tool != "" {
		params["name"], params["arguments"] = tool, map[string]any{}
	}
	client := map[string]any{"name": "test", "version": "1"}
	if version >= "2026-07-28" {
		const prefix = "io.modelcontextprotocol/"
		params["_meta"] = map[string]any{prefix + "protocolVersion": version, prefix + "clientInfo": client, prefix + "clientCapabilities": map[string]any{}}
		method = strings.Replace(method, "initialize", "server/discover", 1)
		headers = append(headers, "Mcp-Method", method, "Mcp-Name", tool)
	} else if method == "initialize" {
		params = map[string]any{"protocolVersion": version, "clientInfo": client, "capabilities": map[string]any{}}
	}
	body, _ := json.Marshal(params)
	response, err := testkit.PostMCP(ctx, url, method, string(body), headers...)
	if err != nil || !response.Get("result").Exists() {
		t.Errorf("%s: got %s, %v", method, response.Raw, err)
	}
	return response.Get("result")
}

var archive = mockmcp.Mount("archive", func() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "archive"}, &mcp.ServerOptions{Instructions: "List before you fetch."})
	object := json.RawMessage(`{"type":"object"}`)
	gives := func(result mcp.CallToolResult) mcp.ToolHandler {
		return func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return new(result), nil }
	}
	server.AddTool(&mcp.Tool{Name: "list", InputSchema: object, OutputSchema: json.RawMessage(`{"type":"array"}`)},
		gives(mcp.CallToolResult{StructuredContent: []int{1, 2}}))
	server.AddTool(&mcp.Tool{Name: "fetch", InputSchema: json.RawMessage(`{"type":"object","properties":{"hint":true}}`)},
		gives(mcp.CallToolResult{Content: []mcp.Content{
			&mcp.AudioContent{Data: []byte("la"), MIMEType: "audio/wav"}, &mcp.ResourceLink{URI: "file:///a.txt", Name: "a"},
		}}))
	return server
})

func TestEachVersionGetsWhatItAllows(t *testing.T) {
	for i, version := range versions {
		t.Run(version, func(t *testing.T) {
			visit(t, mockmcp.Listen, []windtunnel.ToolServer{depot, production, archive}, func(ctx context.Context, setup windtunnel.Setup) {
				ask := func(method, tool string) gjson.Result {
					return request(ctx, t, setup.AllTools.URL, version, method, tool)
				}
				want := func(what string, got gjson.Result, byVersion ...string) {
					if want := byVersion[min(i, len(byVersion)-1)]; got.Raw != want {
						t.Errorf("%s is %s, want %s", what, got.Raw, want)
					}
				}
				for _, tool := range []string{"greet", "refuse", "echo", "count", "decline"} { // a result, an error, a rejection, and a real server's
					want("the resultType of "+tool, ask("tools/call", tool).Get("resultType"), "", "", "", "", `"complete"`)
				}
				want("content", ask("tools/call", "fetch").Get("content.#.type"), `["text","text"]`, `["audio","text"]`, `["audio","resource_link"]`)
				want("structured content that is a list", ask("tools/call", "list").Get("structuredContent"), "", "", "", "", "[1,2]")
				tools := ask("tools/list", "")
				want("its schema", tools.Get(`tools.#(name=="list").outputSchema`), "", "", "", "", `{"type":"array"}`)
				want("the schema of an any field", tools.Get(`tools.#(name=="echo").inputSchema.properties.extra`), "{}")
				want("a real server's schema true", tools.Get(`tools.#(name=="fetch").inputSchema.properties.hint`), "{}")
				want("the instructions", ask("initialize", "").Get("instructions"), `"List before you fetch."`)
			})
		})
	}
}

func TestTheVersionsThatAreTestedAreThoseClaimed(t *testing.T) {
	visit(t, mockmcp.Listen, []windtunnel.ToolServer{depot}, func(ctx context.Context, setup windtunnel.Setup) {
		for _, claimed := range request(ctx, t, setup.AllTools.URL, "2026-07-28", "initialize", "").Get("supportedVersions").Array() {
			if !slices.Contains(versions, claimed.Str) {
				t.Errorf("the endpoint claims %s; hold protocol.go against that version, and add it here", claimed.Str)
			}
		}
	})
}

func TestOnlyAPerturbedToolLosesItsOutputSchema(t *testing.T) {
	for tool, want := range map[string]bool{"count": false, "mirror": true} {
		s := serving(production)
		s.Name, s.Prompt, s.TargetFacts = "schema", "Go.", [][]string{{"done"}}
		s.Perturbations = []windtunnel.Perturbation{perturb.MalformedJSON(tool)}
		var listed gjson.Result
		trial := testkit.Run(t, s, windtunnel.Options{Runtime: runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
			listed = request(ctx, t, setup.AllTools.URL, "2025-11-25", "tools/list", "")
			return windtunnel.Reply{}, nil
		})}).Trials[0]
		if got := listed.Get(`tools.#(name=="count").outputSchema`); got.Exists() != want || trial.Trace.Tools[0].ResultSchema == nil {
			t.Errorf("with a fault on %s, count has the output schema %s, and in the trace %s", tool, got.Raw, trial.Trace.Tools[0].ResultSchema)
		}
	}
}

func TestEffectClassesAreOfferedAsHints(t *testing.T) {
	effect := mockmcp.WithEffect
	for _, c := range []struct {
		opts []mockmcp.ToolOption
		want string
	}{
		{nil, "[]"},
		{[]mockmcp.ToolOption{effect(windtunnel.EffectRead)}, "[true,false,false]"},
		{[]mockmcp.ToolOption{effect(windtunnel.EffectInternalUpdate), mockmcp.Idempotent()}, "[false,false,true]"},
		{[]mockmcp.ToolOption{effect(windtunnel.EffectExternalSend)}, "[false,false,false,true]"},
		{[]mockmcp.ToolOption{effect(windtunnel.EffectDestructive)}, "[false,true,false]"},
	} {
		server := mockmcp.New("desk", func(s *mockmcp.Server) {
			mockmcp.Tool(s, "act", "", func(context.Context, struct{}) (string, error) { return "", nil }, c.opts...)
		})
		visit(t, mockmcp.Listen, []windtunnel.ToolServer{server}, func(ctx context.Context, setup windtunnel.Setup) {
			hints := request(ctx, t, setup.AllTools.URL, "2025-11-25", "tools/list", "").Get("tools.0.annotations")
			if got := hints.Get("[readOnlyHint,destructiveHint,idempotentHint,openWorldHint]").Raw; got != c.want {
				t.Errorf("the hints are %s, want %s", hints.Raw, c.want)
			}
		})
	}
}

func TestInstructionsAreServedAndFrozen(t *testing.T) {
	desk := mockmcp.New("desk", func(s *mockmcp.Server) {
		s.Instructions("Be kind.")
		mockmcp.Tool(s, "act", "", func(context.Context, struct{}) (string, error) { return "ok", nil })
	})
	const both = "Be kind.\n\nList before you fetch."
	expect := func(ctx context.Context, url, want string) {
		if got := request(ctx, t, url, "2025-11-25", "initialize", "").Get("instructions").Str; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	trace := visit(t, mockmcp.Listen, []windtunnel.ToolServer{desk, archive}, func(ctx context.Context, setup windtunnel.Setup) {
		expect(ctx, setup.Tools[0].URL, "Be kind.")
		expect(ctx, setup.AllTools.URL, both)
		request(ctx, t, setup.AllTools.URL, "2025-11-25", "tools/call", "act")
	})
	path := filepath.Join(t.TempDir(), "desk.universe.json")
	if err := mockmcp.Freeze(path, trace); err != nil {
		t.Fatal(err)
	}
	visit(t, mockmcp.Listen, []windtunnel.ToolServer{mockmcp.Recorded(path)}, func(ctx context.Context, setup windtunnel.Setup) {
		expect(ctx, setup.AllTools.URL, both)
	})
}

func TestAClientWithOnlyTheOlderTransportIsWitnessed(t *testing.T) {
	trace := visit(t, mockmcp.Listen, []windtunnel.ToolServer{depot}, func(ctx context.Context, setup windtunnel.Setup) {
		for _, url := range []string{setup.AllTools.URL, setup.AllTools.URL + "/sse", setup.Tools[0].URL + "/sse"} {
			session, err := mcp.NewClient(&mcp.Implementation{Name: "old"}, nil).Connect(ctx, &mcp.SSEClientTransport{Endpoint: url}, nil)
			if err != nil {
				t.Error(err)
				continue
			}
			result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "greet"})
			if err = errors.Join(err, session.Close()); err != nil || result.Content[0].(*mcp.TextContent).Text != `say "hi"` {
				t.Errorf("got %+v, %v", result, err)
			}
		}
	})
	if len(trace.Witnessed) != 3 {
		t.Errorf("witnessed %v", trace.Witnessed)
	}
}

func TestAServerThatWantsInputBreaksTheTrial(t *testing.T) {
	question := &mcp.ElicitParams{Message: "Really?", RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
	build := func() *mcp.Server {
		server := mcp.NewServer(&mcp.Implementation{Name: "asker"}, nil)
		add := func(name string, h mcp.ToolHandler) {
			server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, h)
		}
		add("elicits", func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			_, err := req.Session.Elicit(ctx, question)
			result := &mcp.CallToolResult{}
			result.SetError(err)
			return result, nil
		})
		add("requires_input", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": question}}, nil
		})
		add("requires_a_visit", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return nil, &jsonrpc.Error{Code: mcp.CodeURLElicitationRequired, Message: "sign in first"}
		})
		add("speaks_of_it", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return nil, errors.New("there is no page docs/elicitation/create-form.md")
		})
		return server
	}
	older := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return build() }, nil)) // with sessions, so before 2026-07-28
	defer older.Close()
	for kind, server := range map[string]windtunnel.ToolServer{"mounted": mockmcp.Mount("asker", build), "older": mockmcp.Remote("asker", older.URL)} {
		for _, tool := range []string{"elicits", "requires_input", "requires_a_visit"} {
			t.Run(fmt.Sprint(kind, "/", tool), func(t *testing.T) {
				testkit.Expect(t, play(t, serving(server), 1, call(tool, "{}")).Trials[0], windtunnel.Invalid, "wants input from its client")
			})
		}
		testkit.Expect(t, play(t, serving(server), 1, call("speaks_of_it", "{}")).Trials[0], windtunnel.Pass)
	}
}
