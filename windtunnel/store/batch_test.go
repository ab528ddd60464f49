package store_test

import (
	"math/rand/v2"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

func TestABatchIsPerturbedIfAnyDrawIs(t *testing.T) {
	s := windtunnel.Generate("tracking", func(r *rand.Rand) windtunnel.Scenario {
		draw := tracking
		if r.IntN(2) == 0 {
			draw.Perturbations = []windtunnel.Perturbation{perturb.EmptyResult("track")}
		}
		return draw
	})
	seen := map[[2]bool]bool{}
	for seed := uint64(0); len(seen) < 4; seed++ {
		if seed == 100 {
			t.Fatalf("the seeds gave only these pairs of draws: %v", seen)
		}
		dir := t.TempDir()
		b := saveBatch(t, dir, s, windtunnel.Options{Trials: 2, Seed: &seed})
		draws := [2]bool{b.Trials[0].Score.Perturbed, b.Trials[1].Score.Perturbed}
		seen[draws] = true
		for reader, got := range map[string]bool{
			"Scan":       scan(t, dir).Batches[0].Perturbed,
			"RunsOf":     store.RunsOf(b).Batches[0].Perturbed,
			"the ledger": gjson.Get(textOf(t, dir, "ledger.ndjsonl"), "robustness_pass_rate").Type == gjson.Number,
		} {
			if got != (draws[0] || draws[1]) {
				t.Errorf("the draws are perturbed: %v; the batch, by %s: %v", draws, reader, got)
			}
		}
	}
}
