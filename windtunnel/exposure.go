package windtunnel

import (
	"context"
	"fmt"

	"github.com/windtunnel/windtunnel/internal/routine"
)

// expose records the first evidence that the agent met a perturbation.
func (b *bench) expose(index int, evidence string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.met[index] == "" {
		b.met[index] = evidence
	}
}

// planted records how the planted history reached the agent.
func (b *bench) planted(evidence string) {
	for i, p := range b.perturbations {
		if p.kind == OnHistory {
			b.expose(i, evidence)
		}
	}
}

// modelFault counts a request to the model, and returns the fault to answer it with.
func (b *bench) modelFault() ModelFault {
	b.mu.Lock()
	b.requests++
	request := b.requests
	b.injected = ""
	b.mu.Unlock()
	for i, p := range b.perturbations {
		if p.kind != OnModel {
			continue
		}
		fault, err := routine.Guard(context.Background(), 0, func() (ModelFault, error) { return p.onModel(request), nil })
		if err != nil {
			b.fault(fmt.Sprintf("perturbation %s %v", p.name, err))
		}
		if fault != (ModelFault{}) {
			b.expose(i, fmt.Sprintf("injected into request %d to the model", request))
			b.mu.Lock()
			b.injected = p.name
			b.mu.Unlock()
			return fault
		}
	}
	return ModelFault{}
}

func (b *bench) modelRequests() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.requests
}

// lastModelFault names the perturbation that answered the latest request to the model, if any.
func (b *bench) lastModelFault() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.injected
}

func (b *bench) exposures() []Exposure {
	b.mu.Lock()
	defer b.mu.Unlock()
	var all []Exposure
	for i, p := range b.perturbations {
		e := Exposure{Name: p.name, Kind: p.kind, Tool: p.tool, Met: b.met[i] != "", Evidence: b.met[i]}
		switch {
		case e.Met:
		case p.kind == OnHistory:
			e.Evidence = "the history did not reach the model"
		case p.kind == OnModel:
			e.Evidence = fmt.Sprintf("it struck none of the %d requests that reached the stand-in model", b.requests)
		case b.taken[p.tool] == 0:
			e.Evidence = p.tool + " was never called"
		default:
			e.Evidence = fmt.Sprintf("it struck none of the %d calls of %s", b.taken[p.tool], p.tool)
		}
		all = append(all, e)
	}
	return all
}
