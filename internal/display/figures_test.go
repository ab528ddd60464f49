package display_test

import (
	"testing"

	"github.com/windtunnel/windtunnel/internal/display"
)

func TestNoSumButZeroIsShownAsZero(t *testing.T) {
	for usd, want := range map[float64]string{
		0: "$0.00", 1234.567: "$1234.57", 0.5: "$0.50", 0.99999: "$1.00", 0.012: "$0.012", 0.00123456: "$0.001235", 2e-9: "$0.000000002",
	} {
		if got := display.USD(usd); got != want {
			t.Errorf("%v is shown as %s, want %s", usd, got, want)
		}
	}
}
