package stats

// PassHat returns pass^k for k from 1 to upTo, which is at most trials: the
// chance that k trials drawn without replacement all passed, C(passed,k)/C(trials,k).
func PassHat(passed, trials, upTo int) []float64 {
	curve, chance := make([]float64, upTo), 1.0
	for i := range curve {
		chance *= float64(max(0, passed-i)) / float64(trials-i)
		curve[i] = chance
	}
	return curve
}
