package sweep

import (
	"context"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest/internal/idle"
)

// A kept is a scenario's Outcome or Trajectory scorer, of which only some checks
// hold under a fault. A scorer cannot be taken apart, so it runs whole and its
// findings are sorted afterwards.
type kept struct {
	layer  windtunnel.Layer
	scorer windtunnel.Scorer
	calm   *windtunnel.Trace
	claim  claimReader
	probed bool // a probe has some of the state, so the state that an idle agent leaves is not known
	// idleFindings returns what the scorer finds of an idle agent, if it can judge one.
	idleFindings func() ([]windtunnel.Finding, error)
}

// keep prepares a layer's scorer. It returns nil if there is none, or if the layer decides nothing.
func keep(ctx context.Context, s windtunnel.Scenario, layer windtunnel.Layer, calm windtunnel.Trial) *kept {
	k := &kept{layer: layer, scorer: s.Outcome, calm: calm.Trace, claim: newClaimReader(s, calm), probed: s.Probe.Capture != nil}
	if layer == windtunnel.Trajectory {
		k.scorer = withOrder(s)
	}
	if k.scorer == nil || !s.Gates(layer) {
		return nil
	}
	k.idleFindings = sync.OnceValues(func() ([]windtunnel.Finding, error) {
		t, err := idle.Trace(ctx, s, calm.Trace)
		if err != nil {
			return nil, err
		}
		if k.probed { // so that a check of the probe does not keep the other checks from being judged
			for name, state := range calm.Trace.Observations {
				if _, ofMock := t.Observations[name]; !ofMock {
					t.Observations[name] = state
				}
			}
		}
		r, err := routine.Guard(ctx, 0, func() (windtunnel.Result, error) { return k.scorer(ctx, t) })
		return r.Findings(), err
	})
	return k
}

// withOrder returns the scenario's Trajectory, joined with what OrderMatters asks.
func withOrder(s windtunnel.Scenario) windtunnel.Scorer {
	if !s.OrderMatters {
		return s.Trajectory
	}
	var calls []scorers.Pattern
	for _, tool := range s.MustCall {
		calls = append(calls, scorers.Call(tool))
	}
	if s.Trajectory == nil {
		return scorers.CallsInOrder(calls...)
	}
	return scorers.AllOf(s.Trajectory, scorers.CallsInOrder(calls...))
}

// under returns the scorer for a fault. It fails an agent only for what the fault does not excuse.
func (k *kept) under(fault string) windtunnel.Scorer {
	if k == nil {
		return nil
	}
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		r, err := k.scorer(ctx, t)
		if err != nil || r.Passed {
			return r, err
		}
		whole := windtunnel.Finding{Parts: r.Findings()}
		if r.Finding != nil && !r.Finding.Passed && len(r.Finding.Parts) > 0 {
			whole = *r.Finding
		}
		s := &sorting{kept: k, fault: fault, trace: t, attempts: t.Attempts(""), findings: r.Findings()}
		s.retried = sync.OnceValue(func() string { return s.retriedTool(ctx) })
		faults := s.faults(ctx, whole)
		if len(faults) == 0 {
			f := &windtunnel.Finding{Kind: windtunnel.KindPerturbation, Passed: true}
			return windtunnel.Result{Passed: true, Detail: "the fault excuses what was left undone", Finding: f}, s.doubt
		}
		var details []string
		for _, f := range faults {
			details = append(details, f.Detail)
		}
		return windtunnel.Result{Detail: strings.Join(details, "\n"), Finding: &windtunnel.Finding{Parts: faults}}, nil
	}
}
