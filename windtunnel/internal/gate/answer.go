package gate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// FromLabel is [New] for setting one label of some runs against another. It refuses no
// batch. A scenario without a sound sample is left out. That keeps a gate from saying
// [NoWorse], and so does a failing scenario that the label never ran.
func FromLabel(runs store.Runs, label string) (*Baseline, error) {
	batches, label, err := batchesOf(runs, label)
	if err != nil {
		return nil, err
	}
	b := &Baseline{label: label, ofLabel: true, gaps: map[string]string{}}
	for _, batch := range batches {
		if why := whyNoSample(batch); why != "" {
			b.gaps[batch.Scenario.Name] = fmt.Sprintf("%s cannot be compared, since under %s it %s.", batch.Scenario.Name, label, why)
		} else {
			b.entries = append(b.entries, newEntry(batch))
		}
	}
	slices.SortFunc(b.entries, byName)
	return b, nil
}

// uncompared gives the doubts that a label leaves as a baseline. A file is whole, so what it
// lacks is new. A label may be from a run of part of the suite, or from one that was cut short.
func (b *Baseline) uncompared(changes []*change) []string {
	reasons := slices.Sorted(maps.Values(b.gaps))
	for _, c := range changes {
		if b.ofLabel && c.Status == statusNew && c.After.Passed < c.After.Trials && b.gaps[c.Name] == "" {
			reasons = append(reasons, fmt.Sprintf("%s passed %s and cannot be compared, since %s did not run it.", c.title, c.After.count, b.label))
		}
	}
	return reasons
}

// An Outline is the short form of a [Decision].
type Outline struct {
	// Figures gives the difference in the pass rate with its interval, and the change
	// in what a trial takes. It is empty if no scenario could be compared.
	Figures string
	// Reasons say why it is worse, or else why that cannot be told. Notes hold whatever the verdict.
	Reasons, Notes []string
	// Fallen has the scenarios whose pass rate fell, the riskiest first.
	Fallen []Fall
}

// A Fall is a scenario that passed less often than in the baseline.
type Fall struct {
	Scenario, Test string
	Before, After  string // as in "5/6"
}

// Outline returns the decision in short.
func (d *Decision) Outline() Outline {
	o := Outline{Reasons: slices.Clone(d.reasons), Notes: slices.Clone(d.notes)}
	if s := d.suite; s != nil {
		subject := "The pass rate"
		if s.Scenarios < len(d.changes) {
			subject = fmt.Sprintf("Only %d of %d scenarios could be compared, and their pass rate", s.Scenarios, len(d.changes))
		}
		o.Figures = fmt.Sprintf("%s went from %s to %s: %s.", subject, percent(s.Before), percent(s.After), d.difference())
		if effort := s.Effort.String(); effort != "" {
			o.Figures += " A trial takes " + effort + "."
		}
		if s.Effort.After.USD == nil {
			o.Figures += " The change in cost is unknown."
		}
	}
	for _, c := range d.changes {
		if c.Risk > 0 {
			o.Fallen = append(o.Fallen, Fall{c.Name, c.After.Test, c.Before.String(), c.After.String()})
		}
	}
	return o
}
