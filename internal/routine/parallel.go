package routine

import (
	"runtime"
	"sync"
	"sync/atomic"
)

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
