package report_test

import (
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel/report"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

func ExampleWrite() {
	runs, err := store.Scan("../store/testdata/runs")
	if err != nil {
		log.Fatal(err)
	}
	runs.Batches = slices.DeleteFunc(runs.Batches, func(b store.Batch) bool { return b.Label != "base" })
	if err := report.Write(os.Stdout, runs, "markdown"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// # Wind Tunnel report
	//
	// 1 scenario under 1 label: 1 PASS. Trials passed: 2/2 (100%).
	//
	// ## base
	//
	// - Trials passed: 2/2 (100%)
	// - pass^k over 1 scenario: k=1 1.000, k=2 1.000
	//
	// | Scenario | Verdict | Passed | 95% interval | Outcome | Trajectory | Constraint | Integrity | Tokens | Latency | Note |
	// |---|---|---|---|---|---|---|---|---|---|---|
	// | invoice_status | PASS | 2/2 (100%) | 34-100% | 100% | 100% | 100% | 100% | 200 | 1.5s | scripted model |
}

func ExampleCompare() {
	runs, err := store.Scan("../store/testdata/runs")
	if err != nil {
		log.Fatal(err)
	}
	comparison, err := report.Compare(runs, "base", "candidate")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(comparison.Regressed())
	// Output: true
}
