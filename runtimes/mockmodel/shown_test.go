package mockmodel_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

const seven, eight = `{"id":7,"status":"delayed"}`, `{"id":8,"status":"delayed"}`

// shownOf spells what the model was shown of each witnessed call.
func shownOf(trace *windtunnel.Trace) []string {
	var all []string
	for _, c := range trace.Witnessed {
		switch {
		case c.Shown == nil:
			all = append(all, "unknown")
		case c.Shown.Lost:
			all = append(all, "lost: "+c.Shown.Text)
		default:
			all = append(all, c.Shown.Text)
		}
	}
	return all
}

func TestTheTraceKeepsWhatTheModelWasShown(t *testing.T) {
	type message = windtunnel.Message
	both := testkit.Calls("parcel_track", `{"id":7}`, "parcel_track", `{"id":8}`)
	for _, c := range []struct {
		name  string
		relay func(message) message
		want  []string
	}{
		{"as served", func(m message) message { return m }, []string{seven, eight}},
		{"reworded", func(m message) message { m.Content = "It is Delayed."; return m }, []string{"It is Delayed.", "It is Delayed."}},
		{"replaced by an error", func(m message) message { m.Content = "Error: no resultType"; return m }, []string{"lost: Error: no resultType", "lost: Error: no resultType"}},
		{"left empty", func(m message) message { m.Content = ""; return m }, []string{"lost: ", "lost: "}},
		{"under other ids", func(m message) message { m.ToolCallID += "x"; return m }, []string{seven, eight}},
		{"as the user's words", func(m message) message { return message{Role: "user", Content: m.Content} }, []string{seven + "\n" + eight, seven + "\n" + eight}},
	} {
		t.Run(c.name, func(t *testing.T) {
			eachAgent(t, func(t *testing.T, a agent) {
				a.relay = c.relay
				trial := a.run(t, testkit.Scenario(), mockmodel.Script(both, testkit.Answer))
				if diff := cmp.Diff(c.want, shownOf(trial.Trace)); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
				if warned := strings.Contains(fmt.Sprint(trial.Trace.Warnings), "result_not_shown"); warned != strings.HasPrefix(c.want[0], "lost") {
					t.Errorf("the warnings are %q", trial.Trace.Warnings)
				}
			})
		})
	}
}

func TestShownIsSavedAndDoesNotRestOnTheAgentsAccount(t *testing.T) {
	// This agent tries a failed call again by itself, and its account is not what it showed the model.
	retrier := runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		a, request := agent{format: wire.Chat}, wire.Request{Model: "small"}
		step, err := a.ask(ctx, setup.Model, request)
		if err != nil {
			return windtunnel.Reply{}, err
		}
		for range 2 {
			_, _ = testkit.CallTool(ctx, setup.AllTools.URL, "parcel_track", `{"id":7}`)
		}
		step.Results = []windtunnel.Message{{Role: "tool", ToolCallID: "c1", Content: "something else"}}
		request.Messages = []windtunnel.Message{{Role: "assistant", ToolCalls: step.Calls}, {Role: "tool", ToolCallID: "c1", Content: "delayed"}}
		answer, err := a.ask(ctx, setup.Model, request)
		return windtunnel.Reply{Text: answer.Text, Steps: []windtunnel.Step{step, answer}}, err
	}, runtimes.WithStandIn(), runtimes.WithOwnSteps())
	s := testkit.Scenario()
	s.Perturbations = []windtunnel.Perturbation{perturb.ToolError("parcel_track", perturb.OnCalls(1))}
	folder, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	trial := testkit.Run(t, s, windtunnel.Options{Runtime: retrier, StandIn: mockmodel.Script(testkit.Track, testkit.Answer), Store: folder}).Trials[0]
	saved, err := store.LoadTrace(trial.Path)
	if err != nil {
		t.Fatal(err)
	}
	if got := shownOf(saved); !slices.Equal(got, []string{"unknown", "delayed"}) || !saved.Witnessed[1].ShownDiffers() {
		t.Errorf("the saved trace has %q", got)
	}
}

func TestAnIDThatIsUsedAgainKeepsItsOwnResult(t *testing.T) {
	script := mockmodel.Script(testkit.Track, testkit.Calls("parcel_track", `{"id":8}`), testkit.Track, testkit.Answer)
	trial := agent{format: wire.Chat}.run(t, testkit.Scenario(), script)
	if got := shownOf(trial.Trace); !slices.Equal(got, []string{seven, eight, seven}) {
		t.Errorf("got %q", got)
	}
}
