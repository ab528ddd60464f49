package store_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

var tracking = windtunnel.Scenario{
	Name: "tracking", Prompt: "Where is my parcel?", Pack: "depot", Tags: []string{"origin:case-7"},
	Tools: []windtunnel.ToolServer{mockmcp.New("depot", func(s *mockmcp.Server) {
		mockmcp.RawTool(s, "track", "Track a parcel.", `{"type":"object"}`,
			func(_ context.Context, args json.RawMessage) (json.RawMessage, error) { return args, nil }, mockmcp.WithEffect(windtunnel.EffectRead))
		s.Observe(func() any { return map[string]int64{"last": 9007199254740993} })
	})},
	TargetFacts: [][]string{{"on its way"}}, MustCall: []string{"track"},
	Cost: windtunnel.FailureCost{Severity: windtunnel.High, Irreversible: true},
}

func tracker(args, answer string) windtunnel.Runtime {
	return runtimes.Script(
		windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: "track", Args: []byte(args)}}, Usage: windtunnel.Usage{InputTokens: 9, OutputTokens: 2}},
		windtunnel.Step{Text: answer},
	)
}

func saveBatch(t *testing.T, dir string, s windtunnel.Scenario, o windtunnel.Options) windtunnel.Batch {
	t.Helper()
	folder, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	if o.Store, o.Listen = folder, mockmcp.Listen; o.Runtime == nil {
		o.Runtime = tracker(`{"number":9007199254740993}`, "It is on its way.")
	}
	b, err := windtunnel.Run(t.Context(), s, o)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func textOf(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestATrialComesBackWhole(t *testing.T) {
	dir := t.TempDir()
	saved := saveBatch(t, dir, tracking, windtunnel.Options{Label: "v 1"}).Trials[0]
	if rel, _ := filepath.Rel(dir, saved.Path); !regexp.MustCompile(`^tracking/script/v_1/unknown/unknown/\d{8}T\d{12}Z_[0-9a-f]{8}\.json$`).MatchString(filepath.ToSlash(rel)) {
		t.Errorf("path = %s", rel)
	}
	loaded, err := store.Load(saved.Path)
	if err != nil {
		t.Fatal(err)
	}
	diff := cmp.Diff(saved, loaded, cmpopts.EquateEmpty(), cmpopts.EquateApproxTime(time.Microsecond),
		cmp.Comparer(func(a, b time.Duration) bool { return (a - b).Abs() <= time.Microsecond }),
		cmpopts.IgnoreUnexported(windtunnel.Trace{}), cmpopts.IgnoreFields(windtunnel.Scenario{}, "Tools", "Gate"))
	if diff != "" {
		t.Errorf("(-saved +loaded):\n%s", diff)
	}
	if got := gjson.Get(textOf(t, saved.Path), "mcp_calls.0.args.number").Raw; got != "9007199254740993" {
		t.Errorf("the file has the argument %s", got)
	}
	if got := textOf(t, dir, ".gitignore"); got != "*\n" {
		t.Errorf(".gitignore = %q", got)
	}
}

func TestTheLedgerHasARowForEachWholeBatch(t *testing.T) {
	dir := t.TempDir()
	saveBatch(t, dir, tracking, windtunnel.Options{Narrowed: true})
	saveBatch(t, dir, tracking, windtunnel.Options{Trials: 2, Runtime: tracker(`{}`, "It is lost.")})
	got := gjson.Get(textOf(t, dir, "ledger.ndjsonl"),
		`..#.[windtunnel_ledger,verdict,runs,passed,layer_pass_rates.trajectory,failure_risk,robustness_pass_rate,origin,pack,owner,run_ids.#]`).Raw
	if want := `[[1,"FAIL",2,0,1,20,null,"case-7","depot",null,2]]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if l, err := disk.ListRuns(dir); err != nil || len(l.Traces) != 3 || len(l.Unfinished) != 0 {
		t.Errorf("%+v, %v", l, err)
	}
}

func TestAStoppedBatchLeavesItsReason(t *testing.T) {
	dir := t.TempDir()
	saveBatch(t, dir, tracking, windtunnel.Options{Each: func(context.Context, int, func() windtunnel.Trial) error { return errors.New("no budget") }})
	if b := scan(t, dir).Batches[0]; b.Verdict != windtunnel.Invalid || !strings.Contains(b.Broken, "no budget") {
		t.Errorf("%s, %q", b.Verdict, b.Broken)
	}
}

func TestATornLedgerLineHarmsNobody(t *testing.T) {
	dir := t.TempDir()
	saveBatch(t, dir, tracking, windtunnel.Options{})
	ledger := filepath.Join(dir, "ledger.ndjsonl")
	row := textOf(t, ledger)
	if err := os.WriteFile(ledger, []byte(row+row[:len(row)/2]), 0o666); err != nil {
		t.Fatal(err)
	}
	saveBatch(t, dir, tracking, windtunnel.Options{})
	if runs := scan(t, dir); len(runs.Ledger) != 2 || !strings.Contains(fmt.Sprint(runs.Unreadable), "ledger.ndjsonl:2") {
		t.Errorf("%d rows, and unreadable: %v", len(runs.Ledger), runs.Unreadable)
	}
}

func TestNoNameLeavesTheFolder(t *testing.T) {
	for _, name := range []string{"../x", "..", "/etc", `C:\x`, "selftest", "NUL", "a\x00b", strings.Repeat("é", 300)} {
		parent := t.TempDir()
		dir := filepath.Join(parent, "runs")
		s := tracking
		s.Name = name
		saveBatch(t, dir, s, windtunnel.Options{Label: name})
		l, err := disk.ListRuns(dir)
		if entries, _ := os.ReadDir(parent); err != nil || len(l.Traces) != 1 || len(entries) != 1 {
			t.Fatalf("%q: %+v beside %v, %v", name, l, entries, err)
		}
		if trial, err := store.Load(l.Traces[0]); err != nil || trial.Trace.Scenario != name || trial.Trace.Label != name {
			t.Errorf("%q did not come back: %v", name, err)
		}
	}
}

func TestHostileTextIsSavedReadably(t *testing.T) {
	t.Setenv("DEPOT_API_KEY", "sk-fictional-0001")
	for name, args := range map[string]string{
		"invalid UTF-8":    "{\"a\":\"\xff\xfe\"}",
		"a lone surrogate": `{"a":"\ud800"}`,
		"no JSON":          `{"a":`,
		"deep nesting":     `{"a":` + strings.Repeat("[", 500) + strings.Repeat("]", 500) + `}`,
		"a key":            `{"a":"sk-fictional-0001"}`,
	} {
		saved := saveBatch(t, t.TempDir(), tracking, windtunnel.Options{Runtime: tracker(args, "On its way. "+args)}).Trials[0]
		loaded, err := store.Load(saved.Path)
		if err != nil || loaded.Score.Verdict == windtunnel.Invalid || !strings.HasPrefix(loaded.Trace.Answer(), "On its way.") {
			t.Errorf("%s: %v, %+v", name, err, loaded.Score.Integrity)
		}
		if strings.Contains(textOf(t, saved.Path), "sk-fictional") {
			t.Errorf("%s: the file holds the key", name)
		}
	}
}

func TestAFolderThatCannotBeWrittenIsAnError(t *testing.T) {
	t.Run("a file is in its place", func(t *testing.T) {
		if _, err := store.Open(filepath.Join("folder_test.go", "runs")); err == nil || !strings.Contains(err.Error(), "WT_RUNS_DIR") {
			t.Errorf("got %v", err)
		}
	})
	t.Run("the disk is full", func(t *testing.T) {
		dir := t.TempDir()
		if _, err := os.Stat("/dev/full"); err != nil || os.Symlink("/dev/full", filepath.Join(dir, "ledger.ndjsonl")) != nil {
			t.Skip("this system has no /dev/full")
		}
		folder, err := store.Open(dir)
		if err != nil {
			t.Fatal(err)
		}
		b, err := windtunnel.Run(t.Context(), tracking, windtunnel.Options{Runtime: tracker(`{}`, "On its way."), Listen: mockmcp.Listen, Store: folder})
		if b.Verdict != windtunnel.Invalid || err == nil || !strings.Contains(err.Error(), "no space left") {
			t.Errorf("%s, %v", b.Verdict, err)
		}
	})
}
