package windtunnel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/routine"
)

// What one trial's witness holds at the most. An agent that goes past either fails.
const (
	maxCalls          = 10_000
	maxWitnessedBytes = 64 << 20
)

// An overrunError is a limit that the agent went past.
type overrunError string

func (e overrunError) Error() string { return string(e) }

// A bench holds one trial's tool state, and the evidence of what was done to it.
type bench struct {
	ctx           context.Context
	abort         context.CancelCauseFunc
	perturbations []Perturbation
	mounts        []*mount
	tools         []Tool
	inFlight      sync.WaitGroup

	mu       sync.Mutex
	turn     int
	calls    []Call
	wires    map[int]json.RawMessage // by the index of a call, the protocol's own result
	running  int
	bytes    int
	taken    map[string]int // by tool, the calls whose arguments were valid
	faults   []string       // of the mocks
	overrun  overrunError
	met      []string // by perturbation, the evidence that the agent met it
	requests int      // to the model
	injected string   // the perturbation that answered the latest of them
}

// A mount is one server's state. Its calls run one at a time.
type mount struct {
	Toolset
	name string
	mu   sync.Mutex
}

func newBench(ctx context.Context, abort context.CancelCauseFunc, perturbations []Perturbation) *bench {
	return &bench{ctx: ctx, abort: abort, perturbations: perturbations, wires: map[int]json.RawMessage{}, taken: map[string]int{}, met: make([]string, len(perturbations))}
}

// open builds the servers before ctx ends. They last as long as the bench.
func (b *bench) open(ctx context.Context, servers []ToolServer) error {
	defer context.AfterFunc(ctx, func() { b.abort(context.Cause(ctx)) })()
	for _, server := range servers {
		set, err := server.Open(b.ctx)
		if err != nil {
			return err
		}
		b.mounts = append(b.mounts, &mount{Toolset: set, name: server.name})
		b.tools = append(b.tools, set.Tools...)
	}
	return nil
}

// announced returns the tools as [Witness.Tools] gives them.
func (b *bench) announced() []Tool {
	tools := slices.Clone(b.tools)
	for i, tool := range tools {
		if slices.ContainsFunc(b.perturbations, func(p Perturbation) bool { return p.kind == OnTool && p.tool == tool.Name }) {
			tools[i].ResultSchema = nil
		}
	}
	return tools
}

func (b *bench) close() {
	for _, m := range b.mounts {
		_ = release(m.Close) // the evidence is complete, and no verdict depends on this
	}
}

func (b *bench) setTurn(turn int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.turn = turn
}

func (b *bench) find(server, name string) (*mount, Tool) {
	for _, m := range b.mounts {
		if i := slices.IndexFunc(m.Tools, func(t Tool) bool { return t.Name == name }); i >= 0 && (server == "" || server == m.name) {
			return m, m.Tools[i]
		}
	}
	return nil, Tool{}
}

// call witnesses one call from arrival to result.
func (b *bench) call(ctx context.Context, server, name string, args json.RawMessage) ToolResult {
	if len(args) == 0 || string(args) == "null" {
		args = json.RawMessage("{}")
	}
	m, tool := b.find(server, name)
	c := Call{Tool: name, Server: tool.Server, Effect: tool.Effect, Args: args, Witnessed: true}
	index, overrun := b.arrive(&c)
	if overrun != "" {
		b.exceed(overrun)
		return rejection("the trial is over")
	}
	result := rejection("unknown tool " + display.Quote(name, 100))
	if m != nil {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(b.ctx, cancel)()
		// The guard waits for as long as it takes: drain is what gives up.
		done, err := routine.Guard(context.Background(), 0, func() (ToolResult, error) { return b.serve(ctx, m, tool, &c) })
		if result = done; err != nil {
			result = ToolResult{Value: exactjson.String("the mock failed"), IsError: true}
			b.fault(fmt.Sprintf("mock %q failed in tool %s: %v", m.name, name, err))
		}
	}
	c.Result, c.IsError, c.Rejected, c.Duration = result.Value, result.IsError, result.Rejected, time.Since(c.Time)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.calls[index] = c
	if result.Wire != nil {
		b.wires[index] = result.Wire
	}
	b.running--
	b.bytes += len(c.Result)
	return result
}

// arrive gives a call its place in the record, unless the record is full.
func (b *bench) arrive(c *Call) (index int, overrun overrunError) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.calls) >= maxCalls {
		return 0, overrunError(fmt.Sprintf("it went past the limit of %d tool calls in a trial", maxCalls))
	}
	if b.bytes += len(c.Tool) + len(c.Args); b.bytes > maxWitnessedBytes {
		return 0, overrunError(fmt.Sprintf("its tool calls went past the limit of %d MiB in a trial", maxWitnessedBytes>>20))
	}
	c.Time, c.Turn, c.Overlapped = time.Now(), b.turn, b.running > 0
	b.running++
	b.calls = append(b.calls, *c)
	return len(b.calls) - 1, ""
}

// serve checks a call's arguments and runs it, through any faults on its tool.
func (b *bench) serve(ctx context.Context, m *mount, tool Tool, c *Call) (ToolResult, error) {
	if err := m.Check(tool.Name, c.Args); err != nil {
		return rejection(err.Error()), nil
	}
	b.mu.Lock()
	b.taken[tool.Name]++
	number := b.taken[tool.Name]
	b.mu.Unlock()

	var mockErr error
	run := func() ToolResult {
		m.mu.Lock()
		defer m.mu.Unlock()
		result, err := m.Call(ctx, tool.Name, c.Args)
		if err != nil && ctx.Err() != nil { // the caller left; the mock did nothing wrong
			return ToolResult{Value: exactjson.String(err.Error()), IsError: true}
		}
		mockErr = errors.Join(mockErr, err)
		c.TookEffect, c.Divergence = c.TookEffect || err == nil && !result.IsError, result.Divergence
		return result
	}
	by := -1 // the outermost fault that struck, which is the one that the agent meets
	for i, p := range slices.Backward(b.perturbations) {
		if p.kind != OnTool || p.tool != tool.Name {
			continue
		}
		inner := run
		run = func() ToolResult {
			result, injected := p.onCall(ctx, FaultedCall{Number: number, Tool: tool, Args: c.Args, Run: inner})
			if injected {
				by, result.Wire = i, nil
			}
			return result
		}
	}
	result := run()
	if mockErr == nil && result.Value != nil && !json.Valid(result.Value) {
		mockErr = fmt.Errorf("its result is not JSON: %s", display.Quote(string(result.Value), 200))
	}
	if by >= 0 {
		c.Fault = b.perturbations[by].name
		b.expose(by, fmt.Sprintf("injected into call %d of %s", number, tool.Name))
	}
	return result, mockErr
}

func (b *bench) fault(reason string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.faults) < 3 && !slices.Contains(b.faults, reason) {
		b.faults = append(b.faults, reason)
	}
}

// exceed ends the trial because the agent went past a limit.
func (b *bench) exceed(reason overrunError) {
	b.mu.Lock()
	if b.overrun == "" {
		b.overrun = reason
	}
	b.mu.Unlock()
	b.abort(reason)
}

// drain waits for the calls in flight, cancels those that outlast patience, and
// reports whether all have returned.
func (b *bench) drain(patience time.Duration) bool {
	idle := make(chan struct{})
	go func() {
		b.inFlight.Wait()
		close(idle)
	}()
	select {
	case <-idle:
		return true
	case <-b.ctx.Done():
	case <-time.After(patience):
		b.abort(errTimeUp)
	}
	select {
	case <-idle:
		return true
	case <-time.After(releaseGrace):
		return false
	}
}

// runningAt returns the earliest call that had arrived and not returned at a past moment.
func (b *bench) runningAt(moment time.Time) (Call, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, c := range b.calls {
		if returned := c.Result != nil || c.Duration > 0; c.Time.Before(moment) && (!returned || !c.Time.Add(c.Duration).Before(moment)) {
			return c, true
		}
	}
	return Call{}, false
}

// callCount returns how many calls have arrived.
func (b *bench) callCount() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.calls)
}

// evidence returns the calls, each with what the log says that the model was shown of it.
func (b *bench) evidence(log *modelLog) (calls []Call, faults []string, overrun overrunError) {
	b.mu.Lock()
	defer b.mu.Unlock()
	calls = slices.Clone(b.calls)
	log.attach(calls, b.wires, b.tools)
	return calls, slices.Clone(b.faults), b.overrun
}
