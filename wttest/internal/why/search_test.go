package why_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
	"github.com/windtunnel/windtunnel/wttest/internal/why"
)

// invalid stands in a list of pass rates for a point whose forks are INVALID.
const invalid = -1

func trace(responses int, text string) *windtunnel.Trace {
	return &windtunnel.Trace{Turns: slices.Repeat([]windtunnel.Turn{{Step: true, Message: windtunnel.Message{Content: text}}}, responses)}
}

// search runs a search whose forks pass at the given rate after each number of responses.
func search(r *rand.Rand, rates []float64, atOnce int, forksSay string) store.Why {
	s := why.New(trace(len(rates)-1, "Left."), atOnce)
	for served, forks := s.Next(); forks > 0; served, forks = s.Next() {
		for range forks {
			fork := windtunnel.Trial{Trace: trace(len(rates)-1, forksSay), Score: windtunnel.Score{Verdict: windtunnel.Fail}}
			if fork.Trace.ForkAfter = served; rates[served] == invalid {
				fork.Score.Verdict, fork.Score.Integrity.Detail = windtunnel.Invalid, "it departs"
			} else if r.Float64() < rates[served] {
				fork.Score.Verdict = windtunnel.Pass
			}
			s.Add(fork)
		}
	}
	return s.Result()
}

// cliff returns the rates of a trial that falls from one rate to another at a step.
func cliff(responses, step int, before, after float64) []float64 {
	return slices.Concat(slices.Repeat([]float64{before}, step), slices.Repeat([]float64{after}, responses+1-step))
}

func TestSearchesAreMostlyRightAndSeldomNameAWrongStep(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs 26,000 searches")
	}
	const searches = 1000
	anywhere := func(responses int, before, after float64) func(*rand.Rand) ([]float64, int) {
		return func(r *rand.Rand) ([]float64, int) {
			step := 1 + r.IntN(responses)
			return cliff(responses, step, before, after), step
		}
	}
	fixed := func(step int, rates ...float64) func(*rand.Rand) ([]float64, int) {
		return func(*rand.Rand) ([]float64, int) { return rates, step }
	}
	for _, c := range []struct {
		name         string
		trial        func(*rand.Rand) (rates []float64, step int)
		want         store.WhyAnswer
		right, wrong float64 // the least and the most, as shares
	}{
		{"a step that goes wrong a quarter of the time", anywhere(10, 0.75, 0), store.DecisiveStep, 0.97, 0.01},
		{"the first step, where forks cost most", fixed(1, cliff(10, 1, 0.75, 0)...), store.DecisiveStep, 0.95, 0.01},
		{"a rare slip", anywhere(10, 0.98, 0), store.DecisiveStep, 0.99, 0.005},
		{"a slip that is sometimes mended", anywhere(10, 0.75, 0.1), store.DecisiveStep, 0.7, 0.02},
		{"a long trial", anywhere(100, 0.75, 0), store.DecisiveStep, 0.95, 0.01},
		{"a single response", anywhere(1, 0.75, 0), store.DecisiveStep, 0.97, 0},
		{"a lucky start that is thrown away", fixed(5, 0.05, 0.05, 0.9, 0.9, 0.9, 0, 0, 0, 0, 0, 0), store.DecisiveStep, 0.9, 0.01},
		{"a step before forks depart", fixed(3, 0.9, 0.9, 0.9, 0, 0, 0, invalid, invalid, invalid), store.DecisiveStep, 0.98, 0.01},
		{"a step at which forks depart", fixed(0, 0.9, 0.9, 0.9, invalid, invalid, invalid), store.Undecided, 0.98, 0.01},
		{"a model that never passes", fixed(0, cliff(10, 0, 0, 0)...), store.FailsFromStart, 1, 0},
		{"a model that seldom passes", fixed(0, cliff(10, 4, 0.15, 0)...), store.FailsFromStart, 0.9, 0.01},
		{"a slow decline", fixed(0, 0.9, 0.81, 0.72, 0.63, 0.54, 0.45, 0.36, 0.27, 0.18, 0.09, 0), store.NoOneStep, 0.9, 0.05},
		{"a failure that the responses do not cause", fixed(0, cliff(10, 0, 0, 0.9)...), store.DoesNotFailAgain, 0.97, 0.02},
	} {
		for _, atOnce := range []int{1, 4} {
			t.Run(fmt.Sprintf("%s, %d at once", c.name, atOnce), func(t *testing.T) {
				r := rand.New(rand.NewPCG(1, uint64(atOnce)))
				right, wrong, requests, most, length := 0.0, 0.0, 0, 0, 0
				for range searches {
					rates, step := c.trial(r)
					w := search(r, rates, atOnce, "Right.")
					if w.Answer == c.want && w.Step == step {
						right++
					} else if w.Step != 0 {
						wrong++
					}
					requests, most, length = requests+w.Requests, max(most, w.Requests), w.Responses
				}
				t.Logf("right %.1f%%, a wrong step %.1f%%, %d requests on average and %d at most", 100*right/searches, 100*wrong/searches, requests/searches, most)
				if right < c.right*searches || wrong > c.wrong*searches || most > 400 && length <= 10 {
					t.Errorf("want at least %v right, at most %v wrong and for ten responses 400 requests", c.right, c.wrong)
				}
			})
		}
	}
}

func TestASearchGoesOnBeforeAPointThatIsRefused(t *testing.T) {
	s := why.New(trace(2, "Left."), 1)
	for served, forks := s.Next(); forks > 0; served, forks = s.Next() {
		if served == 2 {
			s.Refuse(served, errors.New("it is masked"))
			continue
		}
		fork := trace(2, "Right.")
		fork.ForkAfter = served
		s.Add(windtunnel.Trial{Trace: fork, Score: windtunnel.Score{Verdict: windtunnel.Pass}})
	}
	testkit.Holds(t, s.Result().String(), "undecided: the search needs forks with 2 of the saved responses", "it is masked")
}

func TestAResponseThatPassingForksGaveTooIsNotBlamed(t *testing.T) {
	w := search(rand.New(rand.NewPCG(1, 1)), cliff(3, 2, 1, 0), 1, "Left.")
	if testkit.Holds(t, w.String(), "no one step", "forks fail after response 2", "gave the same one"); w.Step != 0 {
		t.Errorf("step %d is named", w.Step)
	}
}

// The counts are like those of a small model, which gets a step right about half of the time.
func TestAFallFromEvenOddsIsToldWithoutNamingItsStep(t *testing.T) {
	s, forksAt := why.New(trace(3, "Left."), 1), map[int]int{}
	for served, forks := s.Next(); forks > 0; served, forks = s.Next() {
		fork := windtunnel.Trial{Trace: trace(3, "Right."), Score: windtunnel.Score{Verdict: windtunnel.Fail}}
		if n := forksAt[served]; served == 0 && n%8 == 0 || served == 1 || served == 2 && n%2 == 1 {
			fork.Score.Verdict = windtunnel.Pass
		}
		fork.Trace.ForkAfter, forksAt[served] = served, forksAt[served]+1
		s.Add(fork)
	}
	testkit.Holds(t, s.Result().String(), "no one step is decisive: the pass rate falls at response 3, from 12 of 24 to 0 of 12")
}
