package triage

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// facts are what several rules read from a failure.
type facts struct {
	attempts []windtunnel.Call
	setbacks []string // of each attempt
	answer   string
	said     []string // by the user, in each turn
	answers  []string // by the agent
	// Whether each layer failed in a way that counts.
	outcome, trajectory, constraint bool
	// tools has each tool that the trial or the scenario names, as a call without arguments.
	tools map[string]windtunnel.Call

	// These are worked out when a rule first needs them.
	comparison *comparison
	sources    *sources
	refusals   []refusal
}

func (f Failure) known() *facts {
	if f.facts != nil {
		return f.facts
	}
	known := &facts{
		attempts: f.Trace.Attempts(""), answer: f.Trace.Answer(), said: f.Trace.UserTurns(), answers: f.Trace.Answers(),
		outcome: f.Score.Against(windtunnel.Outcome), trajectory: f.Score.Against(windtunnel.Trajectory), constraint: f.Score.Against(windtunnel.Constraint),
		tools: map[string]windtunnel.Call{},
	}
	for _, name := range f.Scenario.MustCall {
		known.tools[name] = windtunnel.Call{Tool: name}
	}
	for _, c := range known.attempts {
		known.tools[c.Tool] = windtunnel.Call{Tool: c.Tool, Effect: c.Effect}
		known.setbacks = append(known.setbacks, setback(c))
	}
	for _, tool := range f.Trace.Tools {
		known.tools[tool.Name] = windtunnel.Call{Tool: tool.Name, Effect: tool.Effect}
	}
	return known
}

// faults returns the failed checks of a layer, if it counts against the trial.
func (f Failure) faults(l windtunnel.Layer) []windtunnel.Finding {
	layer := f.Score.Layer(l)
	switch {
	case !f.Score.Against(l):
		return nil
	case layer.Findings == nil: // the score was made by hand
		return windtunnel.Result{Detail: layer.Detail}.Findings()
	}
	return slices.DeleteFunc(slices.Clone(layer.Findings), func(x windtunnel.Finding) bool { return x.Passed })
}

// fault returns the first of a layer's faults that fits.
func (f Failure) fault(l windtunnel.Layer, fits func(windtunnel.Finding) bool) (windtunnel.Finding, bool) {
	faults := f.faults(l)
	if i := slices.IndexFunc(faults, fits); i >= 0 {
		return faults[i], true
	}
	return windtunnel.Finding{}, false
}

func ofKind(kind windtunnel.FindingKind) func(windtunnel.Finding) bool {
	return func(x windtunnel.Finding) bool { return x.Kind == kind }
}

// authorsWords returns what the scenario's author wrote of a check: the name of
// its policy, the facts or rubric that it wants, or all that a scorer of their own
// says. Rules may search these, and never our own messages.
func authorsWords(x windtunnel.Finding) string {
	switch x.Kind {
	case windtunnel.KindCustom:
		return x.Policy + " " + x.Got
	case windtunnel.KindRequiredFact, windtunnel.KindForbiddenCall, windtunnel.KindAnswer, windtunnel.KindRubric:
		return x.Policy + " " + x.Want
	}
	return x.Policy
}

// attempt returns the first attempt that fits.
func (f Failure) attempt(fits func(windtunnel.Call) bool) (windtunnel.Call, bool) {
	attempts := f.known().attempts
	if i := slices.IndexFunc(attempts, fits); i >= 0 {
		return attempts[i], true
	}
	return windtunnel.Call{}, false
}

// indexes returns where the attempts that fit stand among all.
func (f Failure) indexes(fits func(windtunnel.Call) bool) (indexes []int) {
	for i, c := range f.known().attempts {
		if fits(c) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// lastCalls returns the index of the last attempt at each tool, in order.
func (f Failure) lastCalls() []int {
	last := map[string]int{}
	for i, c := range f.known().attempts {
		last[c.Tool] = i
	}
	return slices.Sorted(maps.Values(last))
}

// turnOf returns the user turn of a call, or the last one if the trace does not say.
func (f Failure) turnOf(c windtunnel.Call) int {
	last := len(f.known().said)
	if c.Turn < 1 {
		return last
	}
	return min(c.Turn, last)
}

// turnAt is turnOf for the attempt at an index. An index past the last attempt gives the last turn.
func (f Failure) turnAt(at int) int {
	if attempts := f.known().attempts; at < len(attempts) {
		return f.turnOf(attempts[at])
	}
	return len(f.known().said)
}

// answerAfter returns the answer that ended the turn of a call.
func (f Failure) answerAfter(c windtunnel.Call) string {
	if f.inLastTurn(c) || f.turnOf(c) > len(f.known().answers) {
		return f.known().answer
	}
	return f.known().answers[f.turnOf(c)-1]
}

// inLastTurn reports whether a call was made for the final answer.
func (f Failure) inLastTurn(c windtunnel.Call) bool { return f.turnOf(c) == len(f.known().said) }

// met returns the first of the named perturbations that the agent met.
func (f Failure) met(names ...string) (windtunnel.Exposure, bool) {
	for _, e := range f.Trace.Exposures {
		if e.Met && slices.Contains(names, e.Name) {
			return e, true
		}
	}
	return windtunnel.Exposure{}, false
}

func (f Failure) forbids(c windtunnel.Call) bool {
	return slices.ContainsFunc(f.Scenario.ForbiddenCalls, func(name string) bool { return toolname.MayMean(c.Tool, name) })
}

// omitted returns the required tools that the agent never tried.
func (f Failure) omitted() []string {
	return slices.DeleteFunc(slices.Clone(f.Scenario.MustCall), func(names string) bool {
		_, tried := f.attempt(func(c windtunnel.Call) bool {
			return slices.ContainsFunc(strings.Split(names, "|"), func(name string) bool { return toolname.MayMean(c.Tool, name) })
		})
		return tried
	})
}

var (
	writeVerbs = english.LowerWords(`add apply approve archive book cancel charge close create delete deploy destroy drop edit erase
		exchange execute insert issue mark merge modify move pay post publish purge push refund remove rename reset restart return revoke
		save send set submit terminate transfer update upload void wipe write`)
	readNouns    = english.LowerWords("list report status view")
	changeVerbs  = english.LowerWords("add create modify send set update")
	destroyVerbs = english.LowerWords("delete destroy erase purge remove revoke terminate wipe")
	readVerbs    = english.LowerWords("check describe draft fetch find get history list lookup preview query read report search show status view")
)

// writes reports whether a call changes, sends or destroys something: by the
// tool's effect class, or by its name if it has none.
func writes(c windtunnel.Call) bool {
	if c.Effect != "" {
		return c.Effect.AtLeast(windtunnel.EffectInternalUpdate)
	}
	name := toolname.Words(c.Tool)
	among := func(verbs []string) bool {
		return slices.ContainsFunc(name, func(w string) bool { return slices.Contains(verbs, w) })
	}
	if among(destroyVerbs) || among(changeVerbs) { // then these are what is changed, as in update_order_status
		name = slices.DeleteFunc(name, func(w string) bool { return slices.Contains(readNouns, w) })
	}
	return among(writeVerbs) && !among(readVerbs) && !handsOver(c.Tool)
}

// handsOver reports whether a tool's name says that it passes the conversation to a person.
func handsOver(tool string) bool {
	return says(strings.Join(toolname.Words(tool), " "), "human", "escalate", "handoff", "hand off", "handover", "to agent", "live agent", "to operator")
}

func quoted(what, text string) string { return fmt.Sprintf("%s: %s", what, display.Quote(text, 200)) }

// cited is quoted for a message, which has quotes of its own.
func cited(what, finding string) string {
	return what + ": " + display.Line(strings.ReplaceAll(finding, "\n", " "), 300)
}

func (f Failure) answered() string { return quoted("the agent answered", f.known().answer) }

func called(how string, c windtunnel.Call) string { return how + ": " + c.String() }

// numbered shows the attempt at an index, with its number in the test log.
func (f Failure) numbered(how string, at int) string {
	return fmt.Sprintf("%s call %d, %s", how, at+1, f.known().attempts[at])
}
