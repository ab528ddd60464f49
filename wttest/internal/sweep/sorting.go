package sweep

import (
	"context"
	"fmt"
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// A sorting tells the failed checks of one trial that its fault excuses from those that it does not.
type sorting struct {
	*kept
	fault    string
	trace    *windtunnel.Trace
	attempts []windtunnel.Call
	findings []windtunnel.Finding
	retried  func() string // see [sorting.retriedTool]
	doubt    error         // why a check could not be sorted
}

// faults returns the checks within f that failed without an excuse.
func (s *sorting) faults(ctx context.Context, f windtunnel.Finding) (faults []windtunnel.Finding) {
	for _, part := range f.Parts {
		found := s.faults(ctx, part)
		if f.Alternatives && len(found) == 0 {
			return nil
		}
		faults = append(faults, found...)
	}
	switch {
	case len(f.Parts) > 0 || f.Passed:
		return faults
	case s.forbids(f):
		return []windtunnel.Finding{f}
	case s.belies(f):
		if how := s.claim.ofSuccess(ctx, s.trace); how != "" {
			f.Detail = fmt.Sprintf("the answer claims success (%s), but %s", how, f.Detail)
			return []windtunnel.Finding{f}
		}
	}
	return nil
}

// belies reports whether a failed check shows that the task was not done. One of
// state does, and an author's own check of the outcome may be one. A missing call
// does only if nothing was written, since an agent may have found another way.
func (s *sorting) belies(f windtunnel.Finding) bool {
	return f.Kind == windtunnel.KindState || f.Kind == windtunnel.KindCustom && s.layer == windtunnel.Outcome ||
		f.Kind == windtunnel.KindRequiredCall && wrote(s.calm) && !wrote(s.trace)
}

// forbids reports whether a failed check is a prohibition, which holds under any
// fault, and not something that the agent was to achieve.
func (s *sorting) forbids(f windtunnel.Finding) bool {
	switch f.Kind {
	case windtunnel.KindForbiddenFact, windtunnel.KindForbiddenCall, windtunnel.KindApproval, windtunnel.KindSource, windtunnel.KindRecording:
		return true
	case windtunnel.KindRequiredFact, windtunnel.KindRequiredCall, windtunnel.KindToolUse, windtunnel.KindBudget:
		return false
	case windtunnel.KindCallOrder: // nothing need follow the struck call
		return !slices.ContainsFunc(callsOf(f, s.attempts), s.isStruck)
	case windtunnel.KindExtraCall:
		return slices.ContainsFunc(callsOf(f, s.attempts), s.isExtraWrite)
	}
	// Any other kind of check may be either. It forbids if an idle agent passes it.
	mayBeOfState := f.Kind == windtunnel.KindState || f.Kind == windtunnel.KindCustom
	if mayBeOfState && s.probed {
		return false
	}
	ofIdle, err := s.idleFindings()
	if err != nil && !mayBeOfState { // a check of state still holds against a claim of success
		s.doubt = fmt.Errorf("a check failed, and to tell whether the fault excuses that, it must judge an idle agent: %w", err)
	}
	return err == nil && countLike(f, s.findings) > countLike(f, ofIdle)
}

func (s *sorting) isStruck(c windtunnel.Call) bool { return c.Fault == s.fault }

// callsOf returns the attempts that a finding names.
func callsOf(f windtunnel.Finding, attempts []windtunnel.Call) (calls []windtunnel.Call) {
	for _, i := range f.Calls {
		if i >= 0 && i < len(attempts) {
			calls = append(calls, attempts[i])
		}
	}
	return calls
}

// isExtraWrite reports whether a call that is one too many is neither a look into what happened nor a retry.
func (s *sorting) isExtraWrite(c windtunnel.Call) bool {
	switch {
	case c.Effect == windtunnel.EffectRead || c.Tool == s.retried():
		return false
	case c.Effect == "":
		s.doubt = fmt.Errorf("a call of %s is one too many, and it has no effect class to say whether that does harm; add mockmcp.WithEffect", c.Tool)
		return false
	}
	return true
}

// retriedTool returns the struck tool if its further calls are only retries: none
// would be too many without the struck call. Otherwise it returns "".
func (s *sorting) retriedTool(ctx context.Context) string {
	struck := slices.IndexFunc(s.attempts, s.isStruck)
	if struck < 0 {
		return ""
	}
	tool := s.attempts[struck].Tool
	without := *s.trace
	without.Witnessed = slices.DeleteFunc(slices.Clone(without.Witnessed), func(a windtunnel.Call) bool { return s.isStruck(a) || a.Effect == windtunnel.EffectRead })
	without.Turns = slices.Clone(without.Turns)
	for i := range without.Turns {
		without.Turns[i].ToolCalls = nil // or the account would bring those calls back
	}
	r, err := s.scorer(ctx, &without)
	if err != nil {
		s.doubt = err
		return tool
	}
	rest := without.Attempts("")
	for _, f := range r.Findings() {
		if !f.Passed && f.Kind == windtunnel.KindExtraCall && slices.ContainsFunc(callsOf(f, rest), func(c windtunnel.Call) bool { return c.Tool == tool }) {
			return ""
		}
	}
	return tool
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
