package wttest

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"testing"
	"time"
)

var errInterrupted = errors.New("interrupted")

// interrupts turns Ctrl-C into the end of a context while batches run, so that
// they can end their agents' processes and save what they have.
var interrupts = newWatcher()

type watcher struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	signals chan os.Signal

	mu     sync.Mutex
	active int
}

func newWatcher() *watcher {
	w := &watcher{signals: make(chan os.Signal, 1)}
	w.ctx, w.cancel = context.WithCancelCause(context.Background())
	return w
}

// exitDelay lets the interrupted tests print their results before the process ends.
const exitDelay = time.Second

// watch catches signals until done is called.
func (w *watcher) watch() (done func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.active++; w.active == 1 && w.ctx.Err() == nil {
		signal.Notify(w.signals, os.Interrupt, syscall.SIGTERM)
	}
	over := make(chan struct{})
	var listener sync.WaitGroup
	listener.Go(func() {
		select {
		case <-w.signals:
			w.interrupt()
		case <-over:
		}
	})
	return func() {
		close(over)
		listener.Wait()
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.active--; w.active > 0 {
			return
		}
		signal.Stop(w.signals)
		if len(w.signals) > 0 {
			w.interrupt()
		}
		if w.ctx.Err() != nil {
			time.AfterFunc(exitDelay, func() { os.Exit(130) })
		}
	}
}

func (w *watcher) interrupt() {
	signal.Stop(w.signals) // a second Ctrl-C ends the process at once
	w.cancel(errInterrupted)
}

// testContext ends on Ctrl-C, and early enough before go test's deadline to
// close the agents and report.
func testContext(t *testing.T) (ctx context.Context, done func()) {
	unwatch := interrupts.watch()
	ctx, cancel := interrupts.ctx, context.CancelFunc(func() {})
	if deadline, ok := t.Deadline(); ok {
		margin := min(15*time.Second, deadline.Sub(processStart)/4)
		ctx, cancel = context.WithDeadlineCause(ctx, deadline.Add(-margin), errors.New("go test's deadline is near; raise -timeout"))
	}
	return ctx, func() { cancel(); unwatch() }
}

var processStart = time.Now()
