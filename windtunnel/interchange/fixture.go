package interchange

import (
	"cmp"
	"fmt"

	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/internal/universe"
)

// fixtureOf returns the tools and the recordings. Calls are the transcript's,
// under their served names.
func (e *Envelope) fixtureOf(calls []Call, names *servedNames) (tools []universe.Tool, recordings []universe.Recording) {
	recordings = make([]universe.Recording, 0, cmp.Or(len(e.WitnessedCalls), len(calls)))
	for _, t := range e.ToolDefinitions {
		tools = append(tools, universe.Tool{Name: names.of(t.Name), Description: t.Description, InputSchema: t.InputSchema, ResultSchema: t.ResultSchema})
	}
	for _, c := range e.WitnessedCalls {
		recordings = append(recordings, universe.Recording{Tool: c.ToolName, Args: c.Args, Result: c.Result, IsError: c.IsError})
	}
	offered := map[string]bool{}
	for _, c := range calls {
		if !offered[c.Name] {
			offered[c.Name], tools = true, append(tools, universe.Tool{Name: c.Name})
		}
		if len(e.WitnessedCalls) == 0 && c.Result != nil {
			recordings = append(recordings, universe.Recording{Tool: c.Name, Args: c.Args, Result: c.Result, IsError: c.IsError})
		}
	}
	return tools, recordings
}

// servedNames takes a platform's prefix off the name of a witnessed tool, since
// the fixture serves each tool under the name that its own side knows.
type servedNames struct {
	witnessed map[string]bool
	defined   map[string]bool
	known     map[string]string
	notes     []string
}

func (e *Envelope) servedNames() *servedNames {
	n := &servedNames{witnessed: map[string]bool{}, defined: map[string]bool{}, known: map[string]string{}}
	for _, c := range e.WitnessedCalls {
		n.witnessed[c.ToolName] = true
	}
	for _, t := range e.ToolDefinitions {
		n.defined[t.Name] = true
	}
	return n
}

func (n *servedNames) of(name string) string {
	if len(n.witnessed) == 0 || n.witnessed[name] {
		return name
	}
	if served, ok := n.known[name]; ok {
		return served
	}
	n.known[name] = name
	for i := 1; i < len(name); i++ {
		twoTools := n.defined[name] && n.defined[name[i:]]
		if n.witnessed[name[i:]] && !twoTools && toolname.MeansOnAnyServer(name, name[i:]) {
			n.known[name] = name[i:]
			n.notes = append(n.notes, fmt.Sprintf("took the agent's %s for the witnessed tool %s", shown(name), shown(name[i:])))
			break
		}
	}
	return n.known[name]
}
