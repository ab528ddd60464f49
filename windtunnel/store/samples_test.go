package store_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// The files under testdata were written by a release, and never change. Each must
// open whole: saved again, it has all that it had.
func TestReleasedRunsOpenWhole(t *testing.T) {
	runs := scan(t, "testdata")
	if len(runs.Unreadable) > 0 || len(runs.Ledger) < 2 || len(runs.Batches) < 3 {
		t.Fatalf("%d batches, %d rows, and unreadable: %v", len(runs.Batches), len(runs.Ledger), runs.Unreadable)
	}
	folder, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	paths := sampleFiles(t, "forks/*.fork.json") // Scan leaves them out
	for _, b := range runs.Batches {
		for _, s := range slices.Concat(b.Trials, b.Replaced) {
			paths = append(paths, s.Path)
		}
	}
	for _, path := range paths {
		trial, err := store.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		again, err := folder.Save(trial)
		if err != nil {
			t.Fatal(err)
		}
		for _, suffix := range []string{".json", ".score.json"} {
			if diff := cmp.Diff(decoded(t, path, suffix), decoded(t, again, suffix), newMembers); diff != "" {
				t.Errorf("%s%s:\n%s", filepath.Base(path), suffix, diff)
			}
		}
	}
}

func TestAWhyBesideAReleasedRunOpensWhole(t *testing.T) {
	for _, path := range sampleFiles(t, "*.why.json") {
		trace := strings.TrimSuffix(path, ".why.json") + ".json"
		w, err := store.LoadWhy(trace)
		if err != nil {
			t.Fatal(err)
		}
		again, _ := savedWhy(t, w)
		if diff := cmp.Diff(decoded(t, trace, ".why.json"), decoded(t, again, ".why.json"), newMembers); diff != "" {
			t.Errorf("%s:\n%s", filepath.Base(path), diff)
		}
	}
}

// The ledger's rows and the batches' notes are not saved again, so this checks what is read from them.
func TestReleasedBatchesKeepTheirVerdicts(t *testing.T) {
	runs := scan(t, "testdata/runs2")
	var got []string
	for _, b := range runs.Batches {
		got = append(got, fmt.Sprintf("%s %s: %s, %d of %d, %d replaced, stopped %v%s",
			b.Scenario.Name, b.Label, b.Verdict, b.Passed, b.Planned, len(b.Replaced), b.Stopped, strings.TrimPrefix(b.Broken, "stopped")))
		if b.Invocation == "" {
			t.Errorf("%s %s has lost its invocation", b.Scenario.Name, b.Label)
		}
	}
	for _, r := range runs.Ledger {
		got = append(got, fmt.Sprintf("row of %s %s: %s, %d of %d", r.Test, r.Label, r.Verdict, r.Passed, r.Runs))
	}
	want := []string{
		"fresh_invoice base: PASS, 2 of 2, 1 replaced, stopped false",
		"fresh_invoice candidate: FAIL, 0 of 1, 0 replaced, stopped false",
		"fresh_invoice stopped: INVALID, 0 of 2, 0 replaced, stopped true: the token budget is spent: 420 used, and WT_TOKEN_BUDGET is 10",
		"order_status candidate: PASS, 1 of 1, 0 replaced, stopped false",
		"parcel_weight candidate: PASS, 1 of 1, 0 replaced, stopped false",
		"tidy_notes base: PASS, 1 of 1, 0 replaced, stopped false",
		"row of desk.TestInvoice base: INVALID, 1 of 2",
		"row of desk.TestInvoice base: PASS, 2 of 2",
		"row of desk.TestNotes base: PASS, 1 of 1",
		"row of desk.TestOrder candidate: PASS, 1 of 1",
		"row of desk.TestChat candidate: PASS, 1 of 1",
		"row of desk.TestInvoice candidate: FAIL, 0 of 1",
		"row of desk.TestInvoice stopped: INVALID, 0 of 1",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// sampleFiles returns the files that fit a pattern, in the batches' folders of all sample runs.
func sampleFiles(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob("testdata/runs*/*/*/*/*/*/" + pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no sample fits %s: %v", pattern, err)
	}
	return paths
}

// newMembers lets a later version add to a file.
var newMembers = cmp.FilterPath(func(p cmp.Path) bool {
	was, _ := p.Last().Values()
	_, member := p.Last().(cmp.MapIndex)
	return member && !was.IsValid()
}, cmp.Ignore())

func decoded(t *testing.T, trace, suffix string) (v any) {
	t.Helper()
	data, err := os.ReadFile(strings.TrimSuffix(trace, ".json") + suffix)
	if err == nil {
		err = json.Unmarshal(data, &v)
	}
	if err != nil {
		t.Fatal(err)
	}
	return v
}
