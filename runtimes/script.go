package runtimes

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// Script returns the built-in tool loop on a scripted model, which gives the
// steps in order whatever it is asked. The tool calls are real. A step without
// calls ends a user turn, and nil arguments mean {}.
//
// The script starts again in every trial, and one that runs out makes the trial
// INVALID. So does a model's name or a sampling setting: the saved run would
// claim a model that never took part.
func Script(steps ...windtunnel.Step) windtunnel.Runtime {
	caps := windtunnel.Capabilities{Name: "script", Scripted: true, Independent: true, History: true, OwnSteps: true, NoOwnTools: true}
	return loopRuntime{declare(caps, nil), func(setup windtunnel.Setup) (modelLink, error) {
		var asked atomic.Int64
		return modelLink{
			respond: responderOf(func(context.Context, windtunnel.ModelRequest) (windtunnel.Step, error) {
				n := int(asked.Add(1))
				if n > len(steps) {
					return windtunnel.Step{}, fmt.Errorf("the script ran out: step %d was asked for and it has %d; each user turn must end in a step without calls", n, len(steps))
				}
				return steps[n-1], nil
			}),
			restart: func() { asked.Store(0) },
			skip:    func() { asked.Add(1) },
		}, refuseModelSettings(setup.Config, "runtime script has a scripted model", "choose a runtime with a real one")
	}}
}

// InMemory returns an agent, named "in_memory", that gives a fixed reply and
// calls no tool. It shows that a test is wired up: under it a scenario that
// needs tools must FAIL.
func InMemory() windtunnel.Runtime {
	const reply = "This is the fixed reply of the in_memory runtime."
	return inMemoryRuntime{funcRuntime{
		declare(windtunnel.Capabilities{Name: "in_memory", Scripted: true, Independent: true, OwnSteps: true}, nil),
		func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error) {
			return windtunnel.Reply{Text: reply, Steps: []windtunnel.Step{{Text: reply}}}, nil
		},
	}}
}

type inMemoryRuntime struct{ funcRuntime }

func (r inMemoryRuntime) Provision(ctx context.Context, setup windtunnel.Setup) (windtunnel.Agent, error) {
	if err := refuseModelSettings(setup.Config, "runtime in_memory has no model", "choose a runtime with one"); err != nil {
		return nil, err
	}
	return r.funcRuntime.Provision(ctx, setup)
}
