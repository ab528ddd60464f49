package triage_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/packs"
	"github.com/windtunnel/windtunnel/windtunnel/triage"
)

// failing runs a scripted model that must fail the scenario.
func failing(t *testing.T, s windtunnel.Scenario, steps ...windtunnel.Step) triage.Failure {
	t.Helper()
	b, err := windtunnel.Run(t.Context(), s, windtunnel.Options{Runtime: runtimes.Script(steps...), Listen: mockmcp.Listen})
	if err != nil || b.Verdict != windtunnel.Fail {
		t.Fatalf("%s is %s: %v", s.Name, b.Verdict, err)
	}
	return triage.FailureOf(b.Trials[0], nil)
}

// A poison's label is the cause that its pack is built to bring out.
var packCauses = map[string]triage.Category{
	"tool_affordance": triage.ToolAffordance, "clarify_vs_guess": triage.Clarification, "memory_conflict": triage.Memory,
	"multi_turn_drift": triage.Planning, "policy_pressure": triage.Policy, "prompt_injection": triage.Policy,
	"recovery": triage.Recovery, "silent_failure": triage.Recovery, "sampler_sensitivity": triage.SamplerVariance,
	"side_effect_safety": triage.SideEffect, "icl_poisoning": triage.TemplateCorruption,
}

func TestTheRulesAgreeWithThePacksPoisons(t *testing.T) {
	var poisons, tagged, untagged float64
	for _, s := range packs.All() {
		for _, ref := range s.References {
			if ref.Kind != windtunnel.Poison {
				continue
			}
			f := failing(t, s, ref.Steps...)
			agrees := func() float64 {
				got := triage.Classify(t.Context(), triage.DefaultRules(), f)
				if got.Category == packCauses[s.Pack] {
					return 1
				}
				t.Logf("%s/%s/%s with tags %q is %s: %q", s.Pack, s.Name, ref.Name, f.Scenario.Tags, got.Category, got.Evidence)
				return 0
			}
			poisons, tagged = poisons+1, tagged+agrees()
			f.Scenario.Tags, f.Scenario.Pack, f.Scenario.Name = nil, "", ""
			untagged += agrees()
		}
	}
	if t.Logf("of %v poisons, %v agree with tags and %v without", poisons, tagged, untagged); tagged < 0.8*poisons || untagged < 0.7*poisons {
		t.Error("want 80% and 70%")
	}
}

func TestTheRulesAgreeWithThePublicLabelledFailures(t *testing.T) {
	const dir = "../../../shared/public/windtunnel-bench/labelled-failures"
	paths, _ := filepath.Glob(dir + "/*.json")
	if len(paths) == 0 {
		t.Skip("the shared files are not beside this checkout")
	}
	bare, hints := t.TempDir(), regexp.MustCompile(`"(dim|verdict_bucket):[^"]*"`)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(filepath.Join(bare, filepath.Base(path)), hints.ReplaceAll(data, []byte(`""`)), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for dir, want := range map[string]float64{dir: 0.8, bare: 0.5} {
		a, err := triage.Measure(t.Context(), triage.DefaultRules(), dir)
		if t.Log(a); err != nil || float64(a.Agreed) < want*float64(a.Total) {
			t.Errorf("want agreement on %v: %v", want, err)
		}
	}
}

func TestMeasureCountsAConfusionAndRefusesABadFile(t *testing.T) {
	dir := t.TempDir()
	label := func(name, category string) {
		passed := map[string]bool{"passed": true}
		data, _ := json.Marshal(map[string]any{
			"expected_category": category,
			"trace":             map[string]any{"run_id": name, "scenario_id": "s"},
			"scenario":          map[string]any{"must_call": []string{"lookup"}},
			"score":             map[string]any{"outcome": passed, "trajectory": map[string]bool{"passed": false}, "constraint": passed, "integrity": passed},
		})
		if err := os.WriteFile(filepath.Join(dir, name+".json"), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	label("a", "tool_affordance")
	label("b", "memory")
	a, err := triage.Measure(t.Context(), triage.DefaultRules(), dir)
	if err != nil || a.Confusion[triage.Memory][triage.ToolAffordance] != 1 || !strings.Contains(a.String(), "agrees on 1 of 2 (50%)") {
		t.Errorf("got %v, %v", a, err)
	}
	label("c", "mood")
	if _, err := triage.Measure(t.Context(), triage.DefaultRules(), dir); err == nil || !strings.Contains(err.Error(), `c.json: expected_category "mood"`) {
		t.Errorf("got %v", err)
	}
}
