// Package parallel spreads work that keeps a processor busy over all of them.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls f for each number below n, and returns when all calls have.
func For(n int, f func(int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				f(i)
			}
		})
	}
	workers.Wait()
}
