package report_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/jstemmer/go-junit-report/v2/junit"
	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/report"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

type batch = testkit.Batch

var (
	named   = testkit.Named
	formats = []string{"text", "markdown", "json", "junit", "html"}
)

func written(t *testing.T, runs store.Runs, format string) string {
	t.Helper()
	var out strings.Builder
	if err := report.Write(&out, runs, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// wantJSON compares the values at gjson paths with their compact spelling.
func wantJSON(t *testing.T, text string, want map[string]string) {
	t.Helper()
	for path, value := range want {
		if got := gjson.Get(text, path+"|@ugly").Raw; got != value {
			t.Errorf("%s is %s, want %s", path, got, value)
		}
	}
}

func TestTheFiguresOfALabel(t *testing.T) {
	costly := windtunnel.Scenario{Name: "b", Cost: windtunnel.FailureCost{Severity: windtunnel.High}, Tags: []string{"dim:recovery"}}
	runs := testkit.ScanRuns(t,
		batch{Scenario: named("a"), Trials: "FFFP"},
		batch{Scenario: costly, Trials: "PPF" + "P", Perturbed: true},
		batch{Scenario: named("c"), Trials: "PI", Perturbed: true},
		batch{Scenario: named("d"), Trials: "P", Source: windtunnel.Replayed},
		batch{Scenario: named("a"), Trials: "P", Label: "calm"})
	wantJSON(t, written(t, runs, "json"), map[string]string{
		"windtunnel_report":                      `1`,
		"labels.0.[label,trials,passed,invalid]": `["base",11,6,1]`,
		"labels.0.pass_rate":                     `0.6`,
		"labels.0.pass_hat_k":                    `[0.5,0.25,0.125,0]`,
		"labels.0.robustness":                    `0.75`,
		"labels.1.robustness":                    ``,
		"labels.0.dimensions.0.[name,passed]":    `["recovery",3]`,
		"labels.0.scenarios.#.verdict":           `["FAIL","FAIL","INVALID","PASS"]`,
		"labels.0.scenarios.0.layer_pass_rates":  `{"constraint":1,"integrity":1,"outcome":1,"trajectory":0.25}`,
		"labels.0.scenarios.0.mean_tokens":       `275`,
		"labels.0.scenarios.2.mean_latency_ms":   `1500`,
		"labels.0.scenarios.2.pass_rate":         `1`,
		"labels.0.scenarios.3.interval":          `null`,
		"failures.#.[scenario,failure_risk]":     `[["b",4],["a",0.75],["c",0]]`,
	})
}

func TestTauBenchGivesThePublishedPassHat(t *testing.T) {
	batches := testkit.TauBench(t, "0", "1", "2", "3")
	var got []float64
	if err := json.Unmarshal([]byte(gjson.Get(written(t, testkit.ScanRuns(t, batches...), "json"), "labels.0.pass_hat_k").Raw), &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]float64{0.420, 0.273, 0.220, 0.200}, got, cmpopts.EquateApprox(0, 0.0005)); diff != "" {
		t.Error(diff)
	}
}

func TestJUnitIsRedExactlyWhereTheVerdictIs(t *testing.T) {
	runs := testkit.ScanRuns(t,
		batch{Scenario: named("failed"), Trials: "PF"},
		batch{Scenario: named("invalid"), Trials: "PI"},
		batch{Scenario: named("killed"), Trials: "P-"},
		batch{Scenario: windtunnel.Scenario{Name: "tolerated", MinPassRate: 0.5}, Trials: "PF"})
	var all junit.Testsuites
	if err := xml.Unmarshal([]byte(written(t, runs, "junit")), &all); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range all.Suites {
		got = append(got, fmt.Sprint(s.Name, " ", s.Tests, s.Failures, s.Errors, s.Skipped))
	}
	if diff := cmp.Diff([]string{"base/failed 3 2 0 0", "base/invalid 3 0 2 0", "base/killed 2 0 1 0", "base/tolerated 3 0 0 1"}, got); diff != "" {
		t.Error(diff)
	}
	if failure := all.Suites[0].Testcases[1].Failure; !strings.Contains(failure.Message, "forbidden tool invoice_void") {
		t.Errorf("the failure says %q", failure.Message)
	}
}

func TestTextStaysTextInEveryFormat(t *testing.T) {
	const text = testkit.Hostile
	runs := testkit.ScanRuns(t, batch{Scenario: windtunnel.Scenario{Name: text, Tags: []string{"dim:" + text}, Owner: text}, Label: text, Test: text, Text: text, Trials: "PFI"})
	runs.Unreadable = append(runs.Unreadable, fmt.Errorf("%s", text))
	for _, format := range formats {
		t.Run(format, func(t *testing.T) {
			out := written(t, runs, format)
			if strings.ContainsFunc(out, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
				t.Error("a control character came through")
			}
			if !strings.Contains(out, "window.hacked") {
				t.Error("the text is lost")
			}
			var raw []string
			switch format {
			case "markdown":
				raw = []string{"<script", "<img", "[link]", "**bold**", "\n# heading", "e|`"}
			case "html", "json":
				raw = []string{"<script>window", "<img", "<!--"}
			case "junit":
				if err := xml.Unmarshal([]byte(out), new(junit.Testsuites)); err != nil {
					t.Error(err)
				}
			}
			for _, markup := range raw {
				if strings.Contains(out, markup) {
					t.Errorf("%q came through", markup)
				}
			}
		})
	}
}

func TestAFolderOfNarrowedRunsSaysSo(t *testing.T) {
	runs := testkit.ScanRuns(t, batch{Trials: "P-", Narrowed: true})
	for _, format := range formats {
		if out := written(t, runs, format); !strings.Contains(out, "narrowed") {
			t.Errorf("%s says %s", format, out)
		}
	}
}

func TestJUnitWithoutABatchIsRed(t *testing.T) {
	var all junit.Testsuites
	if err := xml.Unmarshal([]byte(written(t, store.Runs{}, "junit")), &all); err != nil || all.Errors != 1 {
		t.Errorf("got %d errors in the suites, and %v", all.Errors, err)
	}
}

func TestTheHeadlineCountsWhatCouldNotBeRead(t *testing.T) {
	runs := testkit.ScanRuns(t, batch{Trials: "PP"})
	runs.Unreadable = []error{io.ErrUnexpectedEOF}
	for _, format := range []string{"text", "markdown", "html"} {
		if out, want := written(t, runs, format), "1 label. Unreadable, and left out: 1."; !strings.Contains(out, want) {
			t.Errorf("the %s report lacks %q", format, want)
		}
	}
}

func TestALargePageLeavesOutOnlyPassingTrialsAndSaysSo(t *testing.T) {
	runs := testkit.ScanRuns(t, batch{Trials: strings.Repeat("P", 1003) + "FI"})
	out := written(t, runs, "html")
	if !strings.Contains(out, "3 passing trials are counted but left out") {
		t.Error("the page does not say what it leaves out")
	}
	for _, trial := range runs.Batches[0].Trials[1002:] {
		if opens := strings.Contains(out, `"`+trial.RunID+`":{`); opens == (trial.Verdict == windtunnel.Pass) {
			t.Errorf("trial %d is %s, and opens: %v", trial.Trial, trial.Verdict, opens)
		}
	}
}

// BenchmarkReport reads and reports on 10,000 runs, of which a fifth failed.
func BenchmarkReport(b *testing.B) {
	dir := b.TempDir()
	for i := range 1000 {
		testkit.SaveRuns(b, dir, batch{Scenario: named(fmt.Sprint("scenario_", i/2)), Label: fmt.Sprint("label_", i%2), Trials: "PPPPFPPPPF"})
	}
	for _, format := range formats {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				runs, err := store.Scan(dir)
				if err == nil {
					err = report.Write(io.Discard, runs, format)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
