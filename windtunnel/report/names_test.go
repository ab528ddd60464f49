package report_test

import (
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
)

func TestAVariableThatEqualsANameLeavesItInAReport(t *testing.T) {
	runs := testkit.ScanRuns(t,
		batch{Scenario: named("tracking"), Label: "candidate", Trials: "PF"},
		batch{Scenario: named("tracking"), Label: "baseline", Trials: "PP"})
	t.Setenv("PARTITION_KEY", "tracking")
	t.Setenv("CACHE_KEY", "candidate")
	for _, format := range formats {
		t.Run(format, func(t *testing.T) { testkit.Holds(t, written(t, runs, format), "tracking", "candidate", "!masked") })
	}
}
