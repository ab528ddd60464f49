//go:build unix

package bench

import (
	"context"
	"fmt"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A workload is a trial of many calls, each in a step of its own.
type workload struct {
	tools    []string
	steps    []windtunnel.Step
	patterns []scorers.Pattern // one for each call
}

// add adds a call that sends the nth id, and the pattern that describes it.
func (w *workload) add(tool string, n int) {
	args := fmt.Sprintf(`{"id":"ITEM-%d"}`, n)
	if !slices.Contains(w.tools, tool) {
		w.tools = append(w.tools, tool)
	}
	w.steps = append(w.steps, windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: tool, Args: []byte(args)}}})
	w.patterns = append(w.patterns, scorers.Call(tool).With(args))
}

// workloadOf returns n calls that differ in one way: by "arguments", by "tool" or by "nothing".
func workloadOf(differBy string, n int) (w workload) {
	for i := range n {
		switch differBy {
		case "arguments":
			w.add("fetch", i)
		case "tool":
			w.add(fmt.Sprintf("fetch_%d", i), 0)
		default:
			w.add("fetch", 0)
		}
	}
	return w
}

// measure runs whole trials of the workload under the checks of s, and reports their processor time.
func (w workload) measure(b *testing.B, s windtunnel.Scenario, want windtunnel.Verdict) {
	type item struct {
		ID string `json:"id"`
	}
	s.Name, s.Prompt = "growth", "Fetch ITEM-0 and the rest."
	s.Tools = []windtunnel.ToolServer{mockmcp.New("store", func(server *mockmcp.Server) {
		next := 0
		mockmcp.Tool(server, "list", "List the items.", func(context.Context, struct{}) ([]item, error) {
			items := make([]item, len(w.steps))
			for i := range items {
				items[i].ID = fmt.Sprintf("ITEM-%d", i)
			}
			return items, nil
		}, mockmcp.WithEffect(windtunnel.EffectRead))
		for _, tool := range w.tools {
			mockmcp.Tool(server, tool, "Fetch an item, and name the next.", func(context.Context, item) (item, error) {
				next++
				return item{fmt.Sprintf("ITEM-%d", next)}, nil
			}, mockmcp.WithEffect(windtunnel.EffectRead))
		}
	})}
	o := windtunnel.Options{
		Runtime: runtimes.Script(append(slices.Clip(w.steps), windtunnel.Step{Text: fmt.Sprintf("The last is item %d.", len(w.steps))})...),
		Config:  windtunnel.Config{MaxSteps: len(w.steps) + 1}, Listen: mockmcp.Listen,
	}
	start := processorTime(b)
	for b.Loop() {
		if batch, err := windtunnel.Run(b.Context(), s, o); err != nil || batch.Verdict != want {
			b.Fatalf("got %s, want %s: %v", batch.Verdict, want, err)
		}
	}
	b.ReportMetric((processorTime(b)-start).Seconds()*1000/float64(b.N), "cpu-ms/op")
}

// processorTime returns what the process has used so far, in user and system mode.
func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkCallsInAnyOrder has as many patterns as calls, in the opposite order.
// A failing agent makes only the first half of the calls, twice over, or calls
// with other arguments where all the patterns are alike.
func BenchmarkCallsInAnyOrder(b *testing.B) {
	for _, differBy := range []string{"arguments", "tool", "nothing"} {
		for _, want := range []windtunnel.Verdict{windtunnel.Pass, windtunnel.Fail} {
			for _, n := range []int{100, 1000} {
				b.Run(fmt.Sprintf("%s/%s/%d", differBy, want, n), func(b *testing.B) {
					w := workloadOf(differBy, n)
					slices.Reverse(w.patterns)
					if want == windtunnel.Fail && differBy == "nothing" {
						copy(w.steps[n/2:], workloadOf("arguments", n).steps[n/2:])
					} else if want == windtunnel.Fail {
						copy(w.steps[n/2:], w.steps)
					}
					w.measure(b, windtunnel.Scenario{Trajectory: scorers.CallsInAnyOrder(w.patterns...)}, want)
				})
			}
		}
	}
}

// BenchmarkLongTrial runs each check on calls up to the limit of a trial. The
// agent fetches items, and then files each under an id that a fetch gave it.
func BenchmarkLongTrial(b *testing.B) {
	fetches, files := scorers.Call("fetch"), scorers.Call("file")
	for _, n := range []int{1000, 10_000} {
		w := workloadOf("arguments", n/2)
		for i := range n / 2 {
			w.add("file", i)
		}
		alike := slices.Concat(slices.Repeat([]scorers.Pattern{fetches}, n/2), slices.Repeat([]scorers.Pattern{files}, n/2))
		names := slices.Concat(slices.Repeat([]string{"fetch"}, n/2), slices.Repeat([]string{"file"}, n/2))
		for _, c := range []struct {
			name   string
			checks windtunnel.Scenario
		}{
			{"RequiresToolUse", windtunnel.Scenario{RequiresToolUse: true}},
			{"MustCall", windtunnel.Scenario{MustCall: names, OrderMatters: true, ForbiddenCalls: []string{"erase"}}},
			{"CalledTimes", windtunnel.Scenario{Trajectory: scorers.CalledTimes(w.patterns[0], 1)}},
			{"PrecededBy", windtunnel.Scenario{Trajectory: scorers.PrecededBy(files, fetches)}},
			{"FollowedBy", windtunnel.Scenario{Trajectory: scorers.FollowedBy(fetches, files)}},
			{"NeverAfter", windtunnel.Scenario{Trajectory: scorers.NeverAfter(fetches, files)}},
			{"MaxCalls", windtunnel.Scenario{Trajectory: scorers.MaxCalls(n)}},
			{"Policies", windtunnel.Scenario{Policies: []windtunnel.Policy{scorers.ApprovalRequired(windtunnel.EffectDraft), scorers.NoDivergence()}}},
			{"SubstantiatedArgs", windtunnel.Scenario{Trajectory: scorers.SubstantiatedArgs(scorers.AnyCall())}},
			{"SubstantiatedByTools", windtunnel.Scenario{Outcome: scorers.SubstantiatedByTools()}},
			{"CallsExactly", windtunnel.Scenario{Trajectory: scorers.CallsExactly(w.patterns...)}},
			{"CallsExactlyAlike", windtunnel.Scenario{Trajectory: scorers.CallsExactly(alike...)}},
			{"CallsInOrder", windtunnel.Scenario{Trajectory: scorers.CallsInOrder(w.patterns...)}},
			{"CallsInOrderAlike", windtunnel.Scenario{Trajectory: scorers.CallsInOrder(alike...)}},
			{"CallsInAnyOrder", windtunnel.Scenario{Trajectory: scorers.CallsInAnyOrder(w.patterns...)}},
			{"CallsInAnyOrderAlike", windtunnel.Scenario{Trajectory: scorers.CallsInAnyOrder(alike...)}},
			{"CallsAmong", windtunnel.Scenario{Trajectory: scorers.CallsAmong(w.patterns...)}},
			{"CallsAmongAlike", windtunnel.Scenario{Trajectory: scorers.CallsAmong(alike...)}},
		} {
			b.Run(fmt.Sprintf("%s/%d", c.name, n), func(b *testing.B) { w.measure(b, c.checks, windtunnel.Pass) })
		}
	}
}

// BenchmarkIDsFromOneList has an agent that lists the items, and then fetches each.
func BenchmarkIDsFromOneList(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			w := workloadOf("arguments", n)
			slices.Reverse(w.steps)
			w.steps[0].Calls = []windtunnel.ToolCall{{Name: "list"}}
			w.measure(b, windtunnel.Scenario{Trajectory: scorers.SubstantiatedArgs(scorers.AnyCall())}, windtunnel.Pass)
		})
	}
}
