package mockmodel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Record returns a [PassThrough] that keeps the model's side of each exchange,
// without credentials, and a function that saves it at path for [Replay].
//
// Call save once, when the run is over. It leaves the file as it was, and says
// why, if the model never answered, a turn broke, or one ended while the model
// was still being asked: such a recording could not be replayed.
func Record(path string, opts ...ProviderOption) (standIn windtunnel.StandIn, save func() error) {
	rec := &recorder{trials: map[*trial][]*exchange{}}
	return rec.standIn(opts), func() error {
		recorded, err := rec.recording()
		if err == nil {
			err = recorded.write(path)
		}
		if err != nil {
			return fmt.Errorf("the recording was not saved, and %s stays as it was: %w", path, err)
		}
		return nil
	}
}

// A recorder collects the exchanges of all of a run's agents.
type recorder struct {
	mu       sync.Mutex
	trials   map[*trial][]*exchange
	order    []*trial
	answered bool
	err      error
}

func (rec *recorder) standIn(opts []ProviderOption) windtunnel.StandIn {
	return standIn(windtunnel.Live, func(s *server) (source, error) {
		s.ended = rec.endTurn
		next, err := provider(s, opts)
		return func(ctx context.Context, r *request) (response, error) {
			answer, err := next(ctx, r)
			switch {
			case r.turn.trial.number == 0:
			case err == nil:
				err = rec.add(r, answer)
			case r.turn.ctx.Err() != nil:
				rec.invalidate(fmt.Errorf("trial %d ended a turn before the model had answered", r.turn.trial.number))
			}
			return answer, err
		}, err
	})
}

func (rec *recorder) add(r *request, answer response) error {
	body, status := answer.body, answer.code()
	switch refusal := answer.refusal(); {
	case slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests}, status):
		return nil // these are about the account, not about the request
	case refusal != nil && !wire.IsObject(body):
		body = wire.EncodeError(refusal.Status, refusal.Message)
	case refusal == nil && r.format != nil:
		_, err := r.format.DecodeResponse(body)
		if err != nil && !wire.IsAnswer(err) {
			return nil // the turn reports it, unless the agent asks again
		}
		if reported, ok := errors.AsType[*wire.ReportedError](err); ok { // a replay can serve it only as a refusal
			body, status = []byte(reported.Body), http.StatusBadRequest
		} else {
			body, _ = r.format.Whole(body) // decoding has just done that
		}
	case !wire.IsObject(body):
		return nil
	}
	asked, err := contentOf(r)
	if err != nil {
		return fmt.Errorf("recording a request: %w", err)
	}
	_, evident, err := markRequest(asked)
	if err != nil {
		return fmt.Errorf("masking a request: %w", err)
	}
	rec.mu.Lock()
	defer rec.mu.Unlock()
	rec.trials[r.turn.trial] = append(rec.trials[r.turn.trial], &exchange{Request: asked, Status: status, Response: r.turn.hideSession(body), evident: evident.marks})
	return nil
}

func (rec *recorder) endTurn(of *trial, account windtunnel.ModelAccount) {
	if account.Err != nil {
		rec.invalidate(fmt.Errorf("trial %d broke: %w", of.number, account.Err))
	}
	rec.mu.Lock()
	defer rec.mu.Unlock()
	if !slices.Contains(rec.order, of) {
		rec.order = append(rec.order, of)
	}
	rec.answered = rec.answered || len(account.Steps) > 0 || account.Failure != ""
}

// invalidate keeps the recording from being saved. The first reason stays.
func (rec *recorder) invalidate(err error) {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	rec.err = cmp.Or(rec.err, err)
}

func (rec *recorder) recording() (recording, error) {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	switch {
	case rec.err != nil:
		return recording{}, rec.err
	case slices.ContainsFunc(slices.Collect(maps.Keys(rec.trials)), func(t *trial) bool { return !slices.Contains(rec.order, t) }):
		return recording{}, errors.New("a trial is still running; close the server first")
	case !rec.answered:
		return recording{}, errors.New("the model gave no response through the stand-in")
	}
	slices.SortStableFunc(rec.order, func(a, b *trial) int { return cmp.Compare(a.number, b.number) })
	r := recording{Version: recordingVersion, Seed: rec.order[0].seed}
	for _, t := range rec.order {
		r.Trials = append(r.Trials, recordedTrial{append([]*exchange{}, rec.trials[t]...)})
	}
	return r, nil
}
