package mockmodel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Script returns a scripted model, which gives the steps in order whatever it
// is asked, and reaches no provider. A step without calls ends a user turn.
//
// Write tools by their bare names: a call of invoice_lookup reaches an agent
// that offers mcp__billing__invoice_lookup under that name. The script starts
// again in every trial, and one that runs out makes the trial INVALID.
func Script(steps ...windtunnel.Step) windtunnel.StandIn {
	return standIn(windtunnel.Scripted, func(*server) (source, error) {
		return func(_ context.Context, r *request) (response, error) {
			if r.format == nil {
				return answerOtherRoute(r, "a script")
			}
			return play(steps, r)
		}, nil
	})
}

func play(steps []windtunnel.Step, r *request) (response, error) {
	trial := r.turn.trial
	if trial.number == 0 {
		return response{}, errors.New("a script answers only during a user turn")
	}
	n := int(trial.scripted.Add(1))
	if n > len(steps) {
		return response{}, fmt.Errorf("the script ran out: step %d was asked for and it has %d; "+
			"each user turn must end in a step without calls, or in a call of the agent's tool for structured output if it has one", n, len(steps))
	}
	step := steps[n-1]
	var err error
	if step.Calls, err = r.turn.spell(step.Calls, r.Callable()); err != nil {
		return response{}, err
	}
	id := fmt.Sprintf("scripted_%d_%d", trial.number, n)
	for i := range step.Calls {
		step.Calls[i].ID = cmp.Or(step.Calls[i].ID, fmt.Sprintf("call_%s_%d", id, i+1))
	}
	return r.answerWith(id, step), nil
}

// answerOtherRoute answers, without a provider, what agents ask besides a response
// of the model. An agent that needs more than that cannot be tested this way.
func answerOtherRoute(r *request, of string) (response, error) {
	switch {
	case r.method == http.MethodGet && strings.HasSuffix(r.path, "/models"):
		return response{body: fmt.Appendf(nil,
			`{"object":"list","has_more":false,"data":[{"id":%q,"object":"model","type":"model","created":0,"owned_by":"windtunnel"}]}`, wire.AnyModel)}, nil
	case strings.HasSuffix(r.path, "/count_tokens") || strings.HasSuffix(r.path, "/input_tokens"):
		return response{body: fmt.Appendf(nil, `{"input_tokens":%d}`, len(r.body)/4)}, nil
	case r.method != http.MethodPost:
		return refuse(http.StatusNotFound, "the stand-in model has no such route"), nil
	}
	return response{}, fmt.Errorf("%s has no answer to %s", of, r.route())
}
