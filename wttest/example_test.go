package wttest_test

import (
	"os"
	"testing"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/examples/payments"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

func ExampleRun() {
	_ = func(t *testing.T) { // func TestInvoiceStatus(t *testing.T)
		// WT_RUNTIME chooses the agent. Without it, a scripted model runs.
		wttest.Run(t, billing.InvoiceStatus, wttest.Options{Trials: 5, Fallback: runtimes.Script(billing.GoodSteps...)})
	}
}

func ExampleRunAll() {
	_ = func(t *testing.T) { // func TestDesk(t *testing.T)
		wttest.RunAll(t, []windtunnel.Scenario{billing.InvoiceStatus, payments.Checkout}, wttest.Options{Trials: 5, TokenBudget: 200_000})
	}
}

func ExampleRunSuite() {
	_ = func(t *testing.T) { // func TestDesk(t *testing.T)
		scenarios := []windtunnel.Scenario{billing.InvoiceStatus, payments.Checkout}
		wttest.RunSuite(t, scenarios, wttest.Options{Trials: 5}, wttest.Suite{Baseline: "baseline.json"})
	}
}

func ExampleSelfTest() {
	_ = func(t *testing.T) { // func TestInvoiceGate(t *testing.T)
		wttest.SelfTest(t, billing.InvoiceStatus, wttest.Options{})
	}
}

func ExampleMatrix() {
	_ = func(t *testing.T) { // func TestInvoiceMatrix(t *testing.T)
		wttest.Matrix(t, billing.InvoiceStatus, wttest.Options{Trials: 10}, wttest.Axes{
			Models:       []string{"small", "large"},
			Temperatures: []float64{0, 0.7},
		})
	}
}

func ExampleSweep() {
	_ = func(t *testing.T) { // func TestCheckoutUnderFaults(t *testing.T)
		wttest.Sweep(t, payments.Checkout, wttest.Options{Runtime: payments.Mended})
	}
}

func ExampleMutate() {
	_ = func(t *testing.T) { // func TestInvoiceMutants(t *testing.T)
		wttest.Mutate(t, billing.InvoiceStatus, wttest.Options{}, wttest.Mutation{Strict: true})
	}
}

func ExampleModelMode() {
	_ = func(t *testing.T) { // func TestInvoiceOffline(t *testing.T)
		// WT_MODEL_MODE=record makes the recording.
		wttest.Run(t, billing.InvoiceStatus, wttest.Options{Runtime: runtimes.OpenAI(), ModelMode: wttest.Replay})
	}
}

func ExampleRegister() {
	// In an init function or TestMain. WT_RUNTIME=desk then chooses it.
	wttest.Register("desk", runtimes.Command("python3 desk.py"))
}

func ExampleMain() {
	_ = func(m *testing.M) { // func TestMain(m *testing.M)
		// With WT_STRICT=1, a filter that selects no scenario now fails the run.
		os.Exit(wttest.Main(m))
	}
}
