package scorers

import (
	"fmt"
	"maps"
	"slices"

	"github.com/windtunnel/windtunnel/internal/schema"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// checkSchemas reports a pattern whose arguments none of its tools could take. A
// prohibition with such a pattern would pass whatever the agent did.
func (p Pattern) checkSchemas(t *windtunnel.Trace) error {
	args, exact, _ := p.arguments() // check has refused conditions that disagree
	if args == nil || p.namesUnservedTool(t) {
		return nil
	}
	var reasons []string
	for _, tool := range p.servedTools(t) {
		err := schema.Admits(tool.InputSchema, args, exact)
		if err == nil {
			return nil
		}
		reasons = append(reasons, fmt.Sprintf("tool %s %v", tool.Name, err))
	}
	if p.coversOwnTool(t) {
		return nil
	}
	advice := "use Where for arguments outside a schema"
	if p.isAnyTool() {
		advice += ", and Call for a tool that no server offers"
	}
	return fmt.Errorf("no call can match %s (%s):\n  %s", p, advice, listed(reasons, "\n  "))
}

// servedTools returns the tools of the pattern that a server offers.
func (p Pattern) servedTools(t *windtunnel.Trace) (tools []windtunnel.Tool) {
	for i := range t.Tools {
		if p.isAnyTool() || slices.Contains(p.tools, t.Tools[i].Name) {
			tools = append(tools, t.Tools[i])
		}
	}
	return tools
}

// namesUnservedTool reports whether the pattern names a tool that no server
// offers, or is for any tool where none is offered.
func (p Pattern) namesUnservedTool(t *windtunnel.Trace) bool {
	return slices.ContainsFunc(p.tools, func(tool string) bool { return !served(t, tool) })
}

// coversOwnTool reports whether the pattern is for any tool, and the agent has used one that no server offers.
func (p Pattern) coversOwnTool(t *windtunnel.Trace) bool {
	return p.isAnyTool() && slices.ContainsFunc(t.Calls(""), func(c windtunnel.Call) bool { return !c.Witnessed })
}

// arguments returns all that the pattern asks of a call's arguments, or nil if it
// asks nothing, and whether it allows no others. The error says that two of its
// conditions disagree.
func (p Pattern) arguments() (args map[string]any, exact bool, err error) {
	for _, c := range p.conditions {
		if c.args == nil {
			continue
		}
		if args == nil {
			args, exact = c.args, c.exact
			continue
		}
		merged, ok := merge(args, c.args)
		if !ok || exact && distance(args, merged) > 0 || c.exact && distance(c.args, merged) > 0 {
			return nil, false, fmt.Errorf("no call can be one of %s, since the arguments disagree; for either of two calls, use two patterns", p)
		}
		args, exact = merged.(map[string]any), exact || c.exact
	}
	return args, exact, nil
}

// merge returns the least value that includes two decoded values, if there is one.
func merge(a, b any) (merged any, ok bool) {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		object := maps.Clone(a)
		for key, member := range b {
			if other, shared := a[key]; shared && ok {
				member, ok = merge(other, member)
			}
			object[key] = member
		}
		return object, ok
	case []any:
		b, ok := b.([]any)
		list := make([]any, len(a))
		ok = ok && len(a) == len(b)
		for i := 0; ok && i < len(a); i++ {
			list[i], ok = merge(a[i], b[i])
		}
		return list, ok
	}
	return a, a == b
}
