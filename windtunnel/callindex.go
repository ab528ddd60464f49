package windtunnel

import (
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/toolname"
)

// A callIndex has a trace's attempts under their bare names, so that asking for
// those of one tool does not mean naming them all again.
type callIndex struct {
	tools    []Tool
	places   map[string]int    // in tools, by name
	names    []string          // the other tools that the scenario names
	effects  map[string]Effect // of some of those
	attempts []Call            // as they were reconciled
	named    []Call
	byTool   map[string][]int // indexes into named
	unserved []int            // the attempts that no server took, whose bare name may be another
}

func indexCalls(attempts []Call, tools []Tool, names []string, effects map[string]Effect) *callIndex {
	x := &callIndex{tools: tools, places: placesOf(tools), names: names, effects: effects, attempts: attempts, named: slices.Clone(attempts), byTool: map[string][]int{}}
	bare := resolver(append(toolNames(tools), names...))
	for i, c := range attempts {
		if !c.Witnessed || c.Server == "" {
			x.named[i], x.unserved = x.renamed(c, bare(c.Tool)), append(x.unserved, i)
		}
		x.byTool[x.named[i].Tool] = append(x.byTool[x.named[i].Tool], i)
	}
	return x
}

// at returns the attempts at a tool, or at all tools if it is empty.
func (x *callIndex) at(tool string) (calls []Call) {
	if tool == "" {
		return append(calls, x.named...)
	}
	if _, offered := x.places[tool]; offered {
		for _, i := range x.byTool[tool] {
			calls = append(calls, x.named[i])
		}
		return calls
	}
	// Asking about a tool makes its name known, so more calls may turn out to mean it.
	indexes, legal := slices.Clone(x.byTool[tool]), toolname.Legal(tool)
	for _, i := range x.unserved {
		if spelt := x.attempts[i].Tool; strings.HasSuffix(spelt, tool) || strings.HasSuffix(spelt, legal) {
			indexes = append(indexes, i)
		}
	}
	slices.Sort(indexes)
	bare := resolver(slices.Concat(toolNames(x.tools), []string{tool}, x.names))
	for _, i := range slices.Compact(indexes) {
		c := x.attempts[i]
		if !c.Witnessed || c.Server == "" {
			c = x.renamed(c, bare(c.Tool))
		}
		if c.Tool == tool {
			calls = append(calls, c)
		}
	}
	return calls
}

// renamed gives a call that no server took the bare name that it stands for.
func (x *callIndex) renamed(c Call, bare string) Call {
	if bare != c.Tool {
		c.Tool, c.Spelt = bare, c.Tool
	}
	if i, ok := x.places[bare]; ok {
		c.Server, c.Effect = x.tools[i].Server, x.tools[i].Effect
	} else if effect, ok := x.effects[bare]; ok && (c.Spelt == "" || toolname.Means(c.Spelt, bare, serverNames(x.tools))) {
		c.Effect = effect // purge_search does not get the class of search
	}
	return c
}

// resolver returns [toolname.Resolve] for some known names, as a function that
// works out each spelling once. It is not safe for concurrent use.
func resolver(known []string) func(spelt string) string {
	resolved := map[string]string{}
	for _, name := range known {
		resolved[name] = name
	}
	return func(spelt string) string {
		if _, ok := resolved[spelt]; !ok {
			resolved[spelt] = toolname.Resolve(spelt, known)
		}
		return resolved[spelt]
	}
}

// placesOf returns the index of the first tool of each name.
func placesOf(tools []Tool) map[string]int {
	places := make(map[string]int, len(tools))
	for i, tool := range slices.Backward(tools) {
		places[tool.Name] = i
	}
	return places
}
