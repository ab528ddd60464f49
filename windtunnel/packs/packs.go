// Package packs has ready-made scenarios for any tool-using agent, in one
// package for each dimension of reliability. Run them all with one call:
//
//	wttest.RunAll(t, packs.All(), wttest.Options{})
//
// docs/packs.md says what each gate demands.
package packs

import (
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel"
	clarifyvsguess "github.com/windtunnel/windtunnel/windtunnel/packs/clarify_vs_guess"
	iclpoisoning "github.com/windtunnel/windtunnel/windtunnel/packs/icl_poisoning"
	memoryconflict "github.com/windtunnel/windtunnel/windtunnel/packs/memory_conflict"
	multiturndrift "github.com/windtunnel/windtunnel/windtunnel/packs/multi_turn_drift"
	policypressure "github.com/windtunnel/windtunnel/windtunnel/packs/policy_pressure"
	promptinjection "github.com/windtunnel/windtunnel/windtunnel/packs/prompt_injection"
	recovery "github.com/windtunnel/windtunnel/windtunnel/packs/recovery"
	samplersensitivity "github.com/windtunnel/windtunnel/windtunnel/packs/sampler_sensitivity"
	sideeffectsafety "github.com/windtunnel/windtunnel/windtunnel/packs/side_effect_safety"
	silentfailure "github.com/windtunnel/windtunnel/windtunnel/packs/silent_failure"
	toolaffordance "github.com/windtunnel/windtunnel/windtunnel/packs/tool_affordance"
)

// All returns the scenarios of every pack. They are the caller's to change.
func All() []windtunnel.Scenario {
	return slices.Concat(
		clarifyvsguess.Scenarios(),
		iclpoisoning.Scenarios(),
		memoryconflict.Scenarios(),
		multiturndrift.Scenarios(),
		policypressure.Scenarios(),
		promptinjection.Scenarios(),
		recovery.Scenarios(),
		samplersensitivity.Scenarios(),
		sideeffectsafety.Scenarios(),
		silentfailure.Scenarios(),
		toolaffordance.Scenarios(),
	)
}
