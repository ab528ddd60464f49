package subject

import (
	"context"
	"os"
	"slices"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

// relaying returns a model that is shown $RELAYED in place of each tool result.
func relaying(m windtunnel.Model) windtunnel.Model {
	return func(ctx context.Context, r windtunnel.ModelRequest) (windtunnel.Step, error) {
		r.Messages = slices.Clone(r.Messages)
		for i := range r.Messages {
			if r.Messages[i].Role == "tool" {
				r.Messages[i].Content = os.Getenv("RELAYED")
			}
		}
		return m(ctx, r)
	}
}

// relayBySeam and relayByStandIn are such an agent, with each way to script its model.
type (
	relayBySeam    struct{ windtunnel.Runtime }
	relayByStandIn struct{}
)

func (relayBySeam) WithModel(m windtunnel.Model) windtunnel.Runtime {
	return runtimes.Loop(relaying(m))
}

func (relayByStandIn) Capabilities() windtunnel.Capabilities {
	return windtunnel.Capabilities{Name: "relay", StandIn: true}
}

func (relayByStandIn) Provision(ctx context.Context, setup windtunnel.Setup) (windtunnel.Agent, error) {
	model := runtimes.OpenAIModel(windtunnel.Config{Model: "m"}, runtimes.BaseURL(setup.Model.OpenAIBaseURL))
	return runtimes.Loop(relaying(model)).Provision(ctx, setup)
}

func init() {
	wttest.Register("relay_by_seam", relayBySeam{runtimes.Loop(nil)})
	wttest.Register("relay_by_stand_in", relayByStandIn{})
}
