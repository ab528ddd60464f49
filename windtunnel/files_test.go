//go:build unix

package windtunnel_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func onFiles(files fs.FS, outcome windtunnel.Scorer) windtunnel.Scenario {
	return windtunnel.Scenario{Name: "files", UserTurns: []string{"one", "two"}, Files: files, Outcome: outcome}
}

func TestEachTrialGetsItsOwnCopyOfADirectory(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "log.txt"), []byte("start "), 0o600); err != nil {
		t.Fatal(err)
	}
	s := onFiles(os.DirFS(dir), scorers.AllOf(scorers.FileMatches("log.txt", `^start onetwo$`), scorers.OnlyFilesChanged("log.txt")))
	for _, trial := range testkit.Run(t, s, windtunnel.Options{Runtime: runtimes.Command("cat >>log.txt; pwd"), Trials: 3}).Trials {
		testkit.Expect(t, trial, windtunnel.Pass)
		if _, err := os.Stat(trial.Trace.Answer()); err == nil {
			t.Errorf("%s outlasts its trial", trial.Trace.Answer())
		}
	}
	if data, _ := os.ReadFile(filepath.Join(dir, "log.txt")); string(data) != "start " {
		t.Errorf("the original is now %q", data)
	}
}

func TestWhatAnAgentLeavesInItsFolder(t *testing.T) {
	// The package has a doc.go too, which a command without Files would be given.
	seed := fstest.MapFS{"doc.go": {Data: []byte("seeded")}, "alias": {Data: []byte("doc.go"), Mode: fs.ModeSymlink}}
	for _, c := range []struct {
		name, line string
		outcome    windtunnel.Scorer
		want       windtunnel.Verdict
	}{
		{"a path in the line means the seeded file", "cat doc.go alias", scorers.AnswerMatches("^seededseeded$"), windtunnel.Pass},
		{"a line may not leave the folder", "cd . && echo done", scorers.OnlyFilesChanged(), windtunnel.Invalid},
		{"by any path", `cd "$WT_PACKAGE_DIR" && echo done`, scorers.OnlyFilesChanged(), windtunnel.Invalid},
		{"unless it says where that is", `cd . && echo new >"$WT_WORK_DIR/doc.go"`, scorers.FileChanged("doc.go"), windtunnel.Pass},
		{"it may move within it", "mkdir -p fresh && cd fresh && touch a", scorers.FileChanged("fresh/a"), windtunnel.Pass},
		{"a new mode is a change", "chmod +x doc.go", scorers.FileChanged("doc.go"), windtunnel.Pass},
		{"a new time is none", "touch doc.go; echo done", scorers.OnlyFilesChanged(), windtunnel.Pass},
		{"a file in a folder's place holds no file", "echo x >new", scorers.FileContains("new/a", "x"), windtunnel.Fail},
		{"a pipe holds nothing up", "mkfifo -m 600 pipe || true", scorers.AllOf(scorers.CommandSucceeds("true"), scorers.FileContains("pipe", "x")), windtunnel.Fail},
		{"a link out of the folder is not followed", `ln -sf "$WT_PACKAGE_DIR/doc.go" doc.go`, scorers.FileContains("doc.go", "package"), windtunnel.Invalid},
	} {
		t.Run(c.name, func(t *testing.T) {
			testkit.Expect(t, testkit.Run(t, onFiles(seed, c.outcome), windtunnel.Options{Runtime: runtimes.Command(c.line)}).Trials[0], c.want)
		})
	}
}

func TestScoringAgainGivesNoOtherVerdictThanTheFolderDid(t *testing.T) {
	seed := fstest.MapFS{"real.txt": {Data: []byte("old")}, "alias": {Data: []byte("real.txt"), Mode: fs.ModeSymlink}}
	for _, c := range []struct {
		line        string
		outcome     windtunnel.Scorer
		live, again windtunnel.Verdict
	}{
		{"mkdir -p out; echo done", scorers.CommandSucceeds("test", "-d", "out"), windtunnel.Pass, windtunnel.Pass},
		{"echo new >real.txt", scorers.FileContains("alias", "old"), windtunnel.Fail, windtunnel.Invalid},
	} {
		s := onFiles(seed, c.outcome)
		trial := testkit.Run(t, s, windtunnel.Options{Runtime: runtimes.Command(c.line)}).Trials[0]
		if score, err := windtunnel.ScoreTrace(t.Context(), s, trial.Trace); err != nil || trial.Score.Verdict != c.live || score.Verdict != c.again {
			t.Errorf("%s: it was %s, and is %s (%v)", c.line, trial.Score.Verdict, score.Verdict, err)
		}
	}
}

func TestFilesThatCannotBeUsed(t *testing.T) {
	changed, command := scorers.FileChanged("."), windtunnel.Options{Runtime: runtimes.Command("touch new")}
	outward := fstest.MapFS{"sub/up": {Data: []byte("../../secrets"), Mode: fs.ModeSymlink}}
	testkit.Expect(t, testkit.Run(t, onFiles(outward, changed), command).Trials[0], windtunnel.Invalid, `the link "sub/up" leads out of the folder`)

	for want, run := range map[string]func() (windtunnel.Batch, error){
		"Files cannot be read": func() (windtunnel.Batch, error) {
			return windtunnel.Run(t.Context(), onFiles(os.DirFS("no/such/folder"), changed), command)
		},
		"does not work in a folder": func() (windtunnel.Batch, error) {
			return windtunnel.Run(t.Context(), onFiles(fstest.MapFS{}, changed), windtunnel.Options{Runtime: runtimes.InMemory()})
		},
	} {
		if batch, err := run(); err == nil || batch.Verdict != windtunnel.Invalid {
			t.Errorf("want %q, got %s", want, batch.Verdict)
		} else {
			testkit.Holds(t, err.Error(), want)
		}
	}
}
