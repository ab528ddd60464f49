package bench

import (
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/testkit"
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
		testkit.SaveRuns(t, dir, testkit.Batch{Scenario: testkit.Named(fmt.Sprint("scenario_", i/2)), Label: fmt.Sprint("label_", i%2), Trials: patterns[i%len(patterns)]})
	}
	if saved, err := disk.ListRuns(dir); err != nil || len(saved.Traces) != n {
		t.Errorf("saved %d runs, want %d: %v", len(saved.Traces), n, err)
	}
}
