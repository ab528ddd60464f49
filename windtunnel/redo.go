package windtunnel

import (
	"fmt"
	"slices"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/secret"
)

// keptTrials returns the trials of [Options.Redo] that do not run again.
func (p *plan) keptTrials() []Trial {
	if p.options.Redo == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.options.Redo.Trials), func(t Trial) bool { return t.Score.Verdict == Invalid })
}

// checkRedo says why the plan cannot finish [Options.Redo]: a batch is one experiment,
// so all its trials must have the same agent, task and checks.
func (p *plan) checkRedo() error {
	earlier := p.options.Redo
	switch {
	case earlier == nil:
		return nil
	case earlier.Broken != "" && !earlier.Stopped:
		return fmt.Errorf("the batch cannot be finished, since any of its trials may be unsound (%s); run it anew", earlier.Broken)
	}
	parts := [][3]any{
		{"runtime", earlier.Agent, p.batch.Agent},
		{"model", earlier.Model, p.batch.Model},
		{"model source", earlier.Source, p.batch.Source},
		{"reliability", earlier.Scenario.Reliability, p.scenario.Reliability},
		{"least pass rate", earlier.Scenario.MinPassRate, p.scenario.MinPassRate},
	}
	for _, trial := range p.keptTrials() {
		if why := mismatch(p.scenario, trial.Trace); why != "" {
			return fmt.Errorf("the batch cannot be finished: %s; run it anew", why)
		}
		parts = append(parts,
			[3]any{"settings", settingsOf(trial.Trace.Config), settingsOf(p.options.Config)},
			[3]any{"system prompt", trial.Trace.Config.System, p.options.Config.System},
			[3]any{"checks", checksOf(trial.Score.Scenario), checksOf(p.scenario)})
	}
	for _, part := range parts {
		if then, now := fmt.Sprint(part[1]), fmt.Sprint(part[2]); !secret.Same(now, then) {
			return fmt.Errorf("the batch cannot be finished: it ran with the %s %s, and this run has %s; use the same, or run it anew",
				part[0], display.Quote(then, 300), display.Quote(now, 300))
		}
	}
	return nil
}

func settingsOf(c Config) string {
	number := func(v *float64) any {
		if v == nil {
			return "unset"
		}
		return *v
	}
	return fmt.Sprintf("temperature %v, top_p %v, max tokens %d, max steps %d, effort %s",
		number(c.Temperature), number(c.TopP), c.MaxTokens, c.MaxSteps, c.ReasoningEffort)
}

// checksOf describes those of a scenario's checks that a saved score has.
func checksOf(s Scenario) string {
	var policies []string
	for _, p := range s.Policies {
		policies = append(policies, p.Name)
	}
	gated := slices.DeleteFunc(Layers(), func(l Layer) bool { return !s.Gates(l) })
	return fmt.Sprintf("facts %v %v, never %v; calls %v (needed %v, in order %v), never %v; policies %v; gate %v",
		s.TargetFacts, s.TargetNumbers, s.ForbiddenFacts, s.MustCall, s.RequiresToolUse, s.OrderMatters, s.ForbiddenCalls, policies, gated)
}
