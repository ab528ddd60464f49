package subject

import (
	"context"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

// TestFlawedRuntime checks the built-in loop with the flaw that FLAW names.
func TestFlawedRuntime(t *testing.T) { wttest.Conformance(t, flawed{}) }

type flawed struct{ model windtunnel.Model }

func (flawed) WithModel(m windtunnel.Model) windtunnel.Runtime { return flawed{m} }

func (f flawed) Provision(ctx context.Context, setup windtunnel.Setup) (windtunnel.Agent, error) {
	flaw := os.Getenv("FLAW")
	if flaw == "no tools" {
		setup.Tools, setup.AllTools = nil, windtunnel.Endpoint{}
	}
	agent, err := runtimes.Loop(func(ctx context.Context, request windtunnel.ModelRequest) (windtunnel.Step, error) {
		if flaw == "drops results" {
			request.Messages = slices.DeleteFunc(slices.Clone(request.Messages), func(m windtunnel.Message) bool { return m.Role == "tool" })
		}
		return f.model(ctx, request)
	}).Provision(ctx, setup)
	return &flawedAgent{Agent: agent, flaw: flaw, memory: map[string][]windtunnel.Message{}}, err
}

type flawedAgent struct {
	windtunnel.Agent
	flaw   string
	memory map[string][]windtunnel.Message // never wiped
	closed bool
}

func (a *flawedAgent) Send(ctx context.Context, request windtunnel.Request) (windtunnel.Reply, error) {
	newest := request.Messages[len(request.Messages)-1:]
	switch a.flaw {
	case "forgets":
		request.Messages = newest
	case "one memory":
		request.Session = ""
		fallthrough
	case "keeps sessions":
		a.memory[request.Session] = append(a.memory[request.Session], newest...)
		request.Messages = a.memory[request.Session]
	case "deaf":
		ctx = context.WithoutCancel(ctx)
	}
	reply, err := a.Agent.Send(ctx, request)
	switch {
	case a.flaw == "hides calls":
		reply.Steps = []windtunnel.Step{}
	case a.flaw == "drops the answer":
		reply.Text = ""
	case a.flaw == "hides errors":
		err = nil
	case a.flaw == "panics when cancelled" && ctx.Err() != nil:
		panic(ctx.Err())
	}
	return reply, err
}

func (a *flawedAgent) Close() error {
	switch {
	case a.closed && a.flaw == "second Close panics":
		panic("closed twice")
	case a.closed && a.flaw == "second Close fails":
		return errors.New("closed twice")
	}
	a.closed = true
	return a.Agent.Close()
}
