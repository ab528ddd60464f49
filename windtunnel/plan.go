package windtunnel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// DefaultTimeout is the time that an agent has for one trial unless told otherwise.
const DefaultTimeout = 2 * time.Minute

// defaultParallel is modest because a local model queues requests, and the
// wait would count against the agent's time.
const defaultParallel = 4

// Options say how [Run] runs a scenario.
type Options struct {
	Runtime Runtime // required
	Config  Config
	// Trials is how many times to run the scenario. 0 means 1, or all that
	// the StandIn has recorded. A scenario's [Reliability] overrides it.
	Trials int
	// Parallel is how many trials run at once. 0 means 4 if the runtime's agents
	// are independent, else 1. With a [Probe] or an exclusive runtime it is always 1.
	Parallel int
	// Timeout is the agent's time for one trial. 0 means [DefaultTimeout].
	// Setting a trial up and scoring it may each take as long again.
	Timeout time.Duration
	// Label names the variant under test. Empty means the runtime's name and the model.
	Label string
	// Seed decides the draws of a scenario from [Generate], and is saved in each trace. Nil
	// means a random one. A redo, a replay and a fork keep the seed that their trials had.
	Seed *uint64

	// Listen serves the scenario's tools, and is required if it has any. Use mockmcp.Listen.
	Listen Listener
	// StandIn, if set, takes the place of the agent's model provider.
	StandIn StandIn
	// Intercept is for an agent whose tools are functions inside it. The StandIn runs
	// each call that the model asks for on the scenario's mock, and asks the model again, so
	// the agent's function never runs. Only a call of one of [Scenario.ExternalTools]
	// reaches the agent. Any other is refused, which makes the trial INVALID
	// unless a check forbids it.
	Intercept bool
	// Store, if set, keeps the traces and scores.
	Store Store
	// Prices, if set, give each trial's [Bill] its costs.
	Prices Prices
	// Redo, if set, is an earlier batch of this scenario and agent, to be finished. Its
	// trials that passed or failed stay, and those that were INVALID or never ran are
	// run. It keeps its id, its label and its number of trials, and must be saved where
	// it was before. It is an error if the agent, the task or the checks have changed:
	// to tell, the trials that stay are scored again, without asking any judge. It is also
	// an error if an INVALID trial failed a check, since a redo would hide that.
	Redo *Batch
	// Fork, if set, is a saved trial to run again. In each trial the model's first ForkAfter
	// responses are served from it, while the agent and the tools run for real. Then the model
	// takes over. A trial in which the agent or a tool does otherwise than they did is INVALID.
	// It needs the built-in loop, or a StandIn of package mockmodel. Forks are no
	// samples, so the batch is Narrowed, and the scenario's Reliability does not apply.
	Fork      *Trace
	ForkAfter int

	// Test, Narrowed and Invocation are saved in each trace's [BatchRef].
	Test       string
	Narrowed   bool
	Invocation string
	// Each, if set, is called for every trial, from several goroutines at once.
	// It calls run once, or not at all to leave the trial out. An error stops
	// the batch, which is then INVALID for that reason.
	Each func(ctx context.Context, number int, run func() Trial) error
}

// Workers returns how many of a scenario's trials will run at once.
func (o Options) Workers(s Scenario) int {
	s, _ = s.Draw(orZero(o.Seed), 1) // Run reports an error
	caps := CapabilitiesOf(o.Runtime)
	n := o.Parallel
	if n == 0 && caps.Independent {
		n = defaultParallel
	}
	if s.Probe.present() || caps.Exclusive != nil {
		n = 1
	}
	return max(1, min(n, cmp.Or(s.Reliability.MaxTrials(), o.Trials)))
}

func (o Options) check(s Scenario, caps Capabilities) error {
	switch {
	case o.Runtime == nil:
		return errors.New("Options.Runtime is not set")
	case o.Trials < 0 || o.Parallel < 0 || o.Timeout < 0:
		return fmt.Errorf("Options.Trials (%d), Parallel (%d) and Timeout (%v) must not be negative", o.Trials, o.Parallel, o.Timeout)
	case o.Listen == nil && len(s.Tools) > 0:
		return errors.New("the scenario has tools, so Options.Listen must be set; use mockmcp.Listen")
	case o.StandIn.Start != nil && !caps.StandIn:
		return fmt.Errorf("runtime %s does not reach its model through a stand-in, so the model cannot be scripted, recorded or replayed", caps.Name)
	case o.Intercept && !caps.NoOwnTools && !caps.StandIn:
		return fmt.Errorf("runtime %s does not reach its model through a stand-in, so its calls cannot be intercepted (WT_INTERCEPT); "+
			"a service must be started by the test (WT_SERVICE), and Go code needs runtimes.WithStandIn and Setup.Model", caps.Name)
	case o.Intercept && !caps.NoOwnTools && o.StandIn.Start == nil:
		return errors.New("Options.Intercept needs a StandIn; use mockmodel.PassThrough")
	case s.Files != nil && !caps.Files:
		return fmt.Errorf("the scenario has Files, and runtime %s does not work in a folder; use a command, a service that the test starts, or runtimes.WithFiles", caps.Name)
	}
	return nil
}

// A plan is what all trials of a batch have in common. It does not change once they start.
type plan struct {
	written  Scenario // as the author wrote it
	scenario Scenario // the same, or if that is generated, one of its draws
	options  Options  // with the defaults filled in
	system   string   // the system prompt that the options came with
	caps     Capabilities
	tools    []Tool
	batch    Batch     // as much of it as is known before any trial runs
	began    time.Time // in a redo, later than the batch's start
}

// newPlan returns a plan even with an error, which says that the first draw could not be built.
func newPlan(written Scenario, o Options) (*plan, error) {
	caps := CapabilitiesOf(o.Runtime)
	if o.Seed = o.seed(written); o.Fork != nil {
		o.Narrowed, written.Reliability = true, Reliability{}
	}
	s, err := written.Draw(orZero(o.Seed), o.drawNumber(1))
	if o.Trials == 0 && o.StandIn.Trials != nil {
		o.Trials = o.StandIn.Trials()
	}
	o.Trials, o.Timeout = cmp.Or(o.Trials, 1), cmp.Or(o.Timeout, DefaultTimeout)
	o.Intercept = o.Intercept && !caps.NoOwnTools
	if o.Label == "" {
		o.Label = caps.Name
		if o.Config.Model != "" {
			o.Label += "-" + o.Config.Model
		}
	}
	if o.Each == nil {
		o.Each = func(_ context.Context, _ int, run func() Trial) error { run(); return nil }
	}
	source := cmp.Or(o.StandIn.Source, Live)
	if caps.Scripted {
		source = Scripted
	}
	ref := BatchRef{ID: newID(), Test: o.Test, Started: time.Now(), Planned: o.Trials, Narrowed: o.Narrowed, Invocation: o.Invocation}
	if s.Reliability.stated() {
		ref.Planned, o.Trials = 1, s.Reliability.MaxTrials()
		if o.StandIn.Trials != nil && o.StandIn.Trials() > 0 { // past its end a recording starts over, which is no evidence
			o.Trials = min(o.Trials, o.StandIn.Trials())
		}
	}
	if o.Redo != nil {
		if ref, o.Label = o.Redo.BatchRef, o.Redo.Label; !s.Reliability.stated() {
			o.Trials = ref.Planned
		}
	}
	p := &plan{written: written, options: o, system: o.Config.System, caps: caps, began: time.Now(), batch: Batch{
		BatchRef: ref, Scenario: s, Agent: caps.Name, Label: o.Label, Model: o.Config.Model, Source: source,
	}}
	p.setScenario(s)
	return p, err
}

func (p *plan) setScenario(s Scenario) {
	if p.scenario = s; !p.caps.OwnPrompt {
		p.options.Config.System = cmp.Or(p.system, s.System)
	}
}
