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
func (p plan) verdictLine(b windtunnel.Batch) string {
	parts := []string{fmt.Sprintf("%s: %d of %s passed", b.Verdict, b.Passed, display.Plural(b.Planned, "trial"))}
	switch {
	case b.Verdict == windtunnel.Invalid:
		parts = append(parts, whyInvalid(b)...)
	case isSequential(b.Scenario): // the usual interval does not hold for trials that stop on their results
		parts = append(parts, fmt.Sprintf("that %s the stated reliability (%s)", map[bool]string{true: "meets", false: "misses"}[b.Verdict.Passed()], b.Scenario.Reliability))
	case b.Source != windtunnel.Replayed:
		low, high := stats.Wilson(b.Passed, b.Ran())
		parts[0] += fmt.Sprintf(" (%.0f%%, 95%% interval %.0f-%.0f%%)", 100*float64(b.Passed)/float64(b.Ran()), 100*low, 100*high)
	}
	switch rate := b.Scenario.MinPassRate; {
	case b.Verdict == windtunnel.Invalid || b.Failed == 0 || isSequential(b.Scenario):
	case p.settings.inSuite:
		parts = append(parts, "the suite decides")
	case rate == 0 || rate == 1:
		parts = append(parts, "every trial must pass")
	default:
		parts = append(parts, fmt.Sprintf("%.4g%% must pass", 100*rate))
	}
	if redone := slices.DeleteFunc(slices.Clone(b.Trials), func(t windtunnel.Trial) bool { return !t.Trace.Redo }); len(redone) > 0 {
		parts = append(parts, strconv.Itoa(len(redone))+" redone")
	}
	parts = append(parts, display.Duration(b.Elapsed)+", "+spending(b.Usage(), b.Bill()))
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
		reasons = append(reasons, fmt.Sprintf("%d could not be judged (%s: %s)", b.Invalid, trialName(b.Scenario, first.Trace.Trial, b.Planned), cause))
	}
	if isSequential(b.Scenario) {
		reasons = append(reasons, "the stated reliability is undecided")
	} else if b.Ran() < b.Planned {
		reasons = append(reasons, fmt.Sprintf("only %d ran, and a verdict needs them all", b.Ran()))
	}
	if b.Broken != "" {
		reasons = append(reasons, b.Broken)
	}
	return reasons
}

// isSequential reports whether a scenario's trials run until its Reliability is decided.
func isSequential(s windtunnel.Scenario) bool { return s.Reliability.MaxTrials() > 0 }

// trialName names a trial's subtest, as wide as the highest number that the batch can reach.
func trialName(s windtunnel.Scenario, number, planned int) string {
	return display.TrialName(number, max(planned, s.Reliability.MaxTrials()))
}

// spending gives the agent's tokens, and the cost if prices were asked for or saved.
func spending(u windtunnel.Usage, bill windtunnel.Bill) string {
	if usd, _ := bill.USD(); len(bill) == 0 || usd == 0 && getenv("WT_PRICES") == "" {
		return tokens(u)
	}
	return tokens(u) + ", " + bill.String()
}

func tokens(u windtunnel.Usage) string {
	if u.Total() == 0 {
		return "no tokens reported"
	}
	return fmt.Sprintf("%d tokens (%d in, %d out)", u.Total(), u.InputTokens, u.OutputTokens)
}
