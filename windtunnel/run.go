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
	// Trials is how many times to run the scenario. 0 means 1, or all that
	// the StandIn has recorded.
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

// A plan is what all trials of a batch have in common. It does not change once they start.
type plan struct {
	scenario Scenario
	options  Options // with the defaults filled in
	caps     Capabilities
	tools    []Tool
	batch    Batch // as much of it as is known before any trial runs
}

// A batchRun hands a batch's trials out to the workers, and gathers the results.
type batchRun struct {
	plan    *plan
	taken   atomic.Int64 // the number of the last trial that a worker took
	stopped atomic.Bool  // no further trial is to start

	mu       sync.Mutex
	trials   []Trial
	broken   string
	storeErr error
}

// Run runs a scenario's trials and scores them. An agent that fails and an
// experiment that breaks are both told by the batch's verdict. The error is for
// a scenario that is wrongly written (an [*AuthoringError]), bad options, or a
// store that cannot be written; the verdict is then INVALID.
func Run(ctx context.Context, s Scenario, o Options) (Batch, error) {
	p := newPlan(s, o)
	refused := p.batch
	refused.Verdict = Invalid

	// A server that cannot be built is a fault of the mock, which each trial reports.
	building, cancel := context.WithTimeout(ctx, p.options.Timeout)
	tools, err := offeredTools(building, s.Tools)
	cancel()
	if err := errors.Join(s.review(tools, err == nil).err(), o.check(s, p.caps)); err != nil {
		return refused, err
	}
	p.tools = tools
	if o.Store != nil {
		if err := o.Store.Begin(p.batch); err != nil {
			return refused, err
		}
	}
	r := &batchRun{plan: p}
	if err := r.runWorkers(ctx); err != nil {
		r.invalidate(err.Error())
	}
	return r.finish()
}

func newPlan(s Scenario, o Options) *plan {
	caps := CapabilitiesOf(o.Runtime)
	if o.Trials == 0 && o.StandIn.Trials != nil {
		o.Trials = o.StandIn.Trials()
	}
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
	return &plan{scenario: s, options: o, caps: caps, batch: Batch{
		BatchRef: BatchRef{ID: newID(), Test: o.Test, Started: time.Now(), Planned: o.Trials, Narrowed: o.Narrowed},
		Scenario: s, Agent: caps.Name, Label: o.Label, Model: o.Config.Model, Source: source,
	}}
}

// runWorkers locks the runtime and the probe if they cannot be shared, then runs
// the trials and waits for them.
func (r *batchRun) runWorkers(ctx context.Context) error {
	caps, probe := r.plan.caps, r.plan.scenario.Probe
	if caps.Exclusive != nil {
		unlock, err := caps.Exclusive(ctx)
		if err != nil {
			return fmt.Errorf("waiting for sole use of runtime %s: %w", caps.Name, err)
		}
		defer unlock()
	}
	if probe.present() {
		unlock, err := probe.lock(ctx)
		if err != nil {
			return fmt.Errorf("waiting for sole use of the probe: %w", err)
		}
		defer unlock()
	}
	var workers sync.WaitGroup
	for range r.plan.options.Workers(r.plan.scenario) {
		workers.Go(func() { r.runWorker(ctx) })
	}
	workers.Wait()
	return nil
}

// runWorker runs one trial after another until none is left.
func (r *batchRun) runWorker(ctx context.Context) {
	w := &worker{onStrayCall: r.invalidate}
	defer w.stop()
	for {
		number := int(r.taken.Add(1))
		if number > r.plan.options.Trials || r.stopped.Load() {
			return
		}
		err := context.Cause(ctx)
		if err == nil {
			err = r.plan.options.Each(ctx, number, func() Trial { return r.save(runTrial(ctx, r.plan, w, number)) })
		}
		if err != nil {
			r.stop(err)
		}
	}
}

// save stores a trial and adds it to the batch.
func (r *batchRun) save(trial Trial) Trial {
	var err error
	if store := r.plan.options.Store; store != nil {
		if trial.Path, err = store.Save(trial); err != nil {
			r.stop(err)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.trials, r.storeErr = append(r.trials, trial), cmp.Or(r.storeErr, err)
	return trial
}

// stop makes the batch INVALID, and lets no further trial start.
func (r *batchRun) stop(err error) {
	r.invalidate("stopped: " + err.Error())
	r.stopped.Store(true)
}

// invalidate makes the batch INVALID. Only the first reason is kept.
func (r *batchRun) invalidate(reason string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.broken = cmp.Or(r.broken, reason)
}

// finish decides the batch's verdict, and tells the store that the batch is over.
func (r *batchRun) finish() (Batch, error) {
	b := r.plan.batch
	b.Trials, b.Broken, b.Elapsed = r.trials, r.broken, time.Since(b.Started)
	slices.SortFunc(b.Trials, func(x, y Trial) int { return x.Trace.Trial - y.Trace.Trial })
	for _, trial := range b.Trials {
		b.Count(trial.Score.Verdict)
	}
	b.Verdict = b.Judge()
	err := r.storeErr
	if store := r.plan.options.Store; store != nil {
		if endErr := store.End(b); err == nil && endErr != nil {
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
