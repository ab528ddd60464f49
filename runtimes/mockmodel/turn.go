package mockmodel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A trial is what a server remembers from one user turn to the next.
type trial struct {
	number int // 0 for a request between turns

	mu        sync.Mutex
	plantings []planting
	scripted  int                // how many steps of a script were given
	used      map[*exchange]bool // what a replay has served
}

// A turn answers the requests of one user turn, and keeps its account.
type turn struct {
	windtunnel.ModelTurn
	trial    *trial
	ctx      context.Context
	cancel   context.CancelFunc
	requests sync.WaitGroup

	mu       sync.Mutex
	account  windtunnel.ModelAccount
	troubles []trouble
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
	of.mu.Lock()
	defer of.mu.Unlock()
	if len(told.Plant) > 0 {
		of.plantings = append(of.plantings, planting{told.Turn, told.Text, told.Plant})
	}
	t := &turn{ModelTurn: told, trial: of}
	t.ctx, t.cancel = context.WithCancel(ctx)
	return t
}

func (t *turn) end() windtunnel.ModelAccount {
	t.cancel()
	t.requests.Wait()
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, left := range t.troubles {
		t.account.Err = cmp.Or(t.account.Err, left.err)
		left.resume()
	}
	return t.account
}

func (t *turn) answer(ctx context.Context, r *request, from source) response {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.ctx, cancel)()
	planted := false
	if r.format != nil {
		t.noteResults(r.Messages)
		t.Asked(r.config())
		if fault := t.Fault(); fault != (windtunnel.ModelFault{}) {
			return faulty(r, fault)
		}
		planted = t.plant(r)
	}
	answer, err := from(ctx, r)
	_, unreached := errors.AsType[providerError](err)
	switch refusal := answer.refusal(); {
	case err != nil && ctx.Err() != nil: // the agent did not wait, which is for the trial to judge
		return refuse(http.StatusServiceUnavailable, "the turn is over")
	case unreached:
		t.troubled(r, err)
		return refuse(http.StatusBadGateway, secret.Mask(err.Error()))
	case err != nil:
		return t.broke(err)
	case refusal != nil && (r.format != nil || refusal.Transient):
		t.troubled(r, fmt.Errorf("the provider refused a request for %s: %w", r.route(), refusal))
	case r.format != nil:
		t.noteStep(r, answer.body, planted)
	default:
		t.recovered(r)
	}
	return answer
}

// broke spoils the trial, with a status that no client retries.
func (t *turn) broke(err error) response {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.account.Err = cmp.Or(t.account.Err, err)
	return refuse(http.StatusBadRequest, secret.Mask("the stand-in model: "+err.Error()))
}

// unreadable refuses a request as a provider would. One that the stand-in could
// not read might have suited the provider, so the agent is not blamed for it.
func (t *turn) unreadable(r *request, err error) response {
	if !errors.Is(err, wire.ErrBrokenOff) { // else the agent has gone
		t.troubled(r, err)
	}
	return refuse(http.StatusBadRequest, secret.Mask(err.Error()))
}

// A trouble is a failure of the provider. It spoils the trial unless the agent
// gets a later answer on the same route.
type trouble struct {
	route  string
	model  bool // the request was for a response of the model
	err    error
	resume func() // ends the back-off that it began
}

func (t *turn) troubled(r *request, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.IndexFunc(t.troubles, func(old trouble) bool { return old.route == r.route() }); i >= 0 {
		t.troubles[i].err = err
		return
	}
	t.troubles = append(t.troubles, trouble{r.route(), r.format != nil, err, windtunnel.Backoff(t.ctx, err)})
}

func (t *turn) recovered(r *request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.troubles = slices.DeleteFunc(t.troubles, func(old trouble) bool {
		// An agent may fall back from one format to another.
		over := old.route == r.route() || old.model && r.format != nil
		if over {
			old.resume()
		}
		return over
	})
}

func (t *turn) noteStep(r *request, body []byte, planted bool) {
	decoded, err := r.format.DecodeResponse(body)
	if err != nil {
		t.troubled(r, fmt.Errorf("reading the provider's response: %w", err))
		return
	}
	t.recovered(r)
	t.Answered()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.account.Steps, t.account.Planted = append(t.account.Steps, decoded.Step), t.account.Planted || planted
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
