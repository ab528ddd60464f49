// Package routine runs functions on goroutines: other people's code under a guard,
// since it may panic, call t.Fatal or never return, and our own on every processor.
package routine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// ErrAbandoned reports a function that outlived its context and its grace.
var ErrAbandoned = errors.New("did not return when its context ended")

// ErrExited reports a function that ended its goroutine.
var ErrExited = errors.New("ended its goroutine, as t.Fatal and t.Skip do")

// A Panic is a recovered panic and where it was raised.
type Panic struct {
	Value any
	Site  string
}

func (p *Panic) Error() string { return fmt.Sprintf("panicked at %s: %v", p.Site, p.Value) }

// Guard runs f and waits for it until grace after ctx ends.
func Guard[T any](ctx context.Context, grace time.Duration, f func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		out := outcome{err: ErrExited}
		defer func() {
			if v := recover(); v != nil {
				out.err = &Panic{Value: v, Site: panicSite()}
			}
			done <- out
		}()
		out.value, out.err = f()
	}()
	select {
	case out := <-done:
		return out.value, out.err
	case <-ctx.Done():
	}
	select {
	case out := <-done:
		return out.value, out.err
	case <-time.After(grace):
		var zero T
		return zero, ErrAbandoned
	}
}

// GuardErr is [Guard] for a function without a value.
func GuardErr(ctx context.Context, grace time.Duration, f func() error) error {
	_, err := Guard(ctx, grace, func() (struct{}, error) { return struct{}{}, f() })
	return err
}

// panicSite names the innermost frame outside the Go runtime.
func panicSite() string {
	pcs := make([]uintptr, 32)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/runtime/") {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
}

// ForEach calls f for each number below n, and returns when all calls have. A worker
// takes several numbers in a row, since neighbours often wait for the same thing.
func ForEach(n int, f func(int)) {
	workers := min(n, runtime.GOMAXPROCS(0))
	var taken atomic.Int64
	var all sync.WaitGroup
	for range workers {
		stride := max(1, min(16, n/workers/8))
		all.Go(func() {
			for {
				end := int(taken.Add(int64(stride)))
				for i := end - stride; i < min(end, n); i++ {
					f(i)
				}
				if end >= n {
					return
				}
			}
		})
	}
	all.Wait()
}
