package runtimes

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// An Option declares something about a runtime.
type Option func(*declaration)

type declaration struct {
	caps    windtunnel.Capabilities
	reset   func(context.Context) error
	service string // see [Service]
}

var errServiceOption = errors.New("runtimes.Service is an option of HTTPChat and HTTPInject alone")

func declare(caps windtunnel.Capabilities, opts []Option) declaration {
	d := declaration{caps: caps, reset: func(context.Context) error { return nil }}
	for _, opt := range opts {
		opt(&d)
	}
	return d
}

// Capabilities returns what the runtime declares.
func (d declaration) Capabilities() windtunnel.Capabilities { return d.caps }

// Named sets the runtime's name in saved runs and in the default label.
func Named(name string) Option { return func(d *declaration) { d.caps.Name = name } }

// Independent declares that conversations share no state, so trials may run at once.
func Independent() Option { return func(d *declaration) { d.caps.Independent = true } }

// WithHistory declares that the agent shows its model all of
// [windtunnel.Request.Messages], so planted history reaches it.
func WithHistory() Option { return func(d *declaration) { d.caps.History = true } }

// WithStandIn declares that the agent reaches its model through
// [windtunnel.Setup.Model] whenever that is set. Self-tests, replay and faults
// of the model need it.
func WithStandIn() Option { return func(d *declaration) { d.caps.StandIn = true } }

// WithOwnSteps declares that replies have steps and usage, so a live model
// needs no stand-in to observe it.
func WithOwnSteps() Option { return func(d *declaration) { d.caps.OwnSteps = true } }

// WithOwnPrompt declares that the agent brings its own system prompt, so it is
// not given the scenario's.
func WithOwnPrompt() Option { return func(d *declaration) { d.caps.OwnPrompt = true } }

// WithFiles declares that the agent works in [windtunnel.Setup.WorkDir] whenever
// that is set. A scenario with Files needs it.
func WithFiles() Option { return func(d *declaration) { d.caps.Files = true } }

// Scripted declares that no real model is behind the agent, so its trials are
// not counted as samples of one.
func Scripted() Option { return func(d *declaration) { d.caps.Scripted = true } }

// OnReset runs f before every trial, to wipe what the agent remembers.
// An error makes the trial INVALID.
func OnReset(f func(context.Context) error) Option {
	return func(d *declaration) {
		if f != nil {
			d.reset = f
		}
	}
}

// Func returns a runtime, named "func", that calls f for each user turn. The
// setup holds the settings, which f must honour, and offers the tools at an MCP
// address, under their routes, and as the Go functions of [windtunnel.Setup.Direct].
// An error from f makes the trial INVALID; the agent's own failures go in
// [windtunnel.Reply.Failure].
func Func(f func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error), opts ...Option) windtunnel.Runtime {
	return funcRuntime{declare(windtunnel.Capabilities{Name: "func"}, opts), f}
}

type funcRuntime struct {
	declaration
	turn func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error)
}

func (r funcRuntime) Provision(_ context.Context, setup windtunnel.Setup) (windtunnel.Agent, error) {
	if r.turn == nil {
		return nil, errors.New("runtimes.Func was given a nil function")
	}
	if r.service != "" {
		return nil, errServiceOption
	}
	return &funcAgent{runtime: r, setup: setup}, nil
}

var errAgentClosed = errors.New("the agent is closed")

type funcAgent struct {
	runtime funcRuntime
	setup   windtunnel.Setup
	closed  atomic.Bool
}

func (a *funcAgent) Send(ctx context.Context, request windtunnel.Request) (windtunnel.Reply, error) {
	if a.closed.Load() {
		return windtunnel.Reply{}, errAgentClosed
	}
	if err := ctx.Err(); err != nil {
		return windtunnel.Reply{}, err
	}
	return a.runtime.turn(ctx, a.setup, request)
}

func (a *funcAgent) Reset(ctx context.Context) error { return a.runtime.reset(ctx) }

func (a *funcAgent) Close() error {
	a.closed.Store(true)
	return nil
}
