package report_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/report"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

func compared(t *testing.T, runs store.Runs, format string) (out string, regressed bool) {
	t.Helper()
	c, err := report.Compare(runs, "base", "new")
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := c.Write(&text, format); err != nil {
		t.Fatal(err)
	}
	return text.String(), c.Regressed()
}

func TestWhatIsARegression(t *testing.T) {
	trials := func(passed, failed int) string { return strings.Repeat("P", passed) + strings.Repeat("F", failed) }
	tolerant := windtunnel.Scenario{MinPassRate: 0.5}
	for name, c := range map[string]struct {
		base, candidate batch
		regressed       bool
		says            string
	}{
		"no change":                   {batch{Trials: "PF"}, batch{Trials: "FP"}, false, "0 regressions"},
		"a worse verdict, in noise":   {batch{Trials: "PPPPP"}, batch{Trials: "PPPPF"}, true, "the verdict got worse; the change in rate could be noise, and about 44 trials"},
		"variance is worse than none": {batch{Trials: "PP", Scenario: tolerant}, batch{Trials: "PF", Scenario: tolerant}, true, "the verdict got worse"},
		"a significant fall":          {batch{Trials: trials(9, 1)}, batch{Trials: trials(3, 7)}, true, "fell significantly"},
		"a fall within noise":         {batch{Trials: trials(9, 1)}, batch{Trials: trials(7, 3)}, false, "could be noise"},
		"a significant rise":          {batch{Trials: trials(3, 7)}, batch{Trials: trials(9, 1)}, false, "rose significantly"},
		"missing":                     {batch{Trials: "P"}, batch{Trials: "P", Scenario: named("other")}, true, "missing in the candidate"},
		"INVALID":                     {batch{Trials: "F"}, batch{Trials: "PI"}, true, "INVALID in the candidate (integrity: the endpoint is down)"},
		"killed":                      {batch{Trials: "PP"}, batch{Trials: "P-"}, true, "incomplete"},
		"an INVALID base":             {batch{Trials: "I"}, batch{Trials: "P"}, true, "the base is INVALID"},
		"replays are not tested":      {batch{Trials: trials(9, 1)}, batch{Trials: trials(1, 9), Source: windtunnel.Replayed}, false, "no samples"},
		"a matrix's subtests pair up": {batch{Trials: "P", Test: "TestM/small"}, batch{Trials: "P", Test: "TestM/large"}, false, "in 1 scenario"},
		"a namesake is no stand-in": {batch{Trials: "P", Test: "TestA"}, batch{Trials: "P", Test: "TestB", Scenario: windtunnel.Scenario{Prompt: "Another task."}},
			true, "missing in the candidate"},
	} {
		t.Run(name, func(t *testing.T) {
			c.candidate.Label = "new"
			if out, regressed := compared(t, testkit.ScanRuns(t, c.base, c.candidate), "text"); regressed != c.regressed || !strings.Contains(out, c.says) {
				t.Errorf("regressed: %v, want %v and %q in\n%s", regressed, c.regressed, c.says, out)
			}
		})
	}
}

func TestComparingNothingIsNoPass(t *testing.T) {
	for name, c := range map[string]struct {
		batches   []batch
		candidate string
		why       string
	}{
		"the base is INVALID":      {[]batch{{Trials: "PI"}, {Trials: "F", Label: "new"}}, "new", "1 is INVALID in the base"},
		"the base was killed":      {[]batch{{Trials: "P"}, {Trials: "--"}, {Trials: "P", Label: "new"}}, "new", "1 is INVALID in the base"},
		"the candidate is INVALID": {[]batch{{Trials: "P"}, {Trials: "I", Label: "new"}}, "new", "1 is INVALID in the candidate"},
		"no scenario is in common": {
			[]batch{{Trials: "P"}, {Trials: "P", Label: "new", Scenario: named("b")}}, "new", "1 is missing in the candidate, 1 is missing in the base",
		},
		"the sound batch of the base is narrowed": {
			[]batch{{Trials: "I"}, {Trials: "P", Scenario: named("z"), Narrowed: true}, {Trials: "P", Label: "new"}, {Trials: "P", Label: "new", Scenario: named("z")}},
			"new", "1 is INVALID in the base, 1 is missing in the base",
		},
		"a label is its own base": {[]batch{{Trials: "P"}}, "base", "a label cannot differ from itself"},
	} {
		t.Run(name, func(t *testing.T) {
			comparison, err := report.Compare(testkit.ScanRuns(t, c.batches...), "base", c.candidate)
			if err != nil {
				t.Fatal(err)
			}
			if !comparison.Regressed() {
				t.Error("the comparison passes")
			}
			if err := comparison.Inconclusive(); err == nil || !strings.Contains(err.Error(), c.why) {
				t.Errorf("the reason is %v, want %q", err, c.why)
			}
			for _, format := range []string{"text", "markdown", "json"} {
				var out strings.Builder
				if err := comparison.Write(&out, format); err != nil || !strings.Contains(out.String(), c.why) {
					t.Errorf("got the error %v, and want %q in\n%s", err, c.why, &out)
				}
			}
		})
	}
}

func TestChangesRankByRiskAndAreCorrected(t *testing.T) {
	costly := windtunnel.Scenario{Name: "z", Cost: windtunnel.FailureCost{Severity: windtunnel.Critical}}
	out, _ := compared(t, testkit.ScanRuns(t,
		batch{Scenario: named("a"), Trials: "PPPP"}, batch{Scenario: named("a"), Trials: "FFFF", Label: "new"},
		batch{Scenario: costly, Trials: "PPPP"}, batch{Scenario: costly, Trials: "PPPF", Label: "new"}), "json")
	wantJSON(t, out, map[string]string{"candidates.0.scenarios.#.[name,difference,significant,tokens_change]": `[["z",-0.25,false,0.125],["a",-1,false,0.5]]`})
	a := gjson.Get(out, "candidates.0.scenarios.1")
	if got := fmt.Sprintf("%.4f %.4f", a.Get("p_value").Num, a.Get("p_value_holm").Num); got != "0.0286 0.0571" {
		t.Errorf("the p-values are %s", got)
	}
}

func TestAnUnknownLabelListsTheKnownOnes(t *testing.T) {
	_, err := report.Compare(testkit.ScanRuns(t, batch{Trials: "P"}, batch{Trials: "P", Label: "next"}), "base", "nxet")
	if !errors.Is(err, report.ErrUnknownLabel) || !strings.Contains(err.Error(), "base, next") {
		t.Errorf("got %v", err)
	}
}

func TestUnchangedSuitesRarelyShowASignificantDrop(t *testing.T) {
	const suites = 200
	random := rand.New(rand.NewPCG(6, 1))
	for _, trials := range []int{5, 20, 200} {
		alarms := 0
		for range suites {
			var runs store.Runs
			for s := range 20 {
				rate := 0.3 + 0.7*random.Float64()
				for _, label := range []string{"base", "new"} {
					b := store.Batch{Scenario: named(fmt.Sprint(s)), Label: label, Source: windtunnel.Live, Verdict: windtunnel.Fail}
					for range trials {
						b.Count(map[bool]windtunnel.Verdict{true: windtunnel.Pass, false: windtunnel.Fail}[random.Float64() < rate])
					}
					runs.Batches = append(runs.Batches, b)
				}
			}
			if _, regressed := compared(t, runs, "text"); regressed {
				alarms++
			}
		}
		if t.Logf("%d trials a side: %d false alarms in %d suites", trials, alarms, suites); alarms > suites/20 {
			t.Error("that is over 5%")
		}
	}
}
