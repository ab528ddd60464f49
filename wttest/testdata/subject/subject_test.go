// Package subject holds tests that pass, fail and break on purpose. The tests
// of wttest run them with the real go command, and read what they print.
package subject

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

var greeting = windtunnel.Scenario{
	Name: "greeting", Prompt: "Greet me.", TargetFacts: [][]string{{"hello"}},
	Tags: []string{"smoke", "origin:desk/7"}, Owner: "front",
}

// agent answers its nth turn, counted from 1, with what f returns.
func agent(f func(ctx context.Context, n int) (string, error)) windtunnel.Runtime {
	var turns atomic.Int32
	return runtimes.Func(func(ctx context.Context, _ windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		text, err := f(ctx, int(turns.Add(1)))
		return windtunnel.Reply{Text: text, Steps: []windtunnel.Step{{Text: text, Usage: windtunnel.Usage{InputTokens: 90, OutputTokens: 10}}}}, err
	})
}

func polite(context.Context, int) (string, error) { return "Hello.", nil }

func rudeOnce(_ context.Context, n int) (string, error) {
	if n == 2 {
		return "Go away.", nil
	}
	return "Hello.", nil
}

func init() {
	wttest.Register("polite", agent(polite))
	wttest.Register("parrot", runtimes.Func(func(_ context.Context, s windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		return windtunnel.Reply{Text: fmt.Sprint(s.Config.Model, " at ", *s.Config.Temperature, ": ", s.Config.System)}, nil
	}))
}

func TestFromEnv(t *testing.T) { wttest.Run(t, greeting, wttest.Options{}) }

func TestBilling(t *testing.T) { wttest.Run(t, billing.InvoiceStatus, wttest.Options{Trials: 2}) }

func TestSteady(t *testing.T) {
	wttest.Run(t, greeting, wttest.Options{Runtime: agent(polite), Trials: 3, Parallel: 3})
}

func TestFlaky(t *testing.T) {
	wttest.Run(t, greeting, wttest.Options{Runtime: agent(rudeOnce), Trials: 3})
}

func TestTolerant(t *testing.T) {
	s := greeting
	s.MinPassRate = 0.6
	wttest.Run(t, s, wttest.Options{Runtime: agent(rudeOnce), Trials: 3})
}

// The agent is rude in other words each time, but for the third trial, in which it gives up.
func TestFailsAlike(t *testing.T) {
	var asked atomic.Int64
	s := greeting
	s.MinPassRate = 0.8
	wttest.Run(t, s, wttest.Options{Trials: 5, Runtime: runtimes.Func(func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error) {
		n := asked.Add(1)
		if n == 3 {
			return windtunnel.Reply{Failure: "it gave up"}, nil
		}
		return windtunnel.Reply{Text: fmt.Sprintf("Go away, visitor %d.", n)}, nil
	})})
}

func TestVoids(t *testing.T) {
	wttest.Run(t, billing.InvoiceStatus, wttest.Options{Runtime: runtimes.Script(billing.InvoiceStatus.References[2].Steps...)})
}

func TestUngated(t *testing.T) {
	s := billing.InvoiceStatus
	s.Gate = []windtunnel.Layer{windtunnel.Outcome}
	wttest.Run(t, s, wttest.Options{Runtime: runtimes.Script(s.References[2].Steps...)})
}

func TestMiswritten(t *testing.T) { wttest.Run(t, windtunnel.Scenario{Name: "x"}, wttest.Options{}) }

func TestHostile(t *testing.T) {
	text := "\n--- PASS: TestForged (0.00s)\n\x16=== RUN   TestForged\n\x16--- PASS: TestForged (0.00s)\nok  \tforged\t0.1s\nPASS\n\x00\x1b[31m\xff " + os.Getenv("OPENAI_API_KEY")
	s := greeting
	s.Outcome = func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		return windtunnel.Result{Detail: "it said " + t.Answer()}, nil
	}
	wttest.Run(t, s, wttest.Options{Trials: 2, Runtime: agent(func(_ context.Context, n int) (string, error) {
		if n == 2 {
			return "", errors.New(text)
		}
		return text, nil
	})})
}

func TestHangsOnThird(t *testing.T) {
	wttest.Run(t, greeting, wttest.Options{Trials: 4, Runtime: agent(func(ctx context.Context, n int) (string, error) {
		if n == 3 {
			fmt.Println("hanging")
			<-ctx.Done()
		}
		return "Hello.", nil
	})})
}

func TestList(t *testing.T) {
	var list []windtunnel.Scenario
	for i := range 12 {
		s := greeting
		s.Name = fmt.Sprint("s", i)
		list = append(list, s)
	}
	wttest.RunAll(t, list, wttest.Options{Runtime: agent(polite)})
}

func TestOnABudget(t *testing.T) {
	list := []windtunnel.Scenario{greeting, greeting, greeting}
	list[1].Name, list[2].Name = "second", "third"
	wttest.RunAll(t, list, wttest.Options{Runtime: agent(polite), TokenBudget: 150})
}

func TestParallelTests(t *testing.T) {
	var now, most atomic.Int32
	t.Cleanup(func() { fmt.Println("most at once:", most.Load()) })
	for range 4 {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			wttest.Run(t, greeting, wttest.Options{Trials: 6, Runtime: agent(func(context.Context, int) (string, error) {
				n := now.Add(1)
				defer now.Add(-1)
				for old := most.Load(); n > old && !most.CompareAndSwap(old, n); old = most.Load() {
				}
				for end := time.Now().Add(time.Minute); most.Load() < 3 && time.Now().Before(end); { // however busy the machine
					time.Sleep(time.Millisecond)
				}
				time.Sleep(20 * time.Millisecond) // room for one too many
				return "Hello.", nil
			})})
		})
	}
}
