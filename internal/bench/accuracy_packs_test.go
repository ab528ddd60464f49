package bench

import (
	"fmt"
	"slices"
	"testing"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/packs"
)

type packCase struct {
	Scenario, Answer string
	Calls            []toolCall
	Want             windtunnel.Verdict
}

// measurePacks has a scripted agent make the calls of each case, one in a step, and give its answer.
func measurePacks(t *testing.T) []*measure {
	wrong := &measure{name: "Packs: wrong answers that pass", lowIsGood: true, limit: 1}
	right := &measure{name: "Packs: right answers that pass", limit: 27}
	all := packs.All()
	for _, c := range readLines[packCase](t, "cases/pack-answers.jsonl") {
		var steps []windtunnel.Step
		for _, call := range c.Calls {
			steps = append(steps, windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: call.Name, Args: call.Args}}})
		}
		s := all[slices.IndexFunc(all, func(s windtunnel.Scenario) bool { return s.Name == c.Scenario })]
		agent := runtimes.Script(append(steps, windtunnel.Step{Text: c.Answer})...)
		batch, err := windtunnel.Run(t.Context(), s, windtunnel.Options{Runtime: agent, Listen: mockmcp.Listen})
		if err != nil {
			t.Fatal(err)
		}
		m, got := right, batch.Trials[0].Score
		if c.Want == windtunnel.Fail {
			m = wrong
		}
		m.add(c.Answer, got.Verdict == windtunnel.Pass, fmt.Sprintf("%s: %q: %s", c.Scenario, c.Answer, got.Outcome.Detail))
	}
	return []*measure{wrong, right}
}
