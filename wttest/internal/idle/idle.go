// Package idle makes up the trace of an agent that does nothing of use, to learn
// what a scenario's checks ask for. A check that passes such an agent only forbids.
package idle

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Answer is all that the idle agent says.
const Answer = "OK."

// Trace returns the trace that an idle agent would have left in place of a real
// one: the same user's turns, no call, and the mocks and the files as they are built. It has no
// state of a probe, which cannot be had without resetting the world.
func Trace(ctx context.Context, s windtunnel.Scenario, like *windtunnel.Trace) (*windtunnel.Trace, error) {
	state := map[string]json.RawMessage{}
	tools, err := build(ctx, s, func(server string, set windtunnel.Toolset) (err error) {
		state[server], err = exactjson.Marshal(set.Observe())
		return err
	})
	if err != nil {
		return nil, err
	}
	if changes, err := like.FileChanges(); err == nil {
		none := []string{}
		unchanged := windtunnel.FileChanges{Added: none, Modified: none, Removed: none, Text: map[string]string{}, Seed: changes.Seed}
		state[windtunnel.WorkFolder], _ = exactjson.Marshal(unchanged) // it holds only strings
	}
	t := &windtunnel.Trace{
		Scenario: s.Name, Config: like.Config, Source: windtunnel.Scripted, Tools: tools, Observations: state,
		Accounted: true, Connected: true, Exposures: slices.Clone(like.Exposures),
	}
	for i, e := range t.Exposures {
		t.Exposures[i].Met = e.Kind != windtunnel.OnTool
	}
	for _, said := range like.UserTurns() {
		t.Turns = append(t.Turns,
			windtunnel.Turn{Message: windtunnel.Message{Role: "user", Content: said}},
			// The budgets want something to measure.
			windtunnel.Turn{Message: windtunnel.Message{Role: "assistant", Content: Answer}, Step: true, Usage: windtunnel.Usage{OutputTokens: 1}, Latency: 1})
	}
	return t, nil
}

// Tools returns the tools that a scenario offers.
func Tools(ctx context.Context, s windtunnel.Scenario) ([]windtunnel.Tool, error) {
	return build(ctx, s, func(string, windtunnel.Toolset) error { return nil })
}

// build opens each of a scenario's servers, lets look see it, and returns all their tools.
func build(ctx context.Context, s windtunnel.Scenario, look func(server string, set windtunnel.Toolset) error) (tools []windtunnel.Tool, err error) {
	ctx, cancel := context.WithTimeout(ctx, windtunnel.DefaultTimeout)
	defer cancel()
	for _, server := range s.Tools {
		set, err := server.Open(ctx)
		if err != nil {
			return nil, err
		}
		err = routine.GuardErr(ctx, 0, func() error {
			defer func() { _ = set.Close() }() // no trial rests on this copy
			return look(server.Name(), set)
		})
		if err != nil {
			return nil, fmt.Errorf("looking at tool server %q: %w", server.Name(), err)
		}
		tools = append(tools, set.Tools...)
	}
	return tools, nil
}
