package scenariofile_test

import (
	"encoding/json"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/windtunnel/windtunnel/internal/schema"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/scenariofile"
)

func TestTheSampleOfVersion1IsRead(t *testing.T) {
	scenarios, err := scenariofile.Load("testdata/v1.yaml", scenariofile.Named{})
	if err != nil || len(scenarios) != 2 {
		t.Fatal(len(scenarios), err)
	}
	for _, s := range scenarios {
		for _, ref := range s.References {
			want := map[windtunnel.ReferenceKind]windtunnel.Verdict{windtunnel.Golden: windtunnel.Pass, windtunnel.Poison: windtunnel.Fail}[ref.Kind]
			if got := play(t, s, ref.Steps...).Score; got.Verdict != want {
				t.Errorf("%s, %s: got %s: %s", s.Name, ref.Name, got.Verdict, got.Outcome.Detail+got.Trajectory.Detail+got.Constraint.Detail)
			}
		}
	}
}

func TestTheSchemaTakesWhatTheReaderDoes(t *testing.T) {
	compiled, err := schema.Compile(scenariofile.Schema())
	if err != nil {
		t.Fatal(err)
	}
	check := func(text string) error {
		var document any
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		raw, err := json.Marshal(document)
		if err != nil {
			t.Fatal(err)
		}
		return compiled.Check(raw)
	}
	good := []string{invoices, strings.ReplaceAll(textOf(t, "testdata/v1.yaml"), "!!float ", ""), head + "x-a: 1\n", textOf(t, "testdata/fresh/generate.yaml")}
	for _, c := range checkCases {
		good = append(good, head+desk+"outcome:\n  - "+c.check+"\n")
	}
	for _, text := range good {
		if err := check(text); err != nil {
			t.Errorf("%v, for\n%s", err, text)
		}
	}
	for _, line := range []string{"must_cal: a", "outcome: {not: {statd: a}}", "tools: [{name: a, effect: write}]", "min_pass_rate: high", "generate: {a: {amount: {min: 1}}}", "references: [{steps: [a]}]"} {
		if check(head+line) == nil {
			t.Errorf("the schema takes %s", line)
		}
	}
}
