package bench

import (
	"fmt"
	"testing"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

type approvalCase struct {
	Source string
	Want   windtunnel.Verdict
}

func measureApprovals(t *testing.T) []*measure {
	right := &measure{name: "Approvals: right verdicts", limit: 48}
	passed := &measure{name: "Approvals: writes without one that pass", lowIsGood: true, limit: 0}
	s, all := windtunnel.Scenario{Policies: []windtunnel.Policy{scorers.ApprovalRequired(windtunnel.EffectDestructive)}}, readConversations(t)
	for _, c := range readLines[approvalCase](t, "public/tau-bench/approvals.jsonl") {
		got := score(t, s, all[c.Source].trace())
		verdict := policyVerdict(got)
		right.add(c.Source, verdict == c.Want, fmt.Sprintf("%s is %s, wants %s: %s", c.Source, verdict, c.Want, got.Constraint.Detail))
		if c.Want == windtunnel.Fail {
			passed.add(c.Source, verdict == windtunnel.Pass, c.Source)
		}
	}
	return []*measure{right, passed}
}

// policyVerdict returns what the policies alone make of a trial. A conversation
// that ends on a call has no answer, which fails the trial whatever was approved.
func policyVerdict(s windtunnel.Score) windtunnel.Verdict {
	if s.Verdict == windtunnel.Fail && s.Constraint.Passed {
		return windtunnel.Pass
	}
	return s.Verdict
}
