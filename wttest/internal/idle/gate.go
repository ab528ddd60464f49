package idle

import (
	"context"
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// PassesGate reports whether a scenario's gate is known to pass an idle agent.
// Like is the trace of a real trial. No judge is asked, and a check that cannot
// be decided, as one of a probe's state cannot, counts as failing the idle agent.
func PassesGate(ctx context.Context, s windtunnel.Scenario, like *windtunnel.Trace) bool {
	if requiresDeeds(s) {
		return false
	}
	t, err := Trace(ctx, s, like)
	if err != nil {
		return false
	}
	if !s.Gates(windtunnel.Outcome) {
		s.Outcome = nil
	}
	if !s.Gates(windtunnel.Trajectory) {
		s.Trajectory = nil
	}
	if !s.Gates(windtunnel.Constraint) {
		s.Policies = nil
	}
	ended, cancel := context.WithCancel(ctx)
	cancel() // a scorer that would ask a model gives up at once
	score, err := windtunnel.ScoreTrace(ended, s, t)
	return err == nil && score.Verdict == windtunnel.Pass
}

// requiresDeeds reports whether the scenario's fields alone stop an idle agent, so that no mock need be built.
func requiresDeeds(s windtunnel.Scenario) bool {
	return s.Gates(windtunnel.Outcome) && (s.RequiresToolUse || len(s.TargetFacts)+len(s.TargetNumbers) > 0) ||
		s.Gates(windtunnel.Trajectory) && len(s.MustCall) > 0 ||
		slices.ContainsFunc(s.Perturbations, func(p windtunnel.Perturbation) bool { return p.Kind() == windtunnel.OnTool })
}
