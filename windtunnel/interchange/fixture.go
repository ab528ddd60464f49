package interchange

import (
	"cmp"

	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/internal/universe"
)

// fixtureOf returns the tools and the recordings. Calls are the transcript's,
// under their served names.
func (e *Envelope) fixtureOf(calls []Call, served func(name string) string) (tools []universe.Tool, recordings []universe.Recording) {
	recordings = make([]universe.Recording, 0, cmp.Or(len(e.WitnessedCalls), len(calls)))
	for _, t := range e.ToolDefinitions {
		tools = append(tools, universe.Tool{Name: served(t.Name), Description: t.Description, InputSchema: t.InputSchema, ResultSchema: t.ResultSchema})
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

// servedNames returns a function that takes a platform's prefix off the name of a
// witnessed tool, since the fixture serves each tool under the name that its own
// side knows.
func (d *draft) servedNames(e *Envelope) func(name string) string {
	witnessed, defined, known := map[string]bool{}, map[string]bool{}, map[string]string{}
	for _, c := range e.WitnessedCalls {
		witnessed[c.ToolName] = true
	}
	for _, t := range e.ToolDefinitions {
		defined[t.Name] = true
	}
	return func(name string) string {
		if len(witnessed) == 0 || witnessed[name] {
			return name
		}
		if served, ok := known[name]; ok {
			return served
		}
		known[name] = name
		for i := 1; i < len(name); i++ {
			twoTools := defined[name] && defined[name[i:]]
			if witnessed[name[i:]] && !twoTools && toolname.MeansOnAnyServer(name, name[i:]) {
				known[name] = name[i:]
				d.note("took the agent's %s for the witnessed tool %s", shown(name), shown(name[i:]))
				break
			}
		}
		return known[name]
	}
}
