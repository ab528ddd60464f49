package subject

import (
	"os"
	"testing"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/examples/payments"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/wttest"
)

func TestSweepHasty(t *testing.T) {
	wttest.Sweep(t, payments.Checkout, wttest.Options{Runtime: payments.Hasty})
}

func TestSweepMended(t *testing.T) {
	wttest.Sweep(t, payments.Checkout, wttest.Options{Runtime: payments.Mended})
}

func TestSweepDeaf(t *testing.T) {
	wttest.Sweep(t, billing.InvoiceStatus, wttest.Options{Fallback: runtimes.Script(billing.GoodSteps...)})
}

func TestMutateLoose(t *testing.T) {
	s := billing.InvoiceStatus
	s.TargetFacts, s.RequiresToolUse, s.MustCall, s.ForbiddenCalls = [][]string{{"INV-1042"}}, false, nil, nil
	wttest.Mutate(t, s, wttest.Options{}, wttest.Mutation{Strict: os.Getenv("STRICT") != ""})
}

func TestMutateTight(t *testing.T) {
	s := billing.InvoiceStatus
	s.Outcome = scorers.SubstantiatedByTools()
	m := wttest.Mutation{Strict: true}
	if name := os.Getenv("ALLOW"); name != "" {
		s.Outcome, m.Allowed = nil, map[string]string{name: "any invoice will do"}
	}
	wttest.Mutate(t, s, wttest.Options{}, m)
}

func TestMatrix(t *testing.T) {
	wttest.Matrix(t, greeting, wttest.Options{}, wttest.Axes{
		Models: []string{"org/small"}, Temperatures: []float64{0, 0.7}, Systems: map[string]string{"warm": "Say hello.", "cold": "Say nothing."},
	})
}

// TestEdited is a scenario as its author changes it.
func TestEdited(t *testing.T) {
	s := greeting
	s.Prompt += os.Getenv("MORE_PROMPT")
	if fact := os.Getenv("FORBID"); fact != "" {
		s.TargetFacts, s.ForbiddenFacts = nil, []string{fact}
	}
	wttest.Run(t, s, wttest.Options{Trials: 2})
}
