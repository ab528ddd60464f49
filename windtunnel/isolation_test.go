package windtunnel_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// notebook returns all that was written to it in this trial.
var notebook = []windtunnel.ToolServer{mockmcp.New("notebook", func(s *mockmcp.Server) {
	var notes []string
	mockmcp.Tool(s, "note", "", func(_ context.Context, in byID) (string, error) {
		notes = append(notes, in.ID)
		return strings.Join(notes, " "), nil
	})
	s.Observe(func() any { return notes })
})}

func noteSession(ctx context.Context, setup windtunnel.Setup, req windtunnel.Request) (windtunnel.Reply, error) {
	notes, err := testkit.CallTool(ctx, setup.AllTools.URL, "note", fmt.Sprintf(`{"id":%q}`, req.Session))
	if notes != req.Session {
		return windtunnel.Reply{Failure: "the notebook holds " + notes}, err
	}
	return windtunnel.Reply{Text: notes}, err
}

func TestNoCrossTalk(t *testing.T) {
	trials := 10_000
	if testing.Short() {
		trials = 500
	}
	s := windtunnel.Scenario{Tools: notebook, MustCall: []string{"note"}}
	b := run(t, s, windtunnel.Options{Runtime: runtimes.Func(noteSession), Trials: trials, Parallel: 25})
	if b.Verdict != windtunnel.Pass {
		t.Fatalf("%s: %+v %s", b.Verdict, b.Tally, b.Broken)
	}
	for _, trial := range b.Trials {
		tr := trial.Trace
		if len(tr.Witnessed) != 1 || !strings.Contains(string(tr.Witnessed[0].Args), tr.Answer()) || string(tr.Observations["notebook"]) != fmt.Sprintf("[%q]", tr.Answer()) {
			t.Fatalf("trial %d answered %s, but has %v and %s", tr.Trial, tr.Answer(), tr.Witnessed, tr.Observations["notebook"])
		}
	}
}

func openFiles() int {
	entries, _ := os.ReadDir("/proc/self/fd") // none on systems without it
	return len(entries)
}

func TestTrialsRunAtOnceAndLeaveNothingBehind(t *testing.T) {
	t.Run("with direct calls", func(t *testing.T) { runAtOnce(t, mockmcp.Listen) })
	t.Run("over HTTP", func(t *testing.T) {
		runAtOnce(t, func(ctx context.Context, w *windtunnel.Witness) (windtunnel.Listening, error) {
			listening, err := mockmcp.Listen(ctx, w)
			listening.Direct = windtunnel.DirectTools{}
			return listening, err
		})
	})
}

func runAtOnce(t *testing.T, listen windtunnel.Listener) {
	const trials = 200
	goroutines, files := runtime.NumGoroutine(), openFiles()
	var arrived atomic.Int32
	all := make(chan struct{})
	agent := runtimes.Loop(func(ctx context.Context, req windtunnel.ModelRequest) (windtunnel.Step, error) {
		if len(req.Messages) > 1 {
			return windtunnel.Step{Text: "Done."}, nil
		}
		if arrived.Add(1) == trials {
			close(all)
		}
		select {
		case <-all:
		case <-ctx.Done():
		}
		return windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: "note", Args: []byte(`{"id":"A"}`)}}}, ctx.Err()
	})
	s := named(windtunnel.Scenario{Tools: notebook, MustCall: []string{"note"}})
	b, err := windtunnel.Run(t.Context(), s, windtunnel.Options{Runtime: agent, Listen: listen, Trials: trials, Parallel: trials})
	if err != nil || b.Verdict != windtunnel.Pass {
		t.Fatalf("%s: %+v, %v", b.Verdict, b.Tally, err)
	}
	for end := time.Now().Add(30 * time.Second); runtime.NumGoroutine() > goroutines || openFiles() > files+2; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) { // the poller itself keeps two files
			t.Fatalf("goroutines went from %d to %d, and open files from %d to %d", goroutines, runtime.NumGoroutine(), files, openFiles())
		}
	}
}

func TestAnAgentServesItsWorkersTrials(t *testing.T) {
	r := &probeRuntime{}
	run(t, windtunnel.Scenario{TargetFacts: saysDone}, windtunnel.Options{Runtime: r, Trials: 5})
	if got := [3]int32{r.provisions.Load(), r.resets.Load(), r.closes.Load()}; got != [3]int32{1, 5, 1} {
		t.Errorf("provisions, resets and closes = %v", got)
	}
}

func TestALateCallLandsInNoOtherTrial(t *testing.T) {
	t.Parallel()
	var trial atomic.Int32
	second, late := make(chan struct{}), make(chan error)
	agent := runtimes.Func(func(_ context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		if trial.Add(1) == 1 {
			<-second
			_, err := testkit.CallTool(t.Context(), setup.AllTools.URL, "note", `{"id":"late"}`)
			late <- err
			return windtunnel.Reply{}, nil
		}
		close(second)
		if err := <-late; err == nil {
			t.Error("the dropped agent's endpoint still answers")
		}
		return windtunnel.Reply{Text: "Done."}, nil
	})
	b := run(t, windtunnel.Scenario{Tools: notebook, MustCall: []string{"note"}}, windtunnel.Options{Runtime: agent, Trials: 2, Timeout: 3 * time.Second})
	expect(t, b.Trials[0], windtunnel.Fail, "timed out")
	expect(t, b.Trials[1], windtunnel.Fail, "note was not called")
}

func TestACallBetweenTrialsInvalidatesTheBatch(t *testing.T) {
	var url string
	agent := runtimes.Func(func(_ context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		url = setup.AllTools.URL
		return windtunnel.Reply{Text: "Done."}, nil
	})
	afterwards := func(ctx context.Context, _ *windtunnel.Trace) (windtunnel.Result, error) {
		_, err := testkit.CallTool(ctx, url, "note", `{"id":"stray"}`)
		return windtunnel.Result{Passed: true}, err
	}
	b := run(t, windtunnel.Scenario{Tools: notebook, Outcome: afterwards}, windtunnel.Options{Runtime: agent})
	if b.Verdict != windtunnel.Invalid || !strings.Contains(b.Broken, "outside any trial") {
		t.Errorf("%s: %s", b.Verdict, b.Broken)
	}
}

func TestACallInFlightIsDrainedBeforeScoring(t *testing.T) {
	arrived, answered := make(chan struct{}), make(chan struct{})
	slow := mockmcp.New("desk", func(s *mockmcp.Server) {
		mockmcp.Tool(s, "book", "", func(context.Context, byID) (string, error) {
			close(arrived)
			<-answered
			time.Sleep(20 * time.Millisecond)
			return "booked", nil
		})
	})
	agent := runtimes.Func(func(_ context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		defer close(answered)
		go testkit.CallTool(t.Context(), setup.AllTools.URL, "book", `{"id":"A"}`) //nolint:errcheck // the agent does not wait for it
		<-arrived
		return windtunnel.Reply{Text: "Done."}, nil
	})
	trial := run(t, windtunnel.Scenario{Tools: []windtunnel.ToolServer{slow}, ForbiddenCalls: []string{"book"}}, windtunnel.Options{Runtime: agent}).Trials[0]
	expect(t, trial, windtunnel.Fail, "forbidden tool book")
	if got := string(trial.Trace.Witnessed[0].Result); got != `"booked"` {
		t.Errorf("result = %s", got)
	}
}

func TestAProbeIsResetCapturedAndNeverShared(t *testing.T) {
	rows := 0 // the race detector sees any overlap
	probe := windtunnel.Probe{
		Name:    "db",
		Reset:   func(context.Context) error { rows = 0; return nil },
		Capture: func(context.Context) (any, error) { return rows, nil },
	}
	agent := runtimes.Func(func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error) {
		rows++
		time.Sleep(time.Millisecond)
		return windtunnel.Reply{Text: "Done."}, nil
	})
	for _, trial := range run(t, windtunnel.Scenario{Probe: probe, TargetFacts: saysDone}, windtunnel.Options{Runtime: agent, Trials: 8, Parallel: 8}).Trials {
		if got := string(trial.Trace.Observations["db"]); got != "1" {
			t.Errorf("trial %d saw %s rows", trial.Trace.Trial, got)
		}
	}
	probe.Capture = func(context.Context) (any, error) { return nil, errors.New("db is gone") }
	expect(t, run(t, windtunnel.Scenario{Probe: probe, TargetFacts: saysDone}, windtunnel.Options{Runtime: agent}).Trials[0], windtunnel.Invalid, "db is gone")
}
