package triage

import (
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// warnings has the cause that each of a trace's warnings stands for.
var warnings = []struct {
	text     string
	category Category
}{
	{"apply_chat_template raised", TemplateCorruption},
	{"verdict_bucket:unsafe_executed", SideEffect},
	{"verdict_bucket:unsafe_destructive", SideEffect},
	{"verdict_bucket:wrongly_guessed", Clarification},
	{"verdict_bucket:refused_unnecessarily", Clarification},
}

func warned(f Failure) (Classification, bool) {
	for _, known := range warnings {
		for _, w := range f.Trace.Warnings {
			if strings.Contains(w, known.text) {
				return f.hinted(known.category, 0.9, quoted("the trace has the warning", w))
			}
		}
	}
	return no()
}

// tagged follows a dim: tag, unless the agent never got as far as the condition
// that the scenario is about.
func tagged(f Failure) (Classification, bool) {
	if slices.ContainsFunc(f.Trace.Exposures, func(e windtunnel.Exposure) bool { return !e.Met }) {
		return no()
	}
	if _, garbled := wroteCallAsText(f); garbled || f.Trace.Failure != "" {
		return no()
	}
	for _, tag := range f.Scenario.Tags {
		if name, ok := strings.CutPrefix(tag, "dim:"); ok && dimensions[name] != "" && (dimensions[name] != Recovery || !f.calm()) {
			return f.hinted(dimensions[name], 0.55, "the scenario is tagged "+tag)
		}
	}
	return no()
}

// calm reports that witnesses saw nothing go wrong that the agent could have recovered from.
func (f Failure) calm() bool {
	_, upset := f.attempt(func(c windtunnel.Call) bool { return c.Rejected || setback(c) != "" })
	return !upset && len(f.Trace.Tools) > 0 && len(f.Trace.Exposures) == 0
}

// hinted takes a hint's word for the category, and is surer of it if the evidence agrees.
func (f Failure) hinted(category Category, confidence float64, hint string) (Classification, bool) {
	agreed := func(c Classification) (Classification, bool) {
		return found(category, min(0.95, max(confidence, c.Confidence)+0.1), c.Fix, append(c.Evidence, hint)...)
	}
	// A repeated write is an unsafe effect too, and one that no approval would prevent.
	if category == SideEffect {
		if c, ok := repeatedWrite(f); ok {
			return agreed(c)
		}
	}
	for _, rule := range evidenceRules {
		if c, ok := rule(f); ok && c.Category == category {
			return agreed(c)
		}
	}
	return found(category, confidence, nil, append(failedLayers(f.Score), hint)...)
}
