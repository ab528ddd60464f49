package wttest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// errNoSeam reports a runtime whose model cannot be replaced.
var errNoSeam = errors.New("has no seam at which to script its model")

// prepareScripted is [prepare] for runs on a scripted model. With no agent
// chosen, it takes the built-in loop. Its traces go under selftest/.
func prepareScripted(t *testing.T, s windtunnel.Scenario, o Options) plan {
	t.Helper()
	o.Fallback = runtimes.Loop(nil) // it gets its model at its seam
	if needsStandIn(drawOf(s, nil), windtunnel.CapabilitiesOf(o.Fallback)) {
		o.Fallback = runtimes.OpenAI()
	}
	p := newPlan(t, s, o).withoutModelSettings(o)
	p.requireSelected(t)
	p = p.drawn(t)
	p.requireWellWritten(t)
	if p.scenario.User.Model != nil {
		fatalf(t, "scenario %q has a model play the user, and a self-test reaches no live model; self-test a copy that has UserTurns in place of User", s.Name)
	}
	p.options.Store = openStore(t).SelfTests()
	return p
}

// withoutModelSettings drops what the environment says about the model, and
// the budgets: neither concerns a script.
func (p plan) withoutModelSettings(o Options) plan {
	p.options.Config, p.settings.TokenBudget, p.settings.binaryBudget, p.settings.budgetUSD = o.Config, 0, 0, 0
	return p
}

// runScript runs one trial of a plan from [prepareScripted], on a fresh agent
// whose model gives the steps. An error says that the script was not sound, so
// the trial's verdict says nothing of the gate. The trial is zero if none ran.
func (p plan) runScript(t *testing.T, label string, steps []windtunnel.Step) (windtunnel.Trial, error) {
	sc := &script{steps: steps}
	p, err := p.onScript(sc)
	if err != nil {
		return windtunnel.Trial{}, err
	}
	p.options.Label, p.options.Test = label, testID(t)
	trial, err := p.runOnce(t)
	if err != nil {
		return trial, err
	}
	return trial, sc.checkPlayed(trial)
}

// runOnce runs a single trial. The error is for a batch that broke outside it.
func (p plan) runOnce(t *testing.T) (trial windtunnel.Trial, err error) {
	p.options.Trials, p.scenario.Reliability = 1, windtunnel.Reliability{}
	batch, err := p.runBatch(t, nil)
	if err == nil && batch.Broken != "" {
		err = errors.New(batch.Broken)
	}
	if len(batch.Trials) > 0 {
		trial = batch.Trials[0]
	}
	return trial, err
}

// onScript returns the plan with its model replaced: in process where that can
// deliver the scenario, else by a stand-in.
func (p plan) onScript(sc *script) (plan, error) {
	caps := windtunnel.CapabilitiesOf(p.options.Runtime)
	seam, hasSeam := p.options.Runtime.(windtunnel.ModelSeam)
	switch {
	case caps.StandIn && (!hasSeam || p.options.Intercept || needsStandIn(p.scenario, caps)):
		p.options.StandIn = sc.standIn()
	case hasSeam && p.options.Intercept:
		return p, fmt.Errorf("runtime %s %w and intercept its calls (WT_INTERCEPT); that takes Capabilities.StandIn", caps.Name, errNoSeam)
	case hasSeam:
		p.options.Runtime, p.options.StandIn = scriptedRuntime{seam.WithModel(sc.respond)}, windtunnel.StandIn{}
		if !needsStandIn(p.scenario, caps) { // else the trial must say that nothing can deliver the scenario
			p.options.StandIn = sc.observer()
		}
	default:
		return p, fmt.Errorf("runtime %s %w; a service gets one if the test starts it (WT_SERVICE), "+
			"and any runtime by declaring Capabilities.StandIn, or by implementing windtunnel.ModelSeam", caps.Name, errNoSeam)
	}
	return p, nil
}

// A scriptedRuntime marks its traces as scripted, whatever the seam declares.
type scriptedRuntime struct{ windtunnel.Runtime }

func (r scriptedRuntime) Capabilities() windtunnel.Capabilities {
	caps := windtunnel.CapabilitiesOf(r.Runtime)
	caps.Scripted, caps.StandIn = true, true // the stand-in is [script.observer]
	return caps
}

// A script is a model's responses for one trial, and a count of their use.
type script struct {
	steps []windtunnel.Step
	asked atomic.Int64
	turn  atomic.Pointer[windtunnel.ModelTurn] // the latest, if the script plays at a seam

	mu       sync.Mutex
	requests []string // the texts that the model has been sent
}

func (sc *script) noteRequest(text string) {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	sc.requests = append(sc.requests, text)
}

// takeRequests returns what the model was sent since it was last called.
func (sc *script) takeRequests() (texts []string) {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	texts, sc.requests = sc.requests, nil
	return texts
}

func (sc *script) respond(_ context.Context, request windtunnel.ModelRequest) (windtunnel.Step, error) {
	for _, m := range request.Messages {
		sc.noteRequest(m.Content)
	}
	n := int(sc.asked.Add(1))
	if n > len(sc.steps) {
		return windtunnel.Step{}, sc.ranOut()
	}
	if turn := sc.turn.Load(); turn != nil {
		turn.Exchanged(request.Messages, sc.steps[n-1])
	}
	return sc.steps[n-1], nil
}

// observer returns a stand-in with no address. It is the way by which a script
// that plays at a seam tells the trial what the model was shown.
func (sc *script) observer() windtunnel.StandIn {
	server := windtunnel.ModelServer{Turn: func(_ context.Context, turn windtunnel.ModelTurn) func() windtunnel.ModelAccount {
		sc.turn.Store(&turn)
		return func() windtunnel.ModelAccount { return windtunnel.ModelAccount{} }
	}}
	return windtunnel.StandIn{Source: windtunnel.Scripted, Start: func(context.Context) (windtunnel.ModelServer, error) { return server, nil }}
}

func (sc *script) ranOut() error {
	return fmt.Errorf("the script ran out after %s; each user turn must end in a step without calls", display.Plural(len(sc.steps), "step"))
}

func (sc *script) standIn() windtunnel.StandIn {
	standIn := mockmodel.Script(sc.steps...)
	start := standIn.Start
	standIn.Start = func(ctx context.Context) (windtunnel.ModelServer, error) {
		server, err := start(wire.WithRequestLog(ctx, sc.noteRequest))
		if err != nil {
			return server, err
		}
		begin := server.Turn
		server.Turn = func(ctx context.Context, turn windtunnel.ModelTurn) func() windtunnel.ModelAccount {
			end := begin(ctx, turn)
			return func() windtunnel.ModelAccount {
				account := end()
				sc.asked.Add(int64(len(account.Steps)))
				return account
			}
		}
		return server, nil
	}
	return standIn
}

// checkPlayed says why a trial did not play the script as written, or returns nil.
func (sc *script) checkPlayed(trial windtunnel.Trial) error {
	asked, failure := int(sc.asked.Load()), trial.Trace.Failure
	lost := slices.IndexFunc(trial.Trace.Witnessed, func(c windtunnel.Call) bool { return c.Shown != nil && c.Shown.Lost })
	switch {
	case asked > len(sc.steps): // an agent may hide that
		return sc.ranOut()
	case trial.Score.Verdict == windtunnel.Invalid:
		return fmt.Errorf("the trial is INVALID: %s", trial.Score.Integrity.Detail)
	case asked == 0:
		return errors.New(strings.TrimSpace("the script was never asked: the agent must reach its model through the stand-in or the seam\n" + failure))
	case lost >= 0:
		c := trial.Trace.Witnessed[lost]
		return fmt.Errorf("a result of %s never reached the model, and a script goes on whatever it is shown\nserved: %s\narrived in its place: %s",
			display.Line(c.Tool, 100), display.Line(exactjson.Text(c.Result), 400), describeShown(c))
	case trial.Trace.FailureKind == windtunnel.KindLimit || strings.Contains(failure, "step limit"):
		// A script may loop on purpose. An agent that sets no FailureKind can say so in these words.
	case failure != "":
		return agentBrokeError(failure)
	case asked < len(sc.steps):
		return fmt.Errorf("the agent used only %d of the script's %d steps; a step without calls ends a user turn", asked, len(sc.steps))
	}
	return nil
}

// An agentBrokeError is a failure of the agent itself, which fails under any gate.
type agentBrokeError string

func (e agentBrokeError) Error() string {
	return "the agent itself broke, which says nothing of the gate: " + string(e)
}
