package bench

import (
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/windtunnel/windtunnel/internal/runsdir"
	"github.com/windtunnel/windtunnel/internal/runstest"
)

// TestFillRuns makes the folder that the script reports on: batches of ten under
// two labels, in which one trial in ten failed.
func TestFillRuns(t *testing.T) {
	dir := os.Getenv("BENCH_RUNS_DIR")
	n, err := strconv.Atoi(os.Getenv("BENCH_RUNS"))
	if dir == "" || err != nil {
		t.Skip("BENCH_RUNS_DIR and BENCH_RUNS are not set")
	}
	patterns := []string{"PPPPPPPPPP", "PPPFPPPPPP", "PPPPPPPPPP", "PFPPPFPPFP", "PPPPPPPFPP"}
	for i := range n / 10 {
		runstest.Save(t, dir, runstest.Batch{Scenario: runstest.Named(fmt.Sprint("scenario_", i/2)), Label: fmt.Sprint("label_", i%2), Trials: patterns[i%len(patterns)]})
	}
	if saved, err := runsdir.List(dir); err != nil || len(saved.Traces) != n {
		t.Errorf("saved %d runs, want %d: %v", len(saved.Traces), n, err)
	}
}
