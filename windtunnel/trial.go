package windtunnel

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/modelwatch"
	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/windtunnel/internal/workdir"
)

// A trialRun is one trial while it runs.
type trialRun struct {
	plan     *plan
	worker   *worker
	trace    *Trace
	recorder *recorder        // runs the tools, and records their calls
	injector *injector        // applies the perturbations
	provider modelwatch.Watch // what was seen of the model's provider
	files    workdir.Folder   // zero unless the scenario has Files
	// calledNothing says that the stand-in saw the model have tools, and call none.
	calledNothing bool
}

// runTrial runs one trial on the worker's agent. It prepares the tools and the
// agent, holds the conversation, collects the evidence, and scores it.
func runTrial(batchCtx context.Context, batch *plan, w *worker, number int) Trial {
	p, err := batch.forTrial(number)
	ctx, abort := context.WithCancelCause(batchCtx)
	t := &Trace{
		RunID: newID(), Scenario: p.scenario.Name, Agent: p.batch.Agent, Label: p.batch.Label, Config: p.options.Config,
		Source: p.batch.Source, Batch: p.batch.BatchRef, Trial: number, Started: time.Now(),
		Redo: p.options.Redo != nil, Intercepted: p.options.Intercept, Tools: p.tools, Observations: map[string]json.RawMessage{},
	}
	t.Batch.Planned = max(t.Batch.Planned, number)
	if t.Seed = p.options.Seed; p.written.generated() {
		t.Draw = p.options.drawNumber(number)
		if why := p.written.unrepeatable(p.scenario, *t.Seed, t.Draw); err == nil && why != "" {
			t.warn("unrepeatable: %s", why)
		}
	}
	if saved := p.options.Fork; saved != nil {
		t.ForkOf, t.ForkAfter = saved.RunID, p.options.ForkAfter
		if why := mismatch(p.scenario, saved); why != "" {
			t.warn("other_task: this fork's task is not the saved trial's, since %s", why)
		}
	}
	injector := newInjector(p.scenario.Perturbations)
	r := &trialRun{plan: p, worker: w, trace: t, recorder: &recorder{ctx: ctx, abort: abort, injector: injector}, injector: injector}
	defer func() { r.files.Remove() }()

	if err == nil {
		err = r.prepare(ctx, batchCtx)
	}
	if err != nil {
		t.markBroken("%v", err)
		t.Exposures = injector.exposures()
	} else {
		timeLeft := r.converse(ctx)
		r.collect(batchCtx, timeLeft)
	}
	r.recorder.close()
	abort(nil)
	t.Finished = time.Now()
	if t.wentWrong() || p.scenario.Files != nil {
		w.stop()
	}
	if r.files.Dir != "" { // the agent has been stopped, so nothing writes there any more
		t.observe(batchCtx, WorkFolder, func(context.Context) (any, error) {
			changes, err := r.files.Changes()
			return FileChanges(changes), err
		})
	}

	scoring, cancel := context.WithTimeout(batchCtx, max(p.options.Timeout, DefaultTimeout))
	defer cancel()
	scoring, asked := openTab(scoring, judgeRole)
	score := scoreTrial(scoring, p.scenario, t, r.files.Dir)
	t.Bill = append(t.Bill, asked.bill()...).Priced(p.options.Prices)
	return Trial{Trace: t, Score: score}
}

// prepare builds the trial's tools, checks the preconditions, and resets the
// agent. It starts the agent first if the worker has none.
func (r *trialRun) prepare(ctx, batchCtx context.Context) (err error) {
	scenario, options := r.plan.scenario, r.plan.options
	if err := checkDelivery(scenario.Perturbations, r.plan.caps, options.StandIn.Start != nil); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, options.Timeout, fmt.Errorf("setting up took more than %v", options.Timeout))
	defer cancel()
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = fmt.Errorf("%w: %w", context.Cause(ctx), err)
		}
	}()
	if err := r.recorder.open(ctx, scenario.Tools); err != nil {
		return err
	}
	r.trace.Tools, r.trace.Instructions = r.recorder.tools, r.recorder.instructions("")
	if err := r.checkDraw(); err != nil {
		return err
	}
	if reset := scenario.Probe.Reset; reset != nil {
		if err := routine.GuardErr(ctx, returnGrace, func() error { return reset(ctx) }); err != nil {
			return fmt.Errorf("resetting the probe: %w", err)
		}
	}
	if err := checkWorld(ctx, scenario.Preconditions, World{Tools: r.trace.Tools, Probe: scenario.Probe}); err != nil {
		return err
	}
	if scenario.Files != nil {
		if r.files, err = workdir.New(scenario.Files); err != nil {
			return fmt.Errorf("copying the scenario's Files: %w", err)
		}
	}
	if r.plan.written.generated() {
		r.worker.stopUnlessGiven(provisionOf(r.plan, r.recorder))
	}
	if r.worker.agent == nil {
		if err := r.worker.start(ctx, batchCtx, r.plan, r.recorder, r.files.Dir); err != nil {
			return err
		}
	}
	agent := r.worker.agent
	err = routine.GuardErr(ctx, returnGrace, func() error { return agent.Reset(ctx) })
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return fmt.Errorf("resetting the agent: %w", err)
	}
	return nil
}

// checkDraw holds each draw of a generated scenario to what [Run] has asked of the first.
func (r *trialRun) checkDraw() error {
	p := r.plan
	if !p.written.generated() {
		return nil
	}
	if own, first := p.scenario.Probe, p.batch.Scenario.Probe; own.present() != first.present() || own.key() != first.key() {
		return errors.New("this draw has another Probe than the first; give all draws one of the same name, or none")
	}
	return errors.Join(p.scenario.review(r.recorder.tools, true).err(), p.options.check(p.scenario, p.caps))
}

// converse puts the trial's tools behind the agent's endpoints and runs the
// user's turns. It returns the time that the agent left unused.
func (r *trialRun) converse(ctx context.Context) time.Duration {
	r.worker.witness.begin(r.recorder)
	c := &conversation{
		scenario: r.plan.scenario, caps: r.plan.caps, timeout: r.plan.options.Timeout,
		agent: r.worker.agent, standIn: r.worker.standIn, interceptor: r.worker.interceptor, underway: &r.worker.witness.underway,
		trace: r.trace, recorder: r.recorder, injector: r.injector, provider: &r.provider, fork: newFork(r.plan.options, r.recorder, r.files.Dir),
	}
	timeLeft := c.run(ctx)
	r.calledNothing = c.offeredTools && r.trace.Accounted && len(r.trace.claimed()) == 0
	r.checkStandInUsed(c.offeredTools)
	return timeLeft
}

// checkStandInUsed breaks a trial that rests on the stand-in if the agent did without it.
// Under interception it also stops the batch, since each further trial could run real tools.
func (r *trialRun) checkStandInUsed(offeredTools bool) {
	t := r.trace
	requests, _ := r.injector.modelRequests()
	why := "the agent never asked the stand-in, and may reach its model at another address"
	switch {
	case !t.Intercepted:
		if t.Source == Replayed && requests == 0 && !t.wentWrong() {
			t.markBroken("nothing was replayed: %s", why)
		}
		return
	case requests == 0:
	case len(t.Tools) > 0 && !offeredTools && !r.worker.witness.connected.Load():
		why = "no request that the stand-in saw offered a tool; the agent may send those to another address, or read calls out of the model's text"
	default:
		return
	}
	if t.Broken == "" {
		t.markBroken("nothing was intercepted, so the agent's own tools may have run: %s", why)
	}
	r.worker.stopBatch("stopped: a trial gave the stand-in nothing to intercept, so a further one could run the agent's own tools")
}

// collect waits for the tool calls that are still running, for at most the time
// that the agent left unused, and then moves the evidence into the trace.
func (r *trialRun) collect(ctx context.Context, timeLeft time.Duration) {
	t, witness := r.trace, r.worker.witness
	witness.end(t.wentWrong())
	if t.wentWrong() {
		timeLeft = 0
	}
	allReturned := r.recorder.drain(timeLeft)
	r.recorder.writeTo(t)
	t.Connected, t.Exposures = witness.connected.Load(), r.injector.exposures()
	t.weighRequests(r.calledNothing)
	if len(t.Tools) > 0 {
		t.warn(evidenceAvailable)
	}
	t.Warnings = append(t.Warnings, r.provider.Warnings()...)
	for _, c := range t.Witnessed {
		if c.Divergence != nil {
			t.warn("universe_divergence: tool=%s policy=%s", c.Tool, c.Divergence.Policy)
		}
		if c.Shown != nil && c.Shown.Lost {
			t.warn("result_not_shown: a result of %s never reached the model", display.Line(c.Tool, 100))
		}
	}
	if !allReturned {
		t.markBroken("a tool call was still running %v after its context ended", closeGrace)
		return
	}
	ctx, cancel := context.WithTimeout(ctx, r.plan.options.Timeout)
	defer cancel()
	for _, server := range r.recorder.servers {
		t.observe(ctx, server.name, func(context.Context) (any, error) { return server.Observe(), nil })
	}
	if probe := r.plan.scenario.Probe; probe.Capture != nil {
		t.observe(ctx, probe.key(), probe.Capture)
	}
}

// observe saves a snapshot of a server's or a probe's state under its name.
func (t *Trace) observe(ctx context.Context, name string, capture func(context.Context) (any, error)) {
	snapshot, err := routine.Guard(ctx, returnGrace, func() (json.RawMessage, error) {
		v, err := capture(ctx)
		if v == nil || err != nil {
			return nil, err
		}
		return exactjson.Marshal(v)
	})
	if err != nil {
		t.markBroken("capturing the state of %q: %v", name, err)
	} else if snapshot != nil {
		t.Observations[name] = snapshot
	}
}

// markBroken records that the experiment went wrong through no fault of the agent.
func (t *Trace) markBroken(format string, args ...any) {
	if t.Broken != "" {
		t.Broken += "\n"
	}
	t.Broken += display.Cap(fmt.Sprintf(format, args...), detailLimit)
}

// markFailed records that the agent itself broke. Only the first reason is kept.
func (t *Trace) markFailed(kind FindingKind, format string, args ...any) {
	if t.Failure == "" {
		t.FailureKind, t.Failure = kind, display.Cap(fmt.Sprintf(format, args...), detailLimit)
	}
}

// wentWrong reports whether the agent or the experiment has broken.
func (t *Trace) wentWrong() bool { return t.Failure != "" || t.Broken != "" }
