package store_test

import (
	"errors"
	"fmt"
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

func outline(runs store.Runs) []string {
	var lines []string
	for _, b := range runs.Batches {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %d/%d %s", b.Verdict, b.Passed, b.Planned, b.Test)))
	}
	return lines
}

func scan(t *testing.T, dirs ...string) store.Runs {
	t.Helper()
	runs, err := store.Scan(dirs...)
	if err != nil {
		t.Fatal(err)
	}
	return runs
}

func TestWhichBatchesCount(t *testing.T) {
	type saved = []testkit.Batch
	for name, c := range map[string]struct {
		saved          saved
		latest, pooled []string
	}{
		"the latest speaks":            {saved{{Trials: "PF"}, {Trials: "PPP"}}, []string{"PASS 3/3"}, []string{"FAIL 4/5"}},
		"a killed batch hides a pass":  {saved{{Trials: "PP"}, {Trials: "P--"}}, []string{"INVALID 1/3"}, []string{"INVALID 3/5"}},
		"even before its first trial":  {saved{{Trials: "PP"}, {Trials: "--"}}, []string{"INVALID 0/2"}, []string{"INVALID 2/4"}},
		"a narrowed batch is left out": {saved{{Trials: "PF"}, {Trials: "-P", Narrowed: true}}, []string{"FAIL 1/2"}, []string{"FAIL 1/2"}},
		"tests stay apart": {saved{{Trials: "F", Test: "TestA"}, {Trials: "P", Test: "TestB"}},
			[]string{"FAIL 0/1 TestA", "PASS 1/1 TestB"}, []string{"FAIL 0/1 TestA", "PASS 1/1 TestB"}},
		"a replay adds no samples": {saved{{Trials: "PF"}, {Trials: "PPP", Source: windtunnel.Replayed}}, []string{"PASS 3/3"}, []string{"FAIL 1/2"}},
		"nor do replays add up": {saved{{Trials: "PP", Source: windtunnel.Replayed}, {Trials: "PP", Source: windtunnel.Replayed}},
			[]string{"PASS 2/2"}, []string{"PASS 2/2"}},
		"MinPassRate is saved": {saved{{Trials: "PPPF", Scenario: windtunnel.Scenario{MinPassRate: 0.75}}},
			[]string{"PASS_WITH_VARIANCE 3/4"}, []string{"PASS_WITH_VARIANCE 3/4"}},
	} {
		t.Run(name, func(t *testing.T) {
			runs := testkit.ScanRuns(t, c.saved...)
			if diff := cmp.Diff([][]string{c.latest, c.pooled}, [][]string{outline(runs.Latest()), outline(runs.Pooled().Latest())}); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAnUnreadableFileIsNamedAndNeverLeavesAPass(t *testing.T) {
	for name, c := range map[string]struct{ trials, suffix, text, want, problem string }{
		"a torn trace":             {"PP", ".json", `{"run_id":`, "INVALID 1/2", "unexpected end"},
		"a torn score":             {"PP", ".score.json", `{"outc`, "INVALID 1/2", ".score.json"},
		"a batch's only trace":     {"F", ".json", ``, "INVALID 0/1", ".json"},
		"a batch's only score":     {"F", ".score.json", `{}`, "INVALID 0/1", "not a score"},
		"a trace of a new version": {"PP", ".json", `{"windtunnel_trace":9}`, "INVALID 1/2", "version 9"},
		"a trace nested too deep":  {"PP", ".json", `{"x":` + strings.Repeat("[", 100_000), "INVALID 1/2", "200 levels"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			paths := testkit.SaveRuns(t, dir, testkit.Batch{Trials: "P"}, testkit.Batch{Trials: c.trials})
			if err := os.WriteFile(strings.TrimSuffix(paths[1], ".json")+c.suffix, []byte(c.text), 0o666); err != nil {
				t.Fatal(err)
			}
			runs := scan(t, dir).Latest()
			if got := outline(runs); len(got) != 1 || got[0] != c.want || runs.Batches[0].Incomplete() == "" {
				t.Errorf("got %q, want %q and a reason", got, c.want)
			}
			if len(runs.Unreadable) != 1 || !strings.Contains(runs.Unreadable[0].Error(), c.problem) {
				t.Errorf("unreadable: %v, want one with %q", runs.Unreadable, c.problem)
			}
		})
	}
}

func TestShardsMergeAndARunCountsOnce(t *testing.T) {
	root := t.TempDir()
	one, two := filepath.Join(root, "1"), filepath.Join(root, "2")
	testkit.SaveRuns(t, one, testkit.Batch{Scenario: testkit.Named("a"), Trials: "PP"})
	testkit.SaveRuns(t, two, testkit.Batch{Scenario: testkit.Named("b"), Trials: "PF"})
	runs := scan(t, one, two, root).Pooled()
	if diff := cmp.Diff([]string{"PASS 2/2", "FAIL 1/2"}, outline(runs)); diff != "" || len(runs.Ledger) != 2 {
		t.Errorf("%d ledger rows\n%s", len(runs.Ledger), diff)
	}
	for _, dir := range []string{t.TempDir(), filepath.Join(root, "3")} {
		if _, err := store.Scan(one, dir); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), dir) {
			t.Errorf("a lost shard gave the error %v", err)
		}
	}
}

func TestANewScoreShowsAtOnce(t *testing.T) {
	dir := t.TempDir()
	paths := testkit.SaveRuns(t, dir, testkit.Batch{Trials: "PF"})
	passed, err := store.LoadScore(paths[0])
	if err := errors.Join(err, store.SaveScore(paths[1], passed)); err != nil {
		t.Fatal(err)
	}
	if got := outline(scan(t, dir)); got[0] != "PASS 2/2" {
		t.Errorf("got %q", got)
	}
}

func TestRunsWithoutABatchIDGroupByTheLedger(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{"ledger.ndjsonl": `{"scenario_id":"s","label":"l","runs":2,"run_ids":["r3","r4"],"ts":"2026-01-01T00:00:09Z"}`}
	for i, passed := range []bool{false, true, true, true} {
		files[fmt.Sprintf("%d.json", i)] = fmt.Sprintf(`{"run_id":"r%d","scenario_id":"s","variant_id":"l","started_at":"2026-01-01T00:00:0%[1]dZ"}`, i+1)
		files[fmt.Sprintf("%d.score.json", i)] = fmt.Sprintf("\ufeff"+`{"outcome":{"passed":%v},"trajectory":{"passed":true},"constraint":{"passed":true},"robustness":{"passed":true}}`+"\r\n", passed)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff([]string{"FAIL 1/2", "PASS 2/2"}, outline(scan(t, dir))); diff != "" {
		t.Error(diff)
	}
}

func TestThePublicRunsLoad(t *testing.T) {
	runs, err := store.Scan("../../../shared/public/windtunnel-bench/runs")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the shared files are not beside this checkout")
	}
	trials := 0
	for _, b := range runs.Latest().Batches {
		for _, s := range b.Trials {
			if trial, err := store.Load(s.Path); err != nil || len(trial.Trace.Turns) == 0 || b.Verdict == windtunnel.Invalid {
				t.Errorf("%s is %s: %v", s.Path, b.Verdict, err)
			}
			trials++
		}
	}
	if err != nil || trials != 8 || len(runs.Unreadable) > 0 || len(runs.Ledger) == 0 {
		t.Errorf("got %d trials, %d rows and the errors %v, %v", trials, len(runs.Ledger), err, runs.Unreadable)
	}
}
