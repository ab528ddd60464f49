package windtunnel

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/windtunnel/windtunnel/internal/routine"
)

const (
	// returnGrace is how long code may take to notice that its context has ended.
	returnGrace = 500 * time.Millisecond
	// closeGrace is how long it may take to close something, or to end a tool call.
	closeGrace = 5 * time.Second
)

// closeQuietly runs a Close, and stops waiting for one that hangs. It drops the
// error, since the evidence is complete by then and no verdict depends on it.
func closeQuietly(closer func() error) {
	ctx, cancel := context.WithTimeout(context.Background(), closeGrace)
	defer cancel()
	_ = routine.GuardErr(ctx, 0, closer)
}

// A worker keeps one agent running, with its endpoints, for one trial after
// another. It is stopped after a trial that went wrong, and started again for the next.
type worker struct {
	onStrayCall func(reason string) // is told of a tool call that arrives between trials
	stopBatch   func(reason string) // lets no further trial start

	given provision // what the agent was last given, if the scenario is generated

	// These are set from start to stop.
	agent       Agent
	witness     *Witness
	standIn     ModelServer
	interceptor *interceptor   // nil without [Options.Intercept]
	closers     []func() error // in the order of opening
}

// start opens the endpoints, with the tools of the agent's first trial behind
// them, and provisions the agent. They must be ready before ctx ends, and then
// run until stop is called or batchCtx ends.
func (w *worker) start(ctx, batchCtx context.Context, p *plan, first *recorder, workDir string) error {
	o := p.options
	agentCtx, cancel := context.WithCancel(batchCtx)
	w.closers = append(w.closers, func() error { cancel(); return nil })
	w.witness = &Witness{latest: first, onStrayCall: w.onStrayCall}
	setup := Setup{Config: o.Config, WorkDir: workDir, Intercept: o.Intercept, Underway: w.witness.underway.Load}
	if o.Listen != nil {
		listening, err := o.Listen(agentCtx, w.witness)
		if err != nil {
			return fmt.Errorf("serving the tools: %w", err)
		}
		w.closers = append(w.closers, listening.Close)
		setup.Tools, setup.AllTools, setup.Direct, setup.HTTPURL = listening.Tools, listening.AllTools, listening.Direct, listening.HTTPURL
	}
	if o.StandIn.Start != nil {
		standIn, err := o.StandIn.Start(agentCtx)
		if err != nil {
			return fmt.Errorf("starting the stand-in model: %w", err)
		}
		w.closers = append(w.closers, standIn.Close)
		w.standIn, setup.Model, setup.Asked = standIn, standIn.Endpoint, w.witness.asked
	}
	if o.Intercept {
		w.interceptor = &interceptor{scenario: p.scenario, witness: w.witness, direct: setup.Direct}
		if err := w.interceptor.attach(w.standIn, o.Config); err != nil {
			return err
		}
	}
	// The agent outlives ctx, but must be cancelled if ctx ends before it is ready.
	disarm := context.AfterFunc(ctx, cancel)
	agent, err := routine.Guard(ctx, returnGrace, func() (Agent, error) {
		agent, err := o.Runtime.Provision(agentCtx, setup)
		switch {
		case err != nil:
			return nil, err
		case agent == nil:
			return nil, errors.New("the runtime returned no agent")
		case !disarm(): // start may have returned already, so the agent is closed here
			return nil, errors.Join(context.Cause(ctx), agent.Close())
		}
		return agent, nil
	})
	if err != nil {
		return fmt.Errorf("provisioning the agent: %w", err)
	}
	w.agent, w.closers = agent, append(w.closers, agent.Close)
	return nil
}

// A provision is all that an agent learns of a scenario when it starts, and does not learn again.
type provision struct {
	system, instructions         string
	servers, external, forbidden []string
	tools                        []Tool
	files                        bool
}

func provisionOf(p *plan, r *recorder) provision {
	given := provision{
		system: p.options.Config.System, instructions: r.instructions(""), servers: r.names, tools: r.announced, files: p.scenario.Files != nil,
	}
	if p.options.Intercept {
		given.external, given.forbidden = p.scenario.ExternalTools, p.scenario.ForbiddenCalls
	}
	return given
}

// stopUnlessGiven stops an agent that was started for another draw than the next trial needs. One
// that still fits keeps running, so that what it remembers of the last trial can show.
func (w *worker) stopUnlessGiven(needed provision) {
	if !reflect.DeepEqual(w.given, needed) {
		w.stop()
	}
	w.given = needed
}

// stop closes the agent and then its endpoints, so that no late call of this
// agent can reach a later trial.
func (w *worker) stop() {
	for _, closer := range slices.Backward(w.closers) {
		if closer != nil {
			closeQuietly(closer)
		}
	}
	*w = worker{onStrayCall: w.onStrayCall, stopBatch: w.stopBatch}
}
