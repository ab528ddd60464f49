package browser

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// startWatch runs "wtgen watch --serve" until the test ends, and returns the address that it prints.
func startWatch(t *testing.T, wtgen, dir string) string {
	cmd := exec.CommandContext(t.Context(), wtgen, "watch", "--serve", "--runs", dir)
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // it is killed
	log := bufio.NewReader(out)
	line, _ := log.ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, log) }()
	address, ok := strings.CutPrefix(strings.TrimSpace(line), "The report is at ")
	if !ok {
		t.Fatalf("the watch begins with %q", line)
	}
	return address
}

func TestAServedPageFollowsARunInProgress(t *testing.T) {
	wtgen := filepath.Join(t.TempDir(), "wtgen")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-C", "../../../..", "-o", wtgen, "./cmd/wtgen").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	eachBrowser(t, func(p page) {
		dir := filepath.Join(p.TempDir(), "runs")
		p.visit(startWatch(p.T, wtgen, dir))
		p.want(text("header"), "No batch has begun yet.")
		p.value("window.notReloaded = true")

		folder, err := store.Open(dir)
		p.must(err)
		answers, ended := make(chan string, 3), make(chan struct{})
		agent := runtimes.Func(func(ctx context.Context, _ windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
			select {
			case answer := <-answers:
				return windtunnel.Reply{Text: answer}, nil
			case <-ctx.Done():
				return windtunnel.Reply{}, ctx.Err()
			}
		}, runtimes.Scripted())
		go func() {
			defer close(ended)
			testkit.Run(p.T, windtunnel.Scenario{Name: "greeting", Prompt: "Hi.", TargetFacts: [][]string{{"hello"}}}, windtunnel.Options{Runtime: agent, Store: folder, Trials: 3})
		}()
		p.Cleanup(func() { <-ended })
		p.want(text("#grid"), "RUNNING", "0 of 3 trials done")
		p.write("#text", "greet")

		answers <- "Go away."
		p.want(text("#grid"), "RUNNING", "1 of 3 trials done", `does not state "hello"`)
		p.want(text("#progress"), "passed 0/1", "time left: about")
		p.wantExactly(`[document.activeElement.id, text.value]`, "text,greet")
		p.click(".ways a")
		p.want(trial, "Go away.")

		answers <- "Hello."
		answers <- "Hello."
		p.want(text(".answer"), "FAIL", "2/3")
		p.want(title, "FAIL greeting")
		p.click("#close")
		p.wantExactly(`[window.notReloaded, location.hash, `+text("#grid .verdict")+`]`, "true,#text=greet,FAIL")
		p.visit("about:blank") // before the watch ends, which a browser would complain of
	})
}
