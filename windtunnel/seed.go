package windtunnel

import (
	"cmp"
	"math/rand/v2"
)

// mostSeeds keeps a random seed short to type, and exact in any reader of JSON.
const mostSeeds = 1e12

// seed returns the batch's seed, which is nil if it needs none and was given none.
// Trials that were saved or recorded keep the seed that they had.
func (o Options) seed(s Scenario) *uint64 {
	var earlier *uint64
	switch {
	case o.Fork != nil:
		earlier = o.Fork.Seed
	case o.Redo != nil && len(o.Redo.Trials) > 0 && o.Redo.Trials[0].Trace != nil:
		earlier = o.Redo.Trials[0].Trace.Seed
	case o.StandIn.Seed != nil:
		earlier = o.StandIn.Seed()
	}
	seed := cmp.Or(earlier, o.Seed)
	if seed == nil && s.generated() {
		seed = new(rand.Uint64N(mostSeeds))
	}
	return seed
}

// drawNumber returns which draw a trial gets. A recording starts over past its end, and so do the draws.
func (o Options) drawNumber(trial int) int {
	if o.Fork != nil {
		return o.Fork.Draw
	}
	if o.StandIn.Trials != nil && o.StandIn.Trials() > 0 {
		return (trial-1)%o.StandIn.Trials() + 1
	}
	return trial
}

// forTrial returns the plan with the scenario of one trial. On an error it has the batch's.
func (p *plan) forTrial(number int) (*plan, error) {
	if !p.written.generated() {
		return p, nil
	}
	d, err := p.written.Draw(*p.options.Seed, p.options.drawNumber(number))
	if err != nil {
		return p, err
	}
	own := *p
	own.setScenario(d)
	return &own, nil
}
