package windtunnel

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/toolname"
)

// patternMarks are in a glob, a regular expression or a list, and in no tool's name.
const patternMarks = "*?[]()|^$,"

// misnamed explains why a tool's name looks like a slip, or returns "".
//
// A prohibition of a tool that does not exist can never fire, so its name is also
// a slip if it is made of a served name's words. A requirement of one just fails.
func misnamed(name string, tools []Tool, external []string, mayForbid bool) string {
	switch {
	case blank(name) || offers(tools, name):
		return ""
	case strings.ContainsAny(name, patternMarks):
		return notAName(name, tools)
	case slices.Contains(external, name):
		return ""
	}
	meant, least := "", 3
	for _, tool := range tools {
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(tool.Name)); d < least {
			meant, least = tool.Name, d
		}
		if strings.HasSuffix(name, tool.Name) && toolname.Means(name, tool.Name, serverNames(tools)) {
			meant, least = tool.Name, 0
		}
	}
	if meant != "" {
		return didYouMean(name, meant)
	}
	alike := slices.DeleteFunc(toolNames(tools), func(served string) bool {
		return !mayForbid || !madeOf(name, served) && !madeOf(toolname.Bare(name), served)
	})
	if len(alike) > 0 {
		return didYouMean(name, alike...)
	}
	return ""
}

// madeOf reports whether each word of a name is a word of the served one, or a slip for one.
func madeOf(name, served string) bool {
	words, servedWords := toolname.Words(name), toolname.Words(served)
	same, slips := 0, 0
	for _, word := range words {
		if slices.Contains(servedWords, word) {
			same++
		} else if slices.ContainsFunc(servedWords, func(w string) bool { return w+"s" == word || w == word+"s" || len(w) > 4 && english.Slip(w, word) }) {
			slips++
		}
	}
	return same > 0 && same+slips == len(words)
}

func didYouMean(name string, meant ...string) string {
	return fmt.Sprintf("no server offers %q; did you mean %s? If not, list it in ExternalTools", name, display.Either(meant))
}

// notAName explains that a pattern is not honoured, and names the tools that it may be meant for.
func notAName(pattern string, tools []Tool) string {
	problem := fmt.Sprintf("%q is no tool's name: names match letter for letter, and globs are not honoured; list each tool", pattern)
	words := toolname.Words(pattern)
	meant := slices.DeleteFunc(toolNames(tools), func(served string) bool {
		matches, _ := path.Match(pattern, served) // a bad glob matches nothing
		return !matches && !slices.ContainsFunc(toolname.Words(served), func(w string) bool { return slices.Contains(words, w) })
	})
	if len(meant) > 0 {
		problem += ", such as " + display.Either(meant)
	}
	return problem
}

// checkQueries looks at the tools that this layer's checks asked about. A name that
// looks like a slip leaves the layer undecided, and any other that nothing shows to
// be real is warned of. It returns those that nobody could have seen being called.
func (l *layerScorer) checkQueries() (unseen []Result) {
	t := l.trace
	defer t.scoring.takeQueries() // checkUnserved asks the trace too, and the next layer must not inherit that
	for _, tool := range t.scoring.takeQueries() {
		if tool != "" && !offers(t.Tools, tool) {
			l.checkUnserved(tool)
		}
		switch {
		case t.Accounted || offers(t.Tools, tool) || tool == "" && len(t.Tools) > 0:
		case tool == "":
			unseen = append(unseen, undecided("the scenario serves no tools and the agent gives no account of its calls, so they could not be checked"))
		default:
			unseen = append(unseen, undecided("no server offers "+tool+" and the agent gives no account of its calls, so it could not be checked"))
		}
	}
	return unseen
}

func (l *layerScorer) checkUnserved(tool string) {
	t, external := l.trace, l.scenario.externalNames()
	unproven := !slices.Contains(external, tool) && !slices.Contains(l.scenario.MustCall, tool) && len(t.Attempts(tool)) == 0
	problem := misnamed(tool, t.Tools, external, unproven)
	if problem == "" && unproven {
		own := slices.Clone(external)
		for _, c := range t.Calls("") {
			own = append(own, c.Tool, toolname.Bare(c.Tool))
		}
		alike := func(name string) bool { return english.Slip(name, tool) || madeOf(tool, name) && madeOf(name, tool) }
		if i := slices.IndexFunc(own, alike); i >= 0 {
			problem = didYouMean(tool, own[i])
		}
	}
	switch {
	case problem != "":
		l.undecided = append(l.undecided, undecided("a check asks about a tool, but "+problem))
	case unproven && t.Broken == "":
		l.warnings = append(l.warnings, fmt.Sprintf(
			"unserved_tool: no server offers %q, so a check on it can never fire unless the agent has a tool of that name; if it has, list it in ExternalTools", tool))
	}
}
