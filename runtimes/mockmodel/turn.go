package mockmodel

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/windtunnel/windtunnel/internal/modelwatch"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A trial is what a server remembers from one user turn to the next.
type trial struct {
	number    int                    // 0 for a request between turns
	seed      *uint64                // of a generated scenario, for a recording to keep
	called    atomic.Bool            // the model has made a call
	scripted  atomic.Int64           // how many steps of a script were given
	madeIDs   atomic.Int64           // how many intercepted calls were given an id
	used      sync.Map               // its keys are the exchanges that a replay has served
	plantings []windtunnel.ModelTurn // the turns so far that have history to plant; the server's lock guards it
	unstored  wire.Unstored          // the saved responses of a fork
	detours   detourLog              // of an agent whose calls are intercepted
}

// A turn answers the requests of one user turn, and keeps its account.
type turn struct {
	windtunnel.ModelTurn
	trial     *trial
	plantings []windtunnel.ModelTurn // the trial's, when this turn began
	send      context.Context        // of the agent's turn, which ends when the trial's time does
	ctx       context.Context        // ends with send, or when the agent has answered
	cancel    context.CancelFunc
	requests  sync.WaitGroup

	mu          sync.Mutex
	account     windtunnel.ModelAccount
	troubles    []trouble
	intercepted int // how many responses the agent did not get
}

func newTurn(ctx context.Context, of *trial, told windtunnel.ModelTurn) *turn {
	if told.Fault == nil {
		told.Fault = func() windtunnel.ModelFault { return windtunnel.ModelFault{} }
	}
	if told.Answered == nil {
		told.Answered = func() {}
	}
	if told.Asked == nil {
		told.Asked = func(windtunnel.Config) {}
	}
	if told.Exchanged == nil {
		told.Exchanged = func([]windtunnel.Message, windtunnel.Step) {}
	}
	if len(told.Plant) > 0 {
		of.plantings = append(of.plantings, told)
	}
	t := &turn{ModelTurn: told, trial: of, plantings: of.plantings, send: ctx}
	t.account = windtunnel.ModelAccount{Unfinished: map[int]string{}, Models: map[int]string{}}
	t.ctx, t.cancel = context.WithCancel(ctx)
	return t
}

func (t *turn) end() windtunnel.ModelAccount {
	t.cancel()
	t.requests.Wait()
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, left := range t.troubles {
		t.account.Err, t.account.Failure = cmp.Or(t.account.Err, left.err), cmp.Or(t.account.Failure, left.failure)
		left.resume()
	}
	return t.account
}

func (t *turn) answer(ctx context.Context, r *request, from source) response {
	ctx, cancel := context.WithCancel(modelwatch.Carry(ctx, t.ctx))
	defer cancel()
	defer context.AfterFunc(t.ctx, cancel)()
	var step windtunnel.Step // stays zero unless the model answers
	planted := false
	if r.format != nil {
		t.noteResults(r.Messages)
		t.noteOffer(len(r.Tools) > 0)
		t.Asked(r.config())
		defer func(asked []windtunnel.Message) { t.Exchanged(asked, step) }(r.Messages)
		if failure := t.failure(); failure != "" { // asking again would give the model a second try
			return refuse(http.StatusBadRequest, "the stand-in model: the trial has failed: "+failure)
		}
		if fault := t.Fault(); fault != (windtunnel.ModelFault{}) {
			return faulty(r, fault)
		}
		planted = t.plant(r)
	}
	sent := time.Now()
	answer, err := t.ask(ctx, r, from)
	_, unreached := errors.AsType[providerError](err)
	switch refusal := answer.refusal(); {
	case err != nil && ctx.Err() != nil:
		t.abandoned(r, time.Since(sent))
		return refuse(http.StatusServiceUnavailable, "the turn is over")
	case unreached:
		t.addTrouble(r, err)
		return refuse(http.StatusBadGateway, err.Error())
	case err != nil:
		return t.invalidate(err)
	case refusal != nil && (r.format != nil || refusal.Transient):
		return t.unusable(r, answer, "the provider refused a request for "+r.route(), refusal)
	case r.format == nil:
		t.clearTroubles(r)
		return answer
	}
	decoded, err := r.format.DecodeResponse(answer.body)
	if err != nil {
		return t.unusable(r, answer, "reading the provider's response", err)
	}
	step, answer.decoded = decoded.Step, &decoded
	t.noteStep(r, decoded, planted, time.Since(sent))
	return answer
}

// plant puts the trial's planted history into a request, and reports whether
// that of this turn is in it. The agent never learns of the history, so it is
// put back in later turns too.
func (t *turn) plant(r *request) (planted bool) {
	for _, p := range t.plantings {
		history := slices.Clone(p.Plant)
		for i := range history {
			history[i].ToolCalls, _ = t.spell(history[i].ToolCalls, r.Callable()) // a name that could mean several tools stays bare
		}
		text := strings.TrimSpace(p.Text)
		body := r.format.Plant(r.body, history, func(said string) bool { return strings.Contains(said, text) })
		if body == nil && p.Turn == t.Turn { // the agent has reworded the user
			body = r.format.Plant(r.body, history, func(string) bool { return true })
		}
		body = r.format.SplitNamespaces(body, r.Asked)
		if asked, err := r.format.DecodeRequest(body); err == nil {
			r.body, r.Asked, planted = body, asked, planted || p.Turn == t.Turn
		}
	}
	return planted
}

func (t *turn) noteStep(r *request, decoded wire.Response, planted bool, waited time.Duration) {
	t.clearTroubles(r)
	t.Answered()
	if len(decoded.Calls) > 0 {
		t.trial.called.Store(true)
	}
	decoded.WarnOfReason(t.ctx)
	t.mu.Lock()
	defer t.mu.Unlock()
	if why := decoded.Unfinished(); why != "" {
		t.account.Unfinished[len(t.account.Steps)] = why
	}
	modelwatch.Responded(t.ctx, modelwatch.StandIn, modelwatch.Response{Waited: waited, Toolless: len(r.Tools) == 0})
	t.account.Models[len(t.account.Steps)] = r.Model
	t.account.Steps, t.account.Planted = append(t.account.Steps, decoded.Step), t.account.Planted || planted
}

// noteOffer notes whether a request offered the model any tool.
func (t *turn) noteOffer(hasTools bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.account.OfferedTools = t.account.OfferedTools || hasTools
}

// noteResults finds what the agent told the model of the calls that still lack
// a result. Only the newest results count, since some servers reuse ids.
func (t *turn) noteResults(messages []windtunnel.Message) {
	t.mu.Lock()
	defer t.mu.Unlock()
	newest := len(messages)
	for newest > 0 && messages[newest-1].Role != "assistant" {
		newest--
	}
	for _, m := range messages[newest:] {
		if m.Role == "tool" {
			t.noteResult(m)
		}
	}
}

func (t *turn) noteResult(result windtunnel.Message) {
	for i := range slices.Backward(t.account.Steps) {
		step := &t.account.Steps[i]
		if !slices.ContainsFunc(step.Calls, func(c windtunnel.ToolCall) bool { return c.ID == result.ToolCallID }) {
			continue
		}
		if !slices.ContainsFunc(step.Results, func(m windtunnel.Message) bool { return m.ToolCallID == result.ToolCallID }) {
			step.Results = append(step.Results, result)
		}
		return
	}
}
