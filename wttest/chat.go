package wttest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"testing"

	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// chatScenario is the scenario of a trial whose one turn [plan.withAgent] takes over.
func chatScenario(name string) windtunnel.Scenario {
	return windtunnel.Scenario{Name: name, Prompt: "Begin.", TargetFacts: [][]string{{chatAnswer}}}
}

const chatAnswer = "examined"

// withAgent hands f the plan's agent, provisioned and reset, to talk to directly.
// It runs as one unsaved trial, and so has a trial's endpoints, stand-in, locks
// and limits. The time-out is doubled, since f may hold two conversations.
func (p plan) withAgent(t *testing.T, f func(context.Context, *chat) error) error {
	finished := make(chan error, 1)
	p.options.Timeout *= 2
	p.options.Runtime = chatRuntime{p.options.Runtime, func(ctx context.Context, c *chat) {
		finished <- routine.GuardErr(context.WithoutCancel(ctx), 0, func() error { return f(ctx, c) })
	}}
	trial, err := p.runOnce(t)
	switch {
	case err != nil:
		return err
	case trial.Trace.Broken != "":
		return errors.New(trial.Trace.Broken)
	case trial.Trace.Failure != "":
		return errors.New("the agent failed: " + trial.Trace.Failure)
	}
	return <-finished
}

// A chatRuntime's agents call use in place of answering the trial's turn.
type chatRuntime struct {
	windtunnel.Runtime
	use func(context.Context, *chat)
}

func (r chatRuntime) Capabilities() windtunnel.Capabilities {
	return windtunnel.CapabilitiesOf(r.Runtime)
}

func (r chatRuntime) Provision(ctx context.Context, setup windtunnel.Setup) (windtunnel.Agent, error) {
	agent, err := r.Runtime.Provision(ctx, setup)
	if agent == nil || err != nil {
		return nil, err
	}
	return chatAgent{agent, r.use}, nil
}

type chatAgent struct {
	windtunnel.Agent
	use func(context.Context, *chat)
}

func (a chatAgent) Send(ctx context.Context, request windtunnel.Request) (windtunnel.Reply, error) {
	a.use(ctx, &chat{agent: a.Agent, session: request.Session})
	return windtunnel.Reply{Text: chatAnswer}, nil
}

// A chat is one conversation with an agent.
type chat struct {
	agent    windtunnel.Agent
	session  string
	messages []windtunnel.Message
}

// send runs the next user turn.
func (c *chat) send(ctx context.Context, text string) (windtunnel.Reply, error) {
	c.messages = append(c.messages, windtunnel.Message{Role: "user", Content: text})
	reply, err := c.agent.Send(ctx, windtunnel.Request{Session: c.session, Messages: c.messages})
	c.messages = append(c.messages, windtunnel.Message{Role: "assistant", Content: reply.Text})
	if err == nil && reply.Failure != "" {
		err = errors.New("the agent failed: " + reply.Failure)
	}
	return reply, err
}

// afterReset resets the agent, and begins a new conversation with it.
func (c *chat) afterReset(ctx context.Context) (*chat, error) {
	if err := c.agent.Reset(ctx); err != nil {
		return nil, fmt.Errorf("resetting the agent: %w", err)
	}
	var id [16]byte // a UUID, like a trial's
	rand.Read(id[:])
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	return &chat{agent: c.agent, session: fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])}, nil
}
