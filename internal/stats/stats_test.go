package stats_test

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/windtunnel/windtunnel/internal/stats"
)

// The wanted values are from SciPy 1.17.1: binomtest(k, n).proportion_ci(method="wilson").
func TestWilsonMatchesSciPy(t *testing.T) {
	for _, c := range []struct {
		passed, trials int
		low, high      float64
	}{
		{0, 1, 0, 0.793450685623},
		{1, 1, 0.206549314377, 1},
		{4, 5, 0.375534629763, 0.963775891368},
		{0, 10, 0, 0.277532799863},
		{10, 10, 0.722467200137, 1},
		{7, 10, 0.396778147461, 0.892208732594},
		{84, 200, 0.353735991616, 0.489279260604},
		{1, 1000, 0.000176546370626, 0.00564255859796},
		{9999, 10000, 0.999433731103, 0.999982347326},
	} {
		low, high := stats.Wilson(c.passed, c.trials)
		if !cmp.Equal([]float64{low, high}, []float64{c.low, c.high}, cmpopts.EquateApprox(1e-9, 1e-12)) {
			t.Errorf("Wilson(%d, %d) = %v, %v; want %v, %v", c.passed, c.trials, low, high, c.low, c.high)
		}
	}
}

// The wanted values are from SciPy's fisher_exact.
func TestFisherMatchesSciPy(t *testing.T) {
	for _, c := range []struct {
		a, ofA, b, ofB int
		p              float64
	}{
		{1, 1, 0, 1, 1},
		{5, 5, 0, 5, 0.00793650793651},
		{5, 5, 4, 5, 1},
		{10, 10, 10, 10, 1},
		{0, 10, 0, 3, 1},
		{10, 10, 5, 10, 0.0325077399381},
		{9, 10, 3, 10, 0.0197666110979},
		{3, 10, 9, 10, 0.0197666110979},
		{7, 12, 2, 7, 0.349845201238},
		{48, 50, 39, 50, 0.0146776910777},
		{1, 3, 40, 45, 0.0518038852914},
		{950, 1000, 920, 1000, 0.00830844837776},
		{5000, 10000, 4800, 10000, 0.00487879576891},
		{200, 200, 0, 200, 1.94264344952e-119},
	} {
		if p := stats.Fisher(c.a, c.ofA, c.b, c.ofB); !cmp.Equal(p, c.p, cmpopts.EquateApprox(1e-8, 0)) {
			t.Errorf("Fisher(%d of %d, %d of %d) = %v, want %v", c.a, c.ofA, c.b, c.ofB, p, c.p)
		}
	}
}

func TestHolmStepsDownAndNeverReorders(t *testing.T) {
	got := stats.Holm([]float64{0.04, 0.01, 0.03, 0.9, 0.6})
	if diff := cmp.Diff([]float64{0.12, 0.05, 0.12, 1, 1}, got, cmpopts.EquateApprox(1e-12, 0)); diff != "" {
		t.Error(diff)
	}
}

func TestTheAdvisedTrialsUsuallyTell(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sample := func(rate float64, n int) (passed int) {
		for range n {
			if random.Float64() < rate {
				passed++
			}
		}
		return passed
	}
	for _, c := range [][2]float64{{0.9, 0.7}, {1, 0.8}, {0.5, 0.3}} {
		const rounds = 500
		n, told := stats.TrialsToTell(c[0], c[1], 0.05), 0
		for range rounds {
			if stats.Fisher(sample(c[0], n), n, sample(c[1], n), n) < 0.05 {
				told++
			}
		}
		if power := float64(told) / rounds; power < 0.75 || power > 0.95 {
			t.Errorf("%d trials tell %v apart in %v of rounds, want about 0.8", n, c, power)
		}
	}
}
