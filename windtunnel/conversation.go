package windtunnel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/modelwatch"
	"github.com/windtunnel/windtunnel/internal/routine"
)

// maxReplyBytes is the most that an agent may say in one user turn, its account included.
const maxReplyBytes = 16 << 20

var errTimeUp = errors.New("the trial's time ran out")

// A conversation is the exchange between the user and the agent in one trial.
type conversation struct {
	*experiment
	session string
	history []Message
	left    time.Duration // of the agent's time
}

// converse runs the user's turns, and returns the time that the agent left unused.
func (e *experiment) converse(ctx context.Context) time.Duration {
	c := &conversation{experiment: e, session: newID(), left: e.o.Timeout}
	c.trace.Accounted = true
	for turn, last := 1, false; !last && c.trace.Failure == "" && c.trace.Broken == ""; turn++ {
		var said Turn
		if said, last = c.userSays(ctx, turn); said.Content == "" {
			break
		}
		var plant []Message
		if simulated := c.s.User.present(); simulated && turn == 1 || !simulated && last {
			for _, p := range c.s.Perturbations {
				plant = append(plant, p.history...)
			}
		}
		for _, m := range plant {
			c.trace.Turns = append(c.trace.Turns, Turn{Message: m, Planted: true})
		}
		c.trace.Turns = append(c.trace.Turns, said)
		c.exchange(ctx, turn, said.Message, plant)
	}
	if c.trace.Source == Replayed && c.trace.Failure == "" && c.trace.Broken == "" && c.bench.modelRequests() == 0 {
		c.broke("nothing was replayed: the agent never asked the stand-in, and may reach its model at another address")
	}
	return c.left
}

func (c *conversation) userSays(ctx context.Context, turn int) (said Turn, last bool) {
	said.Role = "user"
	if !c.s.User.present() {
		turns := c.s.userTurns()
		said.Content = turns[turn-1]
		return said, turn == len(turns)
	}
	ctx, cancel := context.WithTimeout(ctx, c.o.Timeout)
	defer cancel()
	var err error
	if said.Content, last, said.Usage, err = c.s.User.speak(ctx, c.trace.UserTurns(), c.trace.Answers()); err != nil {
		c.broke("the simulated user failed: %v", err)
	}
	return said, last
}

// exchange sends one user turn and records what comes of it.
func (c *conversation) exchange(ctx context.Context, turn int, said Message, plant []Message) {
	start := time.Now()
	deadline := start.Add(c.left)
	ctx, cancel := context.WithDeadlineCause(modelwatch.With(ctx, c.watch), deadline, errTimeUp)
	defer cancel()
	c.bench.setTurn(turn)
	if c.caps.History && len(plant) > 0 {
		c.history, plant = append(c.history, plant...), nil
		c.bench.planted("sent to runtime " + c.caps.Name + ", which declares that it shows its model all history")
	}
	c.history = append(c.history, said)

	endTurn := func() ModelAccount { return ModelAccount{} }
	if c.model.Turn != nil {
		underway := &c.witness.underway
		bench, log := c.bench, c.log
		endTurn = c.model.Turn(ctx, ModelTurn{
			Trial: c.trace.Trial, Turn: turn, Text: said.Content, Session: c.session, Tools: c.trace.Tools, Plant: plant,
			Answered:  func() { underway.Store(true) },
			Asked:     c.witness.asked.add,
			Exchanged: func(asked []Message, response Step) { log.add(asked, response, bench.callCount()) },
			Fault: func() ModelFault {
				fault := bench.modelFault()
				if fault != (ModelFault{}) {
					underway.Store(true)
				}
				return fault
			},
		})
	}
	agent, request := c.agent, Request{Session: c.session, Messages: slices.Clone(c.history)}
	reply, err := routine.Guard(ctx, returnGrace, func() (Reply, error) { return agent.Send(ctx, request) })
	took := time.Since(start)
	c.left -= took
	ended := context.Cause(ctx)
	if ended == nil && c.left <= 0 {
		ended = errTimeUp
	}

	account := endTurn()
	if account.Planted {
		c.bench.planted("the stand-in put it in the agent's request to the model")
	}
	if account.Steps != nil && (reply.Steps == nil || !c.caps.OwnSteps) {
		reply.Steps = preferAccount(reply.Steps, account.Steps)
	}
	switch {
	case account.Err != nil:
		c.broke("the stand-in model: %v", account.Err)
	case account.Failure != "":
		c.failed("%s", account.Failure)
	default:
		c.blame(deadline, reply, err, ended)
		if why := account.unfinishedAnswer(reply.Text); why != "" && c.trace.Broken == "" {
			c.failed("%s", why)
		}
	}
	c.record(c.limited(reply), took)
}

// preferAccount returns the stand-in's steps, which have usage and say which
// calls were chosen together, unless the agent owns up to more calls.
func preferAccount(own, observed []Step) []Step {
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

// blame decides whose fault it is that a turn went wrong, if it did.
func (c *conversation) blame(deadline time.Time, reply Reply, err, ended error) {
	var panicked *routine.Panic
	var overrun overrunError
	injected := c.bench.lastModelFault()
	switch {
	case errors.As(ended, &overrun):
		c.failed("%v", overrun)
	case errors.Is(ended, errTimeUp):
		if cause := c.watch.Refusal(deadline, c.o.Timeout); cause != nil && injected == "" {
			c.broke("the trial's %v ran out in back-off from the model's provider: %v", c.o.Timeout, cause)
		} else if silence := c.watch.Silence(deadline, c.o.Timeout); silence > 0 {
			c.broke("the trial's %v ran out while the model's provider was silent: it had not answered for %v; if it is only slow, raise WT_TIMEOUT",
				c.o.Timeout, silence.Round(time.Millisecond))
		} else {
			c.failed("it timed out: no answer within the trial's %v%s", c.o.Timeout, c.lastSeen(deadline, err))
		}
	case ended != nil:
		c.broke("the trial was cut short: %v", ended)
	case errors.As(err, &panicked):
		c.failed("it %v", panicked)
	case err != nil && injected != "":
		c.failed("it did not cope with %s: %v", injected, err)
	case err != nil:
		c.broke("runtime %s: %v", c.caps.Name, err)
	case reply.Failure != "":
		c.failed("%s", reply.Failure)
	}
}

// lastSeen says what the agent was doing at a missed deadline, as far as that is known.
func (c *conversation) lastSeen(deadline time.Time, err error) string {
	seen := ""
	if call, ok := c.bench.runningAt(deadline); ok {
		seen = fmt.Sprintf("; its call of %s had been running for %v", display.Line(call.Tool, 100), deadline.Sub(call.Time).Round(time.Millisecond))
	}
	if !slices.Contains([]error{nil, errTimeUp, context.DeadlineExceeded, routine.ErrAbandoned}, err) {
		seen += fmt.Sprintf("\nruntime %s: %v", c.caps.Name, err)
	}
	return seen
}

// limited fails an agent that floods, and keeps only the start of what it said.
func (c *conversation) limited(reply Reply) Reply {
	size := 0
	for _, step := range reply.Steps {
		size += len(step.Text)
		for _, call := range step.Calls {
			size += len(call.Name) + len(call.Args)
		}
	}
	switch {
	case max(size, len(reply.Text)) > maxReplyBytes:
		c.failed("its reply is over the limit of %d MiB", maxReplyBytes>>20)
	case max(len(reply.Steps)-1, countCalls(reply.Steps)) > maxCalls:
		c.failed("its account is over the limit of %d steps or calls", maxCalls)
	default:
		return reply
	}
	return Reply{Text: display.Cap(reply.Text, detailLimit)}
}

// record adds a reply to the trace, and to the history of later turns.
func (c *conversation) record(reply Reply, took time.Duration) {
	t := c.trace
	t.Accounted = t.Accounted && reply.Steps != nil
	answer := Turn{Message: Message{Role: "assistant", Content: reply.Text}, Latency: took}
	for i, step := range reply.Steps {
		m := Message{Role: "assistant", Content: step.Text, ToolCalls: slices.Clone(step.Calls), Opaque: step.Opaque}
		if i == len(reply.Steps)-1 && len(step.Calls) == 0 && (step.Text == reply.Text || step.Text == "") {
			answer.Step, answer.Usage, answer.Opaque = true, step.Usage, step.Opaque
			break
		}
		t.Turns = append(t.Turns, Turn{Message: m, Step: true, Usage: step.Usage})
		whole := len(step.Calls) > 0 && len(step.Results) == len(step.Calls)
		if whole {
			c.history = append(c.history, m)
		}
		for _, result := range step.Results {
			result.Role = "tool"
			t.Turns = append(t.Turns, Turn{Message: result})
			if whole {
				c.history = append(c.history, result)
			}
		}
	}
	t.Turns = append(t.Turns, answer)
	c.history = append(c.history, answer.Message)
}
