package report_test

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// reliable is accepted after 3 passes in a row, and rejected after 2 failures at the start.
var reliable = windtunnel.Scenario{Reliability: windtunnel.Reliability{Accept: 0.9, Reject: 0.3}}

const asked = "reliability (accept 90%, reject 30%, risk 5%) "

func scanned(t *testing.T, dir string) store.Runs {
	t.Helper()
	runs, err := store.Scan(dir)
	if err != nil {
		t.Fatal(err)
	}
	return runs
}

// wantInWords checks the texts in every format but JSON.
func wantInWords(t *testing.T, runs store.Runs, texts ...string) {
	t.Helper()
	for _, format := range []string{"text", "markdown", "junit", "html"} {
		testkit.Holds(t, written(t, runs, format), texts...)
	}
}

func TestAReliabilitySaysWhatWasAskedAndWhenItWasDecided(t *testing.T) {
	for name, c := range map[string]struct {
		batches     []string
		says, json  string
		failedCases string // JUnit's failures, errors and skips
	}{
		"accepted":                        {[]string{"PPP"}, "decided after 3 trials", `["PASS",3]`, "0 0 0"},
		"accepted in spite of a failure":  {[]string{"FPPPPP"}, "decided after 6 trials", `["PASS_WITH_VARIANCE",6]`, "0 0 1"},
		"rejected":                        {[]string{"FF"}, "decided after 2 trials", `["FAIL",2]`, "3 0 0"},
		"decided earlier, as re-scored":   {[]string{"FFP"}, "decided after 2 trials", `["FAIL",2]`, "3 0 0"},
		"each batch of a pool decides":    {[]string{"PPP", "PPP"}, "decided in each of 2 batches, after 6 trials in all", `["PASS",6]`, "0 0 0"},
		"killed while undecided":          {[]string{"P-"}, "not decided", `["INVALID",null]`, "0 1 0"},
		"undecided when its trials ended": {[]string{"P"}, "not decided", `["INVALID",null]`, "0 1 0"},
	} {
		t.Run(name, func(t *testing.T) {
			var batches []batch
			for _, trials := range c.batches {
				batches = append(batches, batch{Scenario: reliable, Trials: trials})
			}
			runs, incomplete := testkit.ScanRuns(t, batches...).Pooled(), "!incomplete"
			if strings.Contains(c.json, "INVALID") {
				incomplete = "incomplete"
			}
			wantInWords(t, runs, asked+c.says, incomplete)
			wantJSON(t, written(t, runs, "json"), map[string]string{
				"labels.0.scenarios.0.[verdict,reliability.decided_after]": c.json,
				"labels.0.scenarios.0.reliability.[accept,reject,risk]":    `[0.9,0.3,0.05]`,
			})
			var all junit.Testsuites
			if err := xml.Unmarshal([]byte(written(t, runs, "junit")), &all); err != nil {
				t.Fatal(err)
			}
			if got := fmt.Sprint(all.Failures, all.Errors, all.Skipped); got != c.failedCases {
				t.Errorf("JUnit's failures, errors and skips are %s, want %s", got, c.failedCases)
			}
		})
	}
}

func TestABatchThatRunStoppedEarlyIsWhole(t *testing.T) {
	dir := t.TempDir()
	folder, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	s := reliable
	s.Name, s.Prompt, s.TargetFacts = "greeting", "Greet me.", [][]string{{"hello"}}
	if _, err := windtunnel.Run(t.Context(), s, windtunnel.Options{Runtime: runtimes.Script(windtunnel.Step{Text: "Hello."}), Store: folder, Trials: 50}); err != nil {
		t.Fatal(err)
	}
	runs := scanned(t, dir)
	wantInWords(t, runs, asked+"decided after 3 trials", "!incomplete", "!killed", "!every trial must pass")
	wantJSON(t, written(t, runs, "json"), map[string]string{"labels.0.scenarios.0.[verdict,trials,planned,problem]": `["PASS",3,3]`})
}

func TestTheRecordShowsWhatWasRedone(t *testing.T) {
	for name, c := range map[string]struct {
		trials, redo, says, json string
	}{
		"nothing":               {"PP", "", "!replacing", `[[],0,null]`},
		"an INVALID trial":      {"PIP", "-P-", "trial 2 redone, replacing 1 INVALID trial", `[[2],1,null]`},
		"trials that never ran": {"P--", "-PF", "trials 2-3 redone", `[[2,3],0,null]`},
		"some of each":          {"IPI--", "P-PPP", "trials 1, 3-5 redone, replacing 2 INVALID trials", `[[1,3,4,5],2,null]`},
		"a redo that broke too": {"PI", "-I", "trial 2 redone, replacing 1 INVALID trial", `[[2],1,null]`},
	} {
		t.Run(name, func(t *testing.T) {
			runs := testkit.ScanRuns(t, batch{Trials: c.trials, Redo: c.redo})
			wantInWords(t, runs, c.says)
			wantJSON(t, written(t, runs, "json"), map[string]string{"labels.0.scenarios.0.[redone,replaced,reliability]": c.json})
			page := written(t, runs, "html")
			for _, trial := range runs.Batches[0].Trials {
				redone := c.redo != "" && c.redo[trial.Trial-1] != '-'
				testkit.Holds(t, page, fmt.Sprintf(`[%q,%d,%q,%v]`, trial.RunID, trial.Trial, trial.Verdict, redone))
			}
			if got, want := strings.Count(page, `["Redone",`), len(strings.ReplaceAll(c.redo, "-", "")); got != want {
				t.Errorf("%d opened trials say that they were redone, want %d", got, want)
			}
		})
	}
}

func TestAComparisonSaysWhatWasDecidedAndRedone(t *testing.T) {
	runs := testkit.ScanRuns(t, batch{Scenario: reliable, Trials: "PPP"}, batch{Scenario: reliable, Trials: "PPI", Redo: "--P", Label: "new"})
	for _, format := range []string{"text", "markdown"} {
		out, regressed := compared(t, runs, format)
		if testkit.Holds(t, out, "under base: "+asked+"decided after 3 trials\n", "under new: "+asked+"decided after 3 trials; trial 3 redone"); regressed {
			t.Error("it counts as a regression")
		}
	}
}
