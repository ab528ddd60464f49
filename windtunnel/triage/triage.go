// Package triage says why trials failed, and what to try first.
//
// [DefaultRules] reasons from a trial's evidence, and [LLM] asks a model. [Classify]
// runs any [Classifier] on one failure and [Saved] on saved runs. [Measure]
// tells how well a classifier agrees with labelled failures.
package triage

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A Failure is a failed trial, with what else is known of its batch.
type Failure struct {
	Scenario windtunnel.Scenario
	Trace    *windtunnel.Trace
	Score    windtunnel.Score
	// Others are other trials of the batch. Of a saved batch they are a sample,
	// and under go test those that have ended so far. If the scenario is generated,
	// each has its own facts: compare Seed and Draw of the traces.
	Others []windtunnel.Trial
	// Why is what forks of the trial have shown, or nil. [Saved] sets it.
	Why *store.Why

	facts *facts // shared by the rules of one list
}

// FailureOf returns the failure of a trial, given trials of its batch.
func FailureOf(trial windtunnel.Trial, batch []windtunnel.Trial) Failure {
	others := slices.DeleteFunc(slices.Clone(batch), func(t windtunnel.Trial) bool { return t.Trace.RunID == trial.Trace.RunID })
	return Failure{Scenario: trial.Score.Scenario, Trace: trial.Trace, Score: trial.Score, Others: others}
}

// A Classification is a failure's cause, and why it is thought so.
type Classification struct {
	Category Category `json:"category"`
	// Confidence is from 0 to 1. It ranks evidence, and is no probability.
	Confidence float64  `json:"confidence"`
	Evidence   []string `json:"evidence"`
	// Fix is nil for [Unknown] alone.
	Fix *Fix `json:"suggested_fix"`
}

// String gives the category and the fix on one line.
func (c Classification) String() string {
	if c.Fix == nil {
		return string(c.Category)
	}
	return fmt.Sprintf("%s (confidence %.2f); %s: %s", c.Category, c.Confidence, c.Fix.Vector, display.Line(c.Fix.Rationale, evidenceLimit))
}

// A Fix is what to try first.
type Fix struct {
	Vector    string         `json:"fix_vector"` // the kind of change, such as "add_policy"
	Target    map[string]any `json:"target"`     // what to change, such as {"tool": "refund"}
	Rationale string         `json:"rationale"`
}

// A Classifier finds the cause of a failure, which it must not change. [Saved]
// calls it from several goroutines at once.
type Classifier interface {
	Classify(context.Context, Failure) (Classification, error)
}

// evidenceLimit caps each piece of evidence, and a fix's rationale.
const evidenceLimit = 600

// Classify asks a classifier, and never fails. An error, a panic or a category
// outside the list gives [Unknown] with confidence 0 and the cause as evidence.
// Any other result has evidence and a fix: if the classifier gave none, the
// failed layers' findings and the category's usual fix.
func Classify(ctx context.Context, c Classifier, f Failure) Classification {
	result, err := routine.Guard(ctx, time.Second, func() (Classification, error) { return c.Classify(ctx, f) })
	_, known := categories[result.Category]
	switch {
	case err != nil:
		return unknown("the classifier failed: %v", err)
	case !known:
		return unknown("the classifier gave the category %q, which is not in the list", result.Category)
	case math.IsNaN(result.Confidence):
		result.Confidence = 0
	}
	result.Confidence = min(1, max(0, result.Confidence))
	evidence := result.Evidence
	if len(evidence) == 0 {
		evidence = failedLayers(f.Score)
	}
	result.Evidence = make([]string, len(evidence))
	for i, line := range evidence {
		result.Evidence[i] = display.Cap(line, evidenceLimit)
	}
	if result.Category == Unknown {
		result.Fix = nil
		return result
	}
	fix := *cmp.Or(result.Fix, &Fix{})
	if fix.Target == nil {
		fix.Target = map[string]any{"scenario": f.Scenario.Name}
	} else if _, err := json.Marshal(fix.Target); err != nil {
		return unknown("the classifier gave a fix whose target is not JSON: %v", err)
	}
	vector, advice := f.usualFix(result.Category)
	fix.Vector, fix.Rationale = cmp.Or(fix.Vector, vector), display.Cap(cmp.Or(fix.Rationale, advice), evidenceLimit)
	result.Fix = &fix
	return result
}

func unknown(format string, args ...any) Classification {
	return Classification{Category: Unknown, Evidence: []string{display.Cap(fmt.Sprintf(format, args...), evidenceLimit)}}
}

// failedLayers returns what each failed layer says.
func failedLayers(s windtunnel.Score) []string {
	var lines []string
	for _, l := range windtunnel.Layers() {
		if layer := s.Layer(l); layer.Failed() {
			lines = append(lines, cited(string(l)+" failed", layer.Detail))
		}
	}
	return lines
}
