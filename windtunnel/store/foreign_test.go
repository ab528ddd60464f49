package store_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

type files = map[string]string

// foreign is a run in the oldest format, with no zone in its time and null for its lists.
func foreign(scenario, id string, minute int, passed bool) files {
	stem := fmt.Sprintf("%s/20260101T12%02d00000000Z_%s", scenario, minute, id)
	return files{
		stem + ".json": fmt.Sprintf(`{"run_id":%q,"scenario_id":%q,"variant_id":"main","started_at":"2026-01-01T12:%02d:00.000000",
			"finished_at":"2026-01-01 13:00:00+00:00","turns":null,"mcp_calls":null,"sampler":null}`, id, scenario, minute),
		stem + ".score.json": fmt.Sprintf(`{"outcome":{"passed":%v},"trajectory":{"passed":true},"constraint":{"passed":true},"robustness":{"passed":true}}`, passed),
	}
}

func row(scenario string, minute, runs int, ids string) string {
	return fmt.Sprintf(`{"ts":"2026-01-01T12:%02d:30","scenario_id":%q,"label":"main","runs":%d,"run_ids":[%s]}`+"\n", minute, scenario, runs, ids)
}

func TestRunsOfOtherToolsNeverPassForWantOfAFile(t *testing.T) {
	const ledger = "ledger.ndjsonl"
	passing, torn := foreign("s", "a", 1, true), files{"s/20260101T120200000000Z_b.json": `{"run_`}
	twin := files{}
	for name, text := range foreign("s", "a", 1, false) {
		twin["shard/"+name] = text
	}
	for name, c := range map[string]struct {
		files []files
		want  []string
	}{
		"a time needs no zone":               {[]files{passing}, []string{"PASS 1/1"}},
		"a torn trace counts with no ledger": {[]files{passing, torn}, []string{"INVALID 1/1"}},
		"and after the ledger's last row":    {[]files{passing, torn, {ledger: row("s", 1, 1, `"a"`)}}, []string{"INVALID 0/0"}},
		"a stray file is no run":             {[]files{passing, {"s/report.json": `{}`}}, []string{"PASS 1/1"}},
		"a later batch supersedes a torn one": {
			[]files{passing, torn, foreign("s", "c", 3, true), {ledger: row("s", 1, 1, `"a"`) + row("s", 3, 1, `"c"`)}}, []string{"PASS 1/1"},
		},
		"the latest batch is gone":     {[]files{passing, {ledger: row("s", 1, 1, `"a"`) + row("s", 2, 1, `"b"`)}}, []string{"INVALID 0/1"}},
		"old batches may be pruned":    {[]files{passing, {ledger: row("s", 0, 1, `"z"`) + row("gone", 2, 1, `"y"`) + row("s", 1, 1, `"a"`)}}, []string{"PASS 1/1"}},
		"a copy never hides a failure": {[]files{passing, twin}, []string{"FAIL 1/2"}},
		"scenarios may share run ids": {
			[]files{foreign("s", "a", 1, false), foreign("s", "b", 2, true), foreign("t", "b", 3, true), {ledger: row("s", 2, 2, `"a","b"`) + row("t", 3, 1, `"b"`)}},
			[]string{"FAIL 1/2", "PASS 1/1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir, all := t.TempDir(), files{}
			for _, more := range c.files {
				maps.Copy(all, more)
			}
			for name, text := range all {
				put(t, filepath.Join(dir, name), text)
			}
			if got := outline(scan(t, dir).Latest()); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestATurnsContentMayBeAnyValue(t *testing.T) {
	for content, want := range map[string]string{
		`null`: "", `"a\n"`: "a\n", `{"n":9007199254740993}`: `{"n":9007199254740993}`, `[1,2]`: "[1,2]",
		`[{"type":"text","text":"a"},{"type":"text","text":"b"}]`: "a\nb",
	} {
		trace, err := store.DecodeTrace([]byte(`{"run_id":"r","scenario_id":"s","turns":[{"role":"tool","content":` + content + `}]}`))
		if err != nil || trace.Turns[0].Content != want {
			t.Errorf("%s: got %+v and %v, want %q", content, trace, err, want)
		}
	}
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestAKilledBatchWithATornNoteHidesAnOlderPass(t *testing.T) {
	dir := t.TempDir()
	testkit.SaveRuns(t, dir, testkit.Batch{Trials: "PP"}, testkit.Batch{Trials: "--"})
	notes, _ := filepath.Glob(filepath.Join(dir, "*/*/*/*/*/*.batch.json"))
	if len(notes) != 1 {
		t.Fatalf("got the notes %q", notes)
	}
	put(t, notes[0], "")
	if got := outline(scan(t, dir).Latest()); !slices.Equal(got, []string{"INVALID 0/0"}) {
		t.Errorf("got %q", got)
	}
}
