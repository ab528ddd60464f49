package wttest

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest/internal/idle"
)

const strictNote = "WT_STRICT is set, so a warning fails the test"

// warn shows each warning once, unless its code is allowed. Under WT_STRICT any that is shown fails t.
func (set settings) warn(t *testing.T, warnings []string) {
	shown := map[string]bool{}
	for _, w := range warnings {
		if code, _, _ := strings.Cut(w, ":"); !shown[w] && !slices.Contains(set.AllowWarnings, code) {
			shown[w] = true
			attr(t, "warning", code)
			logf(t, "warning: %s", display.Line(w, 1000))
		}
	}
	if set.strict && len(shown) > 0 {
		errorf(t, "%s; if it is meant, put its code in Options.AllowWarnings", strictNote)
	}
}

// idleWarnings says so if the gate passes an idle agent.
func (p plan) idleWarnings(t *testing.T, trials []windtunnel.Trial) []string {
	if !p.passesIdleAgent(t, trials) {
		return nil
	}
	return []string{fmt.Sprintf("idle_gate: an agent that calls nothing and only says %q would pass this scenario; "+
		"add what it must say or do, or set AllowSilence if doing nothing is right", idle.Answer)}
}

// passesIdleAgent tries the gate on an idle agent, if it has passed a real one.
// A scorer of the author's own may cost money or count its calls, so it is shown
// a made-up trace only in a strict run.
func (p plan) passesIdleAgent(t *testing.T, trials []windtunnel.Trial) bool {
	i := slices.IndexFunc(trials, func(trial windtunnel.Trial) bool { return trial.Score.Verdict == windtunnel.Pass })
	if i < 0 {
		return false
	}
	s := drawOf(p.scenario, trials[i].Trace)
	if s.AllowSilence {
		return false
	}
	score := trials[i].Score
	findings := slices.Concat(score.Outcome.Findings, score.Trajectory.Findings, score.Constraint.Findings)
	hasOwnScorer := slices.ContainsFunc(findings, func(f windtunnel.Finding) bool { return f.Kind == windtunnel.KindCustom })
	return (p.settings.strict || !hasOwnScorer) && idle.PassesGate(t.Context(), s, trials[i].Trace)
}

// fallbackWarnings says so if Options.Fallback runs in CI, where a variable may have been lost.
func (set settings) fallbackWarnings() []string {
	if set.Runtime != nil || getenv("WT_RUNTIME") != "" || os.Getenv("CI") == "" {
		return nil
	}
	return []string{"fallback: CI is set and WT_RUNTIME is not, so Options.Fallback ran in place of your agent; WT_RUNTIME=none runs it on purpose"}
}

// replayWarnings says so if the plan leaves some of a recording's trials out.
func (p plan) replayWarnings() []string {
	if recorded := recordedTrials(p.options.StandIn); recorded > p.options.Trials && !isSequential(p.scenario) {
		return []string{fmt.Sprintf("partial_replay: only %d of the %d recorded trials were played, and the others may fail; leave the number of trials unset to play them all",
			p.options.Trials, recorded)}
	}
	return nil
}
