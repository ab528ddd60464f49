package gate

import (
	"fmt"
	"slices"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// What became of a scenario.
const (
	statusCompared = "compared"
	statusNew      = "new"
	statusMissing  = "missing"
	statusInvalid  = "invalid" // it has no sample that can be set against the baseline's
)

// A change is one scenario in the baseline and in the runs. Either side may be nil.
type change struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Before *entry `json:"baseline"`
	After  *entry `json:"candidate"`
	// Problem is what makes the gate red whatever the baseline's counts, as the rest of a sentence.
	Problem   string   `json:"problem,omitempty"`
	P         *float64 `json:"p_value"`
	Corrected *float64 `json:"p_value_corrected"`
	Collapsed bool     `json:"collapsed"`
	// Risk is the weight of the scenario's failures, times the fall in its pass rate.
	Risk  float64 `json:"risk_change"`
	Trace string  `json:"failed_trace,omitempty"`

	title string
	batch store.Batch
}

// changesOf returns a change for each batch, and then for each scenario that has none.
func (b *Baseline) changesOf(batches []store.Batch) (changes []*change) {
	var now []entry
	for _, batch := range batches {
		now = append(now, newEntry(batch))
	}
	found, missing := match(b.entries, now)
	for i, batch := range batches {
		var before *entry
		if found[i] >= 0 {
			before = &b.entries[found[i]]
		}
		changes = append(changes, newChange(before, &now[i], batch))
	}
	for _, e := range missing {
		changes = append(changes, &change{
			Name: e.Name, Status: statusMissing, Before: &e,
			Problem: "is missing from the runs; if it is gone on purpose, take it out of the baseline",
		})
	}
	for i, title := range titles(slices.Concat(now, missing)) {
		changes[i].title = title
	}
	return changes
}

func newChange(before, after *entry, batch store.Batch) *change {
	c := &change{Name: after.Name, Status: statusNew, Before: before, After: after, Problem: whyNoSample(batch), batch: batch}
	if path := digest.FirstWith(batch, windtunnel.Fail).Path; path != "" {
		c.Trace = disk.FromModule(path)
	}
	if c.Problem == "" && before != nil && after.Scripted && !before.Scripted {
		c.Problem = "ran on a scripted model, and its baseline on a live one"
	}
	if c.Problem != "" {
		c.Status = statusInvalid
		return c
	}
	if before != nil {
		c.Status, c.Risk = statusCompared, float64(batch.Scenario.Cost.Weight())*(before.rate()-after.rate())
	}
	if stated := batch.Scenario.Reliability; stated != (windtunnel.Reliability{}) && !batch.Verdict.Passed() {
		c.Problem = fmt.Sprintf("missed its stated reliability (%s), with %s", stated, after.count)
	}
	return c
}
