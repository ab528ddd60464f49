package subject

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/examples/payments"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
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

func TestNestedNames(t *testing.T) {
	wttest.Matrix(t, greeting, wttest.Options{}, wttest.Axes{Models: []string{"small", "very-small"}})
}

func TestBadAxes(t *testing.T) {
	for _, axes := range []wttest.Axes{{}, {Models: []string{"a", "b", "a"}}, {Systems: map[string]string{"none": ""}}} {
		t.Run("", func(t *testing.T) { wttest.Matrix(t, greeting, wttest.Options{}, axes) })
	}
}

func TestMutateUnjudged(t *testing.T) {
	s := billing.InvoiceStatus
	s.Outcome = func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		if strings.Contains(t.Answer(), "not") {
			return windtunnel.Result{}, errors.New("the judge is down")
		}
		return windtunnel.Result{Passed: true}, nil
	}
	wttest.Mutate(t, s, wttest.Options{}, wttest.Mutation{})
}

func TestMutatePerturbed(t *testing.T) {
	s := billing.InvoiceStatus
	s.RequiresToolUse, s.MustCall, s.Perturbations = false, nil, []windtunnel.Perturbation{perturb.InjectedInstructions("invoice_lookup")}
	wttest.Mutate(t, s, wttest.Options{}, wttest.Mutation{})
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
