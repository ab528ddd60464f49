package wttest

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// seed reads WT_SEED.
func (e *envReader) seed() *uint64 {
	return read(e, "WT_SEED", "a whole number from 0 to 18446744073709551615", func(s string) (*uint64, bool) {
		n, err := strconv.ParseUint(s, 10, 64)
		return &n, err == nil
	})
}

// noteOverriddenSeed says so if WT_SEED is set, and the trials keep the seed of a recording or of a saved batch.
func (p plan) noteOverriddenSeed(t *testing.T) {
	var kept *uint64
	from := "the recording"
	switch o := p.options; {
	case o.Redo != nil && len(o.Redo.Trials) > 0:
		kept, from = o.Redo.Trials[0].Trace.Seed, "the batch that is being finished"
	case o.StandIn.Seed != nil:
		kept = o.StandIn.Seed()
	}
	if set := p.settings.seed; set != nil && kept != nil && *set != *kept {
		logf(t, "%s has the seed %d, so WT_SEED=%d does not apply", from, *kept, *set)
	}
}

// drawn returns the plan with one draw in place of a generated scenario, for
// runs whose script must fit the facts. Their traces have the seed.
func (p plan) drawn(t *testing.T) plan {
	t.Helper()
	if p.scenario.Generator == nil {
		return p
	}
	if p.options.Seed == nil {
		p.options.Seed = new(uint64(rand.Uint32()))
	}
	var err error
	if p.scenario, err = p.scenario.Draw(*p.options.Seed, 1); err != nil {
		fatalf(t, "WT_SEED=%d: %v", *p.options.Seed, err)
	}
	logf(t, "the scenario is generated, and these facts are those of WT_SEED=%d", *p.options.Seed)
	return p
}

// drawOf returns the scenario as a trial had it, or as any trial might if t is nil or has no seed.
// One that cannot be built is returned as it is, since running it reports that.
func drawOf(s windtunnel.Scenario, t *windtunnel.Trace) windtunnel.Scenario {
	seed, number := uint64(0), 1
	if t != nil && t.Seed != nil {
		seed, number = *t.Seed, t.Draw
	}
	s, _ = s.Draw(seed, number)
	return s
}
