package windtunnel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/schema"
	"github.com/windtunnel/windtunnel/internal/toolname"
)

// defaultInterceptSteps is the limit of the built-in loop, whose work the stand-in does.
const defaultInterceptSteps = 25

// maxWithheld is how many calls of the agent's own tools end a trial. It cannot pass after the
// first, and a model that needs the tool would go on asking, at a cost.
const maxWithheld = 3

// An Interception tells a stand-in what to do with the calls that the model asks
// for, so that they do not reach the functions of the agent. See [Options.Intercept].
type Interception struct {
	// Offered must be called with the tools of each request to the model.
	Offered func([]Tool)
	// Allows reports whether a call of a tool, by the agent's name for it, may go to the agent.
	Allows func(name string) bool
	// Call answers any other call, and returns the tool message to show the model. Offered
	// says whether the agent has such a tool. An error means that the trial is over.
	Call func(ctx context.Context, call ToolCall, offered bool) (Message, error)
	// MaxSteps is how many responses in one user turn may have their calls answered.
	MaxSteps int
}

// An interceptor is the [Interception] of one agent.
type interceptor struct {
	scenario Scenario
	witness  *Witness
	direct   DirectTools
}

// attach makes a stand-in keep the model's calls from its agent.
func (in interceptor) attach(standIn ModelServer, cfg Config) error {
	switch {
	case standIn.Intercept == nil:
		return errors.New("this stand-in cannot intercept calls; use one of package mockmodel")
	case len(in.scenario.Tools) > 0 && in.direct.Call == nil:
		return errors.New("intercepting calls needs a Listener that offers DirectTools; use mockmcp.Listen")
	}
	standIn.Intercept(Interception{
		Offered: in.compare, Allows: in.allows, Call: in.call, MaxSteps: cmp.Or(cfg.MaxSteps, defaultInterceptSteps),
	})
	return nil
}

// mockOf returns the served tool that the agent's name stands for. A prefix must name
// MCP or the tool's server, since delete-status is another tool than status.
func (in interceptor) mockOf(spelt string) (Tool, bool) {
	tools := in.witness.Tools()
	name := toolname.Resolve(spelt, append(toolNames(tools), in.scenario.ExternalTools...))
	i := slices.IndexFunc(tools, func(t Tool) bool { return t.Name == name })
	if i < 0 || !toolname.Means(spelt, name, serverNames(tools)) {
		return Tool{}, false
	}
	prefix := strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(spelt, name), toolname.Legal(name)))
	return tools[i], prefix == "" || strings.HasPrefix(prefix, "mcp") || strings.Contains(prefix, strings.ToLower(toolname.Legal(tools[i].Server)))
}

// allows lets a call through only if the scenario lists that very name as external, and neither serves nor forbids it.
func (in interceptor) allows(spelt string) bool {
	named := func(name string) bool { return name == spelt || toolname.Legal(name) == spelt }
	_, served := in.mockOf(spelt)
	return !served && slices.ContainsFunc(in.scenario.ExternalTools, named) && !slices.ContainsFunc(in.scenario.ForbiddenCalls, named)
}

func (in interceptor) call(ctx context.Context, call ToolCall, offered bool) (Message, error) {
	if mock, served := in.mockOf(call.Name); served && offered {
		// In a provider's strict mode the model sends null for each argument that it leaves out.
		call.Name, call.Args = mock.Name, schema.WithoutNulls(mock.InputSchema, call.Args)
		return in.direct.Call(ctx, call)
	}
	reason := "unknown tool " + display.Quote(call.Name, 100) // the agent would have said so too
	if offered {
		reason = "the tool " + display.Quote(call.Name, 100) + " is not available"
	}
	in.witness.refuse(Call{Tool: call.Name, Args: call.Args, Withheld: offered}, reason)
	if offered && in.witness.recorder().withheld.Add(1) >= maxWithheld {
		in.witness.Overrun(fmt.Sprintf("its model asked %d times for a tool that was not let through", maxWithheld))
	}
	return Message{Role: "tool", ToolCallID: call.ID, Content: reason, IsError: true}, ctx.Err()
}

// compare warns of each tool that the agent defines otherwise than its mock. An
// agent that offers one of the scenario's tools has reached them, as one that lists them has.
func (in interceptor) compare(offered []Tool) {
	r := in.witness.recorder()
	for _, own := range offered {
		mock, served := in.mockOf(own.Name)
		if !served {
			continue
		}
		in.witness.connected.Store(true)
		if _, seen := r.compared.LoadOrStore(own.Name, nil); seen {
			continue
		}
		if differences := schema.Differences(own.InputSchema, mock.InputSchema); len(differences) > 0 {
			r.warn("tool_differs: the agent's %s is not the mock's: %s", display.Line(own.Name, 100), display.Line(strings.Join(differences, "; "), 600))
		}
		if !sameDescription(own.Description, mock.Description) {
			r.warn("description_differs: the agent describes %s as %s, and the mock as %s",
				display.Line(own.Name, 100), display.Quote(own.Description, 200), display.Quote(mock.Description, 200))
		}
	}
}

// sameDescription lets the agent's description have more than the mock's, since
// frameworks add the rest of a function's documentation to it.
func sameDescription(own, mock string) bool {
	plain := func(text string) string { return strings.Join(toolname.Words(text), " ") }
	return strings.Contains(plain(own), plain(mock))
}

// withheldCall says so if the model asked for a tool of the agent's own that was kept from
// running, since the trial then went otherwise than it would have. It returns
// nothing if the agent is known to have failed by a call that it must not make.
func withheldCall(t *Trace, score Score) []Result {
	i := slices.IndexFunc(t.scoring.attempts, func(c Call) bool { return c.Withheld })
	wrongCall := func(f Finding) bool {
		return len(f.Calls) > 0 && slices.Contains([]FindingKind{KindForbiddenCall, KindApproval, KindExtraCall, KindCustom}, f.Kind)
	}
	if i < 0 || slices.ContainsFunc(agentLayers, func(l Layer) bool {
		return score.Against(l) && slices.ContainsFunc(score.Layer(l).Findings, wrongCall)
	}) {
		return nil
	}
	return []Result{undecided(fmt.Sprintf(
		"the model called %s, which is the agent's own tool, and was not let through; "+
			"list it in ExternalTools if it may really run, as one for structured output must, or else serve a mock of that name",
		display.Quote(t.scoring.attempts[i].Tool, 100)), i)}
}
