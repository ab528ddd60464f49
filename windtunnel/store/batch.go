package store

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// A Batch is the saved trials of one scenario, test and label, judged by the
// scores that are on disk now.
type Batch struct {
	windtunnel.BatchRef
	windtunnel.Tally
	Verdict windtunnel.Verdict
	// Broken says why a batch did not come to a sound end, which makes it INVALID.
	// So does having fewer trials than were planned.
	Broken string
	// Trials are in the order of their numbers, and then of their start.
	Trials []Summary
	// Unscored are the trials whose score is missing or unreadable.
	Unscored []Summary

	// Scenario has the scenario's data, but none of its functions or tools.
	Scenario            windtunnel.Scenario
	Perturbed           bool
	Label, Agent, Model string
	Source              windtunnel.Source
}

// A series is what the batches of one scenario, test and label share.
type series struct{ scenario, test, label string }

func (b *Batch) series() series { return series{b.Scenario.Name, b.Test, b.Label} }

// absorb adds another part of the same batch. The latest part with a score describes the whole.
func (b *Batch) absorb(part *Batch) {
	trials, unscored := append(b.Trials, part.Trials...), append(b.Unscored, part.Unscored...) //nolint:gocritic // both go back into b
	broken, started := cmp.Or(b.Broken, part.Broken), slices.MaxFunc([]*Batch{b, part}, byStart).Started
	if len(part.Trials) > 0 && (len(b.Trials) == 0 || part.Started.After(b.Started)) {
		*b = *part
	}
	b.Trials, b.Unscored, b.Broken, b.Started = trials, unscored, broken, started
}

func byStart(a, b *Batch) int { return a.Started.Compare(b.Started) }

// decide gives a batch whose parts are all in its verdict.
func (b *Batch) decide() {
	slices.SortFunc(b.Trials, func(x, y Summary) int {
		return cmp.Or(x.Trial-y.Trial, x.Started.Compare(y.Started), cmp.Compare(x.RunID, y.RunID))
	})
	for _, s := range b.Trials {
		b.Count(s.Verdict)
	}
	b.Planned = max(b.Planned, b.Ran()+len(b.Unscored))
	b.judge()
}

func (b *Batch) judge() {
	b.Verdict = windtunnel.Batch{BatchRef: b.BatchRef, Tally: b.Tally, Scenario: b.Scenario, Broken: b.Broken}.Judge()
}

// Latest keeps the latest batch of each scenario, test and label. Batches that
// were narrowed on purpose are left out.
func (r Runs) Latest() Runs {
	return r.reduce(func(batches []Batch) Batch { return batches[len(batches)-1] })
}

// Pooled makes one batch of all that share a scenario, test and label, which is
// INVALID if any of them is. Narrowed batches are left out. So are replayed ones,
// which repeat a sample, unless there is no other: then the latest stands alone.
func (r Runs) Pooled() Runs {
	return r.reduce(func(batches []Batch) Batch {
		samples := slices.DeleteFunc(slices.Clone(batches), func(b Batch) bool { return b.Source == windtunnel.Replayed })
		if len(samples) == 0 {
			return batches[len(batches)-1]
		}
		pool := samples[len(samples)-1]
		pool.Tally, pool.Trials, pool.Unscored, pool.Planned = windtunnel.Tally{}, nil, nil, 0
		for _, b := range samples {
			pool.Trials, pool.Unscored = append(pool.Trials, b.Trials...), append(pool.Unscored, b.Unscored...)
			pool.Passed, pool.Failed, pool.Invalid = pool.Passed+b.Passed, pool.Failed+b.Failed, pool.Invalid+b.Invalid
			pool.Planned, pool.Broken = pool.Planned+b.Planned, cmp.Or(pool.Broken, b.Broken)
			if b.Source == windtunnel.Scripted {
				pool.Source = b.Source
			}
		}
		pool.judge()
		return pool
	})
}

// reduce makes one batch of each series, given oldest first.
func (r Runs) reduce(one func([]Batch) Batch) Runs {
	var order []series
	groups := map[series][]Batch{}
	for _, b := range r.Batches {
		if b.Narrowed {
			continue
		}
		if groups[b.series()] == nil {
			order = append(order, b.series())
		}
		groups[b.series()] = append(groups[b.series()], b)
	}
	r.Batches = convert(order, func(s series) Batch { return one(groups[s]) })
	return r
}

// Incomplete says why a batch did not come to a sound end, or returns "".
func (b Batch) Incomplete() string {
	if b.Broken == "" && b.Ran() < b.Planned {
		return fmt.Sprintf("incomplete: only %d of %d trials could be read", b.Ran(), b.Planned)
	}
	return b.Broken
}
