package mockmodel

import (
	"context"
	"crypto/rand"

	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// withSaved answers the first requests of a fork from its saved trial, and leaves all others to next.
func withSaved(next source) source {
	return func(ctx context.Context, r *request) (response, error) {
		if r.format == nil {
			return next(ctx, r)
		}
		trial := r.turn.trial
		step, saved, err := windtunnel.SavedResponse(r.turn.send, windtunnel.ModelRequest{Messages: r.Messages, Tools: r.Tools})
		if err != nil {
			return response{}, err
		}
		if !saved {
			spelt := *r
			if r.format == wire.Responses {
				spelt.body = trial.unstored.Spell(r.body)
			}
			return next(ctx, &spelt)
		}
		trial.scripted.Add(1)                                  // a script goes on from where the saved responses end
		step.Calls, _ = r.turn.spell(step.Calls, r.Callable()) // a name that could mean several tools stays as it was saved
		body := r.format.SplitNamespaces(r.format.EncodeResponse("saved_"+rand.Text(), r.Model, step), r.Asked)
		if r.format == wire.Responses {
			trial.unstored.Add(r.body, body)
		}
		return response{body: body}, nil
	}
}
