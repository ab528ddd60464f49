package runtimes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/windtunnel/windtunnel/internal/modelwatch"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// defaultMaxSteps is how many responses the model may give in one user turn.
const defaultMaxSteps = 25

// Loop returns the built-in tool loop on m, as a runtime named "loop". It asks
// the model, makes the calls in the order given, shows the model the results,
// and ends the turn at a response without calls. A turn that needs more than
// [windtunnel.Config.MaxSteps] responses, 25 by default, is the agent's failure.
//
// All agents share m, so trials run one at a time unless [Independent] is given.
// The model's name and sampling are m's own, and an error if set in the Config.
func Loop(m windtunnel.Model, opts ...Option) windtunnel.Runtime {
	caps := windtunnel.Capabilities{Name: "loop", History: true, OwnSteps: true, NoOwnTools: true}
	return loopRuntime{declare(caps, opts), func(setup windtunnel.Setup) (modelLink, error) {
		return modelLink{respond: responderOf(m.BilledAs(""))}, refuseModelSettings(setup.Config, "runtimes.Loop was handed its model", "set it on that model")
	}}
}

type loopRuntime struct {
	declaration
	link func(windtunnel.Setup) (modelLink, error)
}

// A modelLink is how one agent asks its model. All but respond may be nil.
type modelLink struct {
	respond        responder
	restart, close func()
	skip           func() // is called when a fork's saved response is used in place of the model's
}

// A responder is a [windtunnel.Model] that also says how its response ended.
type responder func(context.Context, windtunnel.ModelRequest) (wire.Response, error)

func responderOf(m windtunnel.Model) responder {
	if m == nil {
		return nil
	}
	return func(ctx context.Context, request windtunnel.ModelRequest) (wire.Response, error) {
		step, err := m(ctx, request)
		return wire.Response{Step: step}, err
	}
}

// billedAs puts each response on the trial's bill by itself. A sum would hide one that
// came without usage, and could reach the higher price of a long request.
func (respond responder) billedAs(name string) responder {
	return func(ctx context.Context, request windtunnel.ModelRequest) (response wire.Response, err error) {
		_, err = windtunnel.Model(func(ctx context.Context, request windtunnel.ModelRequest) (windtunnel.Step, error) {
			response, err = respond(ctx, request)
			return response.Step, err
		}).BilledAs(name)(ctx, request)
		return response, err
	}
}

// WithModel implements [windtunnel.ModelSeam]. It is for self-tests, so the
// result counts as scripted, and ignores the settings of the replaced model.
func (r loopRuntime) WithModel(m windtunnel.Model) windtunnel.Runtime {
	r.caps.Scripted, r.caps.Independent, r.caps.StandIn = true, false, false
	r.link = func(windtunnel.Setup) (modelLink, error) { return modelLink{respond: responderOf(m)}, nil }
	return r
}

func (r loopRuntime) Provision(ctx context.Context, setup windtunnel.Setup) (windtunnel.Agent, error) {
	if setup.Config.MaxSteps < 0 {
		return nil, fmt.Errorf("Config.MaxSteps is %d, and must not be negative", setup.Config.MaxSteps)
	}
	if r.service != "" {
		return nil, errServiceOption
	}
	link, err := r.link(setup)
	if err != nil {
		return nil, err
	}
	if link.respond == nil {
		return nil, errors.New("the tool loop was given a nil model")
	}
	a := &loopAgent{link: link, config: setup.Config, reset: r.reset}
	a.open, a.markClosed = context.WithCancelCause(ctx)
	if err := a.tools.connect(a.open, setup); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

type loopAgent struct {
	link       modelLink
	config     windtunnel.Config
	reset      func(context.Context) error
	tools      toolbox
	open       context.Context // ends when the agent is closed
	markClosed context.CancelCauseFunc
	stepped    atomic.Bool // the loop has added a step of its own to this trial's conversation
}

func (a *loopAgent) Reset(ctx context.Context) error {
	a.stepped.Store(false)
	if a.link.restart != nil {
		a.link.restart()
	}
	return a.reset(ctx)
}

func (a *loopAgent) Close() error {
	a.markClosed(errAgentClosed)
	if a.link.close != nil {
		a.link.close()
	}
	return a.tools.close()
}

func (a *loopAgent) Send(ctx context.Context, request windtunnel.Request) (windtunnel.Reply, error) {
	if err := context.Cause(a.open); err != nil {
		return windtunnel.Reply{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(a.open, cancel)()

	var messages []windtunnel.Message
	if a.config.System != "" {
		messages = append(messages, windtunnel.Message{Role: "system", Content: a.config.System})
	}
	messages = append(messages, request.Messages...)
	ids := callIDsIn(messages)
	reply := windtunnel.Reply{Steps: []windtunnel.Step{}}
	limit := cmp.Or(a.config.MaxSteps, defaultMaxSteps)
	for range limit {
		if err := ctx.Err(); err != nil {
			return reply, err
		}
		sent := time.Now()
		response, err := a.respond(ctx, windtunnel.ModelRequest{Messages: slices.Clip(messages), Tools: a.tools.offered})
		if reply.Failure = wire.AgentFailure(err, a.stepped.Load()); reply.Failure != "" {
			return reply, nil
		}
		unfinished, isUnfinished := errors.AsType[unfinishedError](err)
		if err != nil && !isUnfinished {
			return reply, err
		}
		modelwatch.Responded(ctx, modelwatch.Loop, modelwatch.Response{Waited: time.Since(sent)})
		step, hosted := response.SplitHosted()
		if hosted != nil { // the provider has made these calls, but the loop still reports them
			reply.Steps = append(reply.Steps, windtunnel.Step{Calls: hosted})
		}
		step.Calls, step.Results = ids.complete(step.Calls), nil
		if failure := cmp.Or(string(unfinished), response.Unfinished()); failure != "" && !response.Paused {
			for i := range step.Calls {
				step.Calls[i].Rejected = true
			}
			return windtunnel.Reply{Text: step.Text, Steps: append(reply.Steps, step), Failure: failure}, nil
		}
		err = a.makeCalls(ctx, &step)
		reply.Steps = append(reply.Steps, step)
		if err != nil {
			return reply, err
		}
		if len(step.Calls) == 0 && !response.Paused {
			reply.Text = step.Text
			return reply, nil
		}
		a.stepped.Store(true)
		messages = append(append(messages, wire.MessageOf(step)), step.Results...)
	}
	reply.FailureKind = windtunnel.KindLimit
	reply.Failure = fmt.Sprintf("it reached the step limit: no answer in %d responses of the model (Config.MaxSteps)", limit)
	return reply, nil
}

// respond asks the model, unless the trial is a fork that has a saved response.
func (a *loopAgent) respond(ctx context.Context, request windtunnel.ModelRequest) (wire.Response, error) {
	step, saved, err := windtunnel.SavedResponse(ctx, request)
	switch {
	case !saved && err == nil:
		return a.link.respond(ctx, request)
	case a.link.skip != nil:
		a.link.skip()
	}
	return wire.Response{Step: step}, err
}

// makeCalls makes a step's calls and adds their results to it. It makes them one
// after another, so that their order is the same in every trial.
func (a *loopAgent) makeCalls(ctx context.Context, step *windtunnel.Step) error {
	for i := range step.Calls {
		result, err := a.tools.call(ctx, &step.Calls[i])
		if err != nil {
			return err
		}
		step.Results = append(step.Results, result)
	}
	return nil
}

// callIDs are the ids in use in a conversation.
type callIDs map[string]bool

func callIDsIn(messages []windtunnel.Message) callIDs {
	ids := callIDs{}
	for _, m := range messages {
		for _, call := range m.ToolCalls {
			ids[call.ID] = true
		}
	}
	return ids
}

// complete returns a copy of calls in which each has arguments and an id of its
// own. Some servers give no ids, or the same one every time.
func (ids callIDs) complete(calls []windtunnel.ToolCall) []windtunnel.ToolCall {
	calls = slices.Clone(calls)
	for i := range calls {
		call := &calls[i]
		for n := len(ids) + 1; call.ID == "" || ids[call.ID]; n++ {
			call.ID = fmt.Sprintf("call%05d", n) // Mistral's templates take nine letters or digits, and nothing else
		}
		ids[call.ID], call.Args = true, wire.Arguments(call.Args)
	}
	return calls
}
