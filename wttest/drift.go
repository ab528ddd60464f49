package wttest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest/internal/idle"
)

// driftWarnings says where saved traces were made in another world than the
// scenario now has, so that today's agent might act otherwise.
func (p plan) driftWarnings(t *testing.T, b windtunnel.Batch) []string {
	// The trials of a batch share their tools and prompt. The files of other tools do not say what those were.
	if len(b.Trials) == 0 || b.Trials[0].Trace.Batch.ID == "" {
		return nil
	}
	saved := b.Trials[0].Trace
	p.scenario = drawOf(p.scenario, saved)
	tools, err := idle.Tools(t.Context(), p.scenario)
	if err != nil {
		fatalf(t, "%v", err)
	}
	var warnings []string
	if changes := toolChanges(saved.Tools, tools); len(changes) > 0 {
		warnings = append(warnings, "other_tools: the traces were made with other tools than the scenario now has: "+strings.Join(changes, ", "))
	}
	if now := p.systemPrompt(saved.Agent); !secret.Same(now, saved.Config.System) {
		warnings = append(warnings, fmt.Sprintf("other_system_prompt: the traces were made with the system prompt %s, and it is now %s",
			display.Quote(saved.Config.System, 200), display.Quote(now, 200)))
	}
	return warnings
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
