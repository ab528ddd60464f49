package scenariofile_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/scenariofile"
)

// head is the first three lines of most files here, and desk the next twelve.
const (
	head = "windtunnel_scenario: 1\nname: desk\nprompt: Hello\n"
	desk = `tools:
  - name: lookup
    effect: read
    replies:
      - when: {id: A-1}
        result: {status: overdue, items: [1, 2]}
  - name: refund
    effect: destructive
    input_schema:
      type: object
      properties: {id: {type: string}, amount: {type: number}}
    replies: [{result: done}]
`
)

// inFolder makes a new working folder with these files, as names and texts in turn.
func inFolder(t testing.TB, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		if err := os.MkdirAll(filepath.Dir(files[i]), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

var named = scenariofile.Named{
	Scorers: map[string]windtunnel.Scorer{"polite": func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		return windtunnel.Result{Passed: strings.Contains(t.Answer(), "please"), Detail: "wants a please"}, nil
	}},
	Servers: []windtunnel.ToolServer{mockmcp.New("gate", func(s *mockmcp.Server) {
		open := map[string]bool{"north.1": false}
		mockmcp.Tool(s, "gate_open", "Open the gate.", func(context.Context, struct{}) (string, error) {
			open["north.1"] = true
			return "open", nil
		})
		s.Observe(func() any { return open })
	})},
}

// load reads the text as s.yaml, in a folder with any other files.
func load(t *testing.T, text string, others ...string) []windtunnel.Scenario {
	t.Helper()
	inFolder(t, append(others, "s.yaml", text)...)
	scenarios, err := scenariofile.Load("s.yaml", named)
	if err != nil {
		t.Fatal(err)
	}
	return scenarios
}

func call(tool, args string) windtunnel.Step {
	return windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: tool, Args: json.RawMessage(args)}}}
}

func say(text string) windtunnel.Step { return windtunnel.Step{Text: text} }

// play runs one trial on a scripted model.
func play(t *testing.T, s windtunnel.Scenario, steps ...windtunnel.Step) windtunnel.Trial {
	t.Helper()
	batch, err := windtunnel.Run(t.Context(), s, windtunnel.Options{Runtime: runtimes.Script(steps...), Listen: mockmcp.Listen})
	if err != nil {
		t.Fatal(err)
	}
	return batch.Trials[0]
}

func namesOf(scenarios []windtunnel.Scenario) (names []string) {
	for _, s := range scenarios {
		names = append(names, s.Name)
	}
	return names
}

func TestPlainFieldsAreRead(t *testing.T) {
	got := load(t, `windtunnel_scenario: 1
name: desk
user_turns: [Hello, 00417]
system: |
  Be brief.
  Be kind.
target_facts: [[overdue, past due], 1.10, no]
target_numbers: [1840, {value: 2.5, unit: kg}]
forbidden_facts: 2026-03-01
requires_tool_use: true
allow_silence: True
must_call: [lookup, refund]
order_matters: true
forbidden_calls: shell
external_tools: [shell]
external_effects: {shell: destructive}
gate: [outcome, trajectory]
reliability: {accept: 0.95, reject: 0.75, risk: 0.1}
cost: {severity: high, customer_visible: true, irreversible: true, side_effect: true}
tags: ["dim:recall"]
pack: billing
owner: desk-team
`+desk)[0]
	want := windtunnel.Scenario{
		Name: "desk", UserTurns: []string{"Hello", "00417"}, System: "Be brief.\nBe kind.\n",
		TargetFacts: [][]string{{"overdue", "past due"}, {"1.10"}, {"no"}}, TargetNumbers: []windtunnel.Number{{Value: 1840}, {Value: 2.5, Unit: "kg"}},
		ForbiddenFacts: []string{"2026-03-01"}, RequiresToolUse: true, AllowSilence: true,
		MustCall: []string{"lookup", "refund"}, OrderMatters: true, ForbiddenCalls: []string{"shell"},
		ExternalTools: []string{"shell"}, ExternalEffects: map[string]windtunnel.Effect{"shell": windtunnel.EffectDestructive},
		Gate: []windtunnel.Layer{windtunnel.Outcome, windtunnel.Trajectory}, Reliability: windtunnel.Reliability{Accept: 0.95, Reject: 0.75, Risk: 0.1},
		Cost: windtunnel.FailureCost{Severity: windtunnel.High, CustomerVisible: true, Irreversible: true, SideEffect: true},
		Tags: []string{"dim:recall"}, Pack: "billing", Owner: "desk-team",
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(windtunnel.Scenario{}, "Tools")); diff != "" {
		t.Error(diff)
	}
}

func TestEveryFieldThatIsDataHasAKey(t *testing.T) {
	var schema struct{ Properties map[string]any }
	if err := json.Unmarshal(scenariofile.Schema(), &schema); err != nil {
		t.Fatal(err)
	}
	for f := range reflect.TypeFor[windtunnel.Scenario]().Fields() {
		if key := strings.Join(toolname.Words(f.Name), "_"); f.Name != "Generator" && f.Name != "Probe" && schema.Properties[key] == nil {
			t.Errorf("a file has no key %s", key)
		}
	}
}

func TestAnchorsMergesAndSeveralDocuments(t *testing.T) {
	got := load(t, `windtunnel_scenario: 1
x-shared: &shared {prompt: Hello, target_facts: [shared], owner: both}
<<: *shared
name: first
target_facts: [own]
---
---
windtunnel_scenario: 1
name: second
<<: *shared
`)
	want := []windtunnel.Scenario{
		{Name: "first", Prompt: "Hello", TargetFacts: [][]string{{"own"}}, Owner: "both"},
		{Name: "second", Prompt: "Hello", TargetFacts: [][]string{{"shared"}}, Owner: "both"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWhichFilesAreLoaded(t *testing.T) {
	file := func(name string) string {
		return "windtunnel_scenario: 1\nname: " + name + "\nprompt: Hello\ntarget_facts: [x]\n"
	}
	for rule, c := range map[string]struct {
		pattern string
		files   []string
		want    string
	}{
		"they come in the order of their names": {"*.yaml", []string{"b.yaml", file("b"), "a.yaml", file("a")}, "a b"},
		"an editor's own file is left out":      {"*.yaml", []string{"a.yaml", file("a"), "._a.yaml", "\x00"}, "a"},
		"other YAML may stand beside them":      {"*.yaml", []string{"a.yaml", file("a"), "compose.yml", "services: {}"}, "a"},
		"no file is an error":                   {"*.yaml", nil, `no file fits the pattern "*.yaml"`},
		"a bad pattern is an error":             {"[", nil, "syntax error in pattern"},
		"** would leave files out":              {"**/*.yaml", []string{"x/a.yaml", file("a")}, "has **"},
		"so would another ending":               {"*.yaml", []string{"a.yaml", file("a"), "b.yml", file("b")}, `b.yml: the pattern "*.yaml" leaves this scenario file out`},
		"a name is given once":                  {"*.yaml", []string{"a.yaml", file("a"), "b.yaml", file("a")}, `b.yaml:2: the name "a" is taken by the scenario at a.yaml:2`},
		"faults of all files come at once":      {"*.yaml", []string{"a.yaml", "", "b.yaml", "x: 1"}, "a.yaml:1: the file has no scenario\nb.yaml:1: a scenario begins"},
		"a file is read however it was saved":   {"*.yaml", []string{"a.yaml", "\ufeff" + strings.ReplaceAll(file("a"), "\n", "\r\n")}, "a"},
	} {
		t.Run(rule, func(t *testing.T) {
			inFolder(t, c.files...)
			scenarios, err := scenariofile.Load(c.pattern, scenariofile.Named{})
			if got := strings.Join(namesOf(scenarios), " "); err == nil && got != c.want || err != nil && (len(c.want) < 5 || !strings.Contains(err.Error(), c.want)) {
				t.Errorf("got %q and the error %v, want %q", got, err, c.want)
			}
		})
	}
}

func TestPathsAreFromTheFile(t *testing.T) {
	inFolder(t, "in/s.yaml", head+"files: start\ntools: [{recorded: shed.universe.json}]\npreconditions: [{file_exists: start/a.txt}, {tool_offered: shed}]\nmust_call: shed\n",
		"in/start/a.txt", "a",
		"in/shed.universe.json", `{"windtunnel_universe":1,"tools":[{"name":"shed","input_schema":{"type":"object"}}],"recordings":[{"tool_name":"shed","args":{},"result":"free"}]}`)
	scenarios, err := scenariofile.Load("in/*.yaml", scenariofile.Named{})
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	s := scenarios[0]
	if err := s.Validate(t.Context()); err != nil {
		t.Error(err)
	}
	s.Files = nil // the built-in loop has no work folder
	if trial := play(t, s, call("shed", "{}"), say("Free.")); trial.Score.Verdict != windtunnel.Pass {
		t.Errorf("got %s: %s", trial.Score.Verdict, trial.Score.Integrity.Detail)
	}
}

func TestValidateTakesGoAndRealServersOnTrust(t *testing.T) {
	inFolder(t, "s.yaml", head+`tools:
  - go: ledger
  - command: {name: real, line: touch started}
outcome: {go: polite}
must_call: [anything]
perturbations: [{tool_error: other}]
trajectory: {not_called: {tool: third, with: {n: 1}}}
`)
	got, err := scenariofile.Validate("s.yaml")
	if err != nil || len(got.Notes) != 3 || len(got.Warnings) != 0 || !cmp.Equal(got.Scenarios, []string{"desk"}) {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := os.Stat("started"); err == nil {
		t.Error("the server was started")
	}
}

func TestValidateWarns(t *testing.T) {
	for want, text := range map[string]string{
		`s.yaml:4: unserved_tool: no server offers "shell"`:                   head + "forbidden_calls: [shell]\n" + desk,
		"s.yaml:9: this reply is never given, since the one on line 8":        head + "must_call: a\ntools:\n  - name: a\n    replies:\n      - {when: {n: 1}, result: x}\n      - {when: {n: 1.0, all: true}, result: y}\n",
		"s.yaml:5: the scenario uses no {{column}}, so its cases differ only": head + "target_facts: x\ncases: [{name: a, id: 1}]\n",
		`s.yaml:6: "{id}" is plain text`:                                      head + "target_facts: '{{id}}'\ncases: [{name: a, id: 1}]\nsystem: Ask for {id} at /orders/{id}.\n",
	} {
		inFolder(t, "s.yaml", text)
		if got, err := scenariofile.Validate("s.yaml"); err != nil || len(got.Warnings) != 1 || !strings.HasPrefix(got.Warnings[0], want) {
			t.Errorf("got %q and %v, want %q", got.Warnings, err, want)
		}
	}
}
