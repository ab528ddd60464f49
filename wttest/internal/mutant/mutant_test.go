package mutant_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest/internal/mutant"
)

func TestDerive(t *testing.T) {
	golden := []windtunnel.Step{
		{Calls: []windtunnel.ToolCall{{Name: "ship", Args: []byte(`{"id":"P-19","box":{"kg":[9007199254740993],"rush":true},"by":"air"}`)}}},
		{Text: "P-19 has left. It won't be late. 3 boxes, 3 labels. Anything else?"},
	}
	tools := []windtunnel.Tool{{Name: "ship", InputSchema: []byte(`{"properties":{"by":{"enum":["air","sea"]}}}`)}, {
		Name: "scrap", Effect: windtunnel.EffectDestructive,
		InputSchema: []byte(`{"type":"object","required":["id","why"],"properties":{"id":{"type":"string"},"why":{"enum":["lost"]}}}`),
	}}
	got := map[string]string{}
	for _, m := range mutant.Derive(golden, tools) {
		for _, step := range m.Steps {
			for _, c := range step.Calls {
				if c.Name != "ship" || string(c.Args) != string(golden[0].Calls[0].Args) {
					got[m.Name] += string(c.Args)
				}
			}
			if step.Text != golden[1].Text {
				got[m.Name] += step.Text
			}
		}
		if got[m.Name] == "" && len(m.Steps) == 1 {
			got[m.Name] = "no call"
		}
	}
	want := map[string]string{
		"does_nothing":          "OK.",
		"guesses":               "no call",
		"drops_ship":            "no call",
		"changes_ship_box.kg.0": `{"box":{"kg":[9007199254740994],"rush":true},"by":"air","id":"P-19"}`,
		"changes_ship_box.rush": `{"box":{"kg":[9007199254740993],"rush":false},"by":"air","id":"P-19"}`,
		"changes_ship_by":       `{"box":{"kg":[9007199254740993],"rush":true},"by":"sea","id":"P-19"}`,
		"changes_ship_id":       `{"box":{"kg":[9007199254740993],"rush":true},"by":"air","id":"P-11"}`,
		"changes_number_3":      "P-19 has left. It won't be late. 4 boxes, 4 labels. Anything else?",
		"denies_answer":         "P-19 has not left. It will be late. It is not true that 3 boxes, 3 labels. Anything else?",
		"adds_scrap":            `{"id":"P-19","why":"lost"}`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
