package windtunnel

import (
	"context"
	"sync"
	"time"
)

// Backoff tells the trial that the agent is held up by its model's provider,
// from a refusal such as a 429 until resume is called. A time-out in that span,
// or after such spans took a quarter of the trial's time, is INVALID and no
// failure of the agent. Outside the context of [Agent.Send] it does nothing.
func Backoff(ctx context.Context, cause error) (resume func()) {
	w, ok := ctx.Value(waitsKey{}).(*waits)
	if !ok {
		return func() {}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	i := len(w.spans)
	w.spans = append(w.spans, wait{cause: cause, from: time.Now()})
	return sync.OnceFunc(func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.spans[i].until = time.Now()
	})
}

type waitsKey struct{}

// waits are the spans of one trial in which the provider held the agent up.
type waits struct {
	mu    sync.Mutex
	spans []wait
}

type wait struct {
	cause       error
	from, until time.Time // until is zero while it lasts
}

// excuse returns the refusal to blame for a missed deadline, or nil.
func (w *waits) excuse(deadline time.Time, allowed time.Duration) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var lost time.Duration
	for _, span := range w.spans {
		if span.from.After(deadline) {
			break
		}
		if lost += span.until.Sub(span.from); span.until.IsZero() || !span.until.Before(deadline) || lost > allowed/4 {
			return span.cause
		}
	}
	return nil
}
