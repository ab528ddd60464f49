package windtunnel_test

import (
	"context"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

var batches = flag.Int("batches", 300, "how many batches measure the errors of a Reliability at each rate")

var reliable = windtunnel.Scenario{
	Name: "case", Prompt: "Go.", TargetFacts: saysDone, Reliability: windtunnel.Reliability{Accept: 0.95, Reject: 0.75},
}

// byNumber returns options whose simulated agent answers as told for each trial's number.
// It learns the number from a stand-in, which does nothing else.
func byNumber(answer func(number int) (windtunnel.Reply, error)) windtunnel.Options {
	var numbers sync.Map // by session
	return windtunnel.Options{
		Parallel: 4,
		StandIn: windtunnel.StandIn{Source: windtunnel.Scripted, Start: func(context.Context) (windtunnel.ModelServer, error) {
			return windtunnel.ModelServer{Turn: func(_ context.Context, turn windtunnel.ModelTurn) func() windtunnel.ModelAccount {
				numbers.Store(turn.Session, turn.Trial)
				return func() windtunnel.ModelAccount { return windtunnel.ModelAccount{} }
			}}, nil
		}},
		Runtime: runtimes.Func(func(_ context.Context, _ windtunnel.Setup, r windtunnel.Request) (windtunnel.Reply, error) {
			number, _ := numbers.Load(r.Session)
			return answer(number.(int))
		}, runtimes.WithStandIn()),
	}
}

// playing returns options whose trials go as the letters say: P passes, F fails
// and I is INVALID. The last letter repeats, and failures return before passes.
func playing(letters string) windtunnel.Options {
	return byNumber(func(number int) (windtunnel.Reply, error) {
		switch letters[min(number, len(letters))-1] {
		case 'F':
			return windtunnel.Reply{Text: "no"}, nil
		case 'I':
			return windtunnel.Reply{}, errors.New("the endpoint is down")
		}
		for range 20 {
			runtime.Gosched()
		}
		return windtunnel.Reply{Text: "done"}, nil
	})
}

// drawn returns the letters of a simulated agent that passes at the given rate.
func drawn(random *rand.Rand, rate float64) string {
	letters := make([]byte, reliable.Reliability.MaxTrials())
	for i := range letters {
		if letters[i] = 'F'; random.Float64() < rate {
			letters[i] = 'P'
		}
	}
	return string(letters)
}

func runAsIs(t *testing.T, s windtunnel.Scenario, o windtunnel.Options) windtunnel.Batch {
	t.Helper()
	b, err := windtunnel.Run(t.Context(), s, o)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// For closer figures, run this with -v -batches 2000.
func TestAReliabilityKeepsItsRiskInFewTrials(t *testing.T) {
	for name, c := range map[string]struct {
		rate                  float64
		green                 bool
		mostWrong, mostTrials float64
	}{
		"a perfect agent is always green": {1, true, 0, 15},
		"an agent at Accept is green":     {0.95, true, 0.05, 24},
		"an agent at Reject is red":       {0.75, false, 0.05, 24},
		"a poor agent is soon red":        {0.30, false, 0, 5},
	} {
		t.Run(name, func(t *testing.T) {
			random, wrong, trials, longest := rand.New(rand.NewPCG(1, 2)), 0, 0, 0
			for range *batches {
				b := runAsIs(t, reliable, playing(drawn(random, c.rate)))
				if b.Verdict == windtunnel.Invalid {
					t.Fatalf("no decision after %d trials", b.Ran())
				}
				if trials, longest = trials+b.Ran(), max(longest, b.Ran()); b.Verdict.Passed() != c.green {
					wrong++
				}
			}
			share, mean := float64(wrong)/float64(*batches), float64(trials)/float64(*batches)
			t.Logf("rate %v: %d of %d verdicts wrong (%.2f%%), %.2f trials on average, %d at most", c.rate, wrong, *batches, 100*share, mean, longest)
			if share > c.mostWrong || mean > c.mostTrials {
				t.Errorf("want at most %v wrong and %v trials", c.mostWrong, c.mostTrials)
			}
		})
	}
}

func TestParallelTrialsEndAsSerialOnesDo(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 40 {
		letters := drawn(random, 0.86)
		serial := playing(letters)
		serial.Parallel = 1
		want := runAsIs(t, reliable, serial)
		for _, parallel := range []int{4, 64} {
			o := playing(letters)
			o.Parallel = parallel
			if got := runAsIs(t, reliable, o); got.Verdict != want.Verdict || got.Tally != want.Tally {
				t.Errorf("%s with %d at once: %s %+v, want %s %+v", letters, parallel, got.Verdict, got.Tally, want.Verdict, want.Tally)
			}
		}
	}
}

func TestQuickFailuresDoNotDecideAheadOfASlowPass(t *testing.T) {
	// Trial 11 ends only after the failures that follow it, and must count before them.
	letters := "PPPPPPPPPP" + "PFFFP"
	var failures sync.WaitGroup
	failures.Add(2)
	o := playing(letters)
	o.Each = func(_ context.Context, number int, run func() windtunnel.Trial) error {
		if number == 11 {
			failures.Wait()
		}
		if run(); number == 12 || number == 13 {
			failures.Done()
		}
		return nil
	}
	if b := runAsIs(t, reliable, o); b.Verdict != windtunnel.PassWithVariance || b.Failed != 3 {
		t.Errorf("%s, %+v", b.Verdict, b.Tally)
	}
}

func TestHowABatchEndsUnderAReliability(t *testing.T) {
	type options = *windtunnel.Options
	at := func(number int, instead func() error) func(options) {
		return func(o options) {
			o.Each = func(_ context.Context, n int, run func() windtunnel.Trial) error {
				if n == number {
					return instead()
				}
				run()
				return nil
			}
		}
	}
	recorded := func(n int) func(options) { return func(o options) { o.StandIn.Trials = func() int { return n } } }
	most := reliable.Reliability.MaxTrials()
	for name, c := range map[string]struct {
		letters     string
		set         func(options)
		want        windtunnel.Verdict
		least, most int
	}{
		"passes alone pass":                       {"P", nil, windtunnel.Pass, 14, 14},
		"a failure takes more passes to outweigh": {"FP", nil, windtunnel.PassWithVariance, 22, 22},
		"failures alone soon fail":                {"F", nil, windtunnel.Fail, 2, 2},
		"a rate between the two ends by the cap":  {strings.Repeat("PPPFPPPP", 20), nil, windtunnel.Fail, 30, most},
		"a number of trials is overridden":        {"P", func(o options) { o.Trials = 2 }, windtunnel.Pass, 14, 14},
		"an INVALID trial ends the spending":      {"PIP", func(o options) { o.Parallel = 1 }, windtunnel.Invalid, 2, 2},
		"the deciding trial must be sound":        {"PPPPPPPPPPPPPIP", nil, windtunnel.Invalid, 14, 14},
		"a stop is no decision":                   {"P", at(14, func() error { return errors.New("no budget") }), windtunnel.Invalid, 13, 13},
		"a trial that is left out leaves no pass": {"P", at(3, func() error { return nil }), windtunnel.Invalid, 14, 14},
		"an Each that exits holds nobody up":      {"P", at(14, func() error { runtime.Goexit(); return nil }), windtunnel.Invalid, 13, 14},
		"a short recording is not played twice":   {"P", recorded(5), windtunnel.Invalid, 5, 5},
		"a long recording is played only as far":  {"P", recorded(30), windtunnel.Pass, 14, 14},
		"a short recording can be enough to fail": {"F", recorded(5), windtunnel.Fail, 2, 2},
	} {
		t.Run(name, func(t *testing.T) {
			o := playing(c.letters)
			if c.set != nil {
				c.set(&o)
			}
			if b := runAsIs(t, reliable, o); b.Verdict != c.want || b.Ran() < c.least || b.Ran() > c.most {
				t.Errorf("%s after %d trials, want %s after %d to %d", b.Verdict, b.Ran(), c.want, c.least, c.most)
			}
		})
	}
}

// This follows every course of the test, so its chances are exact.
func TestEveryReliabilityDecidesByItsCapWithinItsRisk(t *testing.T) {
	for _, r := range []windtunnel.Reliability{
		{Accept: 0.95, Reject: 0.75, Risk: 0.05}, {Accept: 1, Reject: 0.8, Risk: 0.05}, {Accept: 0.9, Reject: 0.6, Risk: 0.01},
		{Accept: 0.6, Reject: 0.3, Risk: 0.2}, {Accept: 0.99, Reject: 0.01, Risk: 0.49},
	} {
		t.Run(r.String(), func(t *testing.T) {
			type course struct {
				batch     windtunnel.Batch
				good, bad float64 // its chance at Accept and at Reject
			}
			open := map[int]course{0: {windtunnel.Batch{Scenario: windtunnel.Scenario{Reliability: r}}, 1, 1}} // by passes
			var wronglyRed, wronglyGreen float64
			for range r.MaxTrials() {
				next := map[int]course{}
				for _, from := range open {
					for verdict, c := range map[windtunnel.Verdict]course{
						windtunnel.Pass: {from.batch, from.good * r.Accept, from.bad * r.Reject},
						windtunnel.Fail: {from.batch, from.good * (1 - r.Accept), from.bad * (1 - r.Reject)},
					} {
						c.batch.Trials = append(slices.Clip(c.batch.Trials), windtunnel.Trial{Score: windtunnel.Score{Verdict: verdict}})
						c.batch.Count(verdict)
						switch same := next[c.batch.Passed]; c.batch.Judge() {
						case windtunnel.Invalid:
							next[c.batch.Passed] = course{c.batch, c.good + same.good, c.bad + same.bad}
						case windtunnel.Fail:
							wronglyRed += c.good
						default:
							wronglyGreen += c.bad
						}
					}
				}
				open = next
			}
			t.Logf("at most %d trials; wrongly red %.2f%%, wrongly green %.2f%%", r.MaxTrials(), 100*wronglyRed, 100*wronglyGreen)
			if len(open) > 0 || max(wronglyRed, wronglyGreen) > r.Risk {
				t.Errorf("%d courses are still undecided, or an error is over the risk", len(open))
			}
		})
	}
}

func TestAReliabilityThatIsWronglyWrittenIsRefused(t *testing.T) {
	type stated = windtunnel.Reliability
	for name, c := range map[string]struct {
		r           stated
		minPassRate float64
		want        string
	}{
		"rates are not percent":       {stated{Accept: 95, Reject: 75}, 0, "0 < Reject < Accept <= 1"},
		"Reject is required":          {stated{Accept: 0.95}, 0, "0 < Reject < Accept <= 1"},
		"Reject is the lower":         {stated{Accept: 0.75, Reject: 0.95}, 0, "0 < Reject < Accept <= 1"},
		"a rate is a number":          {stated{Accept: math.NaN(), Reject: 0.5}, 0, "0 < Reject < Accept <= 1"},
		"the risk is below a half":    {stated{Accept: 0.95, Reject: 0.75, Risk: 0.5}, 0, "Risk is 0.5"},
		"the gap must be wide enough": {stated{Accept: 0.501, Reject: 0.5}, 0, "widen the gap"},
		"only one rule decides":       {reliable.Reliability, 0.9, "only one can decide"},
	} {
		t.Run(name, func(t *testing.T) {
			s := reliable
			s.Reliability, s.MinPassRate = c.r, c.minPassRate
			b, err := windtunnel.Run(t.Context(), s, playing("P"))
			if err == nil || b.Verdict != windtunnel.Invalid {
				t.Fatalf("%s, %v", b.Verdict, err)
			}
			testkit.Holds(t, err.Error(), c.want)
		})
	}
}
