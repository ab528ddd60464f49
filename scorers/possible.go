package scorers

import (
	"fmt"
	"maps"

	"github.com/windtunnel/windtunnel/internal/schema"
)

// checkSchemas reports a pattern whose arguments none of its tools could take. A
// prohibition with such a pattern would pass whatever the agent did.
func (s *search) checkSchemas(offered offer) error {
	p := s.Pattern
	args, exact, _ := p.arguments() // check has refused conditions that disagree
	if args == nil || offered.lacksToolOf(p) {
		return nil
	}
	var reasons []string
	for _, tool := range offered.toolsOf(p) {
		err := schema.Admits(tool.InputSchema, args, exact)
		if err == nil {
			return nil
		}
		reasons = append(reasons, fmt.Sprintf("tool %s %v", tool.Name, err))
	}
	if s.coversOwnTool() {
		return nil
	}
	advice := "use Where for arguments outside a schema"
	if p.isAnyTool() {
		advice += ", and Call for a tool that no server offers"
	}
	return fmt.Errorf("no call can match %s: %s\n%s", p, listed(reasons, "\n  "), advice)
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
