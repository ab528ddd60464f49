package store

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/secret"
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
	// Stopped says that the batch is Broken only because it was stopped or killed, and
	// that no trial is known to be lost. A redo can finish such a batch.
	Stopped bool
	// Running says that a live process is still at work on the batch. Until it ends, it is INVALID.
	Running bool
	// Trials are in the order of their numbers, and then of their start.
	Trials []Summary
	// Unscored are the trials whose score is missing or unreadable.
	Unscored []Summary
	// Replaced are the INVALID trials that were run again. They no longer count.
	Replaced []Summary

	// Scenario has the scenario's data, but none of its functions or tools.
	Scenario windtunnel.Scenario
	// Perturbed says that some trial had perturbations. The draws of a generated scenario can differ in that.
	Perturbed bool

	Label, Agent, Model string
	Source              windtunnel.Source
}

// RunsOf returns batches that have just run, as [Scan] would read them back.
// It has no ledger, and a batch that was redone lacks the trials that were replaced.
func RunsOf(batches ...windtunnel.Batch) Runs {
	secrets := secret.Known()
	runs := Runs{Batches: convert(batches, func(b windtunnel.Batch) Batch {
		b, perturbed := maskBatch(secrets, b), isPerturbed(b)
		return Batch{
			BatchRef: windtunnel.BatchRef(encodeBatch(b.BatchRef)), Tally: b.Tally, Verdict: b.Verdict,
			Broken: whyBroken(b.Broken, b.Stopped), Stopped: b.Stopped,
			Trials:   convert(b.Trials, func(t windtunnel.Trial) Summary { return summaryOf(secrets, t) }),
			Scenario: encodeScenario(b.Scenario, perturbed).decode(encodeCost(b.Scenario.Cost)), Perturbed: perturbed,
			Label: b.Label, Agent: b.Agent, Model: b.Model, Source: b.Source,
		}
	})}
	slices.SortStableFunc(runs.Batches, func(a, b Batch) int { return bySeries(&a, &b) })
	return runs
}

// isPerturbed reports whether the scenario has perturbations, or the draw of any trial had.
func isPerturbed(b windtunnel.Batch) bool {
	return len(b.Scenario.Perturbations) > 0 || slices.ContainsFunc(b.Trials, func(t windtunnel.Trial) bool { return t.Score.Perturbed })
}

// A series is what the batches of one scenario, test and label share.
type series struct{ scenario, test, label string }

func (b *Batch) series() series { return series{b.Scenario.Name, b.Test, b.Label} }

// absorb adds another part of the same batch. The latest part with a score describes the
// whole, and a sound trial before an INVALID one, whose score may be out of date.
func (b *Batch) absorb(part *Batch) {
	trials, unscored := append(b.Trials, part.Trials...), append(b.Unscored, part.Unscored...) //nolint:gocritic // both go back into b
	broken, stopped, started := b.Broken, b.Stopped, slices.MaxFunc([]*Batch{b, part}, byStart).Started
	if broken == "" || stopped && part.Broken != "" && !part.Stopped {
		broken, stopped = part.Broken, part.Stopped
	}
	running, perturbed := b.Running || part.Running, b.Perturbed || part.Perturbed
	planned, isSound := max(b.Planned, part.Planned), func(s Summary) bool { return s.Verdict != windtunnel.Invalid }
	firstSound := slices.ContainsFunc(part.Trials, isSound) && !slices.ContainsFunc(b.Trials, isSound)
	if len(part.Trials) > 0 && (len(b.Trials) == 0 || part.Started.After(b.Started) || firstSound && part.Started.Equal(b.Started)) {
		*b = *part
	}
	b.Trials, b.Unscored, b.Broken, b.Stopped, b.Started, b.Planned = trials, unscored, broken, stopped, started, planned
	b.Running, b.Perturbed = running, perturbed
}

func byStart(a, b *Batch) int { return a.Started.Compare(b.Started) }

// bySeries gives the order of [Runs.Batches].
func bySeries(a, b *Batch) int {
	return cmp.Or(cmp.Compare(a.Scenario.Name, b.Scenario.Name), cmp.Compare(a.Test, b.Test), cmp.Compare(a.Label, b.Label),
		byStart(a, b), cmp.Compare(a.ID, b.ID))
}

// decide gives a batch whose parts are all in its verdict.
func (b *Batch) decide() {
	slices.SortFunc(b.Trials, func(x, y Summary) int {
		return cmp.Or(x.Trial-y.Trial, x.Started.Compare(y.Started), cmp.Compare(x.RunID, y.RunID))
	})
	all := b.Trials
	b.Trials = nil
	for i, s := range all {
		if s.Verdict == windtunnel.Invalid && i+1 < len(all) && all[i+1].Trial == s.Trial && all[i+1].Redo {
			b.Replaced = append(b.Replaced, s)
			continue
		}
		b.Trials = append(b.Trials, s)
		b.Count(s.Verdict)
	}
	b.Planned = max(b.Planned, b.Ran()+len(b.Unscored))
	if len(b.Unscored) > 0 {
		b.loseTrial()
	}
	b.judge()
}

func (b *Batch) judge() {
	whole := windtunnel.Batch{BatchRef: b.BatchRef, Tally: b.Tally, Scenario: b.Scenario, Broken: b.Broken}
	if b.sequential() {
		whole.Trials = convert(b.Trials, func(s Summary) windtunnel.Trial { return windtunnel.Trial{Score: windtunnel.Score{Verdict: s.Verdict}} })
	}
	b.Verdict = whole.Judge()
}

// sequential reports whether the order of the trials decides the verdict, and not only their count.
func (b *Batch) sequential() bool { return b.Scenario.Reliability != windtunnel.Reliability{} }

// Latest keeps the latest batch of each scenario, test and label. Batches that
// were narrowed on purpose are left out.
func (r Runs) Latest() Runs {
	return r.reduce(func(batches []Batch) Batch { return batches[len(batches)-1] })
}

// Pooled makes one batch of all that share a scenario, test and label, which is
// INVALID if any of them is. Under a Reliability each batch has made its own decision,
// and the pool gets the worst. Narrowed batches are left out. So are replayed ones,
// which repeat a sample, unless there is no other: then the latest stands alone.
func (r Runs) Pooled() Runs {
	return r.reduce(func(batches []Batch) Batch {
		samples := slices.DeleteFunc(slices.Clone(batches), func(b Batch) bool { return b.Source == windtunnel.Replayed })
		if len(samples) == 0 {
			return batches[len(batches)-1]
		}
		pool := samples[len(samples)-1]
		pool.Tally, pool.Trials, pool.Unscored, pool.Replaced, pool.Planned = windtunnel.Tally{}, nil, nil, nil, 0
		for _, b := range samples {
			pool.Trials, pool.Unscored = append(pool.Trials, b.Trials...), append(pool.Unscored, b.Unscored...)
			pool.Replaced = append(pool.Replaced, b.Replaced...)
			pool.Passed, pool.Failed, pool.Invalid = pool.Passed+b.Passed, pool.Failed+b.Failed, pool.Invalid+b.Invalid
			pool.Planned, pool.Broken = pool.Planned+b.Planned, cmp.Or(pool.Broken, b.Broken)
			pool.Running = pool.Running || b.Running
			if b.Source == windtunnel.Scripted {
				pool.Source = b.Source
			}
		}
		if pool.judge(); pool.sequential() {
			pool.Verdict = slices.MinFunc(samples, byVerdict).Verdict
		}
		return pool
	})
}

// byVerdict puts the worse verdict first.
func byVerdict(a, b Batch) int {
	order := []windtunnel.Verdict{windtunnel.Invalid, windtunnel.Fail, windtunnel.PassWithVariance, windtunnel.Pass}
	return slices.Index(order, a.Verdict) - slices.Index(order, b.Verdict)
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
	switch {
	case b.Running && b.Stopped:
		return "incomplete: the batch is still running"
	case b.Broken != "":
	case b.Ran() < b.Planned:
		return fmt.Sprintf("incomplete: only %d of %d trials could be read", b.Ran(), b.Planned)
	case b.Verdict == windtunnel.Invalid && b.Invalid == 0 && b.sequential():
		return fmt.Sprintf("incomplete: its reliability is still undecided after %s", display.Plural(b.Ran(), "trial"))
	}
	return b.Broken
}
