package windtunnel

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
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
	tools   []Tool   // of the latest trial
	mounts  []*mount // of the latest trial
	bench   *bench   // nil between trials
	dropped bool     // the agent is on its way out, and late calls are expected
}

func newWitness(first *bench, stray func(string)) *Witness {
	w := &Witness{tools: first.announced(), mounts: first.mounts, stray: stray}
	for _, m := range first.mounts {
		w.servers = append(w.servers, m.name)
	}
	return w
}

// Servers returns the names of the scenario's servers. The caller must not change them.
func (w *Witness) Servers() []string { return w.servers }

// Tools returns the tools of all servers. The caller must not change them.
//
// A tool that the scenario perturbs has no ResultSchema here. A strict client
// would hold the perturbed result against it, and the agent would never meet it.
func (w *Witness) Tools() []Tool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.tools
}

// Instructions returns what the named server tells a client about using its
// tools, or what all servers do if the name is empty.
func (w *Witness) Instructions(server string) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return instructions(w.mounts, server)
}

func instructions(mounts []*mount, server string) string {
	var texts []string
	for _, m := range mounts {
		if m.Instructions != "" && (server == "" || server == m.name) {
			texts = append(texts, m.Instructions)
		}
	}
	return strings.Join(texts, "\n\n")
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
		w.stray(fmt.Sprintf("a call of %s arrived outside any trial, so the agent's trials are not isolated", display.Quote(tool, 100)))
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
	w.bench, w.tools, w.mounts = b, b.announced(), b.mounts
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
