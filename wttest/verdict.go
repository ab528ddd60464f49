package wttest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/stats"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// verdictLine sums a batch up.
func verdictLine(b windtunnel.Batch) string {
	parts := []string{fmt.Sprintf("%s: %d of %s passed", b.Verdict, b.Passed, display.Plural(b.Planned, "trial"))}
	switch {
	case b.Verdict == windtunnel.Invalid:
		parts = append(parts, whyInvalid(b)...)
	case b.Source != windtunnel.Replayed:
		low, high := stats.Wilson(b.Passed, b.Ran())
		parts[0] += fmt.Sprintf(" (%.0f%%, 95%% interval %.0f-%.0f%%)", 100*float64(b.Passed)/float64(b.Ran()), 100*low, 100*high)
	}
	switch rate := b.Scenario.MinPassRate; {
	case b.Verdict == windtunnel.Invalid || b.Failed == 0:
	case rate == 0 || rate == 1:
		parts = append(parts, "every trial must pass")
	default:
		parts = append(parts, fmt.Sprintf("%.4g%% must pass", 100*rate))
	}
	parts = append(parts, display.Duration(b.Elapsed)+", "+tokens(b.Usage()))
	if b.Source != windtunnel.Live {
		parts = append(parts, string(b.Source)+" model")
	}
	return strings.Join(parts, "; ")
}

func whyInvalid(b windtunnel.Batch) []string {
	var reasons []string
	if b.Failed > 0 {
		reasons = append(reasons, strconv.Itoa(b.Failed)+" failed")
	}
	if i := slices.IndexFunc(b.Trials, func(t windtunnel.Trial) bool { return t.Score.Verdict == windtunnel.Invalid }); i >= 0 {
		first := b.Trials[i]
		cause, _, _ := strings.Cut(first.Score.Integrity.Detail, "\n")
		reasons = append(reasons, fmt.Sprintf("%d could not be judged (%s: %s)", b.Invalid, display.TrialName(first.Trace.Trial, b.Planned), cause))
	}
	if b.Ran() < b.Planned {
		reasons = append(reasons, fmt.Sprintf("only %d ran, and a verdict needs them all", b.Ran()))
	}
	if b.Broken != "" {
		reasons = append(reasons, b.Broken)
	}
	return reasons
}

func tokens(u windtunnel.Usage) string {
	if u.Total() == 0 {
		return "no tokens reported"
	}
	return fmt.Sprintf("%d tokens (%d in, %d out)", u.Total(), u.InputTokens, u.OutputTokens)
}
