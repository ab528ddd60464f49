package windtunnel

import (
	"context"
	"slices"

	"github.com/windtunnel/windtunnel/internal/english"
)

// didNothing reports whether the agent gave no answer in any turn, made no call, and changed no file.
func (t *Trace) didNothing() bool {
	return !slices.ContainsFunc(t.scoring.attempts, t.counts) && !t.changedFiles() &&
		!slices.ContainsFunc(t.Answers(), func(answer string) bool { return !english.Blank(answer) })
}

// silence fails an agent that did nothing, or that gave no final answer where no
// scorer is there to judge that. It runs after the outcome's other checks.
func (l *layerScorer) silence(ctx context.Context) {
	s, t := l.scenario, l.trace
	switch {
	case s.AllowSilence || t.Broken != "":
	case t.didNothing() && !slices.ContainsFunc(s.References, isSilentGolden) && !l.wantsSilence(ctx):
		l.fail(Finding{Kind: KindIdle, Want: "an answer or a call"},
			"the answer is empty: the agent said nothing and called nothing; if that is right, set AllowSilence")
	case s.Outcome == nil && english.Blank(t.Answer()):
		l.fail(Finding{Kind: KindAnswer, Want: "an answer"}, "the answer is empty")
	}
}

// isSilentGolden reports whether a reference shows that doing nothing is right.
func isSilentGolden(ref Reference) bool {
	return ref.Kind == Golden && !slices.ContainsFunc(ref.Steps, func(step Step) bool { return len(step.Calls) > 0 || !blank(step.Text) })
}

// wantsSilence reports whether the outcome's scorer passed a silent agent, and
// would fail it for speaking, as AnswerMatches(`^$`) does.
func (l *layerScorer) wantsSilence(ctx context.Context) bool {
	if l.scenario.Outcome == nil || len(l.failed)+len(l.undecided) > 0 {
		return false
	}
	spoke := *l.trace
	spoke.Turns = append(slices.Clip(spoke.Turns), Turn{Message: Message{Role: "assistant", Content: "Hm."}})
	ended, cancel := context.WithCancel(ctx)
	cancel() // so that no judge is asked
	gives := func(t *Trace, passed bool) bool {
		r, err := guarded(ended, l.scenario.Outcome, t)
		return err == nil && r.Passed == passed
	}
	// The silent trace is tried too, since a scorer may fail anything once its context has ended.
	return gives(&spoke, false) && gives(l.trace, true)
}
