package triage_test

import (
	"context"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
	"github.com/windtunnel/windtunnel/windtunnel/triage"
)

const booksThree = opening + `user: Book K-7.
	firing_book {"kiln_id":"K-7","shelves":3} -> booked
	agent: It is booked.`

// wrongShelves is a write with a wrong number.
func wrongShelves(t *testing.T) triage.Failure {
	return scored(t, windtunnel.Scenario{Trajectory: scorers.Called(scorers.Call("firing_book").With(`{"shelves":2}`))}, studioTrace(booksThree))
}

// wrongAnswer is a misread result, as if from a live model.
func wrongAnswer(t *testing.T) triage.Failure {
	f := failing(t, billing.InvoiceStatus, lookup, say("It is paid."))
	f.Trace.Source, f.Trace.Config.Model = windtunnel.Live, "small"
	return f
}

// besideAPass gives a failure a trial that passed with the same calls, on some draw.
func besideAPass(f triage.Failure, draw int) triage.Failure {
	other := *f.Trace
	other.Draw = draw
	f.Others = []windtunnel.Trial{{Trace: &other, Score: windtunnel.Score{Verdict: windtunnel.Pass}}}
	return f
}

func TestATemperatureThatWasNotSetIsNotToBeLowered(t *testing.T) {
	expectCause(t, besideAPass(wrongAnswer(t), 0), triage.SamplerVariance, "!lower the temperature", "no temperature was set")
	expectCause(t, besideAPass(wrongShelves(t), 0), triage.SamplerVariance, "!lower the temperature", "work out shelves for firing_book")
	f := wrongAnswer(t)
	f.Trace.Config.Temperature = new(0.9)
	expectCause(t, besideAPass(f, 0), triage.SamplerVariance, "lower the temperature")
}

func TestTheCallThatACheckMarksComesBeforeChance(t *testing.T) {
	for name, c := range map[string]struct {
		kind windtunnel.FindingKind
		at   int
		want triage.Category
		call string
	}{
		"a write behind a wrong state":   {windtunnel.KindState, 1, triage.SideEffect, `call 2, firing_book {"kiln_id":"K-9"}`},
		"a read that a scorer points at": {windtunnel.KindCustom, 0, triage.ToolAffordance, "call 1, kiln_search"},
	} {
		t.Run(name, func(t *testing.T) {
			check := func(context.Context, *windtunnel.Trace) (windtunnel.Result, error) {
				return windtunnel.Result{Detail: "not so", Finding: &windtunnel.Finding{Kind: c.kind, Calls: []int{c.at}}}, nil
			}
			f := scored(t, windtunnel.Scenario{Outcome: check}, studioTrace(`user: Book the gas kiln.
				kiln_search {} -> K-7 is gas, and K-9 is electric
				firing_book {"kiln_id":"K-9"} -> booked
				firing_book {"kiln_id":"K-7"} -> booked
				agent: It is booked.`))
			expectCause(t, f, c.want, c.call)
			expectCause(t, besideAPass(f, 0), c.want, c.call)
		})
	}
}

func TestOnlyAModelIsToBeMadeStrongerOrCooler(t *testing.T) {
	for name, failure := range map[string]func(*testing.T) triage.Failure{"an answer": wrongAnswer, "an argument": wrongShelves} {
		t.Run(name, func(t *testing.T) {
			f := failure(t)
			f.Trace.Source, f.Trace.Config.Model = windtunnel.Live, "small"
			expectCause(t, f, triage.ModelCapacity, "try a stronger model", "!own code")
			f.Trace.Config.Model = ""
			expectCause(t, f, triage.ModelCapacity, "the trace shows no model", "own code")
			f.Trace.Source = windtunnel.Scripted
			expectCause(t, f, triage.ModelCapacity, "scripted", "!stronger")
			expectCause(t, besideAPass(f, 0), triage.SamplerVariance, "scripted", "!temperature", "!adjust_sampler")
		})
	}
}

func TestAnEchoOfAToolsErrorIsNoCallAsText(t *testing.T) {
	const miss = `{"error":"no_recorded_result","tool":"kiln_search","args":{"fuel":"gas"}}`
	for name, c := range map[string]struct {
		result, answer string
		garbled        bool
	}{
		"as it came":             {miss, "I got " + miss, false},
		"as Python prints it":    {miss, `I got {'error': 'no_recorded_result', 'tool': 'kiln_search', 'args': {'fuel': 'gas'}}`, false},
		"a function's complaint": {"TypeError: kiln_search() got an unexpected keyword", "It said TypeError: kiln_search() got an unexpected keyword", false},
		"a new call after it":    {miss, `{"tool":"kiln_search","args":{"fuel":"wood"}}`, true},
		"an echo and a new call": {miss, miss + ` {"tool":"kiln_search","args":{"fuel":"wood"}}`, true},
	} {
		t.Run(name, func(t *testing.T) {
			trace := studioTrace("user: Find a kiln.\nkiln_search {\"fuel\":\"gas\"} -> " + c.result + "\nagent: " + c.answer)
			trace.Witnessed[0].IsError, trace.Witnessed[0].Rejected, trace.Witnessed[0].Divergence = true, true, &windtunnel.Divergence{}
			f := scored(t, windtunnel.Scenario{TargetFacts: [][]string{{"K-7"}}}, trace)
			if c.garbled {
				expectCause(t, f, triage.TemplateCorruption)
			} else {
				expectCause(t, f, triage.ToolAffordance, "no recording has this call")
			}
		})
	}
}

func TestAPassOnAnotherDrawSaysNothingOfChance(t *testing.T) {
	for name, f := range map[string]triage.Failure{"an answer": wrongAnswer(t), "an argument": wrongShelves(t)} {
		t.Run(name, func(t *testing.T) {
			f.Trace.Seed, f.Trace.Draw = new(uint64(7)), 2
			expectCause(t, besideAPass(f, 2), triage.SamplerVariance)
			expectCause(t, besideAPass(f, 1), triage.Unknown, "another draw passed", "WT_SEED=7", "!a trial that passed answered")
			testkit.Holds(t, promptFor(t, besideAPass(f, 1)), "PASS, on other facts\n")
		})
	}
}

func TestForksFromTheStartOutrankTheOtherTrials(t *testing.T) {
	forked := func(f triage.Failure, answer store.WhyAnswer, label string, passed int) triage.Failure {
		f.Trace.Label = "main"
		f.Why = &store.Why{Answer: answer, Label: label, Forks: []store.ForkTally{{Tally: windtunnel.Tally{Passed: passed, Failed: 8 - passed}}}}
		return f
	}
	expectCause(t, forked(wrongAnswer(t), store.NoOneStep, "main", 7), triage.SamplerVariance, "7 of 8 passed")
	expectCause(t, forked(wrongAnswer(t), store.NoOneStep, "large", 7), triage.ModelCapacity)
	expectCause(t, forked(besideAPass(wrongAnswer(t), 0), store.FailsFromStart, "main", 1), triage.ModelCapacity, "1 of 8 passed")
	testkit.Holds(t, promptFor(t, forked(wrongAnswer(t), store.FailsFromStart, "large", 0)), "it fails from the start", "ran on large")
}

// promptFor returns all that the LLM classifier shows its model.
func promptFor(t *testing.T, f triage.Failure) string {
	var prompt strings.Builder
	triage.Classify(t.Context(), triage.LLM(func(_ context.Context, r windtunnel.ModelRequest) (step, error) {
		prompt.WriteString(r.Messages[1].Content)
		return say(`{"category":"memory"}`), nil
	}), f)
	return prompt.String()
}
