package triage

import (
	"fmt"
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// wavered is an agent that samples, and got the same task right another time,
// where no failed check points at a call.
func wavered(f Failure) (Classification, bool) {
	passed, ok := f.passedElsewhere()
	if _, marked := f.markedCall(anyCall); !ok || marked || f.known().trajectory || len(f.known().attempts) == 0 && len(f.Trace.Tools) > 0 {
		return no()
	}
	switch temperature := f.Trace.Config.Temperature; {
	case f.Trace.Source == windtunnel.Scripted:
		return found(SamplerVariance, 0.45, nil, f.answered(), passed)
	case temperature == nil:
		return found(SamplerVariance, 0.45, nil, f.answered(), passed, "the temperature was left to the provider")
	default:
		fix := &Fix{Target: map[string]any{"temperature": *temperature}}
		return found(SamplerVariance, 0.7, fix, f.answered(), passed, fmt.Sprintf("the temperature was %v", *temperature))
	}
}

// misread is a wrong answer with nothing else amiss.
func misread(f Failure) (Classification, bool) {
	if !f.known().outcome || f.known().trajectory || f.known().answer == "" {
		return no()
	}
	evidence := append(failedLayers(f.Score), f.answered())
	if forks, failed := f.failsFromStart(); failed {
		return found(ModelCapacity, 0.6, nil, append(evidence, "no call went wrong", forks)...)
	}
	if doubt, ok := f.passedOnAnotherDraw(); ok {
		return undecided(append(evidence, doubt)...)
	}
	failed := 0
	for _, other := range f.Others {
		switch other.Score.Verdict {
		case windtunnel.Pass:
			return no()
		case windtunnel.Fail:
			failed++
		}
	}
	if t := f.Trace.Config.Temperature; failed == 0 && t != nil && *t >= 0.7 {
		return found(SamplerVariance, 0.35, nil, append(evidence, fmt.Sprintf("the temperature was %v", *t))...)
	} else if failed < 2 {
		return found(ModelCapacity, 0.3, nil, append(evidence, "no call went wrong; more trials would tell whether it is chance")...)
	}
	return found(ModelCapacity, 0.6, nil, append(evidence, "no call went wrong, and no trial of the batch passed")...)
}

// passedElsewhere gives the evidence that the agent samples, and can pass on these very facts.
func (f Failure) passedElsewhere() (evidence string, ok bool) {
	if _, failed := f.failsFromStart(); failed || f.Trace.Config.Temperature != nil && *f.Trace.Config.Temperature == 0 {
		return "", false
	}
	if forks := f.forksFromStart(); forks.Passed > 0 {
		return describeStart(forks), true
	}
	for _, other := range f.Others {
		if other.Score.Verdict == windtunnel.Pass && digest.SameDraw(other.Trace, f.Trace) {
			return quoted("a trial that passed answered", other.Trace.Answer()), true
		}
	}
	return "", false
}

// passedOnAnotherDraw says what is left open by a pass on other facts, unless forks have settled it.
func (f Failure) passedOnAnotherDraw() (doubt string, ok bool) {
	_, settled := f.failsFromStart()
	if settled || !digest.Generated(f.Trace) || !slices.ContainsFunc(f.Others, func(t windtunnel.Trial) bool {
		return t.Score.Verdict == windtunnel.Pass && !digest.SameDraw(t.Trace, f.Trace)
	}) {
		return "", false
	}
	return fmt.Sprintf("another draw passed, so the cause is chance or the facts of draw %d; run it again with WT_SEED=%d to tell", f.Trace.Draw, *f.Trace.Seed), true
}

// forksFromStart counts the forks that were the same task over again: no saved response, and the trial's own variant.
func (f Failure) forksFromStart() store.ForkTally {
	if f.Why == nil || digest.OtherVariant(f.Why, f.Trace.Label) != "" {
		return store.ForkTally{}
	}
	return f.Why.After(0)
}

// failsFromStart gives the evidence that the agent mostly fails on these facts.
func (f Failure) failsFromStart() (evidence string, ok bool) {
	if forks := f.forksFromStart(); forks.Failed > 0 && f.Why.Answer == store.FailsFromStart {
		return describeStart(forks), true
	}
	return "", false
}

func describeStart(forks store.ForkTally) string {
	return "of the forks with no saved response " + forks.String()
}

// usualFix returns a category's usual fix, as far as it suits the trial's agent.
func (f Failure) usualFix(category Category) (vector, advice string) {
	about, t := categories[category], f.Trace
	if t == nil || category != ModelCapacity && category != SamplerVariance {
		return about.vector, about.advice
	}
	if category == SamplerVariance && t.Config.Temperature == nil {
		about.advice = "set a low temperature if the model takes one (no temperature was set), and compare the two labels"
	}
	switch {
	case t.Source == windtunnel.Scripted:
		return "edit_agent", "the agent is scripted, so no model is at fault: correct its script or its code"
	case t.Config.Model == "" && t.Config.Temperature == nil && t.Usage().Total() == 0:
		return about.vector, "the trace shows no model, so check the agent's own code first; if it has a model, " + about.advice
	}
	return about.vector, about.advice
}

// fixOrUsual is [fixTool] with the category's usual fix as the second choice.
func (f Failure) fixOrUsual(category Category, tool, format string, args ...any) *Fix {
	vector, advice := f.usualFix(category)
	return fixTool(vector, tool, "%s. Otherwise: %s", fmt.Sprintf(format, args...), advice)
}
