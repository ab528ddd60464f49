package modelwatch

import (
	"context"
	"sync"
	"time"
)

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
