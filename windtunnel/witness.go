package windtunnel

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// A Witness stands between one agent and the tools of whichever trial it is
// serving, and records every call. A [Listener] passes requests on to it.
type Witness struct {
	onStrayCall func(reason string)

	connected atomic.Bool // a request has arrived since the agent was provisioned
	underway  atomic.Bool // see [Setup.Underway]

	mu       sync.Mutex
	latest   *recorder // of the trial that is running, or else the last one
	running  bool      // false between trials
	stopping bool      // the agent is about to be closed, so late calls are expected
}

func (w *Witness) recorder() *recorder {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.latest
}

// Servers returns the names of the scenario's servers. The caller must not change them.
func (w *Witness) Servers() []string { return w.recorder().names }

// Tools returns the tools of all servers. The caller must not change them.
//
// A tool that the scenario perturbs has no ResultSchema here. A strict client
// would refuse a perturbed result that breaks it, and the agent would never see that result.
func (w *Witness) Tools() []Tool { return w.recorder().announced }

// Instructions returns what the named server tells a client about using its
// tools, or what all servers do if the name is empty.
func (w *Witness) Instructions(server string) string { return w.recorder().instructions(server) }

// asked is [Setup.Asked].
func (w *Witness) asked() []Config { return w.recorder().modelLog.allConfigs() }

// Reached records that a request of the agent arrived, whatever it asked.
func (w *Witness) Reached() {
	w.connected.Store(true)
	w.underway.Store(true)
}

// Call runs a tool of the named server, or of any server if the name is empty. A
// request over plain HTTP that fits no route is given as a tool such as "GET /invoices".
func (w *Witness) Call(ctx context.Context, server, tool string, args json.RawMessage) ToolResult {
	w.Reached()
	return w.duringTrial(tool, func(r *recorder) ToolResult { return r.call(ctx, server, tool, args) })
}

// refuse records a call as rejected, without asking any server.
func (w *Witness) refuse(c Call, reason string) {
	w.duringTrial(c.Tool, func(r *recorder) ToolResult {
		return r.record(c, func(*Call) ToolResult { return rejection(reason) })
	})
}

// duringTrial gives a call of a tool to the recorder of the running trial, or reports that there is none.
func (w *Witness) duringTrial(tool string, call func(*recorder) ToolResult) ToolResult {
	w.mu.Lock()
	r, running, stopping := w.latest, w.running, w.stopping
	if running {
		r.inFlight.Add(1)
		defer r.inFlight.Done()
	}
	w.mu.Unlock()
	if running {
		return call(r)
	}
	switch {
	case stopping || isUnknownRoute(tool): // such as a check of an API's health, which can reach no tool
	case r.turn.Load() == 0:
		w.onStrayCall(fmt.Sprintf("a call of %s arrived outside any trial, while the agent was starting; the tools answer only during a trial", display.Quote(tool, 100)))
	default:
		w.onStrayCall(fmt.Sprintf("a call of %s arrived outside any trial, so the agent's trials are not isolated", display.Quote(tool, 100)))
	}
	return rejection("no trial is running")
}

// Overrun fails the current trial because the agent went past a limit.
func (w *Witness) Overrun(reason string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.running {
		w.latest.exceed(overrunError(reason))
	}
}

// begin passes calls to a new trial's recorder.
func (w *Witness) begin(r *recorder) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.latest, w.running = r, true
	w.underway.Store(false)
}

// end refuses calls until the next trial begins.
func (w *Witness) end(stopping bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.running, w.stopping = false, stopping
}

func rejection(reason string) ToolResult {
	return ToolResult{Value: exactjson.String(reason), IsError: true, Rejected: true}
}
