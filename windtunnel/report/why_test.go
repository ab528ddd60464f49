package report_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/report"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// saveWhy says that a response of a trial is decisive.
func saveWhy(t *testing.T, trial store.Summary, step, responses int) {
	t.Helper()
	_, err := store.SaveWhy(trial.Path, store.Why{
		RunID: trial.RunID, Answer: store.DecisiveStep, Step: step, Responses: responses, Label: "large", Response: testkit.Hostile,
		Forks: []store.ForkTally{{Served: step - 1, Tally: windtunnel.Tally{Passed: 6, Failed: 2}}, {Served: step, Tally: windtunnel.Tally{Failed: 8}}},
	})
	if err != nil {
		t.Fatal(err)
	}
}

func folderAt(t *testing.T, dir string) windtunnel.Store {
	t.Helper()
	folder, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestForksAreShownAndDecideNothing(t *testing.T) {
	dir := t.TempDir()
	testkit.SaveRuns(t, dir, batch{Scenario: named("a"), Trials: "PPPP", Label: "main"}, batch{Scenario: named("a"), Trials: "FFFF", Label: "next"})
	decided := func() string {
		var out strings.Builder
		if err := (report.Options{Base: "main"}).Write(&out, scanned(t, dir), "json"); err != nil {
			t.Fatal(err)
		}
		return gjson.Get(out.String(), "[answers,labels,failures,trials]").Raw + written(t, scanned(t, dir), "junit")
	}
	before, trials := decided(), scanned(t, dir).Batches[1].Trials
	saveWhy(t, trials[3], 2, 3)
	var bad []string
	for i, text := range []string{`{"windtunnel_why":1,"run`, `{"windtunnel_why":2}`, `{"windtunnel_why":1,"run_id":"other","answer":"undecided"}`} {
		bad = append(bad, strings.TrimSuffix(trials[i].Path, "json")+"why.json")
		if err := os.WriteFile(bad[i], []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if after := decided(); after != before {
		t.Errorf("it was\n%s\nand is\n%s", before, after)
	}
	runs := scanned(t, dir)
	wantJSON(t, written(t, runs, "json"), map[string]string{"forked_trials.#.[scenario,label,trial,why.decisive_step]": `[["a","next",4,2]]`, "unreadable.#": "3"})
	testkit.Holds(t, written(t, runs, "text"), bad...)
	testkit.Holds(t, written(t, runs, "markdown"), "a (next), trial 4: the decisive step is response 2 of 3", "the forks ran on large", "██████░░  6 of 8 passed", "!<script")
	testkit.Holds(t, written(t, runs, "html"), "response 2 of 3 is decisive, with forks on large", "Unreadable, and left out: 3", "!<script>window.hacked")
}

func TestTheDecisiveResponseIsMarkedHoweverLateItComes(t *testing.T) {
	both := testkit.Calls("parcel_track", `{"id":8}`, "parcel_track", `{"id":9}`)
	both.Text = "Two more."
	tracks := slices.Repeat([]windtunnel.Step{testkit.Track}, 350)
	steps := slices.Concat(tracks, []windtunnel.Step{both}, tracks[:5], []windtunnel.Step{{Text: "It is lost."}})
	dir := t.TempDir()
	testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: runtimes.Script(steps...), Store: folderAt(t, dir), Config: windtunnel.Config{MaxSteps: len(steps)}})
	runs := scanned(t, dir)
	trial := runs.Batches[0].Trials[0]
	for step, want := range map[int]string{1: `["{\"id\":7}"]`, 351: `["Two more.","{\"id\":8}","{\"id\":9}"]`, 357: `["It is lost."]`} {
		saveWhy(t, trial, step, len(steps))
		wantJSON(t, detailsScript.FindStringSubmatch(written(t, runs, "html"))[1], map[string]string{trial.RunID + ".events.#(decisive==true)#.text": want})
	}
}

func TestALivePageLearnsOfForks(t *testing.T) {
	w := &watched{T: t, dir: t.TempDir()}
	get := func(path string) string {
		w.after()
		response := httptest.NewRecorder()
		w.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost"+path, nil))
		return response.Body.String()
	}
	w.after(batch{Trials: "F"})
	for _, step := range []int{1, 2} {
		before := get("/edition")
		if saveWhy(t, scanned(t, w.dir).Batches[0].Trials[0], step, 3); get("/edition") == before {
			t.Errorf("the edition stays after the forks of step %d", step)
		}
	}
	testkit.Holds(t, get("/"), "response 2 of 3 is decisive")
}
