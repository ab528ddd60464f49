package report_test

import (
	"os"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
)

type bills = map[rune]windtunnel.Bill

func charge(role string, usd float64) windtunnel.Charge {
	return windtunnel.Charge{Role: role, Model: "small", Usage: windtunnel.Usage{InputTokens: 100}, USD: &usd}
}

var unpriced = windtunnel.Charge{Role: "agent", Model: "large", Usage: windtunnel.Usage{InputTokens: 100}}

func TestWhatALabelAndATrialCost(t *testing.T) {
	quarter := charge("agent", 0.25)
	for name, c := range map[string]struct {
		batch
		json, total, mean string
	}{
		"each role has its share": {
			batch{Trials: "PP", Bills: bills{'P': {quarter, charge("user", 0.125), charge("judge", 0.125)}}},
			`[1,0.5]`, "$1.00 (agent $0.50, user $0.25, judge $0.25)", "$0.50",
		},
		"an INVALID trial is in the total and not in the mean": {
			batch{Trials: "PI", Bills: bills{'P': {quarter}, 'I': {charge("agent", 2)}}}, `[2.25,0.25]`, "$2.25", "$0.25",
		},
		"a replaced trial is in the total and not in the mean": {
			batch{Trials: "PI", Redo: "-P", Bills: bills{'P': {quarter}, 'I': {charge("agent", 2)}}}, `[2.5,0.25]`, "$2.50", "$0.25",
		},
		"a charge without a price leaves a lower bound": {
			batch{Trials: "PF", Bills: bills{'P': {quarter}, 'F': {unpriced}}}, `[null,null]`, "unknown (no price for ", "at least $0.125",
		},
		"a live trial with an empty bill is not free": {
			batch{Trials: "PF", Bills: bills{'P': {quarter}}, Usage: &windtunnel.Usage{}},
			`[null,null]`, "unknown (the agent reports no token usage), and at least $0.25", "at least $0.125",
		},
		"a live agent is not free because only its judge has a charge": {
			batch{Trials: "P", Bills: bills{'P': {charge("judge", 0.25)}}}, `[null,null]`, "unknown (the agent reports", "at least $0.25",
		},
		"a scripted agent costs what its judges do": {
			batch{Trials: "PF", Source: windtunnel.Scripted, Bills: bills{'P': {charge("judge", 0.5)}}}, `[0.5,0.25]`, "$0.50 (judge $0.50)", "$0.25",
		},
		"a model whose price is nothing is free": {batch{Trials: "P", Bills: bills{'P': {charge("agent", 0)}}}, `[0,0]`, "$0.00", "$0.00"},
	} {
		t.Run(name, func(t *testing.T) {
			runs := testkit.ScanRuns(t, c.batch)
			wantJSON(t, written(t, runs, "json"), map[string]string{"labels.0.[cost_usd,scenarios.0.mean_cost_usd]": c.json})
			testkit.Holds(t, written(t, runs, "text"), "Total cost: "+c.total, "Cost per trial", "1.5s     "+c.mean)
			testkit.Holds(t, strings.ReplaceAll(written(t, runs, "markdown"), `\$`, "$"), "Total cost: "+c.total, "| 1.5s | "+c.mean+" |")
			testkit.Holds(t, written(t, runs, "html"), "Total cost</th><td data-label=\"base\">"+c.total, "cost "+c.mean+"</small>")
			if known, has := c.json != `[null,null]`, strings.Contains(written(t, runs, "junit"), "mean_cost_usd"); known != has {
				t.Errorf("the cost is known: %v, and JUnit has it: %v", known, has)
			}
		})
	}
}

func TestWithoutAnyPriceAReportDoesNotSpeakOfMoney(t *testing.T) {
	runs := testkit.ScanRuns(t, batch{Trials: "PF"}, batch{Trials: "P", Label: "new", Source: windtunnel.Replayed})
	for _, format := range []string{"text", "markdown", "junit", "html"} {
		testkit.Holds(t, written(t, runs, format), "!Cost", "!cost", "!$0")
	}
	out, _ := compared(t, runs, "text")
	testkit.Holds(t, out, "!Cost", "!cost")
	wantJSON(t, written(t, runs, "json"), map[string]string{"labels.#.cost_usd": `[null,0]`, "labels.#.cost_problem": `[]`})
}

func TestALabelWithoutAPriceIsUnknownBesideOneThatHasIt(t *testing.T) {
	runs := testkit.ScanRuns(t,
		batch{Trials: "P", Bills: bills{'P': {charge("agent", 0.25)}}},
		batch{Trials: "P", Label: "new", Bills: bills{'P': {unpriced}}})
	testkit.Holds(t, written(t, runs, "text"), `Total cost: unknown (no price for "large")`, "1.5s     unknown")
	wantJSON(t, written(t, runs, "json"), map[string]string{"labels.#.cost_problem": `["unknown (no price for \"large\")"]`})
}

func TestATrialThatIsGoneMakesTheTotalALowerBound(t *testing.T) {
	dir := t.TempDir()
	paths := testkit.SaveRuns(t, dir, batch{Trials: "PP", Bills: bills{'P': {charge("agent", 0.25)}}})
	if err := os.Remove(paths[1]); err != nil {
		t.Fatal(err)
	}
	wantJSON(t, written(t, scanned(t, dir), "json"), map[string]string{
		"labels.0.[cost_usd,cost_problem]": `[null,"unknown (some trials cannot be read), and at least $0.25"]`,
	})
}

func TestAnOpenedTrialHasItsKindsOfTokenAndACostThatWasPricedLater(t *testing.T) {
	judge := unpriced
	judge.Role = "judge"
	runs := testkit.ScanRuns(t, batch{
		Trials: "P", Bills: bills{'P': {unpriced, unpriced, judge}},
		Usage: &windtunnel.Usage{InputTokens: 80, CachedTokens: 50, CacheWriteTokens: 10, OutputTokens: 20, ReasoningTokens: 5},
	}).Priced(func(string, windtunnel.Usage) (float64, bool) { return 0.25, true })
	testkit.Holds(t, written(t, runs, "html"),
		`["Cost","$0.75 (agent $0.50, judge $0.25)"]`, `["Tokens","160 in (100 cached) (20 written to the cache), 40 out (10 reasoning)"]`)
}

func TestAChangeInCostIsShownAndIsNoRegression(t *testing.T) {
	for name, c := range map[string]struct {
		base, candidate windtunnel.Bill
		change, says    string
	}{
		"a rise":                      {windtunnel.Bill{charge("agent", 0.5)}, windtunnel.Bill{charge("agent", 0.75)}, `0.5`, "$0.50 -> $0.75 (+50%)"},
		"an unknown cost is no fall":  {windtunnel.Bill{charge("agent", 0.5)}, windtunnel.Bill{unpriced}, `null`, "$0.50 -> unknown\n"},
		"a lower bound has no change": {windtunnel.Bill{charge("agent", 0.5), unpriced}, windtunnel.Bill{charge("agent", 1)}, `null`, "at least $0.50 -> $1.00\n"},
		"nothing has no share":        {windtunnel.Bill{charge("agent", 0)}, windtunnel.Bill{charge("agent", 1)}, `null`, "$0.00 -> $1.00\n"},
	} {
		t.Run(name, func(t *testing.T) {
			runs := testkit.ScanRuns(t, batch{Trials: "P", Bills: bills{'P': c.base}}, batch{Trials: "P", Label: "new", Bills: bills{'P': c.candidate}})
			text, regressed := compared(t, runs, "text")
			if testkit.Holds(t, text, c.says, "Total cost of base: ", "Total cost of new: "); regressed {
				t.Error("it counts as a regression")
			}
			out, _ := compared(t, runs, "json")
			wantJSON(t, out, map[string]string{"candidates.0.scenarios.0.cost_change": c.change})
		})
	}
}
