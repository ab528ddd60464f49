// Package wttest runs scenarios as ordinary Go tests.
//
// Start with [Run]. It runs a scenario's trials as subtests, one for each layer
// of each trial and one for the verdict:
//
//	TestInvoiceStatus/trial_01/outcome
//	TestInvoiceStatus/trial_01/trajectory
//	TestInvoiceStatus/trial_01/constraint
//	TestInvoiceStatus/trial_01/integrity
//	TestInvoiceStatus/verdict
//
// [RunFiles] does the same for scenarios that are written as YAML files.
//
// [RunSuite] is for an agent that does not pass every trial: it sets a list of
// scenarios against a baseline.
//
// The environment chooses the agent and how hard to test it:
//
//	WT_RUNTIME=openai WT_MODEL=small WT_TRIALS=10 go test ./windtunnel/...
//
// docs/reference.md lists every variable.
package wttest

import (
	"regexp"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/scenariofile"
)

// Options say how to run a scenario. The zero value leaves all to the environment.
type Options struct {
	// Runtime is the agent under test. It wins over WT_RUNTIME.
	Runtime windtunnel.Runtime
	// Fallback is used when neither Runtime nor WT_RUNTIME names an agent. With
	// none at all the test skips, or fails where CI is set. There, a run on the
	// Fallback is warned of.
	Fallback windtunnel.Runtime
	// Config holds the agent's settings. WT_MODEL, WT_TEMPERATURE and
	// WT_SYSTEM_PROMPT_FILE fill in what it leaves out.
	Config windtunnel.Config
	// ModelMode says whether the agent's model is live, which is the default,
	// recorded or replayed. WT_MODEL_MODE wins.
	ModelMode ModelMode
	// ReplayIgnore matches text that may differ between a recorded request and
	// a replayed one, such as today's date in a system prompt.
	ReplayIgnore []*regexp.Regexp
	// StandIn takes the place of the agent's model provider, whatever the mode.
	// Package mockmodel makes them.
	StandIn windtunnel.StandIn
	// Intercept is for an agent whose tools are functions inside it: the stand-in
	// runs the model's calls on the scenario's mocks, and the functions never run.
	// See [windtunnel.Options.Intercept]. WT_INTERCEPT=1 turns it on too, and no variable turns it off.
	Intercept bool

	// Trials is how many times to run the scenario: by default 1, or in a replay
	// all that were recorded. WT_TRIALS wins. A scenario with a Reliability
	// ignores both, and runs until that is decided.
	Trials int
	// Parallel is how many trials run at once: by default 4 if the runtime's
	// agents are independent, else 1. In [RunAll] it is for all scenarios
	// together, and by default 16. WT_PARALLEL wins.
	Parallel int
	// Timeout is the agent's time for one trial: 2m by default. WT_TIMEOUT wins.
	Timeout time.Duration
	// Label names the variant in saved runs: by default the runtime's name and
	// the model. WT_LABEL wins.
	Label string
	// TokenBudget starts no further trial once this call has used that many
	// tokens, which leaves the batch INVALID. WT_TOKEN_BUDGET does the same for
	// the whole test binary.
	TokenBudget int
	// AllowWarnings has the codes of warnings that are meant, such as
	// "universe_divergence". They are not shown, and do not fail under WT_STRICT.
	AllowWarnings []string
	// Named holds the scorers and tool servers, written in Go, that scenario files may name.
	Named scenariofile.Named

	spent     *meter  // shared by the batches of one call
	inSuite   bool    // a suite's gate decides on failed trials
	inGroup   bool    // the test is one of the subtests of a list, a matrix or a sweep
	drawnFrom *uint64 // the seed of a sweep whose cases come from a generated scenario
}

// Run runs a scenario's trials as subtests of t, saves them, and returns the
// batch. The test fails unless the verdict is PASS or PASS_WITH_VARIANCE. Under
// WT_STRICT a warning fails it too.
//
// Under WT_FORK or WT_WHY only the scenario of that saved trial runs, and
// others skip. WT_WHY returns an empty batch.
func Run(t *testing.T, s windtunnel.Scenario, o Options) windtunnel.Batch {
	t.Helper()
	if label := getenv("WT_RESCORE"); label != "" {
		return rescore(t, s, o, label)
	}
	return prepare(t, s, o).execute(t)
}

// RunAll runs each scenario as [Run] does, in a subtest of the scenario's name,
// and returns the batches of those that ran, in the order of the list.
//
// Scenarios run at the same time where trials can: if the runtime's agents are
// independent, or Parallel is above 1. One with a Probe runs alone.
func RunAll(t *testing.T, scenarios []windtunnel.Scenario, o Options) []windtunnel.Batch {
	t.Helper()
	requireDistinct(t, scenarios)
	return batchesOf(runTogether(t, scenarios, o))
}

func requireDistinct(t *testing.T, scenarios []windtunnel.Scenario) {
	t.Helper()
	if len(scenarios) == 0 {
		fatalf(t, "the list of scenarios is empty")
	}
	seen := map[string]bool{}
	for _, s := range scenarios {
		if seen[s.Name] {
			fatalf(t, "two scenarios are named %q", s.Name)
		}
		seen[s.Name] = true
	}
}
