package mockmodel

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// An interceptor answers a turn's requests so that the agent gets no call that it must not run.
type interceptor struct {
	*windtunnel.Interception
	turn   *turn
	source source
}

// answer asks the model, and answers its calls, until it gives a response that the agent may have.
func (in interceptor) answer(ctx context.Context, r *request) response {
	if r.format == nil {
		answer := in.turn.answer(ctx, r, in.source)
		if wire.MayHoldCall(answer.body) {
			return in.turn.invalidate(fmt.Errorf("the answer to %s asks for a tool, and calls on that route cannot be intercepted", r.route()))
		}
		return answer
	}
	offered, known := r.format.Offered(r.body)
	hasTools, began := len(offered) > 0 || !known, time.Now()
	in.Offered(offered)
	in.turn.noteOffer(hasTools)
	offers := func(name string) bool {
		return !known || slices.ContainsFunc(offered, func(t windtunnel.Tool) bool { return t.Name == name })
	}
	// An agent that demands a call in every response ends its turn by a tool of its own.
	keepRequired := slices.ContainsFunc(offered, func(t windtunnel.Tool) bool { return in.Allows(t.Name) })

	detour, earlier, end := in.turn.trial.detours.begin(r)
	defer func() { end(detour, hasTools) }()
	body := r.body
	// A request with no tools and no results, as for a title, has no place for calls, and some providers refuse them there.
	if hasTools || slices.ContainsFunc(r.Messages, func(m windtunnel.Message) bool { return m.Role == "tool" }) {
		body = r.format.Restore(body, earlier)
	}
	for ctx.Err() == nil {
		asked := *r
		asked.body = r.format.Extend(body, detour.Steps, keepRequired)
		var err error
		if asked.Asked, err = r.format.DecodeRequest(asked.body); err != nil {
			return in.turn.invalidate(fmt.Errorf("adding the tools' results to a request: %w", err))
		}
		answer := in.turn.answer(ctx, &asked, in.source)
		if answer.decoded == nil {
			return withoutCalls(answer)
		}
		whole, _ := r.format.Whole(answer.body) // decoding has just done that
		unusual := r.format.UnusualCalls(whole)
		for _, name := range unusual {
			if !in.Allows(name) {
				return in.turn.invalidate(fmt.Errorf("the model asked for %s in a form that cannot be intercepted; "+
					"only ordinary calls of functions can, so list it in ExternalTools if it may really run", display.Quote(name, 100)))
			}
		}
		step, given, keep, err := in.makeCalls(*answer.decoded, offers)
		switch {
		case err != nil:
			return in.gaveUp(r, began)
		case len(step.Results) > 0 && len(given)+len(unusual) == 0:
			detour.Steps = append(detour.Steps, step)
			in.countStep()
			continue
		case len(step.Results) > 0:
			answer.body, answer.shown = r.format.KeepCalls(whole, keep), nil
		}
		detour.Last, detour.Given = step, given
		detour.ended = !detour.IsOpen() || len(unusual) > 0
		return answer
	}
	return in.gaveUp(r, began)
}

// gaveUp ends a request for which the agent no longer waits. It is not blamed, since in production
// the tools' time would not have counted against the request. A trial that ran out of time judges that itself.
func (in interceptor) gaveUp(r *request, began time.Time) response {
	if in.turn.send.Err() == nil {
		in.turn.addTrouble(r, fmt.Errorf("the agent stopped waiting for its model after %v, while the stand-in ran the tools; "+
			"under interception one request spans all the steps, so raise the agent's time-out for a request", time.Since(began).Round(time.Millisecond)))
	}
	return refuse(http.StatusBadRequest, "the turn is over")
}

// withoutCalls returns an answer that is no whole response, unless an agent could still take a call from it.
func withoutCalls(answer response) response {
	if answer.refusal() != nil || !wire.MayHoldCall(answer.body) {
		return answer
	}
	return refuse(http.StatusBadGateway, "the provider's response is not whole")
}

// makeCalls answers those of a response's calls that the agent may not run, in their order, and adds the
// results to the step. The others are given, and keep says of each call whether it is among them.
func (in interceptor) makeCalls(r wire.Response, offers func(string) bool) (step windtunnel.Step, given []windtunnel.ToolCall, keep []bool, err error) {
	step, _ = r.SplitHosted()
	uses := map[string]int{}
	for _, call := range step.Calls {
		uses[call.ID]++
	}
	for i, call := range step.Calls {
		allowed := in.Allows(call.Name)
		if keep = append(keep, allowed); allowed {
			given = append(given, call)
			continue
		}
		if call.ID == "" || uses[call.ID] > 1 { // as some servers have it, and an agent would have mended
			call.ID = fmt.Sprintf("mock%05d", in.turn.trial.madeIDs.Add(1))
			step.Calls[i] = call
		}
		// A function would run on if the agent's request to its model timed out, so the call has the turn's context.
		result, err := in.Call(in.turn.ctx, call, offers(call.Name))
		if err != nil {
			return step, nil, nil, err
		}
		step.Results = append(step.Results, result)
	}
	return step, given, keep, nil
}

// countStep counts a response that the agent did not get, and fails the turn at the limit.
// The agent's own limit cannot stop a model that goes round in circles, since it sees no step.
func (in interceptor) countStep() {
	t := in.turn
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.intercepted++; t.intercepted >= in.MaxSteps && t.account.Failure == "" {
		t.account.FailureKind = windtunnel.KindLimit
		t.account.Failure = fmt.Sprintf("it reached the step limit: no answer in %d responses of the model (Config.MaxSteps)", in.MaxSteps)
	}
}

// A detour is a [wire.Detour], and how far it got.
type detour struct {
	wire.Detour
	request [sha256.Size]byte // a digest of the agent's conversation
	ended   bool              // the agent got a response that it can use
}

// A detourLog has the detours of one trial.
type detourLog struct {
	mu      sync.Mutex
	all     []detour
	running sync.Map // a request's digest to the *sync.Mutex that is held while it is answered
}

// begin returns the detour for a request, and those before it. If the agent sends a request
// again after an error or an empty answer, the detour goes on from there, so that no tool runs twice. The caller
// must call end, and says whether the request offered tools, as one for a title does not.
func (l *detourLog) begin(r *request) (d detour, earlier []wire.Detour, end func(d detour, hadTools bool)) {
	key := sha256.Sum256(fmt.Appendf(nil, "%s %+v", r.Settings["previous_response_id"], r.Messages))
	held, _ := l.running.LoadOrStore(key, new(sync.Mutex))
	turnstile := held.(*sync.Mutex)
	turnstile.Lock()

	l.mu.Lock()
	defer l.mu.Unlock()
	d = detour{request: key}
	if len(r.Messages) > 0 {
		d.After = r.Messages[len(r.Messages)-1]
	}
	if i := slices.IndexFunc(l.all, func(old detour) bool { return old.request == key && !old.ended }); i >= 0 {
		d = l.all[i]
		l.all = slices.Delete(l.all, i, i+1)
	}
	for _, old := range l.all {
		earlier = append(earlier, old.Detour)
	}
	return d, earlier, func(d detour, hadTools bool) {
		defer turnstile.Unlock()
		l.mu.Lock()
		defer l.mu.Unlock()
		if len(d.Steps)+len(d.Last.Results) > 0 || d.ended && hadTools {
			l.all = append(l.all, d)
		}
	}
}
