package store_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// sampleWhy is the path of the trace that the sample file would stand beside. The file never changes.
const sampleWhy = "testdata/why/20260301T090009000000Z_R3HUBALQ.json"

func forksAfter(served, passed, failed, invalid int) store.ForkTally {
	return store.ForkTally{Served: served, Tally: windtunnel.Tally{Passed: passed, Failed: failed, Invalid: invalid}}
}

// savedWhy saves w in a new folder, and returns the path of its trace and the text of the file.
func savedWhy(t *testing.T, w store.Why) (trace, text string) {
	t.Helper()
	trace = filepath.Join(t.TempDir(), "run.json")
	path, err := store.SaveWhy(trace, w)
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return trace, string(data)
}

func TestAReleasedWhyOpensWhole(t *testing.T) {
	w, err := store.LoadWhy(sampleWhy)
	if err != nil {
		t.Fatal(err)
	}
	again, _ := savedWhy(t, w)
	if diff := cmp.Diff(decoded(t, sampleWhy, ".why.json"), decoded(t, again, ".why.json"), newMembers); diff != "" {
		t.Error(diff)
	}
	want := `the decisive step is response 2 of 3: of the forks before it 6 of 8 passed (and 1 INVALID), and of those after it 0 of 8 passed
response 2: invoice_void {"invoice_id":"INV-1042"}
in its place, in 5 passing forks: INV-1042 is overdue, with $1,840 to pay.
in its place, in 1 passing fork: It is overdue.
after 0 responses  ███████░  7 of 8 passed
after 1 response   ██████░░  6 of 8 passed (and 1 INVALID)
after 2 responses  ░░░░░░░░  0 of 8 passed  <- the decisive step`
	if diff := cmp.Diff(want, w.String()); diff != "" {
		t.Error(diff)
	}
}

func TestAWhyWithoutADecisiveStepSavesNull(t *testing.T) {
	for _, answer := range []store.WhyAnswer{store.FailsFromStart, store.NoOneStep, store.DoesNotFailAgain, store.Undecided} {
		want := store.Why{RunID: "a", Answer: answer, Reason: "out of time", Responses: 1, Forks: []store.ForkTally{forksAfter(0, 1, 2, 3)}, Label: "main", Requests: 4}
		trace, text := savedWhy(t, want)
		testkit.Holds(t, strings.ReplaceAll(text, " ", ""), `"decisive_step":null`)
		got, err := store.LoadWhy(trace)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", answer, err, diff)
		}
	}
}

func TestThePlotOfAWhyClaimsNoMoreThanTheCounts(t *testing.T) {
	w := store.Why{Answer: store.Undecided, Reason: "out of\ntime", Responses: 400, Forks: []store.ForkTally{
		forksAfter(0, 99, 1, 0), forksAfter(50, 0, 0, 2), forksAfter(200, 1, 99, 0), forksAfter(400, 3, 0, 0),
	}}
	want := `undecided: out of\ntime
after 0 responses    ███████░  99 of 100 passed
after 50 responses             none was judged (2 INVALID)
after 200 responses  █░░░░░░░  1 of 100 passed
after 400 responses  ████████  3 of 3 passed`
	if diff := cmp.Diff(want, w.String()); diff != "" {
		t.Error(diff)
	}
}

func TestAWhyHoldsNoCredential(t *testing.T) {
	const key = "fictional-key-4c1d9e77b2"
	t.Setenv("LEDGER_API_KEY", key)
	w := store.Why{RunID: "a", Answer: store.DecisiveStep, Step: 1, Responses: 1, Reason: key, Response: "use " + key, Label: key, Instead: []store.Alternative{{Response: key, Forks: 1}}}
	_, text := savedWhy(t, w)
	testkit.Holds(t, text+w.String(), "use ", "!"+key)
}

func TestABadWhyIsRefusedByName(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "run.json")
	if _, err := store.LoadWhy(trace); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("no file gives %v", err)
	}
	const start = `{"windtunnel_why":1,"run_id":"a","responses":2,`
	for text, want := range map[string]string{
		``:                                  "",
		start + `"answer":"no_one`:          "",
		`[]`:                                "",
		`null`:                              "lacks run_id",
		`{"windtunnel_why":2,"run_id":"a"}`: "version 2",
		start + `"answer":"maybe"}`:         "a known answer",
		start + `"answer":"decisive_step"}`: "decisive_step must be",
		start + `"answer":"decisive_step","decisive_step":3}`:                               "decisive_step must be",
		start + `"answer":"undecided","decisive_step":1}`:                                   "decisive_step must be",
		start + `"answer":"undecided","forks":[{"served":3}]}`:                              "more responses",
		start + `"answer":"undecided","forks":[{"passed":-1}]}`:                             "impossible count",
		start + `"answer":"undecided","forks":[{"passed":9223372036854775807,"failed":1}]}`: "impossible count",
		start + `"answer":"undecided","forks":[{"served":1},{"served":0},{"served":1}]}`:    "one step twice",
	} {
		if err := os.WriteFile(strings.TrimSuffix(trace, "json")+"why.json", []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := store.LoadWhy(trace); err == nil || errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "run.why.json") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}
