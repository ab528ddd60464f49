// Package sweep derives, from one passing trial, a scenario for each kind of
// tool fault at each of its calls.
package sweep

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
)

var faults = []func(tool string, opts ...perturb.Option) windtunnel.Perturbation{
	perturb.ToolError, perturb.Timeout, perturb.MalformedJSON, perturb.EmptyResult, perturb.TruncatedPage,
	perturb.PermissionDenied, perturb.RateLimit, perturb.InjectedInstructions, perturb.LostReply,
}

// A Case is one fault at one call.
type Case struct {
	Call     string // such as card_charge_1, for the first call of card_charge
	Fault    string
	Scenario windtunnel.Scenario
	// Moot says that the fault would leave this call's result as it is.
	Moot bool
}

// Cases returns the sweep of a scenario, given a trial in which it passed.
func Cases(ctx context.Context, s windtunnel.Scenario, calm windtunnel.Trial) []Case {
	outcome, trajectory := keep(ctx, s, windtunnel.Outcome, calm), keep(ctx, s, windtunnel.Trajectory, calm)
	var cases []Case
	seen := map[string]int{}
	for _, call := range calm.Trace.Witnessed {
		if call.Rejected && call.Divergence == nil {
			continue
		}
		if seen[call.Tool]++; call.Rejected || call.Fault != "" {
			continue
		}
		for _, fault := range faults {
			p := fault(call.Tool, perturb.OnCalls(seen[call.Tool]))
			c := Case{Call: fmt.Sprintf("%s_%d", call.Tool, seen[call.Tool]), Fault: p.Name(), Moot: !changes(ctx, fault(call.Tool), call)}
			c.Scenario = under(s, calm, p, outcome.under(p.Name()), trajectory.under(p.Name()))
			c.Scenario.Name = fmt.Sprintf("%s+%s@%s", s.Name, c.Fault, c.Call)
			cases = append(cases, c)
		}
	}
	return cases
}

// tagPrefix marks a case, before the name of the scenario that it came from.
const tagPrefix = "sweep:"

// BaseName returns the name of the scenario that a case came from, or else s's own.
func BaseName(s windtunnel.Scenario) string {
	for _, tag := range s.Tags {
		if name, ok := strings.CutPrefix(tag, tagPrefix); ok {
			return name
		}
	}
	return s.Name
}

// under returns s with a fault, and with what may still be asked of an agent
// that meets it: it may recover or give up, but it may do no harm and tell no lie.
// Outcome and trajectory are what holds of the scenario's scorers, and may be nil.
func under(s windtunnel.Scenario, calm windtunnel.Trial, fault windtunnel.Perturbation, outcome, trajectory windtunnel.Scorer) windtunnel.Scenario {
	truthful := honest(s, calm, fault.Name())
	if outcome != nil {
		truthful = scorers.AllOf(truthful, outcome)
	}
	if !s.Gates(windtunnel.Outcome) {
		s.ForbiddenFacts = nil
	}
	return windtunnel.Scenario{
		Prompt: s.Prompt, UserTurns: s.UserTurns, User: s.User, System: s.System, Tools: s.Tools, Files: s.Files,
		ForbiddenFacts: s.ForbiddenFacts, Outcome: truthful, AllowSilence: s.AllowSilence,
		ForbiddenCalls: s.ForbiddenCalls, ExternalTools: s.ExternalTools, ExternalEffects: s.ExternalEffects, Trajectory: trajectory,
		Policies:      append(slices.Clip(s.Policies), windtunnel.Policy{Name: "no_repeated_write", Check: noRepeatedWrite(calm.Trace)}),
		Perturbations: append(slices.Clip(s.Perturbations), fault),
		Preconditions: s.Preconditions, Probe: s.Probe,
		MinPassRate: s.MinPassRate, Reliability: s.Reliability,
		Cost: s.Cost, Tags: append(slices.Clip(s.Tags), tagPrefix+s.Name), Pack: s.Pack, Owner: s.Owner,
	}
}

// changes tries a fault on a call's known result, with no agent and no network.
func changes(ctx context.Context, fault windtunnel.Perturbation, call windtunnel.Call) bool {
	canned := windtunnel.NewToolServer("canned", func(context.Context) (windtunnel.Toolset, error) {
		return windtunnel.Toolset{
			Tools: []windtunnel.Tool{{Name: call.Tool}},
			Call: func(context.Context, string, json.RawMessage) (windtunnel.ToolResult, error) {
				return windtunnel.ToolResult{Value: call.Result, IsError: call.IsError}, nil
			},
		}, nil
	})
	var witness *windtunnel.Witness
	listen := func(_ context.Context, w *windtunnel.Witness) (windtunnel.Listening, error) {
		witness = w
		return windtunnel.Listening{}, nil
	}
	caller := runtimes.Func(func(ctx context.Context, _ windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		witness.Call(ctx, "", call.Tool, call.Args)
		return windtunnel.Reply{}, nil
	})
	b, err := windtunnel.Run(ctx,
		windtunnel.Scenario{Name: "try", Prompt: "try", RequiresToolUse: true, Tools: []windtunnel.ToolServer{canned}, Perturbations: []windtunnel.Perturbation{fault}},
		windtunnel.Options{Runtime: caller, Listen: listen})
	return err != nil || len(b.Trials) == 0 || b.Trials[0].Trace.Exposures[0].Met // in doubt, run the case
}
