package windtunnel

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// A batchRun hands a batch's trials out to the workers, and gathers the results.
type batchRun struct {
	plan     *plan
	schedule *schedule

	mu       sync.Mutex
	trials   []Trial
	broken   string
	unsound  bool // more went wrong than a stop
	finished bool
	storeErr error
}

// Run runs a scenario's trials and scores them. An agent that fails and an
// experiment that breaks are both told by the batch's verdict. The error is for
// a scenario that is wrongly written (an [*AuthoringError]), bad options, or a
// store that cannot be written; the verdict is then INVALID.
func Run(ctx context.Context, s Scenario, o Options) (Batch, error) {
	p, err := newPlan(s, o)
	refused := p.batch
	if refused.Verdict, s = Invalid, p.scenario; err != nil {
		return refused, err
	}

	// A server that cannot be built is a fault of the mock, which each trial reports.
	building, cancel := context.WithTimeout(ctx, p.options.Timeout)
	tools, err := offeredTools(building, s.Tools)
	cancel()
	if err := errors.Join(s.review(tools, err == nil).err(), o.check(s, p.caps), o.checkFork(p.written, p.caps)); err != nil {
		return refused, err
	}
	p.tools = tools
	if err := p.checkRedo(ctx); err != nil {
		return refused, err
	}
	if o.Store != nil {
		if err := o.Store.Begin(p.batch); err != nil {
			return refused, err
		}
	}
	if store, ok := o.Store.(interface{ Hold(Batch) (release func()) }); ok {
		defer store.Hold(p.batch)()
	}
	kept := p.keptTrials()
	r := &batchRun{plan: p, schedule: newSchedule(p, kept), trials: kept}
	if err := r.runWorkers(ctx); err != nil {
		r.stop(err.Error())
	}
	return r.finish()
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
	w := &worker{onStrayCall: r.invalidate, stopBatch: r.stop}
	defer w.stop()
	for number := r.schedule.take(); number > 0; number = r.schedule.take() {
		r.offer(ctx, w, number)
	}
}

// offer gives a trial to [Options.Each]. The schedule hears of its end even if Each
// exits the goroutine, as t.Fatal does, since other workers may be waiting for it.
func (r *batchRun) offer(ctx context.Context, w *worker, number int) {
	var trial Trial // stays zero if it is left out
	defer func() { r.schedule.end(trial.Score.Verdict) }()
	err := context.Cause(ctx)
	if err == nil {
		err = r.plan.options.Each(ctx, number, func() Trial {
			trial = r.save(runTrial(ctx, r.plan, w, number))
			return trial
		})
	}
	if err != nil {
		r.stop("stopped: " + err.Error())
	}
}

// save stores a trial and adds it to the batch.
func (r *batchRun) save(trial Trial) Trial {
	var err error
	if store := r.plan.options.Store; store != nil {
		if trial.Path, err = store.Save(trial); err != nil {
			r.invalidate("stopped: " + err.Error()) // a redo could not tell that this trial has run
			r.schedule.stop()
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.trials, r.storeErr = append(r.trials, trial), cmp.Or(r.storeErr, err)
	return trial
}

// stop makes the batch INVALID, and lets no further trial start.
func (r *batchRun) stop(reason string) {
	r.schedule.stop()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.broken = cmp.Or(r.broken, reason)
}

// invalidate makes the batch INVALID for good. Only the first reason is kept. The
// store hears of it at once, or a kill would leave a batch that a redo could finish.
func (r *batchRun) invalidate(reason string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unsound || r.finished {
		return
	}
	r.broken, r.unsound = reason, true
	if store, ok := r.plan.options.Store.(interface{ Invalidate(Batch) error }); ok {
		b := r.plan.batch
		b.Broken = reason
		_ = store.Invalidate(b) // End tells the store again, and its error is reported
	}
}

// finish decides the batch's verdict, and tells the store that the batch is over.
func (r *batchRun) finish() (Batch, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.finished = true
	b := r.plan.batch
	b.Trials, b.Elapsed, b.Broken = r.trials, time.Since(r.plan.began), r.broken
	slices.SortFunc(b.Trials, func(x, y Trial) int { return x.Trace.Trial - y.Trace.Trial })
	for _, trial := range b.Trials {
		b.Count(trial.Score.Verdict)
		b.Planned = max(b.Planned, trial.Trace.Trial)
	}
	b.Stopped = !r.unsound && (b.Broken != "" || b.Ran() < b.Planned)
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
