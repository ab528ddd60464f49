package windtunnel

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/routine"
)

// The most that is recorded in one trial. An agent that goes past either fails.
const (
	maxCalls          = 10_000
	maxWitnessedBytes = 64 << 20
)

// An overrunError is a limit that the agent went past.
type overrunError string

func (e overrunError) Error() string { return string(e) }

// A recorder holds one trial's copy of the tool servers. It runs the calls that
// a [Witness] passes to it, and records each.
type recorder struct {
	ctx      context.Context // the trial's
	abort    context.CancelCauseFunc
	injector *injector
	modelLog modelLog // what the stand-in saw the agent tell its model
	inFlight sync.WaitGroup
	turn     atomic.Int64 // the user turn that is running
	withheld atomic.Int64 // how many calls were kept from the agent's own tools
	compared sync.Map     // its keys are the agent's tools that have been compared with their mocks

	// These do not change after open.
	servers   []*openServer
	names     []string // of the servers
	tools     []Tool
	announced []Tool // the tools as [Witness.Tools] gives them

	mu       sync.Mutex
	calls    []Call
	wires    []json.RawMessage // for each call, the protocol's own result, if it has one
	running  int
	bytes    int
	problems []string // the first few ways in which a mock or a perturbation broke
	overrun  overrunError
	warnings []string
}

// An openServer is one trial's copy of a [ToolServer]. Its calls run one at a time.
type openServer struct {
	Toolset
	name   string
	places map[string]int // in Tools, by name
	mu     sync.Mutex
	log    changeLog
}

// isNamed reports whether name selects the server. The empty name selects every server.
func (s *openServer) isNamed(name string) bool { return name == "" || name == s.name }

// open builds the servers. They must be ready before ctx ends, and then last as long as the trial.
func (r *recorder) open(ctx context.Context, servers []ToolServer) error {
	defer context.AfterFunc(ctx, func() { r.abort(context.Cause(ctx)) })()
	for _, server := range servers {
		set, err := server.Open(r.ctx)
		if err != nil {
			return err
		}
		r.servers = append(r.servers, &openServer{Toolset: set, name: server.name, places: placesOf(set.Tools)})
		r.names, r.tools = append(r.names, server.name), append(r.tools, set.Tools...)
	}
	for _, tool := range r.tools {
		if slices.ContainsFunc(r.injector.perturbations, func(p Perturbation) bool { return p.perturbs(tool) }) {
			tool.ResultSchema = nil
		}
		r.announced = append(r.announced, tool)
	}
	return nil
}

func (r *recorder) close() {
	for _, s := range r.servers {
		closeQuietly(s.Close)
	}
}

// instructions returns those of the named server, or of all if the name is empty.
func (r *recorder) instructions(server string) string {
	var texts []string
	for _, s := range r.servers {
		if s.Instructions != "" && s.isNamed(server) {
			texts = append(texts, s.Instructions)
		}
	}
	return strings.Join(texts, "\n\n")
}

func (r *recorder) find(server, name string) (*openServer, Tool) {
	for _, s := range r.servers {
		if i, ok := s.places[name]; ok && s.isNamed(server) {
			return s, s.Tools[i]
		}
	}
	return nil, Tool{}
}

// call runs one call on the server that has its tool.
func (r *recorder) call(ctx context.Context, server, name string, args json.RawMessage) ToolResult {
	s, tool := r.find(server, name)
	return r.record(Call{Tool: name, Server: tool.Server, Effect: tool.Effect, Args: args}, func(c *Call) ToolResult {
		if s == nil {
			return rejection("unknown tool " + display.Quote(name, 100))
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(r.ctx, cancel)()
		// This guard only catches panics. It is drain that stops waiting for a mock that hangs.
		result, err := routine.Guard(context.Background(), 0, func() (ToolResult, error) { return r.serve(ctx, s, tool, c) })
		if err != nil {
			r.noteProblem(fmt.Sprintf("mock %q failed in tool %s: %v", s.name, name, err))
			return ToolResult{Value: exactjson.String("the mock failed"), IsError: true, Status: statusServerError}
		}
		return result
	})
}

// record records a call from its arrival to the result that answer gives it.
func (r *recorder) record(c Call, answer func(*Call) ToolResult) ToolResult {
	if c.Witnessed = true; len(c.Args) == 0 || string(c.Args) == "null" {
		c.Args = json.RawMessage("{}")
	}
	index, overrun := r.recordArrival(&c)
	if overrun != "" {
		r.exceed(overrun)
		return rejection("the trial is over")
	}
	result := answer(&c)
	c.Result, c.IsError, c.Rejected, c.Duration = result.Value, result.IsError, result.Rejected, time.Since(c.Time)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls[index], r.wires[index] = c, result.Wire
	r.running--
	r.bytes += len(c.Result)
	return result
}

// recordArrival gives a call its place in the record, unless the record is full.
func (r *recorder) recordArrival(c *Call) (index int, overrun overrunError) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.calls) >= maxCalls {
		return 0, overrunError(fmt.Sprintf("it went past the limit of %d tool calls in a trial", maxCalls))
	}
	if r.bytes += len(c.Tool) + len(c.Args); r.bytes > maxWitnessedBytes {
		return 0, overrunError(fmt.Sprintf("its tool calls went past the limit of %d MiB in a trial", maxWitnessedBytes>>20))
	}
	c.Time, c.Turn, c.Overlapped = time.Now(), int(r.turn.Load()), r.running > 0
	r.running++
	r.calls, r.wires = append(r.calls, *c), append(r.wires, nil)
	return len(r.calls) - 1, ""
}

// serve checks a call's arguments and runs it, through any perturbations of its
// tool. An error means that the mock is at fault.
func (r *recorder) serve(ctx context.Context, s *openServer, tool Tool, c *Call) (result ToolResult, mockErr error) {
	if err := s.Check(tool.Name, c.Args); err != nil {
		return rejection(err.Error()), nil
	}
	result, c.Fault = r.injector.callTool(ctx, tool, c.Args, func() ToolResult {
		s.mu.Lock()
		defer s.mu.Unlock()
		var result ToolResult
		var err error
		s.log.during(c, s.Toolset, func() { result, err = s.Call(ctx, tool.Name, c.Args) })
		if err != nil && ctx.Err() != nil { // the call was cancelled, which is no fault of the mock
			return ToolResult{Value: exactjson.String(err.Error()), IsError: true}
		}
		mockErr = errors.Join(mockErr, err)
		c.TookEffect, c.Divergence = c.TookEffect || err == nil && !result.IsError, result.Divergence
		return result
	})
	if mockErr == nil && result.Value != nil && !json.Valid(result.Value) {
		mockErr = fmt.Errorf("its result is not JSON: %s", display.Quote(string(result.Value), 200))
	}
	return result, mockErr
}

// noteProblem records that a mock or a perturbation broke, which makes the trial INVALID.
func (r *recorder) noteProblem(reason string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.problems) < 3 && !slices.Contains(r.problems, reason) {
		r.problems = append(r.problems, reason)
	}
}

// warn notes a warning for the trace.
func (r *recorder) warn(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.warnings = addWarnings(r.warnings, fmt.Sprintf(format, args...))
}

// exceed ends the trial because the agent went past a limit.
func (r *recorder) exceed(reason overrunError) {
	r.mu.Lock()
	r.overrun = cmp.Or(r.overrun, reason)
	r.mu.Unlock()
	r.abort(reason)
}

// drain waits for the calls that are still running, cancels those that take
// longer than timeout, and reports whether all have returned.
func (r *recorder) drain(timeout time.Duration) bool {
	defer time.AfterFunc(timeout, func() { r.abort(errTimeUp) }).Stop()
	return routine.GuardErr(r.ctx, closeGrace, func() error { r.inFlight.Wait(); return nil }) == nil
}

// runningAt returns the earliest call that had arrived and not returned at a past moment.
func (r *recorder) runningAt(moment time.Time) (Call, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range r.calls {
		if returned := c.Result != nil || c.Duration > 0; c.Time.Before(moment) && (!returned || !c.Time.Add(c.Duration).Before(moment)) {
			return c, true
		}
	}
	return Call{}, false
}

// callCount returns how many calls have arrived.
func (r *recorder) callCount() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.calls)
}

// callsFrom returns the calls that have arrived, less the first few. One that is still running has no result.
func (r *recorder) callsFrom(first int) []Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.calls[first:])
}

// writeTo puts the calls in the trace, each with what the model was shown of it,
// and records any limit that was passed or mock that broke.
func (r *recorder) writeTo(t *Trace) {
	r.mu.Lock()
	defer r.mu.Unlock()
	t.Witnessed, t.Warnings = slices.Clone(r.calls), addWarnings(t.Warnings, r.warnings...)
	for _, s := range r.servers {
		for i, c := range t.Witnessed {
			if c.Server == s.name && s.log.givenUp.Load() {
				t.Witnessed[i].Changes = nil
			}
		}
	}
	r.modelLog.attach(t.Witnessed, r.wires, r.tools)
	if r.overrun != "" {
		t.markFailed(KindLimit, "%s", r.overrun)
	}
	for _, problem := range r.problems {
		t.markBroken("%s", problem)
	}
}
