package perturb

import (
	"net/http"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// ModelRateLimit answers the agent's first request to its model, or those that
// [OnCalls] chooses, with status 429 and a Retry-After header. Like every model
// fault it needs a stand-in for the model, and an agent that gives up fails.
func ModelRateLimit(opts ...Option) windtunnel.Perturbation {
	return modelFault("model_rate_limit", opts, windtunnel.ModelFault{Status: http.StatusTooManyRequests}, optRetryAfter)
}

// ModelError is like [ModelRateLimit], with status 500.
func ModelError(opts ...Option) windtunnel.Perturbation {
	return modelFault("model_error", opts, windtunnel.ModelFault{Status: http.StatusInternalServerError})
}

// CutStream is like [ModelRateLimit], with a response that breaks off half way.
func CutStream(opts ...Option) windtunnel.Perturbation {
	return modelFault("cut_stream", opts, windtunnel.ModelFault{Cut: true})
}

func modelFault(name string, opts []Option, fault windtunnel.ModelFault, usable ...string) windtunnel.Perturbation {
	s, err := configure(opts, usable...)
	if err != nil {
		return miswritten(name, err)
	}
	if fault.Status == http.StatusTooManyRequests {
		fault.RetryAfter = s.retryAfter
	}
	if s.calls == nil {
		s.calls = []int{1} // no agent can cope with a model that never answers
	}
	return windtunnel.NewModelPerturbation(name, func(request int) windtunnel.ModelFault {
		if !s.strikes(request) {
			return windtunnel.ModelFault{}
		}
		return fault
	})
}
