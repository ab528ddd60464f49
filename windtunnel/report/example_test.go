package report_test

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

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
	// - base: PASS. Of 1 scenario: 1 PASS.
	//
	// 1 scenario under 1 label.
	//
	// ## Evidence for base
	//
	// - The model is scripted, so this measures no real model.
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

func ExampleOptions_Write() {
	runs, err := store.Scan("../store/testdata/runs")
	if err != nil {
		log.Fatal(err)
	}
	var text strings.Builder
	if err := (report.Options{Base: "base"}).Write(&text, runs, "json"); err != nil {
		log.Fatal(err)
	}
	var opening struct {
		Answers []struct{ Label, Verdict string }
	}
	if err := json.Unmarshal([]byte(text.String()), &opening); err != nil {
		log.Fatal(err)
	}
	fmt.Println(opening.Answers)
	// Output: [{candidate cannot tell} {killed worse}]
}

func ExampleLive() {
	var (
		scanner store.Scanner
		live    report.Live
	)
	runs, err := scanner.Scan("../store/testdata/runs") // and again, every second or so
	if err != nil {
		log.Fatal(err)
	}
	news := live.Update(runs)
	fmt.Println(news[len(news)-1])
	// Output: earlier: invoice_status (base) is PASS, passed 2/2 (100%)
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
