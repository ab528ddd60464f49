package clients

import (
	"slices"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// The provider refuses an id that it did not give, and its answer has the first
// turn's results only if the client took the saved responses for its own.
func TestForks(t *testing.T) {
	setUp(t)
	turns, facts := []string{"Find parcel 7, and then parcel 8.", "And parcel 7 again?"}, []string{"delayed", "delivered"}
	for i, client := range slices.Concat(clients, functionAgents) {
		o, depot, name := windtunnel.Options{Runtime: runtimes.Command(client.line), StandIn: mockmodel.PassThrough()}, mockDepot("parcel_track"), client.name
		if o.Intercept = i >= len(clients); o.Intercept {
			depot, name = twinDepot, name+", intercepted"
		}
		t.Run(name, func(t *testing.T) {
			expectMarks(t)
			model, s := startModel(t), asks(depot, turns, facts...)
			saved := testkit.Run(t, s, o).Trials[0]
			testkit.Expect(t, saved, windtunnel.Pass)
			responses := len(model.Requests())
			for _, served := range []int{1, responses - 1} {
				before := len(model.Requests())
				o.Fork, o.ForkAfter = saved.Trace, served
				fork := testkit.Run(t, s, o).Trials[0]
				testkit.Expect(t, fork, windtunnel.Pass)
				if asked := len(model.Requests()) - before; asked != responses-served || fork.Trace.Answer() != saved.Trace.Answer() {
					t.Errorf("after %d of %d responses the model was asked %d times, and answered %q in place of %q",
						served, responses, asked, fork.Trace.Answer(), saved.Trace.Answer())
				}
			}
		})
	}
}
