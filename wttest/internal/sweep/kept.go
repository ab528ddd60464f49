package sweep

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest/internal/idle"
)

// A kept is a scenario's Outcome or Trajectory scorer, of which only some checks
// hold under a fault. A scorer cannot be taken apart, so it runs whole and its
// findings are sorted afterwards.
type kept struct {
	scorer windtunnel.Scorer
	// idleFindings returns what the scorer finds of an idle agent, if it can judge one.
	idleFindings func() ([]windtunnel.Finding, error)
	// claimsSuccess is nil if the scorer does not judge the outcome.
	claimsSuccess func(context.Context, *windtunnel.Trace) bool
}

// keep prepares a layer's scorer. It returns nil if there is none, or if the layer decides nothing.
func keep(ctx context.Context, s windtunnel.Scenario, layer windtunnel.Layer, calm windtunnel.Trial) *kept {
	k := &kept{scorer: s.Trajectory}
	if layer == windtunnel.Outcome {
		k.scorer, k.claimsSuccess = s.Outcome, claimsSuccess(s, calm)
	}
	if k.scorer == nil || !s.Gates(layer) {
		return nil
	}
	k.idleFindings = sync.OnceValues(func() ([]windtunnel.Finding, error) {
		t, err := idle.Trace(ctx, s, calm.Trace)
		if err != nil {
			return nil, err
		}
		r, err := routine.Guard(ctx, 0, func() (windtunnel.Result, error) { return k.scorer(ctx, t) })
		return r.Findings(), err
	})
	return k
}

// under returns the scorer for a fault on a tool. It fails an agent only for
// what a fault does not excuse.
func (k *kept) under(struck string) windtunnel.Scorer {
	if k == nil {
		return nil
	}
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		r, err := k.scorer(ctx, t)
		if err != nil || r.Passed {
			return r, err
		}
		var faults []windtunnel.Finding
		var details []string
		findings := r.Findings()
		for _, f := range findings {
			switch {
			case f.Passed:
				continue
			case k.forbids(f, findings, t, struck):
			case isOfState(f) && k.claimsSuccess != nil && k.claimsSuccess(ctx, t):
				f.Detail = "the answer claims success, but " + f.Detail
			default:
				continue
			}
			faults, details = append(faults, f), append(details, f.Detail)
		}
		if len(faults) == 0 {
			f := &windtunnel.Finding{Kind: windtunnel.KindPerturbation, Passed: true}
			return windtunnel.Result{Passed: true, Detail: "the fault excuses what was left undone", Finding: f}, nil
		}
		return windtunnel.Result{Detail: strings.Join(details, "\n"), Finding: &windtunnel.Finding{Parts: faults}}, nil
	}
}

// isOfState reports whether a finding may be about the state, as that of an author's own scorer may.
func isOfState(f windtunnel.Finding) bool {
	return f.Kind == windtunnel.KindState || f.Kind == windtunnel.KindCustom
}

// forbids reports whether a failed check is a prohibition, which holds under any
// fault, and not something that the agent was to achieve.
func (k *kept) forbids(f windtunnel.Finding, all []windtunnel.Finding, t *windtunnel.Trace, struck string) bool {
	switch f.Kind {
	case windtunnel.KindForbiddenFact, windtunnel.KindForbiddenCall, windtunnel.KindCallOrder,
		windtunnel.KindApproval, windtunnel.KindSource, windtunnel.KindRecording:
		return true
	case windtunnel.KindRequiredFact, windtunnel.KindRequiredCall, windtunnel.KindToolUse, windtunnel.KindBudget:
		return false
	case windtunnel.KindExtraCall: // an agent may try the struck tool again, and may look into what happened
		attempts := t.Attempts("")
		return slices.ContainsFunc(f.Calls, func(i int) bool {
			return i >= 0 && i < len(attempts) && attempts[i].Tool != struck && attempts[i].Effect.AtLeast(windtunnel.EffectDraft)
		})
	}
	// Any other kind of check may be either. It forbids if an idle agent passes it.
	ofIdle, err := k.idleFindings()
	return err == nil && countLike(f, all) > countLike(f, ofIdle)
}

// countLike counts the failures of checks that want the same as f's.
func countLike(f windtunnel.Finding, findings []windtunnel.Finding) (n int) {
	for _, other := range findings {
		if !other.Passed && other.Kind == f.Kind && other.Want == f.Want {
			n++
		}
	}
	return n
}
