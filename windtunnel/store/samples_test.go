package store_test

import (
	"encoding/json"
	"os"
	"path/filepath"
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
	for _, b := range runs.Batches {
		for _, s := range b.Trials {
			trial, err := store.Load(s.Path)
			if err != nil {
				t.Fatal(err)
			}
			again, err := folder.Save(trial)
			if err != nil {
				t.Fatal(err)
			}
			for _, suffix := range []string{".json", ".score.json"} {
				was, is := decoded(t, s.Path, suffix), decoded(t, again, suffix)
				if diff := cmp.Diff(was, is, newMembers); diff != "" {
					t.Errorf("%s%s:\n%s", filepath.Base(s.Path), suffix, diff)
				}
			}
		}
	}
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
