//go:build unix

package wttest_test

import (
	"bufio"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A tree is a command that starts stubborn processes. They all hold a named
// pipe, so its end shows that every one of them is gone.
type tree struct {
	subject
	temp       string
	pipe, keep *os.File
}

func newTree(t *testing.T, strays bool, env ...string) tree {
	tr, fifo := tree{temp: t.TempDir()}, filepath.Join(t.TempDir(), "alive")
	err := syscall.Mkfifo(fifo, 0o600)
	if err == nil {
		tr.pipe, err = os.OpenFile(fifo, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	}
	if err == nil {
		tr.keep, err = os.OpenFile(fifo, os.O_WRONLY, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tr.pipe.Close(); tr.keep.Close() })
	line := `exec 3>"$ALIVE"; trap '' HUP INT TERM; sleep 200 & (sleep 200 &); `
	last := `echo up >&3; wait`
	if _, err := exec.LookPath("setsid"); strays && err == nil && runtime.GOOS == "linux" {
		// An orphan leaves the group, and its child drops the environment too.
		last = `(setsid sh -c 'env -i setsid sh -c "echo up >&3; sleep 200" & wait' &); wait`
	}
	provider := httptest.NewServer(nil) // never asked
	t.Cleanup(provider.Close)
	env = append(env, "OPENAI_BASE_URL="+provider.URL, "ANTHROPIC_BASE_URL="+provider.URL)
	tr.subject = newSubject(t, append(env, "TMPDIR="+tr.temp, "ALIVE="+fifo, "WT_RUNTIME=command", "WT_COMMAND="+line+last)...)
	return tr
}

// rest waits for the processes to end, and returns what they said that is unread.
func (tr tree) rest() string {
	tr.keep.Close()
	_ = tr.pipe.SetReadDeadline(time.Now().Add(time.Minute)) // not every system has one for a named pipe
	said, err := io.ReadAll(tr.pipe)
	if err != nil {
		tr.t.Errorf("a process outlived the test: %v", err)
	}
	return string(said)
}

// signal starts cmd as a terminal's job, and signals that when the tree is up.
func (tr tree) signal(cmd *exec.Cmd, sig syscall.Signal) string {
	var out strings.Builder
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &out, &out, &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		tr.t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { err := cmd.Wait(); tr.keep.Close(); ended <- err }()
	if _, err := bufio.NewReader(tr.pipe).ReadString('\n'); err == nil {
		_ = syscall.Kill(-cmd.Process.Pid, sig) // the output shows whether it arrived
	}
	if <-ended == nil {
		tr.t.Errorf("the run is green after %v:\n%s", sig, &out)
	}
	tr.rest()
	return out.String()
}

func (tr tree) mustLeaveNoFolder() {
	if left, _ := filepath.Glob(filepath.Join(tr.temp, "windtunnel-agent-*")); len(left) > 0 {
		tr.t.Errorf("left behind: %v", left)
	}
}

func TestACommandsProcessesEnd(t *testing.T) {
	t.Parallel()
	t.Run("at the time-out, which is the agent's failure", func(t *testing.T) {
		t.Parallel()
		for limit := time.Second; limit < time.Minute; limit *= 4 { // a busy machine may need longer to start them
			tr := newTree(t, true, "WT_TIMEOUT="+limit.String())
			if out, _ := tr.test("^TestFromEnv$"); tr.rest() != "" {
				mustShow(t, out, "it timed out", "FAIL: 0 of 1")
				tr.mustLeaveNoFolder()
				return
			}
		}
		t.Error("the command never started")
	})
	t.Run("at Ctrl-C of go test, which is not", func(t *testing.T) {
		t.Parallel()
		tr := newTree(t, true)
		out := tr.signal(tr.command("go", "test", "-v", "-vet=off", "-run", "^TestFromEnv$", subjectPackage), syscall.SIGINT)
		mustShow(t, out, "INVALID", "interrupted")
		tr.mustLeaveNoFolder()
	})
	t.Run("when the test is killed outright", func(t *testing.T) {
		t.Parallel()
		tr := newTree(t, false)
		mustShow(t, tr.signal(tr.command(tr.binary(), "-test.run", "^TestFromEnv$"), syscall.SIGKILL), "!FAIL")
	})
}
