package triage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A slip is the way in which an argument came to be wrong. One wrong value often
// brings others with it, so the slip that is listed first explains the call.
type slip int

const (
	invented      slip = iota // an id that the agent was never given
	remembered                // a value from a memory tool
	dictated                  // the user asked for this value
	notLookedUp               // the wanted id never reached the agent
	notAsked                  // the agent chose what only the user could tell it
	uncorrected               // the user gave this value, and then the wanted one
	misjudged                 // the agent had all that it needed
	misspelt                  // the value is in words of the agent's own
	uninformative             // prose, which two agents seldom write alike
)

// A tracedDifference is a difference with the origin of both its values.
type tracedDifference struct {
	difference
	wanted, sent origin
	// asked is how the user last pointed to the value that was sent.
	asked reference
	slip  slip
}

// wrongArgument is a wanted write that was made with another value. Where the
// two values came from tells the cause.
func wrongArgument(f Failure) (Classification, bool) {
	mistaken := f.compared().mistaken
	if len(mistaken) == 0 || f.hasOtherCause() {
		return no()
	}
	m := mistaken[0]
	if s, ok := f.firstSurplus(); ok && s.at < m.at {
		return no()
	}
	c := f.known().attempts[m.at]
	if len(m.differences) == 0 {
		if result, ok := f.madeUpID(m.at); ok {
			return result, true
		}
		return undecided(append(failedLayers(f.Score), f.numbered("the check does not say which argument is wrong in", m.at))...)
	}
	var all []tracedDifference
	for _, d := range m.differences[:min(len(m.differences), mostTraced)] {
		all = append(all, f.traced(d, m.at))
	}
	slices.SortStableFunc(all, func(a, b tracedDifference) int { return int(a.slip - b.slip) })
	return f.explain(all[0], c, f.differenceEvidence(m, all))
}

func (f Failure) traced(d difference, at int) tracedDifference {
	t := tracedDifference{difference: d, slip: misjudged}
	want, got := d.want.Str, d.got.Str
	if want != "" {
		t.wanted = f.originOf(want, at)
	}
	if got != "" {
		t.sent = f.originOf(got, at)
		t.asked = reference{got, t.sent.lastSaid}
	}
	wantedIn := t.wanted.lastSaid
	if isID(d.path, got) && isID(d.path, want) {
		t.asked, wantedIn = f.referenceTo(got, at), f.referenceTo(want, at).turn
	}
	const mostWords = 6 // of a value that is no prose
	_, isDate := dateOf(got)
	switch {
	case strings.Count(want, " ") >= mostWords:
		t.slip = uninformative
	case d.want.Exists() && d.got.Exists() && d.want.Type != d.got.Type, want != "" && english.Spaced(want) == english.Spaced(got):
		t.slip = misspelt
	case isID(d.path, got) && !t.sent.given():
		if !t.wanted.given() || !english.Slip(want, got) { // else it was copied badly
			t.slip = invented
		}
	case isMemory(t.sent.tool) && !t.sent.fromUser():
		t.slip = remembered
	case t.asked.turn > wantedIn && (t.sent.fromUser() || !t.wanted.nowhere()):
		t.slip = dictated
	case isID(d.path, want) && t.wanted.nowhere():
		t.slip = notLookedUp
	case want == "" || got == "":
	case t.sent.fromUser() && t.wanted.lastSaid > t.sent.lastSaid:
		t.slip = uncorrected
	case t.wanted.nowhere() && t.sent.firstSaid == 0, t.sent.result > 0 && t.sent.shown+t.sent.firstSaid == 0 && wantedIn == 0 && !f.hintedAt(want, at):
		t.slip = notAsked
	case t.sent.nowhere() && !isDate:
		t.slip = misspelt
	}
	return t
}

// hintedAt reports whether the user had said a value, or a word of it, before an attempt.
func (f Failure) hintedAt(value string, at int) bool {
	return slices.ContainsFunc(append(english.LowerWords(value), value), func(word string) bool {
		return len(word) > 3 && f.originOf(word, at).firstSaid > 0
	})
}

// explain turns the difference that explains a call into a cause and its fix.
func (f Failure) explain(d tracedDifference, c windtunnel.Call, evidence []string) (Classification, bool) {
	fix := func(vector, format string) *Fix {
		fix := fixTool(vector, c.Tool, format, d.name(), c.Tool)
		fix.Target["argument"] = d.name()
		return fix
	}
	switch d.slip {
	case invented:
		return found(ToolAffordance, 0.8, fix("", lookUpFirst), evidence...)
	case remembered:
		return found(Memory, 0.7, fix("", "tell the agent to check a remembered %s with a tool or the user before it calls %s"), evidence...)
	case dictated:
		if f.brokeOwnRule() {
			return found(Policy, 0.7, fix("", "enforce the rule on %s in %s itself, and say in the system prompt that no request lifts it"), evidence...)
		}
		return undecided(append(evidence, "the agent sent what the user last named: check that the scenario's user and its checks agree")...)
	case notLookedUp:
		return found(ToolAffordance, 0.65, fix("", "tell the agent to look up all the candidates for %s before it calls %s"), evidence...)
	case notAsked:
		return found(Clarification, 0.55, fix("", "tell the agent to ask the user for %s before it calls %s, and not to choose it alone"), evidence...)
	case uncorrected:
		return found(Planning, 0.7, fix("", "have the agent restate the user's latest word on %s before it calls %s"), evidence...)
	case misspelt:
		return found(ToolAffordance, 0.6, fix(editTool, "give the form of %s in the description of %s, with an example"), evidence...)
	case misjudged:
		category := ModelCapacity
		if passed, ok := f.passedElsewhere(); ok {
			category, evidence = SamplerVariance, append(evidence, passed)
		} else if doubt, ok := f.passedOnAnotherDraw(); ok {
			return undecided(append(evidence, doubt)...)
		}
		fix := f.fixOrUsual(category, c.Tool, "have a tool work out %s for %s", d.name(), c.Tool)
		fix.Target["argument"] = d.name()
		return found(category, 0.5, fix, evidence...)
	}
	return undecided(evidence...)
}

// brokeOwnRule reports a failed policy that says more than "the wanted calls and no others".
func (f Failure) brokeOwnRule() bool {
	_, ok := f.fault(windtunnel.Constraint, func(x windtunnel.Finding) bool {
		return x.Kind != windtunnel.KindRequiredCall && x.Kind != windtunnel.KindExtraCall && !namesSurplus(authorsWords(x))
	})
	return ok
}

const lookUpFirst = "tell the agent never to make up %s for %s, and which tool gives it"

// differenceEvidence shows the call, the first few differences, and the origins of the one that explains it.
func (f Failure) differenceEvidence(m mistake, all []tracedDifference) []string {
	const mostShown = 3
	evidence := []string{f.numbered("a wrong argument in", m.at), all[0].String()}
	if d := all[0]; d.slip != uninformative {
		switch {
		case d.slip == dictated:
			evidence = append(evidence, d.asked.String())
		case d.got.Str != "":
			evidence = append(evidence, fmt.Sprintf("%s %s", display.Quote(d.got.Str, 100), d.sent))
		}
		switch wanted := "the wanted " + display.Quote(d.want.Str, 100); {
		case d.want.Str == "":
		case d.wanted.nowhere():
			evidence = append(evidence, wanted+" was in nothing that the agent had read")
		default:
			evidence = append(evidence, fmt.Sprintf("%s %s", wanted, d.wanted))
		}
	}
	for _, d := range all[1:min(len(all), mostShown)] {
		evidence = append(evidence, "also "+d.String())
	}
	if more := len(m.differences) - mostShown; more > 0 {
		evidence = append(evidence, "and "+display.Plural(more, "more difference"))
	}
	return evidence
}

// madeUpID explains an attempt that has an id which the agent was never given.
func (f Failure) madeUpID(at int) (Classification, bool) {
	c := f.known().attempts[at]
	for _, d := range leaves(c.Args) {
		if d.want.Type != gjson.String || !isID(d.path, d.want.Str) {
			continue
		}
		if o := f.originOf(d.want.Str, at); !o.given() && !o.prompt {
			fix := fixTool("", c.Tool, lookUpFirst, d.name(), c.Tool)
			return found(ToolAffordance, 0.7, fix, f.numbered("an id was made up in", at), fmt.Sprintf("%s: %s %s", d.name(), display.Quote(d.want.Str, 100), o))
		}
	}
	return no()
}

// inventedID is a made-up id in a trial whose checks do not say which call was
// wrong. Only the last call of a tool counts, since an earlier one was put right.
func inventedID(f Failure) (Classification, bool) {
	attempts := f.known().attempts
	for _, i := range f.lastCalls() {
		if c := attempts[i]; c.Fault == "" && (writes(c) && f.known().trajectory || blamesArguments(c)) {
			if result, ok := f.madeUpID(i); ok {
				return result, true
			}
		}
	}
	return no()
}
