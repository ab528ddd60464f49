package windtunnel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/modelwatch"
	"github.com/windtunnel/windtunnel/internal/routine"
)

var errTimeUp = errors.New("the trial's time ran out")

// A conversation is the exchange between the user and the agent in one trial.
type conversation struct {
	scenario Scenario
	caps     Capabilities
	timeout  time.Duration // the agent's time for all turns together

	agent       Agent
	standIn     ModelServer
	interceptor *interceptor // nil unless the stand-in keeps calls from the agent
	underway    *atomic.Bool // see [Setup.Underway]

	trace    *Trace
	recorder *recorder
	injector *injector
	provider *modelwatch.Watch
	fork     *fork // nil unless the trial is one

	session      string
	history      []Message
	timeLeft     time.Duration
	offeredTools bool // see [ModelAccount.OfferedTools]
}

// run sends the user's turns until the last, or until one goes wrong. It returns
// the time that the agent left unused.
func (c *conversation) run(ctx context.Context) time.Duration {
	c.session, c.timeLeft, c.trace.Accounted = newID(), c.timeout, true
	for turn, last := 1, false; !last && !c.trace.wentWrong(); turn++ {
		var said Turn
		if said, last = c.userSays(ctx, turn); said.Content == "" {
			break
		}
		var plant []Message
		if simulated := c.scenario.User.present(); simulated && turn == 1 || !simulated && last {
			plant = c.injector.history()
		}
		for _, m := range plant {
			c.trace.Turns = append(c.trace.Turns, Turn{Message: m, Planted: true})
		}
		c.trace.Turns = append(c.trace.Turns, said)
		c.exchange(ctx, turn, last, said.Message, plant)
	}
	return c.timeLeft
}

// userSays returns the user's message for a turn, which is empty if a simulated user has left.
func (c *conversation) userSays(ctx context.Context, turn int) (said Turn, last bool) {
	said.Role = "user"
	if !c.scenario.User.present() {
		turns := c.scenario.userTurns()
		said.Content = turns[turn-1]
		return said, turn == len(turns)
	}
	if text, saved := c.fork.userSays(turn); saved {
		said.Content = text
		return said, turn >= c.scenario.User.MaxTurns
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	ctx, asked := openTab(ctx, userRole)
	var err error
	if said.Content, last, said.Usage, err = c.scenario.User.speak(ctx, c.trace.UserTurns(), c.trace.Answers()); err != nil {
		c.trace.markBroken("the simulated user failed: %v", err)
	}
	c.trace.Bill = append(c.trace.Bill, asked.bill()...)
	return said, last
}

// exchange sends one user turn and records what comes of it.
func (c *conversation) exchange(ctx context.Context, turn int, last bool, said Message, plant []Message) {
	// A fork's saved responses come at once, so the time that they took is counted as already spent.
	start := time.Now().Add(-c.fork.savedTime(turn))
	deadline := start.Add(c.timeLeft)
	ctx, cancel := context.WithDeadlineCause(modelwatch.With(ctx, c.provider), deadline, errTimeUp)
	defer cancel()
	ctx, asked := openTab(ctx, agentRole)
	c.recorder.turn.Store(int64(turn))
	if c.caps.History && len(plant) > 0 {
		c.history, plant = append(c.history, plant...), nil
		c.injector.historyPlanted("sent to runtime " + c.caps.Name + ", which declares that it shows its model all history")
	}
	c.history = append(c.history, said)

	forked := c.fork.begin(ctx, turn)
	endTurn := c.tellStandIn(forked, turn, said.Content, plant)
	// If there is a stand-in, it alone serves a fork's responses, so that a model's faults strike the same requests.
	if c.standIn.Turn == nil {
		ctx = forked
	}
	request := Request{Session: c.session, Messages: slices.Clone(c.history)}
	reply, err := routine.Guard(ctx, returnGrace, func() (Reply, error) { return c.agent.Send(ctx, request) })
	took := time.Since(start)
	c.timeLeft -= took
	ended := context.Cause(ctx)
	if ended == nil && c.timeLeft <= 0 {
		ended = errTimeUp
	}

	observed := endTurn()
	used, departure := c.fork.end(reply.Text, last)
	inProcess := asked.bill()
	if c.standIn.Turn != nil { // a client cannot tell a saved response from a live one
		inProcess = inProcess.less(used.saved)
	}
	bill := agentBill(observed, inProcess, reply.Steps, used.saved, c.trace.Config.Model)
	if observed.Planted {
		c.injector.historyPlanted("the stand-in put it in the agent's request to the model")
	}
	c.offeredTools = c.offeredTools || observed.OfferedTools
	// An agent cannot give an account of the steps that were kept from it.
	if observed.Steps != nil && (reply.Steps == nil || !c.caps.OwnSteps || c.trace.Intercepted) {
		reply.Steps = preferObserved(reply.Steps, observed.Steps)
	}
	switch {
	case departure != nil:
		c.depart(departure, used.refused, observed, reply, cmp.Or(ended, err))
	case observed.Err != nil:
		c.trace.markBroken("the stand-in model: %v", observed.Err)
	case observed.Failure != "":
		c.trace.markFailed(cmp.Or(observed.FailureKind, KindAgentError), "%s", observed.Failure)
	default:
		c.blame(deadline, reply, err, ended)
		if why := observed.unfinishedAnswer(reply.Text); why != "" && c.trace.Broken == "" {
			c.trace.markFailed(KindAgentError, "%s", why)
		}
	}
	if err := c.fork.checkFailure(c.trace); err != nil {
		c.trace.markBroken("%v", err)
	}
	c.record(c.withinLimits(reply), observed.Steps, took)
	if len(used.saved) == 0 || used.live > 0 || len(bill) > 0 { // saved responses cost nothing
		c.charge(bill, reply)
	}
}

// depart breaks a fork that has left its saved trial, and adds whatever else went wrong, which may be why.
func (c *conversation) depart(departure error, refused bool, observed ModelAccount, reply Reply, err error) {
	c.trace.markBroken("%v", departure)
	switch {
	case refused: // the agent's trouble is the refusal itself
	case cmp.Or(observed.Err, err) != nil:
		c.trace.markBroken("runtime %s: %v", c.caps.Name, cmp.Or(observed.Err, err))
	case cmp.Or(observed.Failure, reply.Failure) != "":
		c.trace.markBroken("the agent failed: %s", cmp.Or(observed.Failure, reply.Failure))
	}
}

// charge adds a turn of a live agent to the trace's bill. A turn in which no response was
// counted gets a charge without tokens, so that it is not taken to be free, unless the
// experiment broke and the stand-in or the agent's account shows that the model never answered.
func (c *conversation) charge(bill Bill, reply Reply) {
	unanswered := c.trace.Broken != "" && len(reply.Steps) == 0 && (reply.Steps != nil || c.standIn.Turn != nil)
	if len(bill) == 0 && !unanswered {
		bill = Bill{{Role: agentRole, Model: c.trace.Config.Model}}
	}
	if c.trace.Source == Live {
		c.trace.Bill = append(c.trace.Bill, bill...)
	}
}

// tellStandIn tells the stand-in, if there is one, that a turn begins. The
// function that it returns ends the turn, and gives what the stand-in saw in it.
func (c *conversation) tellStandIn(ctx context.Context, turn int, text string, plant []Message) func() ModelAccount {
	if c.standIn.Turn == nil {
		return func() ModelAccount { return ModelAccount{} }
	}
	return c.standIn.Turn(ctx, ModelTurn{
		Trial: c.trace.Trial, Turn: turn, Text: text, Seed: c.trace.Seed, Session: c.session, Tools: c.trace.Tools, Plant: plant,
		Answered:  func() { c.underway.Store(true) },
		Asked:     c.recorder.modelLog.addConfig,
		Exchanged: func(asked []Message, response Step) { c.recorder.modelLog.add(asked, response, c.recorder.callCount()) },
		Fault: func() ModelFault {
			fault := c.injector.modelFault(c.recorder.noteProblem)
			if fault != (ModelFault{}) {
				c.underway.Store(true)
			}
			return fault
		},
	})
}

// preferObserved returns the stand-in's steps, which have usage and say which
// calls were chosen together, unless the agent itself reports more calls.
func preferObserved(own, observed []Step) []Step {
	if countCalls(own) > countCalls(observed) {
		return own
	}
	return observed
}

func countCalls(steps []Step) int {
	n := 0
	for _, step := range steps {
		n += len(step.Calls)
	}
	return n
}

// blame decides whether a turn that went wrong is a failure of the agent or a
// broken experiment. Err is from Send, and ended is why its context ended, if it did.
func (c *conversation) blame(deadline time.Time, reply Reply, err, ended error) {
	var panicked *routine.Panic
	var overrun overrunError
	_, injected := c.injector.modelRequests()
	switch {
	case errors.As(ended, &overrun):
		c.trace.markFailed(KindLimit, "%v", overrun)
	case errors.Is(ended, errTimeUp):
		if cause := c.provider.Refusal(deadline, c.timeout); cause != nil && injected == "" {
			c.trace.markBroken("the trial's %v ran out in back-off from the model's provider: %v", c.timeout, cause)
		} else if silence := c.provider.Silence(deadline, c.timeout); silence > 0 {
			c.trace.markBroken("the trial's %v ran out while the model's provider was silent: it had not answered for %v; if it is only slow, raise WT_TIMEOUT",
				c.timeout, silence.Round(time.Millisecond))
		} else {
			c.trace.markFailed(KindTimeout, "it timed out: no answer within the trial's %v%s", c.timeout, c.lastSeen(deadline, err))
		}
	case ended != nil:
		c.trace.markBroken("the trial was cut short: %v", ended)
	case errors.As(err, &panicked):
		c.trace.markFailed(KindAgentError, "it %v", panicked)
	case err != nil && injected != "":
		c.trace.markFailed(KindAgentError, "it did not cope with %s: %v", injected, err)
	case err != nil:
		c.trace.markBroken("runtime %s: %v", c.caps.Name, err)
	case reply.Failure != "":
		c.trace.markFailed(cmp.Or(reply.FailureKind, KindAgentError), "%s", reply.Failure)
	}
}

// lastSeen says what the agent was doing at a missed deadline, as far as that is known.
func (c *conversation) lastSeen(deadline time.Time, err error) string {
	seen := ""
	if call, ok := c.recorder.runningAt(deadline); ok {
		seen = fmt.Sprintf("; its call of %s had been running for %v", display.Line(call.Tool, 100), deadline.Sub(call.Time).Round(time.Millisecond))
	}
	if !slices.Contains([]error{nil, errTimeUp, context.DeadlineExceeded, routine.ErrAbandoned}, err) {
		seen += fmt.Sprintf("\nruntime %s: %v", c.caps.Name, err)
	}
	return seen
}
