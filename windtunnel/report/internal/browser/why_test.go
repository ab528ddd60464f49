package browser

import (
	"net/http/httptest"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/report"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

func forksAfter(served, passed, failed, invalid int) store.ForkTally {
	return store.ForkTally{Served: served, Tally: windtunnel.Tally{Passed: passed, Failed: failed, Invalid: invalid}}
}

func saveWhy(t *testing.T, trial store.Summary, w store.Why) {
	t.Helper()
	w.RunID = trial.RunID
	if _, err := store.SaveWhy(trial.Path, w); err != nil {
		t.Fatal(err)
	}
}

func TestAForkedTrialIsEasyToFindAndShowsItsDecisiveStep(t *testing.T) {
	runs := testkit.ScanRuns(t, testkit.Batch{Scenario: testkit.Named("refund"), Trials: "PFFFFP"})
	saveWhy(t, runs.Batches[0].Trials[4], store.Why{
		Answer: store.DecisiveStep, Step: 2, Responses: 300, Label: "large", Response: `invoice_void {"invoice_id":"INV-1042"}`,
		Instead: []store.Alternative{{Response: "INV-1042 is overdue.", Forks: 5}, {Response: testkit.Hostile, Forks: 1}},
		Forks:   []store.ForkTally{forksAfter(0, 7, 1, 0), forksAfter(1, 6, 2, 0), forksAfter(2, 0, 8, 1), forksAfter(150, 0, 0, 2)},
	})
	html := render(t, runs)
	const rates = `[...document.querySelectorAll(".rates tr")].map(tr => tr.cells[0].textContent + ": " + (tr.querySelector(".track > div")?.style.width ?? "no bar")).join("; ")`
	test := func(p page) {
		p.open(html)
		p.want(text("#grid .ways"), "Trial 5: response 2 of 300 is decisive")
		p.want(`document.querySelector("#grid .marks a").title`, "Trial 5: FAIL, forked")
		p.click("#forked a")
		p.want(title, "refund base, trial 5")
		p.want(text(".why"), "The decisive step is response 2 of 300", "The forks ran on large")
		p.want(text(".sides .failed"), "0 of 8 passed (and 1 INVALID)", "invoice_void")
		p.want(text(".sides .passed"), "6 of 8 passed", "INV-1042 is overdue.", "in 5 passing forks", "<img src=x")
		p.wantExactly(`[typeof window.hacked, document.images.length]`, "undefined,0")
		p.wantExactly(rates, "after 0: 87.5%; after 1: 75%; after 2: 0%; after 3 to 149: no bar; after 150: no bar; after 151 to 300: no bar")
		p.resize(360, 740)
		p.wantExactly(fits, "true")
		p.click(".sides button")
		p.want(`document.activeElement.textContent`, "invoice_void", "the decisive step")
		p.wantExactly(`document.querySelectorAll(".event.decides").length`, "1")
		p.press(keyRight) // the others failed alike, and one stands for them
		p.want(title, "PASS")
		p.press(keyLeft)
		p.want(title, "trial 5")
	}
	t.Run("light", func(t *testing.T) { eachBrowser(t, test) })
	t.Run("dark", func(t *testing.T) { eachDarkBrowser(t, test) })
}

func TestAnOpenTrialShowsItsForksWhenTheyEnd(t *testing.T) {
	eachBrowser(t, func(p page) {
		runs := testkit.ScanRuns(p.T, testkit.Batch{Trials: "F"})
		var live report.Live
		live.Update(runs)
		server := httptest.NewServer(&live)
		p.Cleanup(server.Close)
		p.visit(server.URL + "/")
		p.click("#first")
		p.want(title, "FAIL")
		saveWhy(p.T, runs.Batches[0].Trials[0], store.Why{Answer: store.Undecided, Reason: "the budget ran out", Responses: 1})
		live.Update(runs)
		p.want(text(".why"), "Undecided: the budget ran out.")
		p.visit("about:blank") // before the server closes, which a browser would complain of
	})
}
