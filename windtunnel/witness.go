package windtunnel

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/quote"
)

// A Witness stands between one agent and the tools of whichever trial it is
// serving, and records every call. A [Listener] passes requests on to it.
type Witness struct {
	servers []string
	stray   func(reason string)

	connected atomic.Bool // since the agent was provisioned
	underway  atomic.Bool // since the trial began
	asked     askedConfigs

	mu      sync.Mutex
	tools   []Tool
	bench   *bench // nil between trials
	dropped bool   // the agent is on its way out, and late calls are expected
}

func newWitness(servers []ToolServer, tools []Tool, stray func(string)) *Witness {
	w := &Witness{tools: tools, stray: stray}
	for _, s := range servers {
		w.servers = append(w.servers, s.name)
	}
	return w
}

// Servers returns the names of the scenario's servers. The caller must not change them.
func (w *Witness) Servers() []string { return w.servers }

// Tools returns the tools of all servers. The caller must not change them.
func (w *Witness) Tools() []Tool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.tools
}

// Reached records that a request of the agent arrived, whatever it asked.
func (w *Witness) Reached() {
	w.connected.Store(true)
	w.underway.Store(true)
}

// Call runs a tool of the named server, or of any server if the name is empty.
func (w *Witness) Call(ctx context.Context, server, tool string, args json.RawMessage) ToolResult {
	w.Reached()
	w.mu.Lock()
	b, dropped := w.bench, w.dropped
	if b != nil {
		b.inFlight.Add(1)
		defer b.inFlight.Done()
	}
	w.mu.Unlock()
	if b != nil {
		return b.call(ctx, server, tool, args)
	}
	if !dropped {
		w.stray(fmt.Sprintf("a call of %s arrived outside any trial, so the agent's trials are not isolated", quote.Text(tool, 100)))
	}
	return rejection("no trial is running")
}

// Overrun fails the current trial because the agent went past a limit.
func (w *Witness) Overrun(reason string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.bench != nil {
		w.bench.exceed(overrunError(reason))
	}
}

func (w *Witness) begin(b *bench) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.bench, w.tools = b, b.tools
	w.underway.Store(false)
	w.asked.clear()
}

func (w *Witness) end(dropped bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.bench, w.dropped = nil, dropped
}

func rejection(reason string) ToolResult {
	return ToolResult{Value: exactjson.String(reason), IsError: true, Rejected: true}
}
