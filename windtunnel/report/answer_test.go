package report_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/baseline"
	"github.com/windtunnel/windtunnel/windtunnel/report"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

func writtenAgainst(t *testing.T, o report.Options, runs store.Runs, format string) string {
	t.Helper()
	var out strings.Builder
	if err := o.Write(&out, runs, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// lineOf returns the line with which a report answers for a label.
func lineOf(text, label string) string {
	return regexp.MustCompile(`(?m)^- ` + label + `[: ].*`).FindString(text)
}

func TestTheAnswerComesFirst(t *testing.T) {
	charge := windtunnel.Scenario{Name: "charge", Cost: windtunnel.FailureCost{Severity: windtunnel.Critical}}
	many := strings.Repeat("P", 60)
	costing := func(usd float64) map[rune]windtunnel.Bill {
		bill := windtunnel.Bill{{Role: "agent", Model: "m", USD: &usd}}
		return map[rune]windtunnel.Bill{'P': bill, 'F': bill}
	}
	for name, c := range map[string]struct {
		base, next []batch
		want       []string
	}{
		"a collapse is worse, and the costliest fall is named first": {
			[]batch{{Scenario: charge, Trials: "PPPPPP", Bills: costing(0.02)}, {Scenario: named("alpha"), Trials: "PPPPPP", Bills: costing(0.02)}},
			[]batch{{Scenario: charge, Trials: "FFFFFF", Bills: costing(0.03)}, {Scenario: named("alpha"), Trials: "PPPFFF", Bills: costing(0.03)}},
			[]string{"next against base: worse.", "100% to 25%: -75.0 points (95% interval", "$0.03 (+50%)", "1.5s (+0%)", "Fell most: charge (6/6 to 0/6), alpha (6/6 to 3/6)."},
		},
		"enough equal trials are no worse": {[]batch{{Trials: many}}, []batch{{Trials: many}}, []string{": no worse.", "cost is unknown", "!Fell"}},
		"a few cannot tell":                {[]batch{{Trials: "PP"}}, []batch{{Trials: "PP"}}, []string{": cannot tell."}},
		"a scenario that the base could not judge rules out no worse": {
			[]batch{{Trials: many}, {Scenario: charge, Trials: "PI"}}, []batch{{Trials: many}, {Scenario: charge, Trials: "FF"}},
			[]string{": cannot tell.", "Riskiest failures: charge (0/2).", "INVALID: charge (under base)."},
		},
		"so does a failing one that the base never ran": {
			[]batch{{Trials: many}}, []batch{{Trials: many}, {Scenario: charge, Trials: "FF"}},
			[]string{": cannot tell. charge passed 0/2 and cannot be compared", "Only 1 of 2 scenarios could be compared"},
		},
		"a missing scenario is worse": {[]batch{{Trials: many}, {Scenario: charge, Trials: "PP"}}, []batch{{Trials: many}}, []string{": worse. charge is missing"}},
		"a killed batch is worse":     {[]batch{{Trials: "PPP"}}, []batch{{Trials: "PP-"}}, []string{": worse. invoice_status is INVALID", "INVALID: invoice_status."}},
		"a running one has no answer": {[]batch{{Trials: "PPP"}}, []batch{{Trials: "PP-", Running: true}}, []string{": RUNNING.", "!INVALID"}},
	} {
		t.Run(name, func(t *testing.T) {
			for i := range c.next {
				c.next[i].Label = "next"
			}
			runs := testkit.ScanRuns(t, append(c.base, c.next...)...)
			text := writtenAgainst(t, report.Options{Base: "base"}, runs, "text")
			testkit.Holds(t, strings.Split(text, "\n")[3], c.want...)
			if line := lineOf(text, "base"); line != "" {
				t.Errorf("the base has an answer of its own: %s", line)
			}
		})
	}
}

func TestAnAnswerSaysWhatItRestsOn(t *testing.T) {
	runs := testkit.ScanRuns(t, batch{Trials: "PP", Source: windtunnel.Scripted}, batch{Trials: "PPPP", Label: "next"}, batch{Trials: "F", Label: "next"})
	text := writtenAgainst(t, report.Options{Base: "base"}, runs.Pooled(), "text")
	testkit.Holds(t, lineOf(text, "next"), "Several batches are pooled")
	testkit.Holds(t, text, "The baseline's model was scripted")
}

func TestEachFormatGivesTheGatesDecision(t *testing.T) {
	runs := testkit.ScanRuns(t, batch{Trials: "PPPPPP"}, batch{Trials: "PFFFFF", Label: "next"})
	base, err := baseline.New(runs, "base")
	if err != nil {
		t.Fatal(err)
	}
	decision, err := base.Gate(runs, baseline.Options{Label: "next"})
	var gate strings.Builder
	if err != nil || decision.Write(&gate, "json") != nil {
		t.Fatal(err)
	}
	failed := runs.Batches[1].Trials[1]
	for _, o := range []report.Options{{Base: "base"}, {Baseline: base}} {
		wantJSON(t, writtenAgainst(t, o, runs, "json"), map[string]string{
			`answers.#(label=="next").verdict`: `"worse"`, `answers.#(label=="next").gate`: gjson.Get(gate.String(), "@ugly").Raw,
		})
		testkit.Holds(t, lineOf(writtenAgainst(t, o, runs, "markdown"), "next"), "worse", "[invoice_status](", failed.Path[len(failed.Path)-20:]+") (6/6 to 1/6)")
		testkit.Holds(t, writtenAgainst(t, o, runs, "html"), `<a href="#trial=`+failed.RunID+`">invoice_status</a>`)
		if writtenAgainst(t, o, runs, "junit") != written(t, runs, "junit") {
			t.Error("a base changes the JUnit")
		}
	}
	if err := (report.Options{Base: "mian"}).Write(&gate, runs, "junit"); !errors.Is(err, baseline.ErrLabel) || !strings.Contains(err.Error(), "base, next") {
		t.Errorf("an unknown base gives %v", err)
	}
}

func TestWithoutABaseEachLabelHasItsOwnVerdict(t *testing.T) {
	costly := windtunnel.Scenario{Name: "zeta", Cost: windtunnel.FailureCost{Severity: windtunnel.Critical}}
	text := written(t, testkit.ScanRuns(t,
		batch{Trials: "PP", Label: "good"},
		batch{Trials: "PF", Label: "bad"}, batch{Scenario: costly, Trials: "PF", Label: "bad"}, batch{Scenario: named("down"), Trials: "I", Label: "bad"},
		batch{Trials: "PP", Label: "broken"}, batch{Scenario: costly, Trials: "P-", Label: "broken"},
		batch{Trials: "PF-", Label: "busy", Running: true}), "text")
	for label, want := range map[string]string{
		"good":   "- good: PASS. Of 1 scenario: 1 PASS.",
		"bad":    "- bad: FAIL. Of 3 scenarios: 2 FAIL, 1 INVALID. Riskiest failures: zeta (1/2), invoice_status (1/2). INVALID: down.",
		"broken": "- broken: INVALID. Of 2 scenarios: 1 INVALID, 1 PASS. INVALID: zeta.",
		"busy":   "- busy: RUNNING. Of 1 scenario: 1 RUNNING.",
	} {
		if got := lineOf(text, label); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestARunningBatchIsNoPassForAProgram(t *testing.T) {
	runs := testkit.ScanRuns(t, batch{Trials: "PP-", Running: true})
	wantJSON(t, written(t, runs, "json"), map[string]string{"labels.0.scenarios.0.verdict": `"INVALID"`, "labels.0.scenarios.0.running": "true"})
	testkit.Holds(t, written(t, runs, "junit"), `errors="1"`, "still running: 2 of 3 trials done")
}
