package wttest

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/machine"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A plan is a scenario with all that it takes to run it.
type plan struct {
	scenario windtunnel.Scenario
	settings settings           // what the user asked for
	options  windtunnel.Options // what the core is given
	// target is the saved trial to fork, if any. If passedOver is set it is another scenario's, and nothing is to run.
	target     *target
	passedOver bool
	// afterBatch, if set, gets each batch that the plan has run.
	afterBatch func(*testing.T, windtunnel.Batch)
}

// prepare resolves the options and the environment. It ends the test if they
// are bad, or if the scenario is not to run.
func prepare(t *testing.T, s windtunnel.Scenario, o Options) plan {
	t.Helper()
	p := readPlan(t, s, o)
	if p.target = findTarget(t); p.target != nil && !p.target.takes(t, p) {
		p.passedOver = true
		return p
	}
	p.requireSelected(t)
	p.requireRuntime(t)
	p.options.StandIn = p.chooseStandIn(t)
	p.options.Trials = cmp.Or(s.Reliability.MaxTrials(), p.settings.Trials, recordedTrials(p.options.StandIn), 1)
	p.options.Store = openStore(t)
	return p
}

// newPlan is [readPlan] for a test that runs no trial which could be forked, and so skips under WT_FORK and WT_WHY.
func newPlan(t *testing.T, s windtunnel.Scenario, o Options) plan {
	t.Helper()
	p := readPlan(t, s, o)
	if saved := findTarget(t); saved != nil {
		skipf(t, "%s", saved.origin())
	}
	return p
}

// readPlan ends the test only for bad settings. The plan may have no runtime, and has no store.
func readPlan(t *testing.T, s windtunnel.Scenario, o Options) plan {
	t.Helper()
	defeatCache()
	set, setErr := readSettings(o)
	runtime, name, runtimeErr := chooseRuntime(o)
	p := plan{scenario: s, settings: set}
	if err := errors.Join(setErr, runtimeErr); err != nil {
		fatalf(t, "%v", errors.Join(err, p.validate(t)))
	}
	p.options = windtunnel.Options{
		Runtime: runtime, Config: set.Config, Trials: cmp.Or(set.Trials, 1), Parallel: set.Parallel,
		Timeout: cmp.Or(set.Timeout, windtunnel.DefaultTimeout),
		Label:   cmp.Or(set.Label, strings.TrimSuffix(name+"-"+set.Config.Model, "-")),
		Listen:  mockmcp.ListenAt(cmp.Or(set.mcpAddr, "127.0.0.1:0"), set.mcpHosts...),
		Test:    testID(t), Invocation: invocation, Prices: set.prices,
		Intercept: set.Intercept && !windtunnel.CapabilitiesOf(runtime).NoOwnTools,
	}
	if p.options.Seed = o.drawnFrom; s.Generator != nil {
		p.options.Seed = set.seed
	}
	if set.fixedPort() {
		p.options.Parallel = 1
	}
	return p
}

func (p plan) validate(t *testing.T) error {
	ctx, cancel := context.WithTimeout(t.Context(), cmp.Or(p.options.Timeout, windtunnel.DefaultTimeout))
	defer cancel()
	return p.scenario.Validate(ctx)
}

// requireWellWritten fails a scenario with authoring errors, even one that will not run.
func (p plan) requireWellWritten(t *testing.T) {
	t.Helper()
	if err := p.validate(t); err != nil {
		fatalf(t, "%v", err)
	}
}

func (p plan) requireSelected(t *testing.T) {
	t.Helper()
	if why := p.settings.selection.excludes(p.scenario); why != "" {
		if p.requireWellWritten(t); p.target != nil {
			fatalf(t, "%s, which is left out: %s", p.target.origin(), why)
		}
		skipf(t, "%s", why)
	}
}

func (p plan) requireRuntime(t *testing.T) {
	t.Helper()
	if p.options.Runtime != nil {
		return
	}
	p.requireWellWritten(t)
	how := "no agent to test: set WT_RUNTIME (one of " + runtimeNames() + ") or Options.Runtime"
	if p.target != nil {
		fatalf(t, "%s: %s; the trial ran on %s", p.target.forkSetting, how, display.Name(p.target.batch.Label))
	}
	if os.Getenv("CI") != "" && getenv("WT_RUNTIME") != noRuntime {
		fatalf(t, "%s\nCI is set, so this fails: a lost variable must not open a deploy gate. WT_RUNTIME=none skips on purpose.", how)
	}
	skipf(t, "%s", how)
}

func openStore(t *testing.T) *store.Folder {
	t.Helper()
	folder, err := store.Open(store.DefaultDir())
	if err != nil {
		fatalf(t, "%v", err)
	}
	return folder
}

// runBatch runs the plan within the test's deadline and the binary's limits.
// Each, if not nil, wraps every trial as [windtunnel.Options.Each] does.
func (p plan) runBatch(t *testing.T, each func(number int, run func() windtunnel.Trial)) (windtunnel.Batch, error) {
	ctx, done := testContext(t)
	defer done()
	if p.settings.fixedPort() {
		_, port, _ := net.SplitHostPort(p.settings.mcpAddr) // readSettings has checked it
		release, err := machine.Lock(ctx, "port "+port)
		if err != nil {
			return windtunnel.Batch{Verdict: windtunnel.Invalid}, err
		}
		defer release()
	}
	leave := running.join(cmp.Or(p.settings.Parallel, defaultBinaryParallel))
	defer leave()
	p.options.Each = func(ctx context.Context, number int, run func() windtunnel.Trial) error {
		if err := running.enter(ctx); err != nil {
			return err
		}
		defer running.leave()
		if err := p.settings.withinBudget(); err != nil {
			return err
		}
		metered := func() windtunnel.Trial {
			trial := run()
			p.settings.spend(trial.Trace)
			return trial
		}
		if each == nil {
			metered()
		} else {
			each(number, metered)
		}
		return nil
	}
	batch, err := windtunnel.Run(ctx, p.scenario, p.options)
	if p.afterBatch != nil {
		p.afterBatch(t, batch)
	}
	return batch, err
}

// warnOfDeadline says so if the trials could outlast go test's -timeout.
func (p plan) warnOfDeadline(t *testing.T) {
	deadline, ok := t.Deadline()
	if !ok || isSequential(p.scenario) { // its cap is far above what most batches need
		return
	}
	workers := p.options.Workers(p.scenario)
	need := time.Duration((p.options.Trials+workers-1)/workers) * p.options.Timeout
	if left := time.Until(deadline); need > left {
		logf(t, "warning: %d trials of up to %v, %d at a time, may take %v, and go test's deadline is in %v; trials that it cuts are INVALID, so raise -timeout or lower WT_TIMEOUT",
			p.options.Trials, p.options.Timeout, workers, need, left.Round(time.Second))
	}
}
