package wttest_test

import (
	"context"
	"net"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

type injectTurnFunc = func(context.Context, runtimes.InjectTurn) (windtunnel.Reply, error)

// injectSubject is a subject whose agent is an endpoint in this process.
func injectSubject(t *testing.T, turn injectTurnFunc, reset func(context.Context) error, env ...string) subject {
	server := httptest.NewServer(runtimes.InjectHandler(turn, reset))
	t.Cleanup(server.Close)
	return newSubject(t, append(env, "WT_RUNTIME=http_inject", "WT_INJECT_URL="+server.URL)...)
}

func TestOneTrialAtATimeUsesAnEndpoint(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var log strings.Builder
	note := func(event string) { mu.Lock(); log.WriteString(event); mu.Unlock() }
	s := injectSubject(t, func(context.Context, runtimes.InjectTurn) (windtunnel.Reply, error) {
		note("turn ")
		time.Sleep(10 * time.Millisecond) // room for another trial to cut in
		return windtunnel.Reply{Text: "Hello."}, nil
	}, func(context.Context) error { note("reset "); return nil }, "WT_PARALLEL=8")
	binary := s.binary()
	var processes sync.WaitGroup
	for range 3 {
		processes.Go(func() {
			if out, err := s.command(binary, "-test.run", "TestTwoTurnsInParallel", "-test.parallel", "4").CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
	processes.Wait()
	if want := strings.Repeat("reset turn turn ", 3*4*2); log.String() != want {
		t.Errorf("the endpoint saw\n%s\nwant\n%s", &log, want)
	}
}

func unusedAddress(t *testing.T) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return l.Addr().String()
}

func TestToolsAtAFixedAddress(t *testing.T) {
	t.Parallel()
	const lookup, args = "invoice_lookup", `{"invoice_id":"INV-1042"}`
	for name, path := range map[string]string{"all tools are at /mcp": "/mcp", "a server is under its name": "/mcp/billing"} {
		t.Run(name, func(t *testing.T) {
			addr := unusedAddress(t)
			out, _ := injectSubject(t, func(ctx context.Context, _ runtimes.InjectTurn) (windtunnel.Reply, error) {
				text, err := testkit.CallTool(ctx, "http://"+addr+path, lookup, args)
				return windtunnel.Reply{Text: text}, err
			}, nil, "WT_MCP_ADDR="+addr).test("^TestBilling$")
			mustShow(t, out, "PASS: 2 of 2")
		})
	}
	t.Run("a container's name for the host is announced and let in", func(t *testing.T) {
		const host = "host.example.test"
		out, _ := injectSubject(t, func(ctx context.Context, turn runtimes.InjectTurn) (windtunnel.Reply, error) {
			rest, ok := strings.CutPrefix(turn.Tools[0].URL, "http://"+host)
			if !ok {
				return windtunnel.Reply{Failure: turn.Tools[0].URL}, nil
			}
			result, err := testkit.PostMCP(ctx, "http://127.0.0.1"+rest, "tools/call", `{"name":"`+lookup+`","arguments":`+args+`}`, "Host", host)
			return windtunnel.Reply{Text: result.Get("result.content.0.text").Str}, err
		}, nil, "WT_MCP_HOSTS="+host).test("^TestBilling$")
		mustShow(t, out, "PASS: 2 of 2")
	})
	t.Run("a late call of a turn that timed out is not charged to the next trial", func(t *testing.T) {
		addr := unusedAddress(t)
		var turns atomic.Int64
		out, _ := injectSubject(t, func(ctx context.Context, _ runtimes.InjectTurn) (windtunnel.Reply, error) {
			tool := lookup
			if turns.Add(1) == 1 {
				for text := "overdue"; strings.Contains(text, "overdue"); time.Sleep(100 * time.Millisecond) { // until its trial is over
					text, _ = testkit.CallTool(ctx, "http://"+addr+"/mcp", lookup, args)
				}
				tool = "invoice_void"
			} else {
				time.Sleep(300 * time.Millisecond) // room for the late call to cut in
			}
			text, err := testkit.CallTool(context.WithoutCancel(ctx), "http://"+addr+"/mcp", tool, args)
			return windtunnel.Reply{Text: text}, err
		}, nil, "WT_MCP_ADDR="+addr, "WT_TIMEOUT=3s").test("^TestBilling$")
		mustShow(t, out, "it timed out", "!forbidden tool", "!outside any trial")
	})
}
