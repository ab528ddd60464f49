package billing_test

import (
	"testing"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/wttest"
)

// This runs on a scripted model unless WT_RUNTIME names an agent:
//
//	WT_RUNTIME=openai WT_MODEL=<model> go test -v ./examples/billing
func TestInvoiceStatus(t *testing.T) {
	wttest.Run(t, billing.InvoiceStatus, wttest.Options{Trials: 3, Fallback: runtimes.Script(billing.GoodSteps...)})
}
