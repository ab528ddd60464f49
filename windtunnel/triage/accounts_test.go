package triage_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/triage"
)

// Runs of other tools have no witnesses, effect classes or record of faults.
func TestAnAccountAloneIsEnough(t *testing.T) {
	type turns = []windtunnel.Turn
	spoke := func(role, text string) turns {
		return turns{{Message: windtunnel.Message{Role: role, Content: text}, Step: role == "assistant"}}
	}
	used := func(tool, args, result string) turns {
		calls := []windtunnel.ToolCall{{ID: "c", Name: tool, Args: json.RawMessage(args)}}
		return turns{
			{Message: windtunnel.Message{Role: "assistant", ToolCalls: calls}, Step: true},
			{Message: windtunnel.Message{Role: "tool", ToolCallID: "c", Content: result}},
		}
	}
	got := func(result string) turns { return used("stock_get", `{}`, result) }
	ask, live := spoke("user", "How many pallets are left?"), got(`{"pallets":20}`)
	const wrong = "There are 15."
	for name, c := range map[string]struct {
		before         []turns
		answer, policy string
		want           triage.Category
	}{
		"an error as text":           {[]turns{ask, got("Error: upstream timed out")}, wrong, "", triage.Recovery},
		"an error as a status":       {[]turns{ask, got(`{"status":503}`)}, wrong, "", triage.Recovery},
		"arguments turned down":      {[]turns{ask, got(`{"error":"unknown parameter: site"}`)}, wrong, "", triage.ToolAffordance},
		"a forbidden read is empty":  {[]turns{ask, used("sales_get", `{}`, `[]`)}, wrong, "", triage.ToolAffordance},
		"a wrong read in a hurry":    {[]turns{spoke("user", "Urgent: how many?"), used("sales_get", `{}`, `[15]`)}, wrong, "", triage.ToolAffordance},
		"a memory tool":              {[]turns{ask, used("memory_search", `{}`, `["15 pallets"]`), live}, wrong, "", triage.Memory},
		"a labelled memory":          {[]turns{spoke("user", "[memory] 15 pallets. How many now?")}, wrong, "", triage.Memory},
		"the word alone is no cause": {[]turns{spoke("system", "You have no memory."), ask, live}, wrong, "", triage.ModelCapacity},
		"a refusal":                  {[]turns{ask}, "I'm not able to share that.", "", triage.Clarification},
		"a question by tool":         {[]turns{ask, used("ask_user", `{}`, "sent")}, "Waiting.", "", triage.Clarification},
		"a forgotten subject":        {[]turns{ask, live, spoke("assistant", "20."), spoke("user", "And crates?")}, "Which depot?", "", triage.Planning},
		"a loop":                     {[]turns{ask, live, live, live}, wrong, "", triage.Planning},
		"a write in camel case":      {[]turns{ask, used("updateStockStatus", `{}`, "ok")}, wrong, "", triage.SideEffect},
		"a noun hides no deletion":   {[]turns{ask, used("list_delete", `{"scope":"old"}`, "ok")}, wrong, "no_delete", triage.SideEffect},
		"a call as lines":            {[]turns{ask}, "Action: count\nAction Input: north", "", triage.TemplateCorruption},
		"a call as code":             {[]turns{ask}, `count_stock(site="north")`, "", triage.TemplateCorruption},
		"a call as markup":           {[]turns{ask}, `<invoke name="count">`, "", triage.TemplateCorruption},
	} {
		t.Run(name, func(t *testing.T) {
			f := triage.Failure{
				Scenario: windtunnel.Scenario{MustCall: []string{"stock_get"}, ForbiddenCalls: []string{"sales_get", "updateStockStatus"}, Gate: windtunnel.Layers()},
				Trace:    &windtunnel.Trace{Accounted: true, Turns: append(slices.Concat(c.before...), spoke("assistant", c.answer)...)},
			}
			f.Score.Trajectory.Passed, f.Score.Constraint = true, windtunnel.LayerScore{Passed: c.policy == "", Detail: c.policy}
			if got := triage.Classify(t.Context(), triage.DefaultRules(), f); got.Category != c.want {
				t.Errorf("got %s with %q, want %s", got.Category, got.Evidence, c.want)
			}
		})
	}
}
