package scorers

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/schema"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// checkNames reports names under which the tools of a search take nothing that
// [SubstantiatedArgs] could check. With no names, it looks for one like an id.
func checkNames(t *windtunnel.Trace, s *search, names []string) error {
	offered := offerOf(t)
	if offered.lacksToolOf(s.Pattern) {
		return nil
	}
	var schemas []json.RawMessage
	for _, tool := range offered.toolsOf(s.Pattern) {
		schemas = append(schemas, tool.InputSchema)
	}
	if s.coversOwnTool() {
		schemas = append(schemas, nil) // it may take anything
	}
	taken := schema.NamesIn(schemas...)
	known := slices.Sorted(maps.Keys(taken.Listed))
	if len(names) == 0 && !taken.OpenAtTop && !slices.ContainsFunc(known, func(name string) bool { return taken.Listed[name] && idName.MatchString(name) }) {
		return fmt.Errorf("no argument of %s is named like an id; tell SubstantiatedArgs which of [%s] to check", s, listed(known, ", "))
	}
	for _, name := range names {
		isSlip := slices.ContainsFunc(known, func(other string) bool { return resembles(name, other) })
		switch checkable, isListed := taken.Listed[name]; {
		case checkable:
		case isListed:
			return fmt.Errorf("the argument %q of %s is only true, false or null, and SubstantiatedArgs checks strings and numbers", name, s)
		case !taken.Open || isSlip && !slices.ContainsFunc(s.tried, func(a attempt) bool { return a.sends(name) }):
			return fmt.Errorf("%s has no argument %q, only [%s]", s, name, listed(known, ", "))
		}
	}
	return nil
}

// resembles reports whether a name looks like a slip for a listed one. A name is
// sought at any depth, so without this one open object would hide every slip.
func resembles(name, listed string) bool {
	return strings.HasPrefix(strings.ToLower(listed), strings.ToLower(name)) || english.Slip(name, listed)
}

// sends reports whether the attempt has a string or a number under a name.
func (a attempt) sends(name string) bool {
	return len(valuesOf(gjson.ParseBytes(a.Args), func(key string) bool { return key == name }, false)) > 0
}
