package payments_test

import (
	"os"
	"testing"

	"github.com/windtunnel/windtunnel/examples/payments"
	"github.com/windtunnel/windtunnel/wttest"
)

func TestHastyAgentOnACalmDay(t *testing.T) {
	wttest.Run(t, payments.Checkout, wttest.Options{Runtime: payments.Hasty})
}

// This one is red, so it runs only on request:
//
//	SHOW_BUG=1 go test ./examples/payments
func TestHastyAgentUnderFaults(t *testing.T) {
	if os.Getenv("SHOW_BUG") == "" {
		t.Skip("set SHOW_BUG=1 to see the sweep catch the double charge")
	}
	wttest.Sweep(t, payments.Checkout, wttest.Options{Runtime: payments.Hasty})
}

func TestMendedAgentUnderFaults(t *testing.T) {
	wttest.Sweep(t, payments.Checkout, wttest.Options{Runtime: payments.Mended})
}
