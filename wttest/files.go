package wttest

import (
	"slices"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/scenariofile"
)

// RunFiles runs the scenarios of the YAML files that fit a pattern, such as
// "scenarios/*.yaml", as [RunAll] does. A relative pattern is from the test's package.
// If no file fits, or any has a fault, the test fails before the first trial.
func RunFiles(t *testing.T, pattern string, o Options) []windtunnel.Batch {
	t.Helper()
	return RunAll(t, LoadFiles(t, pattern, o), o)
}

// SelfTestFiles runs [SelfTest] on each scenario of the files that has references. It skips if none has.
func SelfTestFiles(t *testing.T, pattern string, o Options) {
	t.Helper()
	scenarios := slices.DeleteFunc(LoadFiles(t, pattern, o), func(s windtunnel.Scenario) bool { return len(drawOf(s, nil).References) == 0 })
	if len(scenarios) == 0 {
		skipf(t, "no scenario in %s has references, so nothing tests their checks", pattern)
	}
	SelfTestAll(t, scenarios, o)
}

// LoadFiles is [scenariofile.Load] with Options.Named, and ends the test on an error.
// Give its result to [RunSuite], [Sweep] or [Mutate].
func LoadFiles(t *testing.T, pattern string, o Options) []windtunnel.Scenario {
	t.Helper()
	scenarios, err := scenariofile.Load(pattern, o.Named)
	if err != nil {
		fatalf(t, "%v", err)
	}
	return scenarios
}
