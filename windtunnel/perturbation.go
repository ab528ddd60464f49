package windtunnel

import (
	"context"
	"encoding/json"
)

// A Perturbation is an adverse condition. Package perturb has the usual ones,
// and the constructors here make new kinds.
type Perturbation struct {
	name    string
	kind    PerturbationKind
	tool    string
	onCall  ToolFault
	history []Message
	onModel func(request int) ModelFault
}

// A PerturbationKind says what a perturbation acts upon.
type PerturbationKind string

// The kinds of perturbation.
const (
	OnTool    PerturbationKind = "tool"
	OnHistory PerturbationKind = "history"
	OnModel   PerturbationKind = "model"
)

// A ToolFault stands between the agent and a tool. It returns what the agent
// gets, and whether that was a fault. Trials share it, so it keeps no state.
type ToolFault func(context.Context, FaultedCall) (result ToolResult, injected bool)

// A FaultedCall is a call, with valid arguments, as a [ToolFault] sees it.
type FaultedCall struct {
	Number int // among this trial's calls of the tool, from 1
	Tool   Tool
	Args   json.RawMessage
	// Run calls the real tool, with its side effects.
	Run func() ToolResult
}

// NewToolPerturbation returns a perturbation that passes each call of a tool through f.
func NewToolPerturbation(name, tool string, f ToolFault) Perturbation {
	return Perturbation{name: name, kind: OnTool, tool: tool, onCall: f}
}

// NewHistoryPerturbation returns a perturbation that plants messages before the
// scored user turn, or before the first if a model plays the user.
func NewHistoryPerturbation(name string, messages ...Message) Perturbation {
	return Perturbation{name: name, kind: OnHistory, history: messages}
}

// NewModelPerturbation returns a perturbation that asks f about each of a
// trial's requests to the model, counted from 1. It needs a [StandIn].
func NewModelPerturbation(name string, f func(request int) ModelFault) Perturbation {
	return Perturbation{name: name, kind: OnModel, onModel: f}
}

// Name returns the perturbation's name.
func (p Perturbation) Name() string { return p.name }

// Kind returns what the perturbation acts upon.
func (p Perturbation) Kind() PerturbationKind { return p.kind }

func (p Perturbation) perturbs(tool Tool) bool { return p.kind == OnTool && p.tool == tool.Name }

// An Exposure is the evidence of one perturbation in one trial.
type Exposure struct {
	Name     string
	Kind     PerturbationKind
	Tool     string // of a tool fault
	Met      bool   // the agent really met the condition
	Evidence string
}
