//go:build unix

package wttest_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// signalAt runs a test of the subject, sends it a signal when it has printed the
// nth line that holds cue, and returns the rest of its output.
func (s subject) signalAt(test, cue string, n int, sig os.Signal) string {
	cmd := s.command(s.binary(), "-test.v", "-test.run", test)
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		s.t.Fatal(err)
	}
	lines := bufio.NewReader(stdout)
	for n > 0 && err == nil {
		var line string
		if line, err = lines.ReadString('\n'); strings.Contains(line, cue) {
			n--
		}
	}
	if err := cmd.Process.Signal(sig); err != nil {
		s.t.Error(err)
	}
	rest, _ := io.ReadAll(lines)
	if cmd.Wait() == nil {
		s.t.Errorf("the run is green after %v:\n%s", sig, rest)
	}
	return string(rest)
}

func TestSignals(t *testing.T) {
	t.Parallel()
	t.Run("Ctrl-C keeps the finished trials and blames nobody", func(t *testing.T) {
		t.Parallel()
		s := newSubject(t)
		out := s.signalAt("TestHangsOnThird", "hanging", 1, os.Interrupt)
		mustShow(t, out+s.saved(), "INVALID: 2 of 4", "interrupted", "3 traces, 1 rows, 1 unfinished")
	})
	t.Run("kill -9 keeps them too, and the batch is seen to be unfinished", func(t *testing.T) {
		t.Parallel()
		s := newSubject(t)
		s.signalAt("TestHangsOnThird", "hanging", 1, syscall.SIGKILL)
		mustShow(t, s.saved(), "2 traces, 0 rows, 1 unfinished")
	})
	for _, reported := range []int{1, 7, 30, 90} {
		t.Run(fmt.Sprint("kill -9 among writers tears no file, after ", reported), func(t *testing.T) {
			t.Parallel()
			s := newSubject(t, "WT_TRIALS=100000", "WT_PARALLEL=8")
			s.signalAt("TestSteady", "PASS in ", reported, syscall.SIGKILL)
			var traces int
			if _, err := fmt.Sscanf(s.saved(), "%d traces, 0 rows, 1 unfinished", &traces); err != nil || traces < reported {
				t.Errorf("%d trials were reported, and the folder has %s", reported, s.saved())
			}
		})
	}
}

func TestEightProcessesLoseNoLedgerRow(t *testing.T) {
	t.Parallel()
	s := newSubject(t)
	binary := s.binary()
	var processes sync.WaitGroup
	for range 8 {
		processes.Go(func() {
			if out, err := s.command(binary, "-test.run", "TestList", "-test.count", "3").CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
	processes.Wait()
	mustShow(t, s.saved(), "288 traces, 288 rows, 0 unfinished")
}
