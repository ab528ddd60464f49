package windtunnel

import (
	"cmp"
	"fmt"

	"github.com/windtunnel/windtunnel/internal/stats"
)

// A Reliability says how often an agent must pass, in terms of its true rate and not
// of one sample. Trials run until a sequential test decides. An agent between
// Reject and Accept can get either verdict. The zero value is none.
type Reliability struct {
	// Accept is the rate from which the batch passes, such as 0.95.
	Accept float64
	// Reject is the rate up to which it fails, such as 0.75. It must be above 0
	// and below Accept. The closer the two are, the more trials it takes.
	Reject float64
	// Risk is the highest chance of each of the two wrong verdicts. 0 means 0.05.
	Risk float64
}

// MaxTrials returns the number of trials by which the test has always decided.
// Most batches need far fewer. It is 0 for a Reliability that is zero or wrongly written.
func (r Reliability) MaxTrials() int {
	if !r.stated() || r.check() != nil {
		return 0
	}
	return r.test().Cap
}

// String says what is asked for, as in "accept 95%, reject 75%, risk 5%", or "none".
func (r Reliability) String() string {
	if !r.stated() {
		return "none"
	}
	return fmt.Sprintf("accept %.6g%%, reject %.6g%%, risk %.6g%%", 100*r.Accept, 100*r.Reject, 100*r.risk())
}

func (r Reliability) stated() bool { return r != Reliability{} }

func (r Reliability) risk() float64 { return cmp.Or(r.Risk, stats.SequentialRisk) }

func (r Reliability) test() stats.Sequential {
	return stats.NewSequential(r.Accept, r.Reject, r.risk())
}

func (r Reliability) check() error {
	switch {
	case !(0 < r.Reject && r.Reject < r.Accept && r.Accept <= 1):
		return fmt.Errorf("Reliability.Accept is %v and Reject is %v; they must be rates with 0 < Reject < Accept <= 1, such as 0.95 and 0.75", r.Accept, r.Reject)
	case !(0 < r.risk() && r.risk() < 0.5):
		return fmt.Errorf("Reliability.Risk is %v; it must be above 0 and below 0.5", r.Risk)
	case r.test().Cap == 0:
		return fmt.Errorf("Reliability.Accept (%v) and Reject (%v) could take over %d trials to tell apart; widen the gap, or raise Risk", r.Accept, r.Reject, stats.MaxSequential)
	}
	return nil
}

// judge reads trials that passed or failed, in their order, until the test decides.
// If they end before it does, the verdict is INVALID.
func (r Reliability) judge(trials []Trial) Verdict {
	if r.check() != nil { // it may have come from a file
		return Invalid
	}
	test, decision := r.test(), stats.Undecided
	var seen Tally
	for _, trial := range trials {
		if seen.Count(trial.Score.Verdict); decision == stats.Undecided {
			decision = test.Decide(seen.Passed, seen.Failed)
		}
	}
	switch {
	case decision == stats.Undecided:
		return Invalid
	case decision == stats.Rejected:
		return Fail
	case seen.Failed > 0:
		return PassWithVariance
	}
	return Pass
}
