package mockmodel

import (
	"context"
	"crypto/rand"

	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// ask answers the first requests of a fork from its saved trial, and all other requests from the source.
func (t *turn) ask(ctx context.Context, r *request, from source) (response, error) {
	if r.format == nil {
		return from(ctx, r)
	}
	step, saved, err := windtunnel.SavedResponse(t.send, windtunnel.ModelRequest{Messages: r.Messages, Tools: r.Tools})
	switch {
	case err != nil:
		return response{}, err
	case saved:
		return t.serveSaved(r, step), nil
	case r.format == wire.Responses:
		spelt := *r
		spelt.body = t.trial.unstored.Spell(r.body)
		return from(ctx, &spelt)
	}
	return from(ctx, r)
}

func (t *turn) serveSaved(r *request, step windtunnel.Step) response {
	t.trial.scripted.Add(1)                           // a script goes on from where the saved responses end
	step.Calls, _ = t.spell(step.Calls, r.Callable()) // a name that could mean several tools stays as it was saved
	answer := r.answerWith("saved_"+rand.Text(), step)
	if r.format == wire.Responses {
		t.trial.unstored.Add(r.body, answer.body)
	}
	return answer
}
