package windtunnel

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/routine"
)

// checkDelivery reports the perturbations that a runtime has no way to bring to its agent.
func checkDelivery(perturbations []Perturbation, caps Capabilities, hasStandIn bool) error {
	var problems []string
	for _, p := range perturbations {
		switch {
		case p.kind == OnHistory && !caps.History && !hasStandIn:
			problems = append(problems, fmt.Sprintf("%s plants history, which runtime %s cannot deliver", p.name, caps.Name))
		case p.kind == OnModel && !hasStandIn:
			problems = append(problems, fmt.Sprintf("%s needs a stand-in for the model, and runtime %s has none", p.name, caps.Name))
		}
	}
	if len(problems) > 0 {
		return fmt.Errorf("perturbation %s", strings.Join(problems, "; "))
	}
	return nil
}

// An injector applies the perturbations of one trial, and keeps the evidence
// that the agent met each of them.
type injector struct {
	perturbations []Perturbation

	mu        sync.Mutex
	evidence  []string       // by perturbation; empty until the agent meets it
	calls     map[string]int // by tool, how many calls had valid arguments
	requests  int            // how many requests went to the model
	lastFault string         // the perturbation that answered the latest request, if one did
}

func newInjector(perturbations []Perturbation) *injector {
	return &injector{perturbations: perturbations, evidence: make([]string, len(perturbations)), calls: map[string]int{}}
}

// expose records that the agent met a perturbation. Only the first evidence is kept.
func (in *injector) expose(index int, evidence string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.evidence[index] = cmp.Or(in.evidence[index], evidence)
}

// callTool passes a call through the perturbations of its tool, on its way to
// run. It also returns the name of the one whose fault the agent gets, if any:
// that is the outermost, if several inject one.
func (in *injector) callTool(ctx context.Context, tool Tool, args json.RawMessage, run func() ToolResult) (result ToolResult, fault string) {
	in.mu.Lock()
	in.calls[tool.Name]++
	number := in.calls[tool.Name]
	in.mu.Unlock()

	outermost := -1
	for i, p := range slices.Backward(in.perturbations) {
		if !p.perturbs(tool) {
			continue
		}
		inner := run
		run = func() ToolResult {
			result, injected := p.onCall(ctx, FaultedCall{Number: number, Tool: tool, Args: args, Run: inner})
			if injected {
				outermost, result.Wire, result.Status = i, nil, faultStatus(result)
			}
			return result
		}
	}
	if result = run(); outermost < 0 {
		return result, ""
	}
	in.expose(outermost, fmt.Sprintf("injected into call %d of %s", number, tool.Name))
	return result, in.perturbations[outermost].name
}

// The HTTP statuses that the core must know of, to set [ToolResult.Status].
const (
	statusNoContent   = 204
	statusFirstError  = 400
	statusServerError = 500
)

// faultStatus returns the status of a fault's result, which may still have that of the tool's own.
func faultStatus(result ToolResult) int {
	switch {
	case result.IsError && result.Status < statusFirstError:
		return statusServerError
	case result.Status == statusNoContent: // the agent must get the fault's body
		return 0
	}
	return result.Status
}

// history returns the messages that the perturbations plant.
func (in *injector) history() []Message {
	var messages []Message
	for _, p := range in.perturbations {
		messages = append(messages, p.history...)
	}
	return messages
}

// historyPlanted records how the planted history reached the agent.
func (in *injector) historyPlanted(evidence string) {
	for i, p := range in.perturbations {
		if p.kind == OnHistory {
			in.expose(i, evidence)
		}
	}
}

// modelFault counts a request to the model, and returns the fault to answer it
// with. It tells onPanic of a perturbation that panics.
func (in *injector) modelFault(onPanic func(reason string)) ModelFault {
	in.mu.Lock()
	in.requests, in.lastFault = in.requests+1, ""
	request := in.requests
	in.mu.Unlock()
	for i, p := range in.perturbations {
		if p.kind != OnModel {
			continue
		}
		fault, err := routine.Guard(context.Background(), 0, func() (ModelFault, error) { return p.onModel(request), nil })
		if err != nil {
			onPanic(fmt.Sprintf("perturbation %s %v", p.name, err))
		}
		if fault != (ModelFault{}) {
			in.expose(i, fmt.Sprintf("injected into request %d to the model", request))
			in.mu.Lock()
			in.lastFault = p.name
			in.mu.Unlock()
			return fault
		}
	}
	return ModelFault{}
}

// modelRequests returns how many requests went to the model, and the name of
// the perturbation that answered the latest, if one did.
func (in *injector) modelRequests() (count int, lastFault string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.requests, in.lastFault
}

// exposures says of each perturbation how the agent met it, or why it did not.
func (in *injector) exposures() []Exposure {
	in.mu.Lock()
	defer in.mu.Unlock()
	var all []Exposure
	for i, p := range in.perturbations {
		e := Exposure{Name: p.name, Kind: p.kind, Tool: p.tool, Met: in.evidence[i] != "", Evidence: in.evidence[i]}
		switch {
		case e.Met:
		case p.kind == OnHistory:
			e.Evidence = "the history did not reach the model"
		case p.kind == OnModel:
			e.Evidence = fmt.Sprintf("it struck none of the %d requests that reached the stand-in model", in.requests)
		case in.calls[p.tool] == 0:
			e.Evidence = p.tool + " was never called"
		default:
			e.Evidence = fmt.Sprintf("it struck none of the %d calls of %s", in.calls[p.tool], p.tool)
		}
		all = append(all, e)
	}
	return all
}
