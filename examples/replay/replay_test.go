package replay_test

import (
	"testing"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

func TestInvoiceStatus(t *testing.T) {
	wttest.Run(t, billing.InvoiceStatus, wttest.Options{
		Runtime:   runtimes.OpenAI(),
		Config:    windtunnel.Config{Model: "smollm3", Temperature: new(0.6)},
		ModelMode: wttest.Replay,
		Trials:    3,
	})
}
