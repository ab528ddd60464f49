package triage_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
	"github.com/windtunnel/windtunnel/windtunnel/triage"
)

func triaged(t *testing.T, runs store.Runs, format string) string {
	t.Helper()
	var out strings.Builder
	if err := triage.Saved(t.Context(), triage.DefaultRules(), runs).Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestForksAreShownFirstHoweverManyFailedAlike(t *testing.T) {
	runs := testkit.ScanRuns(t, testkit.Batch{Scenario: testkit.Named("a"), Trials: "FFFFFFFF"})
	last := runs.Batches[0].Trials[7]
	_, err := store.SaveWhy(last.Path, store.Why{
		RunID: last.RunID, Answer: store.DecisiveStep, Step: 2, Responses: 3, Label: "large", Response: testkit.Hostile,
		Instead: []store.Alternative{{Response: "It is overdue.", Forks: 6}},
		Forks:   []store.ForkTally{{Served: 1, Tally: windtunnel.Tally{Passed: 6, Failed: 2}}, {Served: 2, Tally: windtunnel.Tally{Failed: 8}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range []string{"text", "markdown"} {
		forks, causes, _ := strings.Cut(triaged(t, runs, format), "8 failures")
		testkit.Holds(t, forks, "the decisive step is response 2 of 3", "the forks ran on large", "It is overdue.", "    after 1 response   ██████░░  6 of 8 passed\n", "!\x1b", "!\n# heading")
		testkit.Holds(t, causes, "(its forks are above)")
	}
	testkit.Holds(t, triaged(t, runs, "markdown")+triaged(t, runs, "json"), "!<script")
	if got := gjson.Get(triaged(t, runs, "json"), "[failures.#.why.decisive_step,failures.7.why.forks.0.passed]|@ugly").Raw; got != "[[2],6]" {
		t.Errorf("got %s", got)
	}
}

func TestAWhyThatCannotBeReadCostsNoFailure(t *testing.T) {
	for name, text := range map[string]string{
		"torn": `{"windtunnel_why":1,"run`, "newer": `{"windtunnel_why":2}`, "of another run": `{"windtunnel_why":1,"run_id":"other","answer":"undecided"}`,
	} {
		t.Run(name, func(t *testing.T) {
			runs := testkit.ScanRuns(t, testkit.Batch{Trials: "F"})
			path := strings.TrimSuffix(runs.Batches[0].Trials[0].Path, "json") + "why.json"
			if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
			r := triage.Saved(t.Context(), triage.DefaultRules(), runs)
			if len(r.Failures) != 1 || r.Failures[0].Why != nil || r.Failures[0].Category != triage.SideEffect || len(r.Unreadable) != 1 {
				t.Fatalf("got %+v", r)
			}
			testkit.Holds(t, r.Unreadable[0].Error(), path)
		})
	}
}
