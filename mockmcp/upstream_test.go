package mockmcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
)

// TestMain lets the test binary be a server on standard input and output, or a
// child of one that holds a connection for as long as it lives.
func TestMain(m *testing.M) {
	switch role := os.Getenv("MOCKMCP_ROLE"); role {
	case "":
		m.Run()
	case "server":
		_ = ledgerServer().Run(context.Background(), &mcp.StdioTransport{})
	default:
		if conn, err := net.Dial("tcp", role); err == nil {
			fmt.Println("connected")
			_, _ = io.Copy(io.Discard, conn)
		}
	}
}

const mirrorSchema = `{"type":"object","properties":{"z":{"const":9007199254740993},"a":{}}}`

func ledgerServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "ledger"}, nil)
	add := func(name, schema string, f func(args json.RawMessage) *mcp.CallToolResult) {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(schema)}, func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return f(req.Params.Arguments), nil
		})
	}
	text := func(v any) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(v)}}}
	}
	const object = `{"type":"object"}`
	count := 0
	add("mirror", mirrorSchema, func(args json.RawMessage) *mcp.CallToolResult { return &mcp.CallToolResult{StructuredContent: args} })
	add("count", object, func(json.RawMessage) *mcp.CallToolResult { count++; return text(count) })
	add("refuse", object, func(json.RawMessage) *mcp.CallToolResult { r := text("closed"); r.IsError = true; return r })
	add("die", object, func(json.RawMessage) *mcp.CallToolResult {
		fmt.Fprintln(os.Stderr, "out of ink")
		os.Exit(3)
		return nil
	})
	add("spawn", object, func(json.RawMessage) *mcp.CallToolResult {
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), "MOCKMCP_ROLE="+os.Getenv("MOCKMCP_WATCHER"))
		out, _ := child.StdoutPipe()
		var said string
		if child.Start() == nil {
			_, _ = fmt.Fscan(out, &said)
		}
		return text(said)
	})
	return server
}

func ledgerCommand(env ...string) windtunnel.ToolServer {
	return mockmcp.Command("ledger", `"`+os.Args[0]+`"`, mockmcp.WithEnv(append(env, "MOCKMCP_ROLE=server")...))
}

func ledgerRemote(t *testing.T, o *mcp.StreamableHTTPOptions) windtunnel.ToolServer {
	shared := ledgerServer()
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return shared }, o)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer fictional-4711" {
			http.Error(w, "who are you?", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return mockmcp.Remote("ledger", server.URL, mockmcp.WithHeader("Authorization", "Bearer fictional-4711"))
}

func TestARealServerIsWitnessedFrozenAndReplayed(t *testing.T) {
	calls := []windtunnel.ToolCall{call("mirror", `{"a":9007199254740993}`), call("count", "{}"), call("count", "{}"), call("refuse", "{}")}
	want := []string{`{"a":9007199254740993}`, "1", "2", "closed error"}
	for name, server := range map[string]windtunnel.ToolServer{
		"a command":               ledgerCommand(),
		"a session with events":   ledgerRemote(t, nil),
		"stateless, in JSON only": ledgerRemote(t, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}),
	} {
		t.Run(name, func(t *testing.T) {
			live := play(t, serving(server), 1, calls...).Trials[0].Trace
			path := filepath.Join(t.TempDir(), "new", "ledger.universe.json")
			if err := mockmcp.Freeze(path, live); err != nil {
				t.Fatal(err, live.Broken)
			}
			for _, trace := range []*windtunnel.Trace{live, play(t, serving(mockmcp.Recorded(path)), 1, calls...).Trials[0].Trace} {
				if diff := cmp.Diff(want, outcomes(trace)); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
				if got := trace.Tools[2]; string(got.InputSchema) != mirrorSchema || got.Server != "ledger" {
					t.Errorf("server %q has the schema %s", got.Server, got.InputSchema)
				}
			}
		})
	}
}

func TestEachTrialHasItsOwnProcess(t *testing.T) {
	for _, trial := range play(t, serving(ledgerCommand()), 2, call("count", "{}")).Trials {
		if got := outcomes(trial.Trace); !cmp.Equal(got, []string{"1"}) {
			t.Errorf("trial %d counted %v", trial.Trace.Trial, got)
		}
	}
}

func TestAServersChildrenEndWithTheTrial(t *testing.T) {
	watcher, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer watcher.Close()
	b := play(t, serving(ledgerCommand("MOCKMCP_WATCHER="+watcher.Addr().String())), 1, call("spawn", "{}"))
	if got := outcomes(b.Trials[0].Trace); !cmp.Equal(got, []string{"connected"}) {
		t.Fatalf("the child said %v", got)
	}
	conn, err := watcher.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_, _ = io.Copy(io.Discard, conn) // returns only once the child is dead
}

func TestAServerThatDiesBreaksTheTrial(t *testing.T) {
	b := play(t, serving(ledgerCommand()), 1, call("die", "{}"))
	if cause := b.Trials[0].Score.Integrity.Detail; b.Verdict != windtunnel.Invalid || !strings.Contains(cause, "out of ink") || !strings.Contains(cause, "exit status 3") {
		t.Errorf("got %s: %s", b.Verdict, cause)
	}
}

func TestAServerThatCannotBeReachedIsNamed(t *testing.T) {
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	defer refusing.Close()
	for want, server := range map[string]windtunnel.ToolServer{
		"no-such-program":   mockmcp.Command("x", "no-such-program"),
		"exit status 7":     mockmcp.Command("x", "echo not JSON && exit 7"),
		"Unauthorized":      mockmcp.Remote("x", refusing.URL),
		"http or https URL": mockmcp.Remote("x", "no address"),
	} {
		if _, err := server.Open(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFreezeKeepsOnlyWhatToolsAnswered(t *testing.T) {
	s := serving(depot)
	s.Perturbations = []windtunnel.Perturbation{perturb.ToolError("greet")}
	trace := play(t, s, 1, call("greet", "{}"), call("weigh", "{}"), call("echo", `{"number":7,"extra":{"password":"hunter2x"}}`)).Trials[0].Trace
	path := filepath.Join(t.TempDir(), "depot.universe.json")
	if err := mockmcp.Freeze(path, trace); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	if strings.Count(string(text), `"tool_name"`) != 1 || strings.Contains(string(text), "hunter2x") || !strings.Contains(string(trace.Witnessed[2].Args), "hunter2x") {
		t.Errorf("want one masked recording, and the trace unchanged:\n%s", text)
	}
	if err := mockmcp.Freeze(path, &windtunnel.Trace{}); err == nil {
		t.Error("a trace without calls replaced the file")
	}
}
