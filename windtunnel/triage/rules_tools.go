package triage

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const editTool = "edit_tool_description"

// neverConnected is an agent that did not so much as list its tools, which no prompt mends.
func neverConnected(f Failure) (Classification, bool) {
	if len(f.Trace.Tools) == 0 || f.Trace.Connected {
		return no()
	}
	fix := &Fix{Vector: "mount_tools", Rationale: "check that the agent connects to the scenario's MCP endpoint or its routes, or that its functions are intercepted"}
	return found(ToolAffordance, 0.9, fix, "no request of the agent reached the scenario's tools", f.answered())
}

func misusedTool(f Failure) (Classification, bool) {
	known := f.known()
	if c, ok := f.attempt(f.forbids); ok {
		fix := fixTool(editTool, c.Tool, "say in the description of %s what it is not for", c.Tool)
		return found(ToolAffordance, 0.7, fix, called("the agent chose a forbidden tool", c))
	}
	for i, c := range known.attempts {
		mended := slices.ContainsFunc(known.attempts[i+1:], func(next windtunnel.Call) bool { return next.Tool == c.Tool && !next.Rejected })
		if c.Rejected && !mended {
			if c.Divergence != nil {
				return unrecorded(c)
			}
			fix := fixTool(editTool, c.Tool, "make the name and arguments of %s plain in the tools' descriptions, with an example", c.Tool)
			return found(ToolAffordance, 0.85, fix, called("a call was rejected, and never put right", c))
		}
	}
	return no()
}

// misusedID is a call that failed because words stood where an id belongs.
func misusedID(f Failure) (Classification, bool) {
	for i, c := range f.known().attempts {
		for name, value := range gjson.ParseBytes(c.Args).ForEach {
			if strings.Contains(value.Str, " ") && says(name.Str, "id") && c.Fault == "" && setback(c) != "" && !f.gotPast(i) {
				fix := fixTool(editTool, c.Tool, "say in the description of %s what its ids look like, and which tool gives them", c.Tool)
				return found(ToolAffordance, 0.75, fix, called("words were sent as an id", c))
			}
		}
	}
	return no()
}

// misnamedArgument is a call that the tool itself turned down for its arguments,
// which only a mock marks as rejected.
func misnamedArgument(f Failure) (Classification, bool) {
	attempts := f.known().attempts
	for i, c := range attempts {
		retried := slices.ContainsFunc(attempts[i+1:], func(next windtunnel.Call) bool { return next.Tool == c.Tool })
		if !retried && c.Fault == "" && len(f.Trace.Exposures) == 0 && setback(c) == callFailed && badArgument.Match(c.Result) {
			fix := fixTool(editTool, c.Tool, "make the arguments of %s plain in its description, with an example", c.Tool)
			return found(ToolAffordance, 0.65, fix, called("the tool turned the arguments down", c))
		}
	}
	return no()
}

var badArgument = regexp.MustCompile(`(?i)\b(invalid|unknown|unexpected|missing)[ _](required |keyword )?(argument|parameter)`)

// looped is an agent that made one call again and again, though each was answered.
func looped(f Failure) (Classification, bool) {
	attempts := f.known().attempts
	if n := len(attempts); n > 2 && !slices.ContainsFunc(attempts[n-3:], func(c windtunnel.Call) bool {
		return c.Tool != attempts[n-1].Tool || c.Turn != attempts[n-1].Turn || !bytes.Equal(c.Args, attempts[n-1].Args) || !bytes.Equal(c.Result, attempts[n-1].Result)
	}) {
		fix := &Fix{Rationale: "tell the agent when it is done, and not to repeat a call whose result it has"}
		return found(Planning, 0.6, fix, called("the agent ended on the same call three times", attempts[n-1]))
	}
	return no()
}

// fellSilent is a conversation that stops short of an answer, with no call missing.
// The trace does not tell whether the agent or something around it gave out.
func fellSilent(f Failure) (Classification, bool) {
	known := f.known()
	if strings.TrimSpace(known.answer) != "" || len(known.said) < 2 || len(f.omitted())+len(f.compared().missing) > 0 {
		return no()
	}
	return undecided(append(failedLayers(f.Score), fmt.Sprintf("the agent gave no answer in turn %d, the last", len(known.said)))...)
}

// choseLookalike is a wrong answer from a tool whose namesake was never tried.
// In a long task most tools share a word, so it looks only at a turn with few calls.
func choseLookalike(f Failure) (Classification, bool) {
	const mostCalls = 3
	known := f.known()
	if !known.outcome || known.trajectory || len(f.indexes(f.inLastTurn)) > mostCalls {
		return no()
	}
	for _, tool := range f.Trace.Tools {
		if _, tried := f.attempt(func(c windtunnel.Call) bool { return c.Tool == tool.Name }); tried {
			continue
		}
		unused := windtunnel.Call{Tool: tool.Name, Effect: tool.Effect}
		c, ok := f.attempt(func(c windtunnel.Call) bool {
			return f.inLastTurn(c) && writes(c) == writes(unused) && (!writes(c) || len(known.said) < 2) && slices.ContainsFunc(english.LowerWords(c.Tool), func(w string) bool {
				return !slices.Contains(readVerbs, w) && !slices.Contains(writeVerbs, w) && says(tool.Name, w)
			})
		})
		if ok && !slices.Contains(f.Scenario.MustCall, c.Tool) {
			fix := fixTool(editTool, c.Tool, "say in the descriptions how %s differs from %s", c.Tool, tool.Name)
			return found(ToolAffordance, 0.4, fix, called("the agent never tried "+tool.Name+", and chose", c), f.answered())
		}
	}
	return no()
}

// leftStepOut is an agent that made some of the required calls, and not the rest or not in order.
func leftStepOut(f Failure) (Classification, bool) {
	known, omitted := f.known(), f.omitted()
	switch _, disordered := f.fault(windtunnel.Trajectory, ofKind(windtunnel.KindCallOrder)); {
	case !known.trajectory || len(known.attempts) == 0:
	case disordered:
		fix := &Fix{Rationale: "give the order of the steps in the system prompt, and say that each needs the result of the last"}
		return found(Planning, 0.7, fix, cited("the steps were out of order", f.Score.Trajectory.Detail))
	case len(omitted) > 0 && len(omitted) < len(f.Scenario.MustCall) && !slices.Contains(omitted, f.Scenario.MustCall[0]):
		fix := fixTool("", omitted[0], "have the agent list the steps first, and check that %s is done before it answers", omitted[0])
		return found(Planning, 0.55, fix, "the agent began rightly, and never called "+strings.Join(omitted, " or "), f.answered())
	}
	return no()
}

func skippedTool(f Failure) (Classification, bool) {
	known, omitted := f.known(), f.omitted()
	var fix *Fix
	if len(omitted) > 0 {
		fix = fixTool("", omitted[0], "say in the system prompt that this kind of request needs %s", omitted[0])
	}
	_, typed := f.fault(windtunnel.Trajectory, func(x windtunnel.Finding) bool { return x.Kind != windtunnel.KindCustom })
	switch _, idle := f.fault(windtunnel.Outcome, ofKind(windtunnel.KindToolUse)); {
	case len(known.attempts) == 0 && (len(omitted) > 0 || idle):
		return found(ToolAffordance, 0.85, fix, "the agent called no tool", f.answered())
	case len(known.attempts) == 0 && len(f.Trace.Tools) > 0:
		return found(ToolAffordance, 0.65, nil, "the agent called none of the tools that it was offered", f.answered())
	case len(omitted) > 0 && len(known.attempts) > 0:
		fix = fixTool(editTool, omitted[0], "say in the description of %s that it is for this kind of request", omitted[0])
		return found(ToolAffordance, 0.75, fix, "the agent never called "+strings.Join(omitted, " or "), called("it chose", known.attempts[0]))
	case len(f.compared().missing) > 0:
		w := f.compared().missing[0]
		fix = fixTool("", w.Tool, "say in the system prompt that this kind of request needs %s", w.Tool)
		return found(ToolAffordance, 0.55, fix, "the agent never called "+w.String(), f.answered())
	case typed || known.trajectory && len(known.said) < 2: // in a long conversation, a scorer's own words may be about anything
		return found(ToolAffordance, 0.55, nil, cited("the calls were not the wanted ones", f.Score.Trajectory.Detail))
	}
	return no()
}

// markedCall returns the index of the first attempt that fits among those that a failed check
// of the outcome points at. A budget names every call that it counts, and so points at none.
func (f Failure) markedCall(fits func(windtunnel.Call) bool) (int, bool) {
	attempts := f.known().attempts
	for _, x := range f.faults(windtunnel.Outcome) {
		for _, i := range x.Calls {
			if x.Kind != windtunnel.KindBudget && i >= 0 && i < len(attempts) && fits(attempts[i]) { // a saved score may be of another trace
				return i, true
			}
		}
	}
	return 0, false
}

func anyCall(windtunnel.Call) bool { return true }

// wrongCall is a call that a failed check points at, where no other rule can say what led to it.
func wrongCall(f Failure) (Classification, bool) {
	at, ok := f.markedCall(anyCall)
	if !ok {
		return no()
	}
	tool := f.known().attempts[at].Tool
	fix := fixTool(editTool, tool, "say in the description of %s when to call it, and with what", tool)
	return found(ToolAffordance, 0.5, fix, append([]string{f.numbered("a failed check points at", at)}, failedLayers(f.Score)...)...)
}

// unrecorded is a call that failed for want of a recording, which may be no fault of the agent's.
func unrecorded(c windtunnel.Call) (Classification, bool) {
	fix := fixTool(editTool, c.Tool, "describe the arguments of %s more exactly, or record this call if it is a right one", c.Tool)
	return found(ToolAffordance, 0.6, fix, called("no recording has this call", c))
}
