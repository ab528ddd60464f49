package windtunnel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/secret"
)

// SavedResponse lets a runtime's own tool loop take part in a fork: see [Options.Fork].
// Call it before each request to the model, with the context of [Agent.Send]. If saved
// is true, use the step and do not ask the model. An error says that the trial has left
// the saved one, and Send should return it.
//
// The built-in loop and the stand-ins of package mockmodel call it. While a stand-in
// is in use, only the context of [ModelServer.Turn] has the saved responses.
func SavedResponse(ctx context.Context, asked ModelRequest) (step Step, saved bool, err error) {
	f, _ := ctx.Value(forkKey{}).(*fork)
	if f == nil {
		return Step{}, false, nil
	}
	return f.respond(asked)
}

type forkKey struct{}

// checkFork says why the options' fork cannot be run on a scenario.
func (o Options) checkFork(s Scenario, caps Capabilities) error {
	saved := o.Fork
	if saved == nil {
		return nil
	}
	steps := saved.Steps()
	switch {
	case o.Redo != nil:
		return errors.New("Options.Fork and Options.Redo are both set, and a fork is no part of a batch")
	case o.ForkAfter < 0 || o.ForkAfter > len(steps):
		return fmt.Errorf("the trace has %s of the model, so a fork is served from 0 to %d of them, and not %d",
			display.Plural(len(steps), "response"), len(steps), o.ForkAfter)
	case s.generated() && saved.Seed == nil:
		return errors.New("the scenario is generated, and the trace has no seed, so a fork cannot have its facts")
	case saved.Intercepted && !o.Intercept && !caps.NoOwnTools:
		return errors.New("the trial's calls were intercepted, and without that a fork would give them to the agent's own tools; set WT_INTERCEPT=1")
	}
	if i := slices.IndexFunc(steps[:o.ForkAfter], saved.isMasked); i >= 0 {
		return fmt.Errorf("a credential is masked in response %d of the trace, so it cannot be served again; a fork can be served at most %d", i+1, i)
	}
	return nil
}

// isMasked reports whether saving the trace took a credential out of one of its steps.
func (t *Trace) isMasked(step Step) bool {
	return slices.Contains(t.Warnings, secret.MaskedAgentText) && strings.Contains(step.Text, secret.Placeholder) ||
		slices.Contains(t.Warnings, secret.MaskedCalls) &&
			slices.ContainsFunc(step.Calls, func(c ToolCall) bool { return strings.Contains(string(c.Args), secret.Placeholder) })
}

// A fork serves one trial the first responses of a saved one, and checks that
// the trial takes the same course until the live model takes over.
type fork struct {
	saved     *Trace
	responses []savedStep // all of the saved trial's
	after     int         // how many of them may be served
	workDir   string

	mu        sync.Mutex
	course    course
	turn      int    // the user turn that is running
	latest    int    // the number of the last response that was served, asides apart
	live      bool   // the live model has taken over
	askedLive bool   // it has been asked, if only on the side
	inTurn    usedIn // this turn
	departure error
}

// usedIn counts the requests of one user turn by who answered them.
type usedIn struct {
	saved   []Usage
	live    int
	refused bool // one got no answer, since the trial had departed
}

// newFork returns nil unless the options have a fork. WorkDir is the folder with the scenario's Files, if it has any.
func newFork(o Options, r *recorder, workDir string) *fork {
	if o.Fork == nil {
		return nil
	}
	return &fork{saved: o.Fork, responses: savedSteps(o.Fork), after: o.ForkAfter, workDir: workDir, live: o.ForkAfter == 0, course: newCourse(o.Fork, r)}
}

// savedTime returns how long the model took over the responses that a user turn will be served.
func (f *fork) savedTime(turn int) (sum time.Duration) {
	if f == nil {
		return 0
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, r := range f.responses[:f.after] {
		if r.turn == turn && !r.aside { // the agent need not have waited for an aside
			sum += r.waited
		}
	}
	return sum
}

// begin starts a user turn, and returns a context under which [SavedResponse] answers.
func (f *fork) begin(ctx context.Context, turn int) context.Context {
	if f == nil {
		return ctx
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.turn, f.inTurn = turn, usedIn{}
	return context.WithValue(ctx, forkKey{}, f)
}

func (f *fork) respond(asked ModelRequest) (Step, bool, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	i, aside := f.next(len(asked.Tools) > 0)
	isSaved := i >= 0 && i < f.after && (aside || !f.live)
	if !aside && !f.live && f.departure == nil {
		f.departure = f.course.checkCalls(f.latest, f.turn, false)
		if f.departure == nil {
			f.departure = f.course.checkShown(asked.Messages, f.responses[:f.latest])
		}
		if f.departure == nil && !isSaved && f.pending() > 0 {
			f.departure = fmt.Errorf("the agent asked its model again in user turn %d, which the saved trial had ended", f.turn)
		}
	}
	var step Step
	if isSaved && f.departure == nil {
		step, f.departure = f.responses[i].again(asked.Messages, f.workDir)
	}
	switch {
	case f.departure != nil:
		f.inTurn.refused = true
		return Step{}, false, f.explain()
	case !isSaved:
		f.live, f.askedLive = f.live || !aside, true
		f.inTurn.live++
		return Step{}, false, nil
	case !aside:
		f.latest = i + 1
	}
	f.responses[i].served, f.inTurn.saved = true, append(f.inTurn.saved, step.Usage)
	return step, true, nil
}

// next returns the index of the saved response to a request of this turn, or -1. An agent may
// send a request on the side while it works, so those have a queue of their own.
func (f *fork) next(offersTools bool) (index int, aside bool) {
	open := func(aside bool) int {
		return slices.IndexFunc(f.responses, func(r savedStep) bool { return r.turn == f.turn && r.aside == aside && !r.served })
	}
	main := open(false)
	hadAsides := slices.ContainsFunc(f.responses, func(r savedStep) bool { return r.turn == f.turn && r.aside })
	if !offersTools && (hadAsides || main >= 0 && len(f.responses[main].Calls) > 0 && len(f.saved.Tools) > 0) {
		return open(true), true
	}
	return main, false
}

// pending returns the number of the first response that must still be served, or 0.
func (f *fork) pending() int {
	return 1 + slices.IndexFunc(f.responses[:f.after], func(r savedStep) bool { return !r.served && !r.aside })
}

// end ends a user turn. The error says where the trial has left the saved one.
func (f *fork) end(answer string, lastTurn bool) (usedIn, error) {
	if f == nil {
		return usedIn{}, nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.departure == nil && !f.live {
		f.departure = f.checkEnd(answer, lastTurn)
	}
	if f.departure == nil {
		return f.inTurn, nil
	}
	return f.inTurn, f.explain()
}

func (f *fork) checkEnd(answer string, lastTurn bool) error {
	pending := f.pending()
	goesOn := pending > 0 && f.responses[pending-1].turn > f.turn // so this turn was served whole
	if pending > 0 && f.turn == 1 && len(f.inTurn.saved)+f.inTurn.live == 0 && !goesOn {
		return errors.New("the agent never asked for a saved response; a fork needs the built-in loop, or an agent that reaches its model through the stand-in")
	}
	switch err := f.course.checkCalls(f.latest, f.turn, goesOn); {
	case err != nil:
		return err
	case pending > 0 && (!goesOn || lastTurn):
		return fmt.Errorf("the agent ended user turn %d, and the saved trial went on to response %d", f.turn, pending)
	case goesOn:
		return f.course.checkAnswer(f.turn, answer)
	}
	return nil
}

// checkFailure returns an error if the saved trial broke down at its last response, and a fork with just the
// same responses has not. A trace does not keep all about a response, such as that a filter refused it.
func (f *fork) checkFailure(t *Trace) error {
	if f == nil {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	whole := f.after == len(f.responses) && !f.live && !f.askedLive && f.turn == len(f.saved.UserTurns())
	if !whole || f.saved.FailureKind != KindAgentError || t.wentWrong() {
		return nil
	}
	f.departure = fmt.Errorf("the agent failed then, and not now (%s); to try a fix, serve one response fewer", display.Line(f.saved.Failure, 300))
	return f.explain()
}

func (f *fork) explain() error {
	where := "before response 1"
	if f.latest > 0 {
		where = fmt.Sprintf("after response %d", f.latest)
	}
	return fmt.Errorf("the fork departs from the saved trial %s: %w", where, f.departure)
}

// userSays returns what a simulated user said in a turn of the saved trial, if the fork still
// follows that. The text is empty if the user had left by then.
func (f *fork) userSays(turn int) (text string, saved bool) {
	if f == nil {
		return "", false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	said := f.saved.UserTurns()
	switch {
	case turn > 1 && (f.live || f.askedLive) && f.pending() == 0:
		return "", false
	case turn > len(said):
		return "", turn > 1 && !f.saved.wentWrong()
	}
	return said[turn-1], true
}
