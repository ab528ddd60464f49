package report

import (
	"cmp"
	"fmt"
	"sort"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/stats"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A course is how a batch came by its trials: what decided their number, and which of them ran again.
type course struct {
	Reliability *reliability `json:"reliability"`
	// Redone has the numbers of the trials that a redo ran, and Replaced counts
	// the INVALID trials whose place they took.
	Redone   []int `json:"redone"`
	Replaced int   `json:"replaced"`
}

// A reliability is what a scenario asked of its pass rate, and when that was decided.
type reliability struct {
	Accept float64 `json:"accept"`
	Reject float64 `json:"reject"`
	Risk   float64 `json:"risk"`
	// DecidedAfter counts trials, and is nil for an INVALID batch. In a pool it counts them all.
	DecidedAfter *int `json:"decided_after"`

	asked   windtunnel.Reliability
	batches int // more than one in a pool, where each made its own decision
}

func (r *result) readCourse() course {
	c := course{Reliability: reliabilityOf(r.batch), Redone: []int{}, Replaced: len(r.batch.Replaced)}
	for i, t := range r.batch.Trials {
		if t.Redo {
			c.Redone = append(c.Redone, r.number(i))
		}
	}
	return c
}

// reliabilityOf returns nil for a batch whose scenario states none.
func reliabilityOf(b store.Batch) *reliability {
	asked := b.Scenario.Reliability
	if asked == (windtunnel.Reliability{}) {
		return nil
	}
	r := &reliability{Accept: asked.Accept, Reject: asked.Reject, Risk: cmp.Or(asked.Risk, stats.SequentialRisk), asked: asked, batches: batchesIn(b)}
	switch {
	case b.Verdict == windtunnel.Invalid:
	case r.batches > 1:
		r.DecidedAfter = new(b.Ran())
	default:
		r.DecidedAfter = new(trialsToDecide(b))
	}
	return r
}

// batchesIn counts the batches in a pool, by their first trials.
func batchesIn(b store.Batch) (n int) {
	for _, t := range b.Trials {
		if t.Trial == 1 {
			n++
		}
	}
	return n
}

// trialsToDecide returns how many of a batch's first trials earn it a verdict.
// That is all of them, unless a re-score has brought the decision forward.
func trialsToDecide(b store.Batch) int {
	return sort.Search(len(b.Trials), func(n int) bool {
		first := windtunnel.Batch{Scenario: b.Scenario}
		for _, t := range b.Trials[:n] {
			first.Count(t.Verdict)
			first.Trials = append(first.Trials, windtunnel.Trial{Score: windtunnel.Score{Verdict: t.Verdict}})
		}
		return first.Judge() != windtunnel.Invalid
	})
}

// Remarks has a phrase for the reliability and one for the redo, as they apply.
func (c course) Remarks() []string {
	var remarks []string
	if c.Reliability != nil {
		remarks = append(remarks, fmt.Sprintf("reliability (%s) %s", c.Reliability.asked, c.Reliability.decision()))
	}
	if len(c.Redone) > 0 {
		remark := display.TrialNumbers(c.Redone) + " redone"
		if c.Replaced > 0 {
			remark += ", replacing " + display.Plural(c.Replaced, "INVALID trial")
		}
		remarks = append(remarks, remark)
	}
	return remarks
}

func (r *reliability) decision() string {
	switch {
	case r.DecidedAfter == nil:
		return "not decided"
	case r.batches > 1:
		return fmt.Sprintf("decided in each of %d batches, after %d trials in all", r.batches, *r.DecidedAfter)
	}
	return "decided after " + display.Plural(*r.DecidedAfter, "trial")
}
