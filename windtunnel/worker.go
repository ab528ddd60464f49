package windtunnel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/windtunnel/windtunnel/internal/routine"
)

const (
	// returnGrace is how long code may take to notice that its context has ended.
	returnGrace = 500 * time.Millisecond
	// releaseGrace is how long it may take to close something, or to end a tool call.
	releaseGrace = 5 * time.Second
)

// release runs a Close, and gives up on one that hangs.
func release(closer func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), releaseGrace)
	defer cancel()
	return routine.GuardErr(ctx, 0, closer)
}

// A worker runs trials one after another on one agent, until that must be dropped.
type worker struct {
	*batchRun
	agent   Agent // nil until it is needed
	witness *Witness
	model   ModelServer
	closers []func() error // in the order of opening
}

// hire starts the endpoints and an agent, for the tools of its first trial.
// They last as long as life, and must be ready before ctx ends.
func (w *worker) hire(life, ctx context.Context, first *bench) error {
	life, end := context.WithCancel(life)
	w.closers = append(w.closers, func() error { end(); return nil })
	w.witness = newWitness(first, func(reason string) { w.spoil(reason, false) })
	setup := Setup{Config: w.o.Config, Underway: w.witness.underway.Load}
	if w.o.Listen != nil {
		listening, err := w.o.Listen(life, w.witness)
		if err != nil {
			return fmt.Errorf("serving the tools: %w", err)
		}
		w.closers = append(w.closers, listening.Close)
		setup.Tools, setup.AllTools = listening.Tools, listening.AllTools
	}
	if w.o.StandIn.Start != nil {
		model, err := w.o.StandIn.Start(life)
		if err != nil {
			return fmt.Errorf("starting the stand-in model: %w", err)
		}
		w.closers = append(w.closers, model.Close)
		w.model, setup.Model = model, model.Endpoint
		setup.Asked = w.witness.asked.all
	}
	stop := context.AfterFunc(ctx, end)
	agent, err := routine.Guard(ctx, returnGrace, func() (Agent, error) {
		agent, err := w.o.Runtime.Provision(life, setup)
		switch {
		case err != nil:
			return nil, err
		case agent == nil:
			return nil, errors.New("the runtime returned no agent")
		case !stop(): // too late: nobody may be left to close it
			return nil, errors.Join(context.Cause(ctx), agent.Close())
		}
		return agent, nil
	})
	if err != nil {
		return fmt.Errorf("provisioning the agent: %w", err)
	}
	w.agent = agent
	w.closers = append(w.closers, agent.Close)
	return nil
}

// dismiss closes the agent and then its endpoints, so that nothing of it can
// reach a later trial.
func (w *worker) dismiss() {
	for _, closer := range slices.Backward(w.closers) {
		if closer != nil {
			_ = release(closer) // the evidence is complete, and no verdict depends on this
		}
	}
	// A Provision that was abandoned, or a stray call, may still read the batch.
	w.agent, w.witness, w.model, w.closers = nil, nil, ModelServer{}, nil
}
