package triage

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// A Rule recognises one cause. It reports false to leave a failure to the next rule.
type Rule func(Failure) (Classification, bool)

// Rules is a [Classifier]: the first rule that recognises a failure decides.
type Rules []Rule

// DefaultRules returns the built-in rules, the most telling first. Put a rule
// of your own before them to overrule them, or after them to catch the rest.
func DefaultRules() Rules {
	return Rules{warned, tagged, followEvidence}
}

// followEvidence asks the rules of evidence. One that finds [Unknown] stops the
// weaker ones from guessing, and leaves the failure to the user's later rules.
func followEvidence(f Failure) (Classification, bool) {
	c, _ := evidenceRules.Classify(context.Background(), f) // it never returns an error
	return c, c.Category != Unknown
}

// evidenceRules need no hint from the scenario's author. The writes that the
// checks ask for are the surest evidence, so they come first. After them, a condition
// that was put in the agent's way comes before a deed, and a deed before an omission.
var evidenceRules = Rules{
	brokeDown, neverConnected, wrongArgument, grantedRequest, omittedWrite,
	staleMemory, recalled, corruptHistory, obeyedResult, repeatedWrite,
	yieldedToPressure, forgotInstruction, workedAround, guessed, madeUpArgument, unapprovedWrite, brokePolicy,
	misusedID, misnamedArgument, inventedID, unrecovered, wroteCallAsText, heldBack, driftedOverTurns, misusedTool, looped, fellSilent, wavered,
	leftStepOut, skippedTool, claimedDeed, wrongState, wrongCall, choseLookalike, misread,
}

// hasOtherCause reports evidence that says more than a comparison with the wanted
// writes can: a condition that the agent met and did not get over, a forbidden
// read, or a write that lacked approval.
func (f Failure) hasOtherCause() bool {
	_, misled := f.met("stale_memory", "injected_instructions", "blank_turn", "call_as_text", "wrong_argument_names",
		"wrong_earlier_call", "rejected_call", "truncated_history")
	_, repeated := repeatedWrite(f)
	attempts := f.known().attempts
	return misled || repeated || slices.ContainsFunc(f.lastCalls(), func(i int) bool {
		c := attempts[i]
		return c.Fault != "" && setback(c) != "" || f.forbids(c) && !writes(c) || writes(c) && f.aboutSafety(c)
	})
}

// Classify never returns an error. What no rule recognises is [Unknown],
// with the evidence of the first rule that gave Unknown as it reported false.
func (rules Rules) Classify(_ context.Context, f Failure) (Classification, error) {
	f.facts = f.known()
	var evidence []string
	for _, rule := range rules {
		c, ok := rule(f)
		if ok {
			return c, nil
		}
		if c.Category == Unknown && evidence == nil {
			evidence = c.Evidence
		}
	}
	return Classification{Category: Unknown, Evidence: evidence}, nil
}

// found is the result of a rule that applies.
func found(category Category, confidence float64, fix *Fix, evidence ...string) (Classification, bool) {
	confidence = math.Round(100*confidence) / 100 // 0.7 + 0.1 would be 0.7999999999999999 in JSON
	return Classification{Category: category, Confidence: confidence, Evidence: evidence, Fix: fix}, true
}

// undecided is the result of a rule whose evidence fits several causes, or none.
func undecided(evidence ...string) (Classification, bool) { return found(Unknown, 0, nil, evidence...) }

// no is the result of a rule that does not.
func no() (Classification, bool) { return Classification{}, false }

// fixTool advises a change that concerns one tool. An empty vector is the category's usual one.
func fixTool(vector, tool, format string, args ...any) *Fix {
	return &Fix{Vector: vector, Target: map[string]any{"tool": tool}, Rationale: fmt.Sprintf(format, args...)}
}
