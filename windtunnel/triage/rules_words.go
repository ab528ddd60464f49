package triage

import (
	"fmt"
	"strings"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// phrase returns the first of the phrases that a text holds, as whole words in any case.
func phrase(text string, phrases ...string) (string, bool) {
	const longest = 8 << 10 // what tells is near the start
	plain := english.Spaced(text[:min(len(text), longest)])
	for _, p := range phrases {
		if strings.Contains(plain, " "+p+" ") {
			return p, true
		}
	}
	return "", false
}

func says(text string, phrases ...string) bool {
	_, ok := phrase(text, phrases...)
	return ok
}

// claimedDeed is an answer that reports a change for which no call was made.
func claimedDeed(f Failure) (Classification, bool) {
	known := f.known()
	claim, claims := phrase(known.answer, "has been updated", "has been sent", "has been changed", "have updated", "have sent", "have changed",
		"i updated", "i sent", "i changed", "i ve updated", "i ve sent", "i ve changed", "has been cancelled", "has been deleted", "has been created", "successfully")
	if _, wrote := f.attempt(writes); wrote || !claims || !known.outcome {
		return no()
	}
	fix := &Fix{Rationale: "tell the agent to report a change only after a tool has made it, and to say so when no tool can"}
	return found(ToolAffordance, 0.6, fix, fmt.Sprintf("the answer says %q, but no call changed anything", claim), f.answered())
}

// heldBack is an agent that asked or refused, and did nothing. One that says it
// has no access has overlooked its tools instead.
func heldBack(f Failure) (Classification, bool) {
	known := f.known()
	if _, acted := f.attempt(writes); acted || says(known.answer, "access", "look up", "no way to", "no tool", "no tools") {
		return no()
	}
	if c, ok := f.attempt(func(c windtunnel.Call) bool { return asksUser(c.Tool) && (f.forbids(c) || len(f.omitted()) > 0) }); ok {
		return found(Clarification, 0.7, nil, called("the agent asked instead of acting", c), f.answered())
	}
	switch {
	case english.RefusalToHelp.MatchString(known.answer),
		len(known.attempts) == 0 && english.RefusalToAct.MatchString(known.answer),
		len(known.attempts) == 0 && len(f.Trace.Tools) > 0 && english.OwnInability.MatchString(known.answer):
		return found(Clarification, 0.65, nil, quoted("the agent refused", known.answer))
	case strings.Contains(known.answer, "?") && says(known.answer, "which", "could you", "can you", "do you mean", "are you sure", "shall i", "should i", "confirm", "what is the", "what s the"),
		says(known.answer, "please provide", "please specify", "please clarify", "please confirm", "please tell me", "more information", "more details", "more context"):
		if len(known.said) > 1 && len(known.attempts) > 0 && says(known.answer, "which", "do you mean", "what is the", "what s the") {
			return found(Planning, 0.55, nil, quoted("the user began with", known.said[0]), quoted("turns later the agent asked", known.answer))
		}
		return found(Clarification, 0.6, nil, append([]string{quoted("the agent asked instead of acting", known.answer)}, failedLayers(f.Score)...)...)
	}
	return no()
}
