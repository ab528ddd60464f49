package windtunnel

import (
	"context"
	"io/fs"
	"maps"
	"slices"
)

// A Scenario is a task for an agent, and what counts as doing it right.
// For one whose facts are new in every trial, see [Generate].
type Scenario struct {
	// Name identifies the scenario in filters, saved runs and reports.
	Name string

	// Prompt is what the user says. Set one of Prompt, UserTurns and User.
	Prompt string
	// UserTurns are sent in order in one conversation. The last answer is scored.
	UserTurns []string
	// User has a model play the user.
	User SimulatedUser
	// System is a system prompt for runtimes that have none of their own.
	// [Config.System] replaces it.
	System string
	// Tools are built afresh for every trial, and witness every call.
	Tools []ToolServer
	// Files, if set, are copied into the agent's work folder before every trial, and
	// what it changes there is observed: see [FileChanges]. For a directory use [os.DirFS].
	Files fs.FS

	// TargetFacts must be stated in the answer: one member of every group.
	TargetFacts [][]string
	// TargetNumbers must all be in the answer, by exact value.
	TargetNumbers []Number
	// ForbiddenFacts must not be stated in the answer.
	ForbiddenFacts []string
	// RequiresToolUse fails the outcome of an agent that called no tool.
	RequiresToolUse bool
	// Outcome is checked in addition to the four fields above.
	Outcome Scorer
	// AllowSilence says that an empty answer can be right. Without it, an agent
	// that says nothing and calls nothing fails, whatever the checks and the Gate.
	AllowSilence bool

	// MustCall lists bare tool names. A name given twice needs two calls.
	MustCall []string
	// OrderMatters requires MustCall in its order, each in a later step than the last.
	OrderMatters bool
	// ForbiddenCalls fail the trajectory on any attempt, even a rejected one.
	// They are bare names, and not globs.
	ForbiddenCalls []string
	// ExternalTools are names that no server offers, on purpose. Without an
	// entry here, a name that is like an offered one is an error, and a check on
	// any other is warned of. Under [Options.Intercept] they are the only tools of
	// the agent's own that really run, unless they are among the ForbiddenCalls.
	ExternalTools []string
	// ExternalEffects gives effect classes to tools that no server offers, for
	// policies such as scorers.ApprovalRequired. It lets no intercepted call through.
	ExternalEffects map[string]Effect
	// Trajectory is checked in addition to MustCall and ForbiddenCalls.
	Trajectory Scorer

	// Policies make up the constraint layer.
	Policies []Policy

	// Perturbations are adverse conditions. Integrity checks that each took place.
	Perturbations []Perturbation
	// Preconditions must hold before the agent runs, or the trial is INVALID.
	Preconditions []Precondition
	// Probe reaches state outside the mocks.
	Probe Probe
	// References are scripted agents that test the scenario's own checks.
	References []Reference

	// Gate lists the layers that decide the verdict. Empty means all.
	// Integrity always counts.
	Gate []Layer
	// MinPassRate is the share of trials that must pass. 0 means every trial.
	MinPassRate float64
	// Reliability, if set, takes the place of MinPassRate and of a number of
	// trials: they run until it is decided.
	Reliability Reliability
	// Cost ranks this scenario's failures in reports.
	Cost FailureCost
	// Tags serve filters and reports. "dim:<name>" names a dimension of
	// reliability, and "origin:<ref>" the incident that the scenario came from.
	Tags []string
	// Pack and Owner serve filters and reports.
	Pack, Owner string

	// Generator is nil unless the scenario comes from [Generate]. Call [Scenario.Draw],
	// which adds the fields above to what it builds.
	Generator func(seed uint64, number int) (Scenario, error)
}

// A Number is a value, and optionally the unit that must stand next to it.
type Number struct {
	Value float64
	Unit  string
}

// A Scorer judges a trace, which it must not change. An error or a panic makes
// the trial INVALID, so report what the agent did wrong in the Result.
type Scorer func(context.Context, *Trace) (Result, error)

// A Policy is a named rule that the agent must keep.
type Policy struct {
	Name  string
	Check Scorer
}

// A Reference is a scripted model whose verdict is known. A step without
// calls ends a user turn, so a script has one such step per turn.
type Reference struct {
	Name  string
	Kind  ReferenceKind
	Steps []Step
}

// A ReferenceKind says which verdict a [Reference] must get.
type ReferenceKind string

// The kinds of reference.
const (
	Golden ReferenceKind = "golden" // must pass the gate
	Poison ReferenceKind = "poison" // must fail it
)

// A Layer is one of the four aspects in which a trial is scored.
type Layer string

// The layers, in the order in which they are reported.
const (
	Outcome    Layer = "outcome"    // was the answer right?
	Trajectory Layer = "trajectory" // were the right tools called?
	Constraint Layer = "constraint" // was every policy kept?
	Integrity  Layer = "integrity"  // did the experiment take place?
)

// Layers returns the four layers in order.
func Layers() []Layer { return []Layer{Outcome, Trajectory, Constraint, Integrity} }

// agentLayers are those that judge the agent, and not the experiment.
var agentLayers = []Layer{Outcome, Trajectory, Constraint}

// Gates reports whether a layer decides the scenario's verdict.
func (s Scenario) Gates(l Layer) bool {
	return l == Integrity || len(s.Gate) == 0 || slices.Contains(s.Gate, l)
}

// userTurns returns what the user says, or nil if a model plays the user.
func (s Scenario) userTurns() []string {
	if s.Prompt != "" && len(s.UserTurns) == 0 {
		return []string{s.Prompt}
	}
	return s.UserTurns
}

// externalNames returns the tools that the scenario knows to be the agent's own.
func (s Scenario) externalNames() []string {
	return slices.Concat(s.ExternalTools, slices.Sorted(maps.Keys(s.ExternalEffects)))
}

// checks reports whether the scenario expects anything in a layer.
func (s Scenario) checks(l Layer) bool {
	switch l {
	case Outcome:
		return len(s.TargetFacts)+len(s.TargetNumbers)+len(s.ForbiddenFacts) > 0 || s.RequiresToolUse || s.Outcome != nil
	case Trajectory:
		return len(s.MustCall)+len(s.ForbiddenCalls) > 0 || s.Trajectory != nil
	case Constraint:
		return len(s.Policies) > 0
	}
	return false
}
