package routine_test

import (
	"slices"
	"testing"

	"github.com/windtunnel/windtunnel/internal/routine"
)

func TestEachNumberIsTakenOnce(t *testing.T) {
	for _, n := range []int{0, 1, 2, 31, 32, 33, 1000, 1023} {
		calls := make([]int, n)
		routine.ForEach(n, func(i int) { calls[i]++ })
		if i := slices.IndexFunc(calls, func(c int) bool { return c != 1 }); i >= 0 {
			t.Errorf("of %d numbers, %d was taken %d times", n, i, calls[i])
		}
	}
}
