package wttest

import (
	"context"
	"slices"
	"sync"
)

// defaultBinaryParallel is what a batch with no Parallel asks of the binary's limit.
const defaultBinaryParallel = 16

// running counts the trials of all of this binary's tests.
var running limiter

// A limiter lets as many trials run at once as the highest number that a running
// batch asks for. With WT_PARALLEL they all ask for the same.
type limiter struct {
	mu      sync.Mutex
	asks    []int
	trials  int
	waiting []chan struct{} // first come, first served
}

// join adds a batch, until leave is called.
func (l *limiter) join(ask int) (leave func()) {
	l.update(func() { l.asks = append(l.asks, ask) })
	return func() {
		l.update(func() {
			i := slices.Index(l.asks, ask)
			l.asks = slices.Delete(l.asks, i, i+1)
		})
	}
}

// enter waits for room for one trial.
func (l *limiter) enter(ctx context.Context) error {
	admitted := make(chan struct{})
	l.update(func() { l.waiting = append(l.waiting, admitted) })
	select {
	case <-admitted:
		return nil
	case <-ctx.Done():
	}
	l.update(func() {
		if i := slices.Index(l.waiting, admitted); i >= 0 {
			l.waiting = slices.Delete(l.waiting, i, i+1)
		} else {
			l.trials--
		}
	})
	return context.Cause(ctx)
}

func (l *limiter) leave() { l.update(func() { l.trials-- }) }

// update makes a change, and admits whoever there is then room for.
func (l *limiter) update(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
	for len(l.waiting) > 0 && l.trials < slices.Max(l.asks) {
		close(l.waiting[0])
		l.waiting = l.waiting[1:]
		l.trials++
	}
}
