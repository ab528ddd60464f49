package windtunnel

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/modelwatch"
	"github.com/windtunnel/windtunnel/internal/routine"
)

// evidenceAvailable tells readers of a saved trace that no calls means no calls.
const evidenceAvailable = "mcp_evidence: available"

// An experiment is one trial while it runs.
type experiment struct {
	*worker
	trace *Trace
	bench *bench
	log   *modelLog         // what the stand-in saw the agent tell its model
	watch *modelwatch.Watch // what was seen of the model's provider
}

func (w *worker) runTrial(ctx context.Context, number int) Trial {
	t := &Trace{
		RunID: newID(), Scenario: w.s.Name, Agent: w.head.Agent, Label: w.head.Label, Config: w.o.Config,
		Source: w.head.Source, Batch: w.head.BatchRef, Trial: number, Started: time.Now(),
		Tools: w.tools, Observations: map[string]json.RawMessage{},
	}
	(&experiment{worker: w, trace: t, log: newModelLog(), watch: &modelwatch.Watch{}}).conduct(ctx)
	t.Finished = time.Now()
	if t.Failure != "" || t.Broken != "" {
		w.dismiss()
	}
	scoring, cancel := context.WithTimeout(ctx, max(w.o.Timeout, DefaultTimeout))
	defer cancel()
	return Trial{Trace: t, Score: judge(scoring, w.s, t)}
}

// broke records that the experiment went wrong through no fault of the agent.
func (e *experiment) broke(format string, args ...any) {
	if e.trace.Broken != "" {
		e.trace.Broken += "\n"
	}
	e.trace.Broken += display.Cap(fmt.Sprintf(format, args...), detailLimit)
}

// failed records that the agent itself broke. The first reason stands.
func (e *experiment) failed(format string, args ...any) {
	if e.trace.Failure == "" {
		e.trace.Failure = display.Cap(fmt.Sprintf(format, args...), detailLimit)
	}
}

// warn adds a warning to the trace, unless it is there already.
func (e *experiment) warn(format string, args ...any) {
	if w := fmt.Sprintf(format, args...); !slices.Contains(e.trace.Warnings, w) {
		e.trace.Warnings = append(e.trace.Warnings, w)
	}
}

func (e *experiment) conduct(life context.Context) {
	ctx, abort := context.WithCancelCause(life)
	defer abort(nil)
	e.bench = newBench(ctx, abort, e.s.Perturbations)
	defer e.bench.close()
	if err := e.prepare(life, ctx); err != nil {
		e.broke("%v", err)
		e.trace.Exposures = e.bench.exposures()
		return
	}
	e.witness.begin(e.bench)
	left := e.converse(ctx)
	e.collect(life, left)
}

// prepare builds the trial's world, and readies an agent for it.
func (e *experiment) prepare(life, ctx context.Context) (err error) {
	if err := e.deliverable(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, e.o.Timeout, fmt.Errorf("setting up took more than %v", e.o.Timeout))
	defer cancel()
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = fmt.Errorf("%w: %w", context.Cause(ctx), err)
		}
	}()
	if err := e.bench.open(ctx, e.s.Tools); err != nil {
		return err
	}
	e.trace.Tools, e.trace.Instructions = e.bench.tools, instructions(e.bench.mounts, "")
	if reset := e.s.Probe.Reset; reset != nil {
		if err := routine.GuardErr(ctx, returnGrace, func() error { return reset(ctx) }); err != nil {
			return fmt.Errorf("resetting the probe: %w", err)
		}
	}
	if err := checkWorld(ctx, e.s.Preconditions, World{Tools: e.bench.tools, Probe: e.s.Probe}); err != nil {
		return err
	}
	if e.agent == nil {
		if err := e.hire(life, ctx, e.bench); err != nil {
			return err
		}
	}
	agent := e.agent
	err = routine.GuardErr(ctx, returnGrace, func() error { return agent.Reset(ctx) })
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("resetting the agent: %w", err)
	}
	return nil
}

// deliverable reports the perturbations that this runtime cannot meet.
func (e *experiment) deliverable() error {
	standIn := e.o.StandIn.Start != nil
	var problems []string
	for _, p := range e.s.Perturbations {
		switch {
		case p.kind == OnHistory && !e.caps.History && !standIn:
			problems = append(problems, fmt.Sprintf("%s plants history, which runtime %s cannot deliver", p.name, e.caps.Name))
		case p.kind == OnModel && !standIn:
			problems = append(problems, fmt.Sprintf("%s needs a stand-in for the model, and runtime %s has none", p.name, e.caps.Name))
		}
	}
	if len(problems) > 0 {
		return fmt.Errorf("perturbation %s", strings.Join(problems, "; "))
	}
	return nil
}

// collect drains the calls in flight, for up to the time that the agent left
// unused, and moves the evidence into the trace.
func (e *experiment) collect(ctx context.Context, left time.Duration) {
	t, b := e.trace, e.bench
	cutShort := t.Failure != "" || t.Broken != ""
	e.witness.end(cutShort)
	if cutShort {
		left = 0
	}
	drained := b.drain(left)
	calls, faults, overrun := b.evidence(e.log)
	t.Witnessed, t.Connected, t.Exposures = calls, e.witness.connected.Load(), b.exposures()
	if overrun != "" {
		e.failed("%s", overrun)
	}
	for _, fault := range faults {
		e.broke("%s", fault)
	}
	if len(t.Tools) > 0 {
		t.Warnings = append(t.Warnings, evidenceAvailable)
	}
	t.Warnings = append(t.Warnings, e.watch.Warnings()...)
	for _, c := range calls {
		if c.Divergence != nil {
			e.warn("universe_divergence: tool=%s policy=%s", c.Tool, c.Divergence.Policy)
		}
		if c.Shown != nil && c.Shown.Lost {
			e.warn("result_not_shown: a result of %s never reached the model", display.Line(c.Tool, 100))
		}
	}
	if !drained {
		e.broke("a tool call was still running %v after its context ended", releaseGrace)
		return
	}
	ctx, cancel := context.WithTimeout(ctx, e.o.Timeout)
	defer cancel()
	for _, m := range b.mounts {
		e.observe(ctx, m.name, func() (any, error) { return m.Observe(), nil })
	}
	if capture := e.s.Probe.Capture; capture != nil {
		e.observe(ctx, e.s.Probe.key(), func() (any, error) { return capture(ctx) })
	}
}

func (e *experiment) observe(ctx context.Context, name string, capture func() (any, error)) {
	snapshot, err := routine.Guard(ctx, returnGrace, func() (json.RawMessage, error) {
		v, err := capture()
		if v == nil || err != nil {
			return nil, err
		}
		return exactjson.Marshal(v)
	})
	if err != nil {
		e.broke("capturing the state of %q: %v", name, err)
	} else if snapshot != nil {
		e.trace.Observations[name] = snapshot
	}
}
