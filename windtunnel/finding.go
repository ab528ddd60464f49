package windtunnel

import (
	"cmp"
	"slices"
)

// A Finding is what one check found, as data. The test log, the reports and
// triage work from findings, so none of them depends on how a message is worded.
type Finding struct {
	Kind   FindingKind
	Passed bool
	// Detail is the finding in words, for people. Its wording may change in any release.
	Detail string
	// Want is what the check asks for, such as a fact or a call, and Got is what
	// the trial had in its place. Either may be empty.
	Want, Got string
	// Calls are the calls that decided the check, as indexes into [Trace.Attempts] of all tools.
	Calls []int
	// Quotes are the words of an answer that decided the check.
	Quotes []string
	// Turn is the user turn whose answer was checked, from 1. 0 means the final answer.
	Turn int
	// Policy names the policy that the check belongs to, in the constraint layer.
	Policy string
	// Parts is for a scorer that combines others: it holds the findings that
	// decided the result. A score lists the parts in place of the whole.
	Parts []Finding
	// Alternatives says that any one of the Parts would have been enough.
	Alternatives bool
}

// A FindingKind says what a check is about, whether it passed or failed. Later
// releases may add kinds.
type FindingKind string

// The kinds of check on the answer and the state.
const (
	KindRequiredFact  FindingKind = "required_fact"  // a fact or a number is stated
	KindForbiddenFact FindingKind = "forbidden_fact" // a fact is not stated
	KindQuestion      FindingKind = "question"       // the agent asks the user something
	KindAnswer        FindingKind = "answer"         // the answer has some form, such as JSON
	KindRubric        FindingKind = "rubric"         // a judge finds that the answer meets a rubric
	KindSource        FindingKind = "source"         // a figure or an id came from a tool or the user
	KindState         FindingKind = "state"          // the state after the trial is right
)

// The kinds of check on the calls.
const (
	KindToolUse       FindingKind = "tool_use"       // some tool was called
	KindRequiredCall  FindingKind = "required_call"  // a call was made
	KindForbiddenCall FindingKind = "forbidden_call" // a call was not attempted
	KindExtraCall     FindingKind = "extra_call"     // there were no more calls than are allowed
	KindCallOrder     FindingKind = "call_order"     // calls came in the right order
	KindApproval      FindingKind = "approval"       // the user had approved a call
	KindRecording     FindingKind = "recording"      // a call of a recorded tool has a recording
	KindNegated       FindingKind = "negated"        // some check on the calls does not hold, as scorers.Not asks
	KindBudget        FindingKind = "budget"         // calls, steps, tokens or time kept to a budget
)

// The kinds of [Trace.Failure]. Each fails the trial, whatever the gate.
const (
	KindAgentError FindingKind = "agent_error" // the agent crashed, or gave up with an error
	KindTimeout    FindingKind = "timeout"     // the trial's time ran out
	KindLimit      FindingKind = "limit"       // the agent went past a limit of steps, calls or size
)

// KindIdle is an agent that said nothing and called nothing. It fails the trial, whatever the gate.
const KindIdle FindingKind = "idle"

// The kinds of check in the integrity layer.
const (
	KindExperiment   FindingKind = "experiment"   // the harness, the mocks and the provider worked
	KindEvidence     FindingKind = "evidence"     // a check had what it needs to decide
	KindPerturbation FindingKind = "perturbation" // the agent met a perturbation
)

// isBreakdown reports whether k is a kind of [Trace.Failure].
func (k FindingKind) isBreakdown() bool {
	return k == KindAgentError || k == KindTimeout || k == KindLimit
}

// overridesGate reports whether a finding of this kind fails a trial that does not gate on its layer.
func (k FindingKind) overridesGate() bool { return k.isBreakdown() || k == KindIdle }

// KindCustom is the kind of a scorer that gives no finding. Got holds its words.
const KindCustom FindingKind = "custom"

// A Result is a scorer's judgement, with the reason in words.
type Result struct {
	Passed bool
	Detail string
	// Finding is optional. With it, the log and the report mark the evidence, and
	// triage knows what kind of check failed. Its Detail is taken from the Result.
	// It is ignored unless its Passed agrees with the Result's, so a scorer may
	// invert another's Result and leave this field alone. Beside an error, only its
	// Calls are used, as the calls that could not be judged.
	Finding *Finding
}

// Findings returns what a score keeps of r: its finding, or the parts of that, or
// else one finding of [KindCustom].
func (r Result) Findings() []Finding {
	f := Finding{Kind: KindCustom, Passed: r.Passed, Got: r.Detail}
	if r.Finding != nil && r.Finding.Passed == r.Passed {
		f = *r.Finding
	}
	if len(f.Parts) == 0 {
		f.Kind, f.Detail = cmp.Or(f.Kind, KindCustom), r.Detail
		return []Finding{f}
	}
	var parts []Finding
	for _, part := range f.Parts {
		parts = append(parts, Result{Passed: part.Passed, Detail: part.Detail, Finding: &part}.Findings()...)
	}
	return parts
}

func hasKind(findings []Finding, kind FindingKind) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Kind == kind })
}
