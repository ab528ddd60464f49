package main

import (
	"bufio"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
)

func TestAWatchWaitsForARunAndEndsWhenItIsIdle(t *testing.T) {
	t.Setenv("CI", "true")
	dir := filepath.Join(t.TempDir(), "runs")
	out, stdout := io.Pipe()
	code := make(chan int, 1)
	go func() {
		code <- run([]string{"watch", "--runs", dir, "--idle", "1ms"}, stdout, stdout)
		stdout.Close()
	}()
	log := bufio.NewReader(out)
	if line, _ := log.ReadString('\n'); !strings.HasPrefix(line, "Watching ") {
		t.Fatalf("it begins with %q", line)
	}
	testkit.SaveRuns(t, dir, testkit.Batch{Trials: "PF"})
	rest, _ := io.ReadAll(log)
	testkit.Holds(t, string(rest), "trial 2: trajectory: forbidden tool", "ended: invoice_status (base) is FAIL", "base: 2 of 2 trials done, passed 1/2", "!\x1b")
	if got := <-code; got != 0 {
		t.Errorf("it exits with %d", got)
	}
}

func TestATerminalRedrawsOnlyTheProgress(t *testing.T) {
	var out strings.Builder
	screen := &terminal{out: &out, size: func() (int, int) { return 10, 5 }}
	screen.show(nil, []string{"a", "b"}, false)
	screen.show(nil, []string{"a", "b"}, false)
	screen.show([]string{"news"}, []string{"a very long line", "d", "e", "f"}, false)
	if want := "\x1b[?7l\na\nb\n\x1b[?7h" + "\x1b[3F\x1b[Jnews\n\x1b[?7l\na very lo…\nd\nand 2 more\n\x1b[?7h"; out.String() != want {
		t.Errorf("got  %q\nwant %q", out.String(), want)
	}
}
