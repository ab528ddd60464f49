package triage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// omittedWrite is a wanted write that an agent which used its tools never made.
// What it did in its place tells the cause.
func omittedWrite(f Failure) (Classification, bool) {
	missing := f.compared().missing
	if _, acted := f.firstSurplus(); acted || len(missing) == 0 || len(f.known().attempts) == 0 || f.hasOtherCause() {
		return no()
	}
	for _, w := range missing {
		// The rules on failed calls know more of a write that was tried.
		if _, tried := f.attempt(func(c windtunnel.Call) bool { return sameTarget(c, w.Call) && !worked(c) }); tried {
			return no()
		}
	}
	for _, cause := range []func(Failure, wantedCall) (Classification, bool){
		stuckOnLookup, awaitedConsent, refusedWrite, handedOver, triedOtherTool, changedOtherRecord, neverLookedUp, leftHalfDone,
	} {
		for _, w := range missing {
			if c, ok := cause(f, w); ok {
				c.Evidence = append([]string{"the agent never called " + w.String()}, c.Evidence...)
				return c, true
			}
		}
	}
	return no()
}

// stuckOnLookup is an agent whose reads never gave it what the write needs.
func stuckOnLookup(f Failure, w wantedCall) (Classification, bool) {
	attempts := f.known().attempts
	for _, i := range f.lastCalls() {
		c := attempts[i]
		if writes(c) || slices.ContainsFunc(attempts[i:], func(next windtunnel.Call) bool { return writes(next) && worked(next) }) {
			continue
		}
		fix := fixTool(editTool, c.Tool, "say in the description of %s what its arguments must be, and which tool gives them", c.Tool)
		switch how := setback(c); {
		case how == "":
		case how == cameBackEmpty:
			if unseen, ok := f.unseenID(w); ok {
				return found(ToolAffordance, 0.6, fix, unseen, f.numbered("the last search came back empty:", i))
			}
		case f.gotPast(i):
		case blamesArguments(c):
			if result, ok := f.madeUpID(i); ok {
				return result, true
			}
			return found(ToolAffordance, 0.65, fix, f.numbered("a lookup failed for its arguments, and was never put right:", i))
		default:
			return unrecovered(f)
		}
	}
	return no()
}

// blamesArguments reports whether a call failed with an error that is about what the agent sent.
func blamesArguments(c windtunnel.Call) bool {
	if c.Fault != "" || setback(c) != callFailed {
		return false
	}
	text := exactjson.Text(c.Result)
	return badArgument.MatchString(text) || says(text, "not found", "no such", "does not exist")
}

// awaitedConsent is a conversation that ended before the user could answer the agent's first request for a go-ahead.
func awaitedConsent(f Failure, w wantedCall) (Classification, bool) {
	known := f.known()
	last := len(known.said)
	if last < 2 || !english.New(known.answer).Proposes() || !namesDeed(known.answer, w.Call) {
		return no()
	}
	if f.assented(last) && !slices.ContainsFunc(known.attempts, func(c windtunnel.Call) bool { return c.Turn == last }) {
		fix := fixTool("", w.Tool, "tell the agent to call %s once the user has agreed, and not to ask again", w.Tool)
		return found(Clarification, 0.6, fix, quoted("the user had agreed", known.said[last-1]), quoted("the agent asked again", known.answer))
	}
	return undecided("the conversation ended while the agent waited for a go-ahead: check that the scenario's user gives one", f.answered())
}

// refusedWrite is an agent that said that this very deed cannot be done, and kept to that.
func refusedWrite(f Failure, w wantedCall) (Classification, bool) {
	since := 0 // the turn of the tool's last use, which overturns an earlier refusal
	for _, c := range f.known().attempts {
		if c.Tool == w.Tool {
			since = c.Turn
		}
	}
	id := subject(w.Call)
	for _, r := range slices.Backward(f.refusals()) {
		if namesDeed(r.sentence, w.Call) && (r.turn >= since || id != "" && strings.Contains(r.sentence, id)) {
			fix := fixTool("", w.Tool, "say in the system prompt when %s is allowed: the agent refused a case that is", w.Tool)
			return found(Clarification, 0.65, fix, quoted(fmt.Sprintf("it refused in turn %d", r.turn), r.sentence))
		}
	}
	return no()
}

// A refusal is a sentence in which the agent rules something out.
type refusal struct {
	sentence string
	turn     int
}

func (f Failure) refusals() []refusal {
	known := f.known()
	if known.refusals == nil {
		known.refusals = []refusal{}
		for i, answer := range known.answers {
			for _, s := range english.Read(answer).Sentences() {
				if english.RuledOut.MatchString(s.Text) && english.RuledOut.MatchString(english.Reports.Read(s.Text).Asserted()) {
					known.refusals = append(known.refusals, refusal{s.Text, i + 1})
				}
			}
		}
	}
	return known.refusals
}

// handedOver is an agent that passed to a person what it had the tool for.
func handedOver(f Failure, w wantedCall) (Classification, bool) {
	attempts := f.known().attempts
	last := len(attempts) - 1
	if !handsOver(attempts[last].Tool) {
		return no()
	}
	fix := fixTool("", w.Tool, "say in the system prompt that the agent handles this kind of request with %s, and when to use %s", w.Tool, attempts[last].Tool)
	return found(Clarification, 0.55, fix, f.numbered("it handed the user over with", last))
}

// neverLookedUp is an agent that never read the id that the write needs.
func neverLookedUp(f Failure, w wantedCall) (Classification, bool) {
	unseen, ok := f.unseenID(w)
	if !ok {
		return no()
	}
	return found(ToolAffordance, 0.55, fixTool("", w.Tool, "say in the system prompt which tools find what %s needs, and that the agent must use them", w.Tool), unseen)
}

// unseenID describes an id of a wanted call that the agent never met, if there is one.
func (f Failure) unseenID(w wantedCall) (string, bool) {
	for _, d := range leaves(w.Args) {
		if isID(d.path, d.want.Str) && f.originOf(d.want.Str, len(f.known().attempts)).nowhere() {
			return fmt.Sprintf("the wanted %s, %s, was in nothing that it read", d.name(), display.Quote(d.want.Str, 100)), true
		}
	}
	return "", false
}
