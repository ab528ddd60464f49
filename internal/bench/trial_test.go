package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
	"github.com/windtunnel/windtunnel/wttest"
)

var invoices = []string{"INV-1041", "INV-1042"}

func lookup(id string) windtunnel.Step {
	return windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: "invoice_lookup", Args: fmt.Appendf(nil, `{"invoice_id":%q}`, id)}}}
}

var twoCalls = runtimes.Script(lookup(invoices[0]), lookup(invoices[1]), windtunnel.Step{Text: "INV-1042 is overdue, with $1,840.00 to pay."})

// overHTTP is a runtime whose loop is not offered direct calls, so it reaches its
// tools over HTTP, as the peer's agent and most real ones do.
type overHTTP struct{ windtunnel.Runtime }

func (r overHTTP) Capabilities() windtunnel.Capabilities { return windtunnel.CapabilitiesOf(r.Runtime) }

func (r overHTTP) Provision(ctx context.Context, setup windtunnel.Setup) (windtunnel.Agent, error) {
	setup.Direct = windtunnel.DirectTools{}
	return r.Runtime.Provision(ctx, setup)
}

// TestOneTrial is the process that is timed from start to exit.
func TestOneTrial(t *testing.T) {
	t.Setenv("WT_RUNS_DIR", t.TempDir())
	wttest.Run(t, billing.InvoiceStatus, wttest.Options{Runtime: overHTTP{twoCalls}})
}

func run(b *testing.B, o windtunnel.Options) {
	b.Helper()
	folder, err := store.Open(b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	o.Store, o.Listen = folder, mockmcp.Listen
	if batch, err := windtunnel.Run(b.Context(), billing.InvoiceStatus, o); err != nil || batch.Verdict != windtunnel.Pass {
		b.Fatalf("%s, %+v: %v", batch.Verdict, batch.Tally, err)
	}
}

// BenchmarkTrialOverHTTP is a trial of two tool calls on an open connection, scored and saved.
func BenchmarkTrialOverHTTP(b *testing.B) {
	run(b, windtunnel.Options{Runtime: overHTTP{twoCalls}, Trials: b.N, Parallel: 1})
}

// BenchmarkTrial is the same trial with direct calls, which the built-in loop makes by default.
func BenchmarkTrial(b *testing.B) {
	run(b, windtunnel.Options{Runtime: twoCalls, Trials: b.N, Parallel: 1})
}

// BenchmarkBareCalls is the same two calls on a server that has only the SDK in it.
func BenchmarkBareCalls(b *testing.B) {
	type id struct {
		ID string `json:"invoice_id"`
	}
	type invoice struct {
		ID     string `json:"invoice_id"`
		Status string `json:"status"`
		Amount int    `json:"amount_usd"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "bare"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "invoice_lookup"}, func(_ context.Context, _ *mcp.CallToolRequest, in id) (*mcp.CallToolResult, invoice, error) {
		return nil, invoice{in.ID, "overdue", 1840}, nil
	})
	listener := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}))
	defer listener.Close()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bare"}, nil).Connect(b.Context(), &mcp.StreamableClientTransport{Endpoint: listener.URL, DisableStandaloneSSE: true}, nil)
	if err != nil {
		b.Fatal(err)
	}
	defer session.Close()
	for b.Loop() {
		for _, invoice := range invoices {
			result, err := session.CallTool(b.Context(), &mcp.CallToolParams{Name: "invoice_lookup", Arguments: json.RawMessage(`{"invoice_id":"` + invoice + `"}`)})
			if err != nil || result.IsError {
				b.Fatal(result, err)
			}
		}
	}
}

// slowModel is a scripted model that takes a second over a trial. Together, if
// set, is a group that all trials join before any goes on.
func slowModel(together *sync.WaitGroup) windtunnel.Runtime {
	return runtimes.Loop(func(_ context.Context, r windtunnel.ModelRequest) (windtunnel.Step, error) {
		if r.Messages[len(r.Messages)-1].Role == "tool" {
			return billing.GoodSteps[1], nil
		}
		if together != nil {
			together.Done()
			together.Wait()
		}
		time.Sleep(time.Second)
		return billing.GoodSteps[0], nil
	}, runtimes.Scripted())
}

func Benchmark50AtOnce(b *testing.B) {
	for b.Loop() {
		run(b, windtunnel.Options{Runtime: slowModel(nil), Trials: 50, Parallel: 50})
	}
}

func Benchmark1000AtOnce(b *testing.B) {
	thousandAtOnce(b, slowModel)
}

func Benchmark1000AtOnceOverHTTP(b *testing.B) {
	thousandAtOnce(b, func(together *sync.WaitGroup) windtunnel.Runtime { return overHTTP{slowModel(together)} })
}

// thousandAtOnce also reports what is left over. The script reads the peak memory.
func thousandAtOnce(b *testing.B, agent func(together *sync.WaitGroup) windtunnel.Runtime) {
	goroutines, sockets := runtime.NumGoroutine(), openSockets()
	for b.Loop() {
		var together sync.WaitGroup
		together.Add(1000)
		run(b, windtunnel.Options{Runtime: agent(&together), Trials: 1000, Parallel: 1000})
	}
	time.Sleep(time.Second) // for connections to see that they are closed
	b.ReportMetric(float64(runtime.NumGoroutine()-goroutines), "goroutines-left")
	b.ReportMetric(float64(openSockets()-sockets), "sockets-left")
}

// openSockets counts them on Linux, and gives 0 elsewhere.
func openSockets() (n int) {
	entries, _ := os.ReadDir("/proc/self/fd")
	for _, entry := range entries {
		if target, _ := os.Readlink("/proc/self/fd/" + entry.Name()); strings.HasPrefix(target, "socket:") {
			n++
		}
	}
	return n
}
