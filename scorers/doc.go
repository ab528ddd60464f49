// Package scorers has checks for a scenario's Outcome, Trajectory, Policies and
// Preconditions, for what its plain fields cannot say.
//
// Start at [Call] for tool calls, [Observation] for state, [NeverMentions] for
// secrets, [SubstantiatedByTools] for invented figures and [LLMJudge] for prose.
// [AllOf], [AnyOf] and [Not] join them.
//
// A check that is wrongly written, or that lacks the evidence it needs, returns
// an error. That makes the trial INVALID: never a pass, and never the agent's fault.
package scorers
