package billing_test

import (
	"testing"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/wttest"
)

// This tests the scenario's own checks, on a scripted model.
func TestInvoiceStatusGate(t *testing.T) {
	wttest.SelfTest(t, billing.InvoiceStatus, wttest.Options{})
}
