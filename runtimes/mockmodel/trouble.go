package mockmodel

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A trouble is a request that got no response of the model. It is forgotten if
// the agent gets a later answer on the same route. Otherwise it decides the trial.
type trouble struct {
	route string
	model bool // the request was for a response of the model
	// One of these is set: the provider's error, or else the agent's failure.
	err     error
	failure string
	resume  func() // ends the back-off that it began
}

// invalidate makes the trial INVALID, and refuses with a status that no client retries.
func (t *turn) invalidate(err error) response {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.account.Err = cmp.Or(t.account.Err, err)
	return refuse(http.StatusBadRequest, "the stand-in model: "+err.Error())
}

// unreadable refuses a request as a provider would. One that the stand-in could
// not read might have suited the provider, so the agent is not blamed for it.
func (t *turn) unreadable(r *request, err error) response {
	if !errors.Is(err, wire.ErrBrokenOff) { // else the agent has gone
		t.addTrouble(r, err)
	}
	return refuse(http.StatusBadRequest, err.Error())
}

// unusable notes that the provider's answer is an error and no response of the
// model, and returns what the agent gets. Doing says what was being done when it failed.
func (t *turn) unusable(r *request, answer response, doing string, err error) response {
	failure := wire.AgentFailure(err, t.holdsOwnSteps(r))
	switch {
	case failure == "":
		t.addTrouble(r, fmt.Errorf("%s: %w", doing, err))
		if errors.Is(err, wire.ErrInterrupted) { // with status 200, the agent would take the fragment for an answer
			return refuse(http.StatusServiceUnavailable, err.Error())
		}
	case errors.Is(err, wire.ErrBrokenCall):
		t.clearTroubles(r)
		t.Answered()
		t.mu.Lock()
		defer t.mu.Unlock()
		t.account.Failure = cmp.Or(t.account.Failure, failure)
		if answer.header == nil {
			answer.header = http.Header{}
		}
		answer.header.Set(wire.ShouldRetry, "false")
	default: // the agent may yet shorten the conversation and ask again
		t.clearTroubles(r)
		t.mu.Lock()
		defer t.mu.Unlock()
		t.troubles = append(t.troubles, trouble{route: r.route(), model: true, failure: failure, resume: func() {}})
	}
	return answer
}

// holdsOwnSteps reports whether a request carries on from what the model did
// before: a call in this trial, or any response in this turn.
func (t *turn) holdsOwnSteps(r *request) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	carriesOn := slices.ContainsFunc(r.Messages, func(m windtunnel.Message) bool { return m.Role == "assistant" || m.Role == "tool" })
	return carriesOn && (t.trial.called.Load() || len(t.account.Steps) > 0)
}

// failure returns why the turn has already failed, or "".
func (t *turn) failure() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.account.Failure
}

// abandoned notes a request that the provider had not answered when the agent
// stopped waiting. A later one without tools or results, such as for a title,
// does not count. A trial that ran out of time judges that itself.
func (t *turn) abandoned(r *request, waited time.Duration) {
	t.mu.Lock()
	first := len(t.account.Steps) == 0
	t.mu.Unlock()
	needed := first || len(r.Tools) > 0 || len(r.Messages) > 0 && r.Messages[len(r.Messages)-1].Role == "tool"
	if needed && r.format != nil && t.send.Err() == nil {
		t.addTrouble(r, fmt.Errorf("the provider had not answered a request for %s when the agent stopped waiting, after %v", r.route(), waited.Round(time.Millisecond)))
	}
}

// addTrouble notes the provider's error on a request's route, in place of any earlier one.
func (t *turn) addTrouble(r *request, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.IndexFunc(t.troubles, func(old trouble) bool { return old.route == r.route() && old.err != nil }); i >= 0 {
		t.troubles[i].err = err
		return
	}
	t.troubles = append(t.troubles, trouble{route: r.route(), model: r.format != nil, err: err, resume: windtunnel.Backoff(t.ctx, err)})
}

// clearTroubles forgets the troubles that an answer to r has ended.
func (t *turn) clearTroubles(r *request) {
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
