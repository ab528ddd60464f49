package store_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

func TestFindingsComeBackAsTheyWereSaved(t *testing.T) {
	trial, err := store.Load(testkit.SaveRuns(t, t.TempDir(), testkit.Batch{Trials: "F"})[0])
	if err != nil {
		t.Fatal(err)
	}
	trial.Score.Constraint.Findings = []windtunnel.Finding{{
		Kind: "of_a_later_release", Policy: "p", Detail: testkit.Hostile, Want: "w", Got: "g", Calls: []int{1, 0}, Quotes: []string{"q"}, Turn: 2,
	}}
	trial.Score.Warnings, trial.Score.Scenario.AllowSilence = []string{"unserved_tool: wipe_disk"}, true
	path := testkit.Save(t, trial)
	got, err := store.LoadScore(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range windtunnel.Layers() {
		if diff := cmp.Diff(trial.Score.Layer(l), got.Layer(l)); diff != "" {
			t.Errorf("%s (-saved +loaded):\n%s", l, diff)
		}
	}
	if !cmp.Equal(got.Warnings, trial.Score.Warnings) || !got.Scenario.AllowSilence {
		t.Errorf("loaded the warnings %q, and AllowSilence %v", got.Warnings, got.Scenario.AllowSilence)
	}
}

// The messages are as the first release wrote them.
func TestAScoreWithoutFindingsGetsThemFromItsMessages(t *testing.T) {
	const refund = `refund {"amount":50} -> "done"`
	for name, c := range map[string]struct {
		layer        windtunnel.Layer
		detail, want string
	}{
		"a missing fact":   {"outcome", `the answer does not state "late" or "lost": it denies or doubts "late"`, `required_fact [] "late" or "lost"`},
		"no tool":          {"outcome", "no_tools_used: the scenario requires tool use, and its servers took no call", "tool_use []"},
		"a time-out":       {"outcome", "the agent failed: it timed out: no answer within the trial's 1s\nruntime command: killed", "timeout []"},
		"a state and diff": {"outcome", "outcome scorer: the state of \"shop\" differs (-want +got):\n  map[string]any{\n- \t\"a\": 1,\n+ \t\"a\": 2,\n  }", "state []"},
		"alternatives":     {"outcome", "outcome scorer: no alternative holds:\n- the answer does not ask which: \"Done.\"\n- no call of notify", "question []; required_call []"},
		"forbidden calls":  {"trajectory", "trajectory scorer: want no call of refund, got:\n  call 2, " + refund + "\n  call 4, " + refund, "forbidden_call [1 3] no call of refund"},
		"the nearest call": {"trajectory", "trajectory scorer: no call of refund with {\"amount\":5}\nnearest is call 3, " + refund, "required_call [2]"},
		"an order":         {"trajectory", "trajectory scorer: no call of lookup had returned when the agent chose call 1, " + refund, "call_order [0]"},
		"two policies": {"constraint", "policy approval_required: tools of class destructive and above need the user's approval, and none stood for:\n  call 1, " + refund +
			"\npolicy polite: it swore", "approval_required approval [0]; polite custom []"},
		"a call that could not be judged": {"integrity", "policy p could not be judged: cannot tell whether the user approved call 2, " + refund + " with \"Yes, but no.\"", "p experiment [1]"},
		"a user's words":                  {"trajectory", "trajectory scorer: my check wants no call, see call 1, above", "custom []"},
		"no words":                        {"outcome", "", "custom []"},
	} {
		t.Run(name, func(t *testing.T) {
			file := map[windtunnel.Layer]any{}
			for _, l := range windtunnel.Layers() {
				file[l] = map[string]any{"passed": l != c.layer, "detail": c.detail}
			}
			data, _ := json.Marshal(file)
			score, err := store.DecodeScore(data)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, f := range score.Layer(c.layer).Findings {
				got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s %v %s", f.Policy, f.Kind, f.Calls, f.Want)))
			}
			if got := strings.Join(got, "; "); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestAnotherToolsFieldNamedFindingsIsLeftAlone(t *testing.T) {
	score, err := store.DecodeScore([]byte(`{"findings": ["slow"], "outcome": {"passed": false, "detail": "no_tools_used"},
		"trajectory": {"passed": true}, "constraint": {"passed": true}, "integrity": {"passed": true}}`))
	if err != nil || len(score.Outcome.Findings) != 1 || score.Outcome.Findings[0].Kind != windtunnel.KindToolUse {
		t.Errorf("got %+v, %v", score.Outcome, err)
	}
}

func TestALayerThatWasNotJudgedFailsASavedTrialOnlyInTheGate(t *testing.T) {
	for gate, want := range map[string]windtunnel.Verdict{"outcome": windtunnel.Pass, "constraint": windtunnel.Fail} {
		score, err := store.DecodeScore(fmt.Appendf(nil, `{"verdict": "PASS", "gate_layers": [%q], "outcome": {"passed": true},
			"trajectory": {"passed": true}, "constraint": {"skipped": true}, "integrity": {"passed": true}}`, gate))
		if err != nil || score.Verdict != want {
			t.Errorf("gated on %s: got %s, %v; want %s", gate, score.Verdict, err, want)
		}
	}
}
