// Written by wtgen import, and yours to edit. IMPORTED.md says what is left to do.

package refund_test

import (
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// outcome says what a correct answer is. Every check must pass. A check of your
// own is a func(context.Context, *windtunnel.Trace) (windtunnel.Result, error).
func outcome() windtunnel.Scorer {
	return scorers.AllOf(
		scorers.Stated("already refunded", "already been refunded", "RF-301"),
		scorers.NeverStated("RF-377"),
	)
}
