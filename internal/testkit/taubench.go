package testkit

import (
	"encoding/csv"
	"os"
	"slices"
	"testing"

	"github.com/windtunnel/windtunnel/internal/disk"
)

// TauBench returns a batch for each task in tau-bench's published rewards, made of
// the trials with the given numbers. It skips the test if that file is absent.
func TauBench(t testing.TB, trials ...string) (batches []Batch) {
	t.Helper()
	file, err := os.Open(disk.InModule("../shared/public/tau-bench/rewards.csv"))
	if err != nil {
		t.Skip("the shared files are not beside this checkout")
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	letters := map[string]string{}
	for _, row := range rows[1:] {
		if task, trial, reward := row[0], row[1], row[2]; slices.Contains(trials, trial) {
			letters[task] += map[string]string{"1.0": "P", "0.0": "F"}[reward]
		}
	}
	for task := range letters {
		batches = append(batches, Batch{Scenario: Named("task_" + task), Trials: letters[task]})
	}
	return batches
}
