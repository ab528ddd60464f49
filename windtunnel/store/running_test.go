package store_test

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

func TestABatchIsRunningOnlyWhileItsProcessIsAtIt(t *testing.T) {
	dir, copied := t.TempDir(), filepath.Join(t.TempDir(), "copy")
	folder, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	check := func(dir string, running bool, verdict windtunnel.Verdict) {
		t.Helper()
		if runs, err := store.Scan(dir); err != nil || runs.Batches[0].Running != running || runs.Batches[0].Verdict != verdict {
			t.Errorf("want running %v and %s, got %+v and %v", running, verdict, runs.Batches, err)
		}
	}
	agent := runtimes.Func(func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error) {
		check(dir, true, windtunnel.Invalid)
		return windtunnel.Reply{Text: "Hello."}, os.CopyFS(copied, os.DirFS(dir))
	})
	testkit.Run(t, windtunnel.Scenario{Name: "greeting", Prompt: "Hi.", TargetFacts: [][]string{{"hello"}}}, windtunnel.Options{Runtime: agent, Store: folder})
	check(dir, false, windtunnel.Pass)
	check(copied, false, windtunnel.Invalid) // these are the files that a kill would have left
}

func TestAScannerSeesWhatAScanDoes(t *testing.T) {
	var scanner store.Scanner
	dir := filepath.Join(t.TempDir(), "runs")
	if runs, err := scanner.Scan(dir); err != nil || len(runs.Batches) > 0 {
		t.Fatalf("a folder that is not there yet gives %+v and %v", runs, err)
	}
	var paths []string
	for _, step := range []struct {
		name   string
		change func() error
	}{
		{"new trials", func() error { paths = testkit.SaveRuns(t, dir, testkit.Batch{Trials: "PPP"}); return nil }},
		{"another batch", func() error { testkit.SaveRuns(t, dir, testkit.Batch{Trials: "PF-", Label: "next"}); return nil }},
		{"a new score", func() error {
			score, _ := store.LoadScore(paths[0])
			score.Verdict, score.Outcome = windtunnel.Fail, windtunnel.LayerScore{Detail: "it is wrong"}
			time.Sleep(20 * time.Millisecond) // a file's time is no finer than the kernel's tick
			return store.SaveScore(paths[0], score)
		}},
		{"a lost trace", func() error { return os.Remove(paths[1]) }},
	} {
		if err := step.change(); err != nil {
			t.Fatal(err)
		}
		got, _ := scanner.Scan(dir)
		want, err := store.Scan(dir)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("after %s: %v\ngot  %+v\nwant %+v", step.name, err, got, want)
		}
	}
}
