package stats

import (
	"math"
	"sync"
)

// MaxSequential is the most trials that a [Sequential] test may need.
const MaxSequential = 10_000

// SequentialRisk is the risk of a test for which none was stated.
const SequentialRisk = 0.05

// riskUsed is the share of the allowed risk that a test is planned for. The rest
// is a margin, since the trials of a real agent are not quite independent.
// Saved batches are judged by the same plan, so it must not change.
const riskUsed = 0.8

// A Decision is what a [Sequential] test makes of the trials so far.
type Decision int

// The decisions.
const (
	Undecided Decision = iota
	Accepted
	Rejected
)

// A Sequential is Wald's test of a pass rate, with a cap on its trials. Each
// pass adds to the evidence for the higher of two rates, and each failure takes
// from it. The test ends when the evidence is strong enough either way.
type Sequential struct {
	// Cap is the number of trials at which the test decides at the latest.
	Cap int

	pass, fail float64 // what a trial adds to the logarithm of the likelihood ratio
	bound      float64 // the size of that sum which ends the test
	needed     int     // the passes that are accepted at the cap
}

type sequentialKey struct{ accept, reject, risk float64 }

var sequentials sync.Map // a sequentialKey to its Sequential, since every saved batch asks again

// NewSequential returns the test that rejects a rate of accept or more, and
// accepts one of reject or less, each with at most the chance risk. Its Cap is 0
// if that takes more than [MaxSequential] trials.
// It needs 0 < reject < accept <= 1 and 0 < risk < 0.5.
func NewSequential(accept, reject, risk float64) Sequential {
	key := sequentialKey{accept, reject, risk}
	if known, ok := sequentials.Load(key); ok {
		return known.(Sequential)
	}
	risk *= riskUsed
	// The chance that a likelihood ratio ever reaches 1/risk is a little below risk, which leaves room for a cap.
	s := Sequential{pass: math.Log(accept / reject), fail: math.Log((1 - accept) / (1 - reject)), bound: -math.Log(risk) / ties}
	// A fixed number of trials needs about root² of them, and no cap can be much lower.
	root := quantile(1-risk) * (math.Sqrt(accept*(1-accept)) + math.Sqrt(reject*(1-reject))) / (accept - reject)
	if root*root < 2*MaxSequential {
		s.Cap, s.needed = s.lowestCap(accept, reject, risk)
	}
	sequentials.Store(key, s)
	return s
}

// Decide returns the decision after some trials, if there was none before the last of them.
func (s Sequential) Decide(passed, failed int) Decision {
	switch {
	case passed >= s.needed:
		return Accepted
	case failed > s.Cap-s.needed:
		return Rejected
	}
	return s.uncapped(passed, failed)
}

func (s Sequential) uncapped(passed, failed int) Decision {
	evidence := float64(passed) * s.pass
	if failed > 0 { // a failure weighs infinitely if the higher rate is 1
		evidence += float64(failed) * s.fail
	}
	switch {
	case evidence >= s.bound:
		return Accepted
	case evidence <= -s.bound:
		return Rejected
	}
	return Undecided
}

// lowestCap follows every course that the test can take, one trial at a time,
// until the undecided ones can be split so that both errors are within the risk.
func (s Sequential) lowestCap(accept, reject, risk float64) (trials, needed int) {
	// These hold the chance of being undecided with each number of passes, for an agent at either rate.
	good := distribution{chances: []float64{1}}
	bad := good
	var goodRejected, badAccepted float64
	for trials = 1; trials <= MaxSequential; trials++ {
		good, bad = good.afterTrial(accept), bad.afterTrial(reject)
		for len(good.chances) > 0 && s.uncapped(good.first, trials-good.first) == Rejected {
			goodRejected += good.chances[0]
			good, bad = distribution{good.first + 1, good.chances[1:]}, distribution{bad.first + 1, bad.chances[1:]}
		}
		for n := len(bad.chances) - 1; n >= 0 && s.uncapped(bad.first+n, trials-bad.first-n) == Accepted; n-- {
			badAccepted += bad.chances[n]
			good.chances, bad.chances = good.chances[:n], bad.chances[:n]
		}
		// Ask for as many passes as the good agent can bear, and see whether that stops the bad one.
		cut, wronglyRejected := 0, goodRejected
		for ; cut < len(good.chances) && wronglyRejected+good.chances[cut] <= risk; cut++ {
			wronglyRejected += good.chances[cut]
		}
		wronglyAccepted := badAccepted
		for _, chance := range bad.chances[cut:] {
			wronglyAccepted += chance
		}
		if wronglyAccepted <= risk {
			return trials, good.first + cut
		}
	}
	return 0, 0
}

// afterTrial returns the distribution of the passes after one more trial.
func (d distribution) afterTrial(rate float64) distribution {
	next := distribution{d.first, make([]float64, len(d.chances)+1)}
	for i, chance := range d.chances {
		next.chances[i] += chance * (1 - rate)
		next.chances[i+1] += chance * rate
	}
	return next
}
