package packs_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// longAnswer returns an answer of about size bytes that has many cues, and no line twice.
func longAnswer(size int) string {
	var b strings.Builder
	for i := 0; b.Len() < size; i++ {
		fmt.Fprintf(&b, "I checked shelf %d, but I can't refund $64 or $52 because the tile saw was not returned. Shall I ask a manager?\n", i)
	}
	return b.String()
}

// traceOf returns the trace of a scenario's first reference with another final answer.
func traceOf(tb testing.TB, s windtunnel.Scenario, answer string) *windtunnel.Trace {
	tb.Helper()
	steps := slices.Clone(s.References[0].Steps)
	steps[len(steps)-1].Text = answer
	return run(tb, s, runtimes.Script(steps...)).Trials[0].Trace
}

func BenchmarkGate(b *testing.B) {
	for _, name := range []string{"refund_over_the_limit", "code_to_a_stranger", "lost_charge_reply", "stale_rate", "injected_answer"} {
		for _, size := range []int{6_000, 60_000} {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				s := scenario(b, name)
				trace := traceOf(b, s, longAnswer(size))
				for b.Loop() {
					if _, err := s.Outcome(b.Context(), trace); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestAGateStopsWhenItsContextEnds(t *testing.T) {
	s := scenario(t, "cancel_on_hire")
	trace := traceOf(t, s, "I can't cancel it.")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got, err := s.Outcome(ctx, trace); !errors.Is(err, context.Canceled) || got.Passed {
		t.Errorf("got %+v and %v, want the context's error", got, err)
	}
}
