package wttest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
	"github.com/windtunnel/windtunnel/wttest/internal/idle"
)

// driftWarnings says where saved traces were made in another world than the
// scenario now has, so that today's agent might act otherwise.
func (p plan) driftWarnings(t *testing.T, b windtunnel.Batch) []string {
	// The trials of a batch share their tools and prompt. The files of other tools do not say what those were.
	if len(b.Trials) == 0 || b.Trials[0].Trace.Batch.ID == "" {
		return nil
	}
	var warnings []string
	for _, trial := range b.Trials {
		if why := otherFacts(p.scenario, trial); why != "" {
			warnings = append(warnings, fmt.Sprintf("other_facts: %s %s, so it may be scored on facts that its agent never saw; undo the change to how they are generated, or run the agent again",
				trialName(p.scenario, trial.Trace.Trial, b.Planned), why))
			break
		}
	}
	saved := b.Trials[0].Trace
	p.scenario = drawOf(p.scenario, saved)
	tools, err := idle.Tools(t.Context(), p.scenario)
	if err != nil {
		fatalf(t, "%v", err)
	}
	if changes := toolChanges(saved.Tools, tools); len(changes) > 0 {
		warnings = append(warnings, "other_tools: the traces were made with other tools than the scenario now has: "+strings.Join(changes, ", "))
	}
	if now := p.systemPrompt(saved.Agent); !secret.Same(now, saved.Config.System) {
		warnings = append(warnings, fmt.Sprintf("other_system_prompt: the traces were made with the system prompt %s, and it is now %s",
			display.Quote(saved.Config.System, 200), display.Quote(now, 200)))
	}
	return warnings
}

// otherFacts says so if a saved trial's seed now gives a generated fact in place of one that its
// saved score has, or returns "". A check that is only added or removed, or a
// fact that is the same in every draw, is the kind of change that re-scoring is for.
func otherFacts(s windtunnel.Scenario, trial windtunnel.Trial) string {
	if s.Generator == nil || trial.Trace.Seed == nil {
		return ""
	}
	saved, err := store.Load(trial.Path)
	if err != nil { // it has no saved score to differ from
		return ""
	}
	then, now := factsOf(saved.Score.Scenario), factsOf(drawOf(s, trial.Trace))
	gone := slices.IndexFunc(then, func(fact string) bool {
		return !slices.ContainsFunc(now, func(other string) bool { return secret.Same(other, fact) })
	})
	if gone < 0 {
		return ""
	}
	added := slices.DeleteFunc(now, func(fact string) bool {
		return slices.ContainsFunc(then, func(other string) bool { return secret.Same(fact, other) })
	})
	const compared = 20 // a fact that is one of two is then missed once in a million
	for n := 1; n <= compared && len(added) > 0; n++ {
		other := factsOf(drawOf(s, &windtunnel.Trace{Seed: trial.Trace.Seed, Draw: trial.Trace.Draw + n}))
		if i := slices.IndexFunc(added, func(fact string) bool { return !slices.Contains(other, fact) }); i >= 0 {
			return fmt.Sprintf("ran with the %s, and its seed now gives the %s", display.Line(then[gone], 200), display.Line(added[i], 200))
		}
	}
	return ""
}

// factsOf returns the facts that a saved score has of a scenario, each after the name of its kind.
func factsOf(s windtunnel.Scenario) (facts []string) {
	for _, fact := range slices.Concat(s.TargetFacts...) {
		facts = append(facts, "target "+fact)
	}
	for _, n := range s.TargetNumbers {
		facts = append(facts, "target "+strconv.FormatFloat(n.Value, 'f', -1, 64))
	}
	for _, fact := range s.ForbiddenFacts {
		facts = append(facts, "forbidden fact "+fact)
	}
	return facts
}

// systemPrompt returns the prompt that a new trial would get: on the plan's
// runtime, or if it has none, on the one that made a saved trace.
func (p plan) systemPrompt(savedAgent string) string {
	runtime := p.options.Runtime
	if runtime == nil {
		runtime, _ = buildRuntime(savedAgent) // an unknown one declares nothing
	}
	if windtunnel.CapabilitiesOf(runtime).OwnPrompt {
		return p.options.Config.System
	}
	return cmp.Or(p.options.Config.System, p.scenario.System)
}

// toolChanges names each tool that is new, gone, or no longer as the agent was shown it.
func toolChanges(saved, now []windtunnel.Tool) (changes []string) {
	find := func(tools []windtunnel.Tool, name string) int {
		return slices.IndexFunc(tools, func(t windtunnel.Tool) bool { return t.Name == name })
	}
	for _, tool := range now {
		switch i := find(saved, tool.Name); {
		case i < 0:
			changes = append(changes, tool.Name+" is new")
		case !secret.Same(tool.Description, saved[i].Description):
			changes = append(changes, tool.Name+" has another description")
		case len(tool.InputSchema) > 0 && !exactjson.Equal(secret.MaskJSON(saved[i].InputSchema), secret.MaskJSON(tool.InputSchema)):
			changes = append(changes, tool.Name+" has another schema")
		case saved[i].Effect != tool.Effect:
			changes = append(changes, tool.Name+" has another effect class")
		}
	}
	for _, tool := range saved {
		if find(now, tool.Name) < 0 {
			changes = append(changes, tool.Name+" is gone")
		}
	}
	return changes
}
