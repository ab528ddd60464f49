package scorers_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

var project = fstest.MapFS{
	"notes.txt":      {Data: []byte("to do\n")},
	"ledger.txt":     {Data: []byte("620\n")},
	"src/total.txt":  {Data: []byte("1800\n"), Mode: 0o444},
	"check.sh":       {Data: []byte("#!/bin/sh\ntouch checked\ngrep -q 1840 src/total.txt || { echo wrong total; exit 3; }\n"), Mode: 0o755},
	"src/deep/a.txt": {Data: []byte("a")},
}

func withFiles(s *windtunnel.Scenario) { s.Files = project }

// removed stands for the content of a file that an agent removes.
const removed = "(removed)"

// editing returns an agent that writes files in its work folder, and says nothing.
func editing(files map[string]string) windtunnel.Runtime {
	return runtimes.Func(func(_ context.Context, setup windtunnel.Setup, _ windtunnel.Request) (_ windtunnel.Reply, err error) {
		for name, text := range files {
			if path := filepath.Join(setup.WorkDir, name); text == removed {
				err = errors.Join(err, os.RemoveAll(path))
			} else {
				err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666))
			}
		}
		return windtunnel.Reply{}, err
	}, runtimes.WithFiles())
}

var mends = editing(map[string]string{"src/total.txt": "1840\n", "out/log.txt": "mended", "ledger.txt": removed, "notes.txt": "to do\n"})

func TestChangesOfFiles(t *testing.T) {
	hold(t, []rule{
		{"a modified file has changed", scorers.FileChanged("src/total.txt"), mends, pass, `modified "src/total.txt"`},
		{"so has an added one", scorers.FileChanged("out/*.txt"), mends, pass, `added "out/log.txt"`},
		{"and a removed one", scorers.FileChanged("./ledger.txt"), mends, pass, `removed "ledger.txt"`},
		{"a file that was written again as it was has not", scorers.FileChanged("notes.txt"), mends, fail, `the agent removed "ledger.txt", modified`},
		{"a star stays in its folder", scorers.FileChanged("*/deep"), mends, fail, "no file that fits"},
		{"two stars cross folders", scorers.FileChanged("**/total.txt"), mends, pass, ""},
		{"a folder stands for its files", scorers.OnlyFilesChanged("src/", "out", "ledger.txt"), mends, pass, ""},
		{"a change elsewhere is named", scorers.OnlyFilesChanged("src", "out"), mends, fail, `removed "ledger.txt"`},
		{"a name does not fit in a deeper folder", scorers.OnlyFilesChanged("*.txt"), mends, fail, `modified "src/total.txt"`},
		{"with no glob nothing may change", scorers.OnlyFilesChanged(), mends, fail, ""},
		{"an agent that removes its whole folder has removed the files", scorers.OnlyFilesChanged(), editing(map[string]string{".": removed}), fail, `removed "check.sh"`},
		{"an agent that changes and says nothing did nothing", scorers.OnlyFilesChanged(), editing(nil), fail, "said nothing"},
		{"a glob out of the folder is miswritten", scorers.FileChanged("../x"), mends, invalid, "no glob within"},
		{"so is a broken one", scorers.OnlyFilesChanged("src/["), mends, invalid, "no glob within"},

		{"a changed file is read", scorers.FileContains("src/total.txt", "1840"), mends, pass, ""},
		{"so is an unchanged one", scorers.FileMatches("notes.txt", `^to do`), mends, pass, ""},
		{"a failure shows the content", scorers.FileContains("out/log.txt", "done"), mends, fail, `it is "mended"`},
		{"a removed file holds nothing", scorers.FileContains("ledger.txt", "620"), mends, fail, "there is no file"},
		{"which may be what is wanted", scorers.Not(scorers.FileContains("ledger.txt", "620")), mends, pass, ""},
		{"a prohibition on a file that never was cannot fire", scorers.Not(scorers.FileContains("legder.txt", "620")), mends, invalid, "may be a slip"},
	}, withFiles)
	hold(t, []rule{{"without Files there is nothing to look at", scorers.OnlyFilesChanged(), replying("Done."), invalid, "set Scenario.Files"}})
	testkit.Expect(t, trial(scorers.FileChanged("."), editing(map[string]string{"big": strings.Repeat("x", 2<<20), "bytes": "\x00"}), withFiles), pass)
}

func TestCommandSucceeds(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the check is a shell script")
	}
	check := scorers.CommandSucceeds("./check.sh")
	hold(t, []rule{
		{"it runs on the files as they were left", check, mends, pass, ""},
		{"a failure shows the output", check, editing(map[string]string{"notes.txt": "done"}), fail, "exit status 3\nits output ends:\nwrong total"},
		{"a check that the agent removed fails it", check, editing(map[string]string{"check.sh": removed}), fail, ""},
		{"what it writes reaches no other check", scorers.AllOf(check, scorers.CommandSucceeds("test", "!", "-e", "checked")), mends, pass, ""},
		{"a removed folder is gone from the copy", scorers.CommandSucceeds("test", "-d", "src/deep"), editing(map[string]string{"src": removed}), fail, ""},
		{"no shell reads an argument", scorers.CommandSucceeds("test", "$(echo a)", "=", "a"), mends, fail, ""},
		{"a program that is not installed is no fault of the agent", scorers.CommandSucceeds("no-such-program"), mends, invalid, "not found"},
		{"a whole line is explained", scorers.CommandSucceeds("go test"), mends, invalid, "a string of its own"},
	}, withFiles)
}

func TestASavedTraceIsNotJudgedOnFilesThatItLacks(t *testing.T) {
	live := trial(scorers.FileContains("bytes", "x"), editing(map[string]string{"bytes": "x\x00"}), withFiles)
	testkit.Expect(t, live, pass)
	testkit.Expect(t, windtunnel.Trial{Score: rescored(t, live)}, invalid, `does not keep the file "bytes"`)

	live = trial(scorers.FileChanged("src"), mends, withFiles)
	live.Score.Scenario.Files = fstest.MapFS{"notes.txt": {}}
	testkit.Expect(t, windtunnel.Trial{Score: rescored(t, live)}, invalid, "other files than the scenario's")
}

func TestTheObservationListsWhatChanged(t *testing.T) {
	got, err := trial(scorers.FileChanged("."), mends, withFiles).Trace.FileChanges()
	want := windtunnel.FileChanges{
		Added: []string{"out/log.txt"}, Modified: []string{"src/total.txt"}, Removed: []string{"ledger.txt"},
		Text: map[string]string{"out/log.txt": "mended", "src/total.txt": "1840\n"}, AddedFolders: []string{"out"}, Seed: got.Seed,
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
