package wttest_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

const subjectPackage = "./testdata/subject"

// A subject runs the tests in testdata/subject, with a runs folder of its own
// and none of the caller's settings.
type subject struct {
	t    *testing.T
	runs string
	env  []string
}

func newSubject(t *testing.T, env ...string) subject {
	s := subject{t: t, runs: filepath.Join(t.TempDir(), "runs")}
	s.env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc([]string{"WT_", "CI=", "OPENAI_", "ANTHROPIC_", "GOTESTSUM_"}, func(p string) bool { return strings.HasPrefix(entry, p) })
	})
	s.env = append(append(s.env, "WT_RUNS_DIR="+s.runs), env...)
	return s
}

var subjectBuild struct {
	sync.Mutex
	path  string
	users int
}

// binary returns the subject's test binary, which tests that run together share.
func (s subject) binary() string {
	b := &subjectBuild
	b.Lock()
	defer b.Unlock()
	if b.users == 0 {
		dir, err := os.MkdirTemp("", "subject")
		if err != nil {
			s.t.Fatal(err)
		}
		b.path = filepath.Join(dir, "subject.exe")
		if out, err := exec.Command("go", "test", "-c", "-vet=off", "-o", b.path, subjectPackage).CombinedOutput(); err != nil {
			s.t.Fatalf("%v\n%s", err, out)
		}
	}
	b.users++
	s.t.Cleanup(func() {
		b.Lock()
		defer b.Unlock()
		if b.users--; b.users == 0 {
			os.RemoveAll(filepath.Dir(b.path))
		}
	})
	return b.path
}

func (s subject) command(name string, args ...string) *exec.Cmd {
	if name == "go" && testing.Short() {
		s.t.Skip("it builds the subject anew with the go command")
	}
	cmd := exec.Command(name, args...)
	cmd.Env = s.env
	return cmd
}

// exec runs a command, and returns its output and whether it succeeded.
func (s subject) exec(name string, args ...string) (string, bool) {
	s.t.Helper()
	out, err := s.command(name, args...).CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		s.t.Fatal(err)
	}
	return string(out), err == nil
}

// test runs the subject's tests that match a -run pattern, verbosely.
func (s subject) test(pattern string, args ...string) (string, bool) {
	s.t.Helper()
	return s.exec(s.binary(), append([]string{"-test.v", "-test.run", pattern}, args...)...)
}

// saved counts the traces, ledger rows and unfinished batches, and fails on a torn file.
func (s subject) saved() string {
	s.t.Helper()
	l, _ := disk.ListRuns(s.runs) // a missing folder holds nothing
	var errs []error
	for _, path := range l.Traces {
		_, err := store.Load(path)
		errs = append(errs, err)
	}
	runs, _ := store.Scan(s.runs) // nor does an empty one
	errs = append(errs, runs.Unreadable...)
	if err := errors.Join(errs...); err != nil {
		s.t.Error(err)
	}
	return fmt.Sprintf("%d traces, %d rows, %d unfinished", len(l.Traces), len(runs.Ledger), len(l.Unfinished))
}

// mustShow checks that out holds each text, or lacks it if it begins with "!".
func mustShow(t *testing.T, out string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(out, text) == absent {
			t.Errorf("holds %q: %v, in:\n%s", text, absent, out)
		}
	}
}
