package windtunnel

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// DefaultTimeout is the time that an agent has for one trial unless told otherwise.
const DefaultTimeout = 2 * time.Minute

// defaultParallel is modest because a local model queues requests, and the
// wait would count against the agent's time.
const defaultParallel = 4

// Options say how [Run] runs a scenario.
type Options struct {
	Runtime Runtime // required
	Config  Config
	// Trials is how many times to run the scenario. 0 means 1.
	Trials int
	// Parallel is how many trials run at once. 0 means 4 if the runtime's agents
	// are independent, else 1. With a [Probe] or an exclusive runtime it is always 1.
	Parallel int
	// Timeout is the agent's time for one trial. 0 means [DefaultTimeout].
	// Setting a trial up and scoring it may each take as long again.
	Timeout time.Duration
	// Label names the variant under test. Empty means the runtime's name and the model.
	Label string

	// Listen serves the scenario's tools, and is required if it has any. Use mockmcp.Listen.
	Listen Listener
	// StandIn, if set, takes the place of the agent's model provider.
	StandIn StandIn
	// Store, if set, keeps the traces and scores.
	Store Store

	// Test and Narrowed are saved in each trace's [BatchRef].
	Test     string
	Narrowed bool
	// Each, if set, is called for every trial, from several goroutines at once.
	// It calls run once, or not at all to leave the trial out. An error stops
	// the batch, which is then INVALID for that reason.
	Each func(ctx context.Context, number int, run func() Trial) error
}

// Workers returns how many of a scenario's trials will run at once.
func (o Options) Workers(s Scenario) int {
	caps := CapabilitiesOf(o.Runtime)
	n := o.Parallel
	if n == 0 && caps.Independent {
		n = defaultParallel
	}
	if s.Probe.present() || caps.Exclusive != nil {
		n = 1
	}
	return max(1, min(n, o.Trials))
}

func (o Options) check(s Scenario, caps Capabilities) error {
	switch {
	case o.Runtime == nil:
		return errors.New("Options.Runtime is not set")
	case o.Trials < 0 || o.Parallel < 0 || o.Timeout < 0:
		return fmt.Errorf("Options.Trials (%d), Parallel (%d) and Timeout (%v) must not be negative", o.Trials, o.Parallel, o.Timeout)
	case o.Listen == nil && len(s.Tools) > 0:
		return errors.New("the scenario has tools, so Options.Listen must be set; use mockmcp.Listen")
	case o.StandIn.Start != nil && !caps.StandIn:
		return fmt.Errorf("runtime %s does not reach its model through a stand-in, so the model cannot be scripted, recorded or replayed", caps.Name)
	}
	return nil
}

// A batchRun is the state that the workers of one batch share.
type batchRun struct {
	s     Scenario
	o     Options
	caps  Capabilities
	tools []Tool
	head  Batch // what is known before any trial runs

	next atomic.Int64 // the number of the last trial that a worker took

	mu       sync.Mutex
	trials   []Trial
	broken   string
	stopped  bool
	storeErr error
}

// Run runs a scenario's trials and scores them. An agent that fails and an
// experiment that breaks are both told by the batch's verdict. The error is for
// a scenario that is wrongly written (an [*AuthoringError]), bad options, or a
// store that cannot be written; the verdict is then INVALID.
func Run(ctx context.Context, s Scenario, o Options) (Batch, error) {
	r := newBatchRun(s, o)
	refused := r.head
	refused.Verdict = Invalid

	// A server that cannot be built is a fault of the mock, which each trial reports.
	building, cancel := context.WithTimeout(ctx, r.o.Timeout)
	tools, err := offeredTools(building, s.Tools)
	cancel()
	if err := errors.Join(s.review(tools, err == nil).err(), o.check(s, r.caps)); err != nil {
		return refused, err
	}
	r.tools = tools
	if o.Store != nil {
		if err := o.Store.Begin(r.head); err != nil {
			return refused, err
		}
	}
	if err := r.work(ctx); err != nil {
		r.spoil(err.Error(), true)
	}
	return r.finish()
}

func newBatchRun(s Scenario, o Options) *batchRun {
	caps := CapabilitiesOf(o.Runtime)
	o.Trials, o.Timeout = cmp.Or(o.Trials, 1), cmp.Or(o.Timeout, DefaultTimeout)
	if !caps.OwnPrompt {
		o.Config.System = cmp.Or(o.Config.System, s.System)
	}
	if o.Label == "" {
		o.Label = caps.Name
		if o.Config.Model != "" {
			o.Label += "-" + o.Config.Model
		}
	}
	if o.Each == nil {
		o.Each = func(_ context.Context, _ int, run func() Trial) error { run(); return nil }
	}
	source := cmp.Or(o.StandIn.Source, Live)
	if caps.Scripted {
		source = Scripted
	}
	return &batchRun{s: s, o: o, caps: caps, head: Batch{
		BatchRef: BatchRef{ID: newID(), Test: o.Test, Started: time.Now(), Planned: o.Trials, Narrowed: o.Narrowed},
		Scenario: s, Agent: caps.Name, Label: o.Label, Model: o.Config.Model, Source: source,
	}}
}

// work takes what the batch needs to itself, and runs the workers to their end.
func (r *batchRun) work(ctx context.Context) error {
	if r.caps.Exclusive != nil {
		unlock, err := r.caps.Exclusive(ctx)
		if err != nil {
			return fmt.Errorf("waiting for sole use of runtime %s: %w", r.caps.Name, err)
		}
		defer unlock()
	}
	if r.s.Probe.present() {
		unlock, err := r.s.Probe.lock(ctx)
		if err != nil {
			return fmt.Errorf("waiting for sole use of the probe: %w", err)
		}
		defer unlock()
	}
	var workers sync.WaitGroup
	for range r.o.Workers(r.s) {
		workers.Go(func() { r.serve(ctx) })
	}
	workers.Wait()
	return nil
}

// serve runs trials on one worker until none is left.
func (r *batchRun) serve(ctx context.Context) {
	w := &worker{batchRun: r}
	defer w.dismiss()
	for {
		number := int(r.next.Add(1))
		if number > r.o.Trials || r.isStopped() {
			return
		}
		err := context.Cause(ctx)
		if err == nil {
			err = r.o.Each(ctx, number, func() Trial { return r.keep(w.runTrial(ctx, number)) })
		}
		if err != nil {
			r.spoil("stopped: "+err.Error(), true)
		}
	}
}

// keep saves a trial and adds it to the batch.
func (r *batchRun) keep(trial Trial) Trial {
	var err error
	if r.o.Store != nil {
		if trial.Path, err = r.o.Store.Save(trial); err != nil {
			r.spoil("stopped: "+err.Error(), true)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.trials = append(r.trials, trial)
	if r.storeErr == nil {
		r.storeErr = err
	}
	return trial
}

// spoil makes the batch INVALID. The first reason stands.
func (r *batchRun) spoil(reason string, stop bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.broken, r.stopped = cmp.Or(r.broken, reason), r.stopped || stop
}

func (r *batchRun) isStopped() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stopped
}

func (r *batchRun) finish() (Batch, error) {
	b := r.head
	b.Trials, b.Broken, b.Elapsed = r.trials, r.broken, time.Since(b.Started)
	slices.SortFunc(b.Trials, func(x, y Trial) int { return x.Trace.Trial - y.Trace.Trial })
	for _, trial := range b.Trials {
		b.Count(trial.Score.Verdict)
	}
	if b.Verdict = b.Decide(b.Planned, r.s.MinPassRate); b.Broken != "" {
		b.Verdict = Invalid
	}
	err := r.storeErr
	if r.o.Store != nil {
		if endErr := r.o.Store.End(b); err == nil && endErr != nil {
			err, b.Verdict, b.Broken = endErr, Invalid, cmp.Or(b.Broken, endErr.Error())
		}
	}
	return b, err
}

// newID returns a random UUID.
func newID() string {
	var b [16]byte
	rand.Read(b[:])
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
