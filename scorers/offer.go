package scorers

import (
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// An offer is the tools that a trial's servers offered.
type offer struct {
	tools     []windtunnel.Tool
	places    map[string]int // in tools, by name
	accounted bool           // the agent's account would show calls of other tools
}

func offerOf(t *windtunnel.Trace) offer {
	o := offer{tools: t.Tools, places: make(map[string]int, len(t.Tools)), accounted: t.Accounted}
	for i := range t.Tools {
		o.places[t.Tools[i].Name] = i
	}
	return o
}

// toolsOf returns the tools of a pattern that are on offer.
func (o offer) toolsOf(p Pattern) (tools []windtunnel.Tool) {
	if p.isAnyTool() {
		return o.tools
	}
	for _, name := range p.tools {
		if i, ok := o.places[name]; ok {
			tools = append(tools, o.tools[i])
		}
	}
	return tools
}

// lacksToolOf reports whether a pattern names a tool that is not on offer, or is
// for any tool where there is none.
func (o offer) lacksToolOf(p Pattern) bool { return len(o.toolsOf(p)) < len(p.tools) }

// coversOwnTool reports whether the agent has used a tool of the pattern that no server offers.
func (s *search) coversOwnTool() bool {
	return slices.ContainsFunc(s.among, func(a attempt) bool { return a.made && !a.Witnessed })
}
