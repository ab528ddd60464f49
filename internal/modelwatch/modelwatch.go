// Package modelwatch lets the code that talks to a model's provider tell the
// trial what it saw. The trial puts a [Watch] in the context of each user turn.
// With any other context, such as a judge's, the functions here do nothing.
package modelwatch

import (
	"context"
	"slices"
	"sync"
	"time"
)

// maxWarnings bounds what a provider can add to a trace.
const maxWarnings = 20

// A Watch holds what was seen in one trial. The zero value is ready to use.
type Watch struct {
	mu        sync.Mutex
	warnings  []string
	backoffs  []*backoff
	responses [2][]Response // of this user turn, by Observer

	pending     int           // requests that await a response
	silentSince time.Time     // since when requests have gone unanswered, or zero
	abandoned   time.Time     // when a request was last given up
	slowest     time.Duration // the longest wait that ended in a response
}

type watchKey struct{}

// With returns a context that reports to w.
func With(ctx context.Context, w *Watch) context.Context {
	return context.WithValue(ctx, watchKey{}, w)
}

// from returns the context's watch, or else one that nobody reads.
func from(ctx context.Context) *Watch {
	if w, ok := ctx.Value(watchKey{}).(*Watch); ok {
		return w
	}
	return &Watch{}
}

// Warn adds a warning to the trace, unless it is there already.
func Warn(ctx context.Context, warning string) {
	w := from(ctx)
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.warnings) < maxWarnings && !slices.Contains(w.warnings, warning) {
		w.warnings = append(w.warnings, warning)
	}
}

// Warnings returns the warnings so far.
func (w *Watch) Warnings() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.warnings)
}

// Carry returns ctx with the watch of another context.
func Carry(ctx, other context.Context) context.Context { return With(ctx, from(other)) }

// Await notes that a request has gone to the provider. Call done when it ends,
// and say whether it came to an end by itself, even in an error, or was given up.
func Await(ctx context.Context) (done func(answered bool)) {
	w, sent := from(ctx), time.Now()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.pending++; w.silentSince.IsZero() {
		w.silentSince = sent
	}
	return func(answered bool) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.pending--
		now := time.Now()
		if !answered {
			w.abandoned = now
			return
		}
		w.slowest, w.silentSince = max(w.slowest, now.Sub(sent)), time.Time{}
		if w.pending > 0 {
			w.silentSince = now
		}
	}
}

// Heard notes that a piece of a response has come, so the provider is not silent.
func Heard(ctx context.Context) {
	w := from(ctx)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.pending > 0 {
		w.silentSince = time.Now()
	}
}

// Silence returns for how long the provider had been silent at a missed
// deadline, or 0 if that does not explain it. An agent that loops without
// end is nearly always waiting for its model too, so a wait counts only if
// it stands out: it took half of the time allowed, or else a tenth of it and
// twice as long as any that was answered.
func (w *Watch) Silence(deadline time.Time, allowed time.Duration) time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	waiting := w.pending > 0 || !w.abandoned.Before(deadline)
	if silence := deadline.Sub(w.silentSince); waiting && !w.silentSince.IsZero() && silence > min(allowed/2, max(allowed/10, 2*w.slowest)) {
		return silence
	}
	return 0
}

// A backoff is a span in which the agent waited because the provider had refused a request.
type backoff struct {
	refusal     error
	from, until time.Time // until is zero while the wait lasts
}

// Backoff notes that the provider has refused a request, and that the agent
// waits from now until resume is called.
func Backoff(ctx context.Context, refusal error) (resume func()) {
	w := from(ctx)
	w.mu.Lock()
	defer w.mu.Unlock()
	span := &backoff{refusal: refusal, from: time.Now()}
	w.backoffs = append(w.backoffs, span)
	return sync.OnceFunc(func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		span.until = time.Now()
	})
}

// Refusal returns the provider's refusal that explains a missed deadline, or
// nil. A refusal explains it if the agent was still waiting at the deadline, or
// if the waits up to then took more than a quarter of the time allowed.
func (w *Watch) Refusal(deadline time.Time, allowed time.Duration) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var lost time.Duration
	for _, span := range w.backoffs {
		if span.from.After(deadline) {
			break
		}
		if lost += span.until.Sub(span.from); span.until.IsZero() || !span.until.Before(deadline) || lost > allowed/4 {
			return span.refusal
		}
	}
	return nil
}
