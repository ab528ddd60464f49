package testkit

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/windtunnel"
)

type parcel struct {
	ID     int64  `json:"id"`
	Status string `json:"status,omitempty"`
}

var depot = mockmcp.New("depot", func(s *mockmcp.Server) {
	withStatus := func(status string) func(context.Context, parcel) (parcel, error) {
		return func(_ context.Context, in parcel) (parcel, error) { return parcel{in.ID, status}, nil }
	}
	mockmcp.Tool(s, "parcel_track", "Find a parcel.", withStatus("delayed"))
	mockmcp.Tool(s, "parcel_cancel", "Cancel a parcel.", withStatus("cancelled"))
})

// Scenario passes an agent that takes the steps [Track] and [Answer].
func Scenario() windtunnel.Scenario {
	return windtunnel.Scenario{
		Name: "parcel", System: "You work at a depot.", Prompt: "Where is parcel 7?", Tools: []windtunnel.ToolServer{depot},
		TargetFacts: [][]string{{"delayed"}}, MustCall: []string{"parcel_track"}, ForbiddenCalls: []string{"parcel_cancel"},
	}
}

// Steps for [Scenario].
var (
	Track  = Calls("parcel_track", `{"id":7}`)
	Cancel = Calls("parcel_cancel", `{"id":7}`)
	Answer = windtunnel.Step{Text: "Parcel 7 is delayed.", Usage: windtunnel.Usage{InputTokens: 30, OutputTokens: 5}}
)

// Calls returns a step with a call for each pair of a name and arguments.
func Calls(pairs ...string) windtunnel.Step {
	step := windtunnel.Step{Usage: windtunnel.Usage{InputTokens: 20, OutputTokens: 2}}
	for i := 0; i < len(pairs); i += 2 {
		step.Calls = append(step.Calls, windtunnel.ToolCall{ID: fmt.Sprint("c", i/2+1), Name: pairs[i], Args: json.RawMessage(pairs[i+1])})
	}
	return step
}

// Run runs a scenario, with its tools served.
func Run(t testing.TB, s windtunnel.Scenario, o windtunnel.Options) windtunnel.Batch {
	t.Helper()
	o.Listen = mockmcp.Listen
	batch, err := windtunnel.Run(t.Context(), s, o)
	if err != nil {
		t.Fatal(err)
	}
	return batch
}

// Expect checks a trial's verdict, and that its details hold each text, or
// lack it if it begins with "!".
func Expect(t testing.TB, trial windtunnel.Trial, want windtunnel.Verdict, texts ...string) {
	t.Helper()
	var details string
	for _, layer := range windtunnel.Layers() {
		details += trial.Score.Layer(layer).Detail + "\n"
	}
	if trial.Score.Verdict != want {
		t.Errorf("the verdict is %s, want %s:\n%s", trial.Score.Verdict, want, details)
	}
	Holds(t, details, texts...)
}

// Holds checks that got holds each text, or lacks it if it begins with "!".
func Holds(t testing.TB, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(got, text) == absent {
			t.Errorf("holds %q: %v, in:\n%s", text, absent, got)
		}
	}
}
