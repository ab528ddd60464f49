// Package digest sums up a saved batch in the same way for reports and for the gate.
package digest

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// Mean averages the values that count, or returns nil if none does.
func Mean(trials []store.Summary, value func(store.Summary) (v float64, counts bool)) *float64 {
	sum, n := 0.0, 0.0
	for _, t := range trials {
		if v, counts := value(t); counts {
			sum, n = sum+v, n+1
		}
	}
	if n == 0 {
		return nil
	}
	return new(sum / n)
}

// Tokens returns the agent's mean tokens, over the judged trials that report them.
func Tokens(b store.Batch) *float64 {
	return Mean(b.Trials, func(t store.Summary) (float64, bool) {
		return float64(t.Usage.Total()), t.Verdict != windtunnel.Invalid && t.Usage.Total() > 0
	})
}

// Millis returns the agent's mean time in milliseconds, over the judged trials that report it.
func Millis(b store.Batch) *float64 {
	return Mean(b.Trials, func(t store.Summary) (float64, bool) {
		return float64(t.Latency) / float64(time.Millisecond), t.Verdict != windtunnel.Invalid && t.Latency > 0
	})
}

// Growth returns a figure's change as a share of what it was, or nil if that cannot be said.
func Growth(before, after *float64) *float64 {
	if before == nil || after == nil || *before == 0 {
		return nil
	}
	return new(*after / *before - 1)
}

// Signed shows a growth as a percentage with its sign. One that rounds to nothing is "+0%".
func Signed(growth float64) string { return fmt.Sprintf("%+d%%", int64(math.Round(100*growth))) }

// FirstWith returns the batch's first trial with the given verdict, or the zero value.
func FirstWith(b store.Batch, verdict windtunnel.Verdict) store.Summary {
	if i := slices.IndexFunc(b.Trials, func(t store.Summary) bool { return t.Verdict == verdict }); i >= 0 {
		return b.Trials[i]
	}
	return store.Summary{}
}

// Culprit returns the first trial that shows why a batch is no pass. It is the zero value if none does.
func Culprit(b store.Batch) store.Summary {
	if b.Verdict == windtunnel.Invalid {
		return FirstWith(b, windtunnel.Invalid)
	}
	return FirstWith(b, windtunnel.Fail)
}

// Finding says why a batch is no pass: for an INVALID one, what broke.
func Finding(b store.Batch) string {
	path := Culprit(b).Path
	if problem := b.Incomplete(); problem != "" || path == "" {
		return display.Cap(problem, 200)
	}
	score, err := store.LoadScore(path)
	if err != nil {
		return err.Error()
	}
	layer, detail := FirstFault(score)
	return fmt.Sprintf("%s: %s", layer, display.Cap(detail, 200))
}

// FirstFault returns the first layer that decided against a trial, and the first line of
// its message, with those that the line introduces.
func FirstFault(s windtunnel.Score) (layer windtunnel.Layer, line string) {
	layers := windtunnel.Layers()
	if layer = layers[max(0, slices.IndexFunc(layers, s.Against))]; s.Verdict == windtunnel.Invalid {
		layer = windtunnel.Integrity
	}
	line, rest, _ := strings.Cut(s.Layer(layer).Detail, "\n")
	for more := range strings.Lines(rest) {
		if !strings.HasPrefix(more, "  ") && !strings.HasPrefix(more, "- ") && !strings.HasPrefix(more, "+ ") || len(line) > 200 {
			break
		}
		if !strings.HasSuffix(line, ":") {
			line += ";"
		}
		line += " " + strings.TrimSpace(more)
	}
	return layer, line
}
