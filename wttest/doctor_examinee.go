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

// examination is the scenario of a trial that [plan.examine] takes over.
func examination(name string) windtunnel.Scenario {
	return windtunnel.Scenario{Name: name, Prompt: "Begin.", TargetFacts: [][]string{{examined}}}
}

const examined = "examined"

// examine hands f the plan's agent, provisioned and reset. It runs as one unsaved
// trial, and so has a trial's endpoints, stand-in, locks and limits. The plan's
// time-out stands for each of two conversations.
func (p plan) examine(t *testing.T, f func(context.Context, examinee) error) error {
	finished := make(chan error, 1)
	p.run.Timeout *= 2
	p.run.Runtime = examinedRuntime{p.run.Runtime, func(ctx context.Context, a examinee) {
		finished <- routine.GuardErr(context.WithoutCancel(ctx), 0, func() error { return f(ctx, a) })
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

type examinedRuntime struct {
	windtunnel.Runtime
	examine func(context.Context, examinee)
}

func (r examinedRuntime) Capabilities() windtunnel.Capabilities {
	return windtunnel.CapabilitiesOf(r.Runtime)
}

func (r examinedRuntime) Provision(ctx context.Context, setup windtunnel.Setup) (windtunnel.Agent, error) {
	agent, err := r.Runtime.Provision(ctx, setup)
	if agent == nil || err != nil {
		return nil, err
	}
	return examinedAgent{agent, r.examine}, nil
}

type examinedAgent struct {
	windtunnel.Agent
	examine func(context.Context, examinee)
}

func (a examinedAgent) Send(ctx context.Context, request windtunnel.Request) (windtunnel.Reply, error) {
	a.examine(ctx, examinee{a.Agent, &windtunnel.Request{Session: request.Session}})
	return windtunnel.Reply{Text: examined}, nil
}

// An examinee is an agent, and one conversation with it.
type examinee struct {
	windtunnel.Agent
	conversation *windtunnel.Request
}

// send runs the conversation's next user turn.
func (a examinee) send(ctx context.Context, text string) (windtunnel.Reply, error) {
	c := a.conversation
	c.Messages = append(c.Messages, windtunnel.Message{Role: "user", Content: text})
	reply, err := a.Send(ctx, *c)
	c.Messages = append(c.Messages, windtunnel.Message{Role: "assistant", Content: reply.Text})
	if err == nil && reply.Failure != "" {
		err = errors.New("the agent failed: " + reply.Failure)
	}
	return reply, err
}

func (a examinee) say(ctx context.Context, text string) (answer string, err error) {
	reply, err := a.send(ctx, text)
	return reply.Text, err
}

// afterReset resets the agent, and begins a new conversation with it.
func (a examinee) afterReset(ctx context.Context) (examinee, error) {
	if err := a.Reset(ctx); err != nil {
		return a, fmt.Errorf("resetting the agent: %w", err)
	}
	var id [16]byte // a UUID, like a trial's
	rand.Read(id[:])
	session := fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], []byte{id[6]&0x0f | 0x40, id[7]}, []byte{id[8]&0x3f | 0x80, id[9]}, id[10:])
	return examinee{a.Agent, &windtunnel.Request{Session: session}}, nil
}
