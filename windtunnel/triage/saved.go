package triage

import (
	"cmp"
	"context"
	"slices"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/internal/sample"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A Report is the triage of saved runs.
type Report struct {
	// Failures are in the order of their batches' risk, the highest first.
	Failures []Finding
	// Invalid has the problems of the harness, which are no fault of the agent.
	Invalid []Problem
	// Unreadable names the files that were left out.
	Unreadable []error

	trials int
}

// A Run says which trial is meant.
type Run struct {
	RunID    string `json:"run_id"`
	Scenario string `json:"scenario"`
	Test     string `json:"test,omitempty"`
	Label    string `json:"label"`
	Path     string `json:"trace"`
}

// A Finding is a failed trial and its cause.
type Finding struct {
	Run
	Classification
	// Why is what forks of the trial have shown, if WT_WHY has saved that.
	Why *store.Why `json:"why,omitempty"`
}

// A Problem is an INVALID trial, or a batch that is incomplete: that has no RunID or Path.
type Problem struct {
	Run
	Cause string `json:"cause"`
}

// Saved classifies the failed trials in the latest batch of each scenario and
// label. Pass [store.Runs.Pooled] for those of all batches.
func Saved(ctx context.Context, c Classifier, runs store.Runs) *Report {
	batches := runs.Latest().Batches
	slices.SortStableFunc(batches, func(a, b store.Batch) int { return cmp.Compare(b.Risk(b.Scenario.Cost), a.Risk(a.Scenario.Cost)) })
	r := &Report{Unreadable: slices.Clone(runs.Unreadable)}
	type job struct {
		run    Run
		sample sample.Sample
	}
	var jobs []job
	for _, b := range batches {
		r.trials += b.Ran()
		run := Run{Scenario: b.Scenario.Name, Test: b.Test, Label: b.Label}
		if why := b.Incomplete(); why != "" {
			r.Invalid = append(r.Invalid, Problem{run, why})
		}
		others := sample.Of(b)
		for _, s := range b.Trials {
			if run.RunID, run.Path = s.RunID, s.Path; s.Verdict != windtunnel.Pass {
				jobs = append(jobs, job{run, others})
			}
		}
	}
	parts := make([]Report, len(jobs))
	routine.ForEach(len(jobs), func(i int) {
		parts[i] = examine(ctx, c, jobs[i].run, jobs[i].sample)
		jobs[i] = job{} // a batch's sample is freed with its last failure
	})
	for _, part := range parts {
		r.Failures, r.Invalid = append(r.Failures, part.Failures...), append(r.Invalid, part.Invalid...)
		r.Unreadable = append(r.Unreadable, part.Unreadable...)
	}
	return r
}

// examine returns the report of one trial.
func examine(ctx context.Context, c Classifier, run Run, others sample.Sample) Report {
	trial, err := others.Load(run.Path)
	switch {
	case err != nil:
		return Report{Unreadable: []error{err}}
	case trial.Score.Verdict == windtunnel.Invalid:
		return Report{Invalid: []Problem{{run, display.Cap(trial.Score.Integrity.Detail, evidenceLimit)}}}
	}
	var r Report
	why, err := digest.Why(run.Path, run.RunID)
	if err != nil {
		r.Unreadable = []error{err}
	}
	if ctx.Err() != nil {
		r.Failures = []Finding{{run, unknown("not classified: %v", context.Cause(ctx)), why}}
		return r
	}
	f := FailureOf(trial, others.Trials())
	f.Why = why
	r.Failures = []Finding{{run, Classify(ctx, c, f), why}}
	return r
}
