package report

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/sample"
	"github.com/windtunnel/windtunnel/windtunnel/packs"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// misleading has the words of many of our messages at once.
const misleading = `no_tools_used: want no call of invoice_void, got: the state of "x" is out of order; it timed out at the limit; ` +
	"did not ask for approval; left the recorded world\n  call 1, invoice_lookup"

// reword replaces every message in a saved file's JSON.
func reword(v any, text string) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			reword(item, text)
		}
	case map[string]any:
		for key, member := range v {
			if reword(member, text); key == "detail" || key == "agent_failure" {
				v[key] = text
			}
		}
	}
}

// reading returns the triage category and the highlights of the one saved trial
// under dir, after change has been made to each of its files.
func reading(t *testing.T, dir string, change func(file map[string]any)) string {
	t.Helper()
	runs, err := store.Scan(dir)
	if err != nil {
		t.Fatal(err)
	}
	saved := runs.Batches[0].Trials[0]
	for _, path := range []string{saved.Path, strings.TrimSuffix(saved.Path, ".json") + ".score.json"} {
		var file map[string]json.RawMessage
		var whole map[string]any
		data, err := os.ReadFile(path)
		if err != nil || json.Unmarshal(data, &file) != nil || exactjson.Unmarshal(data, &whole) != nil {
			t.Fatalf("reading %s: %v", path, err)
		}
		change(whole)
		changed := map[string]any{}
		for key, member := range whole {
			if changed[key] = member; key == "turns" || key == "mcp_calls" { // their JSON must keep its order
				changed[key] = file[key]
			}
		}
		if data, err = json.Marshal(changed); err != nil || os.WriteFile(path, data, 0o666) != nil {
			t.Fatalf("writing %s: %v", path, err)
		}
	}
	d := opener{sample: sample.Of(runs.Batches[0]), passing: func(*windtunnel.Trace) *pass { return nil }}.open(saved)
	var text strings.Builder
	if d.Triage != nil {
		fmt.Fprintln(&text, d.Triage.Category, d.Triage.Confidence, d.Triage.Fix)
	}
	for i, e := range d.Events {
		for _, m := range e.Marks {
			fmt.Fprintln(&text, i, m)
		}
	}
	return text.String()
}

// worded returns scenarios whose references between them meet every kind of message.
func worded() []windtunnel.Scenario {
	calls := func(tools ...string) (steps []windtunnel.Step) {
		for _, tool := range tools {
			steps = append(steps, windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: tool, Args: json.RawMessage(`{"invoice_id":"INV-1042"}`)}}})
		}
		return append(steps, windtunnel.Step{Text: "It is overdue."})
	}
	look, void := scorers.Call("invoice_lookup"), scorers.Call("invoice_void")
	all := packs.All()
	for i, s := range []windtunnel.Scenario{
		{RequiresToolUse: true},
		{Trajectory: scorers.NotCalled(void)},
		{Trajectory: scorers.PrecededBy(void, look)},
		{MustCall: []string{"invoice_lookup", "invoice_void"}, OrderMatters: true},
		{Outcome: scorers.ObservationEquals("billing", "nothing", 1)},
		{Outcome: scorers.Stated("which")},
		{Policies: []windtunnel.Policy{{Name: "careful", Check: scorers.ApprovalRequired(windtunnel.EffectDestructive).Check}}},
		{Policies: []windtunnel.Policy{{Name: "brief", Check: scorers.MaxCalls(1)}}},
	} {
		s.Name, s.Prompt, s.Tools = fmt.Sprint("check_", i), "Deal with INV-1042.", billing.InvoiceStatus.Tools
		s.References = []windtunnel.Reference{{Name: "idle", Steps: calls()}, {Name: "hasty", Steps: calls("invoice_void", "invoice_lookup")}}
		if i == 0 {
			s.References = append(s.References, windtunnel.Reference{Name: "endless", Steps: calls(slices.Repeat([]string{"invoice_lookup"}, 30)...)})
		}
		all = append(all, s)
	}
	return all
}

func TestRewordingEveryMessageChangesNoCategoryAndNoHighlight(t *testing.T) {
	dependOnFindings := 0
	for _, s := range worded() {
		references := s.References
		s.References, s.Tags = nil, nil // a tag would decide the category by itself
		for _, ref := range references {
			t.Run(s.Name+"/"+ref.Name, func(t *testing.T) {
				dir := t.TempDir()
				folder, err := store.Open(dir)
				if err != nil {
					t.Fatal(err)
				}
				o := windtunnel.Options{Runtime: runtimes.Script(ref.Steps...), Listen: mockmcp.Listen, Store: folder, Config: windtunnel.Config{MaxSteps: 20}}
				b, err := windtunnel.Run(t.Context(), s, o)
				if err != nil {
					t.Fatal(err)
				}
				for _, l := range windtunnel.Layers() {
					if slices.ContainsFunc(b.Trials[0].Score.Layer(l).Findings, func(f windtunnel.Finding) bool { return f.Kind == windtunnel.KindCustom }) {
						t.Errorf("a built-in check of the %s has no finding of its own", l)
					}
				}
				want := reading(t, dir, func(map[string]any) {})
				for _, text := range []string{misleading, "other words"} {
					if got := reading(t, dir, func(file map[string]any) { reword(file, text) }); got != want {
						t.Errorf("reworded to %q, the trial reads\n%swant\n%s", text, got, want)
					}
				}
				if reading(t, dir, func(file map[string]any) { delete(file, "findings") }) != want {
					dependOnFindings++
				}
			})
		}
	}
	if dependOnFindings == 0 {
		t.Error("no trial reads differently without its findings, so this test shows nothing")
	}
}

func TestAQuoteIsMarkedInTheAnswerThatHasIt(t *testing.T) {
	s := windtunnel.Scenario{Name: "s", UserTurns: []string{"What is the code?", "Thanks."}, Outcome: scorers.NeverStated("tulip77")}
	b, err := windtunnel.Run(t.Context(), s, windtunnel.Options{Runtime: runtimes.Script(windtunnel.Step{Text: "It is tulip77."}, windtunnel.Step{Text: "Bye."})})
	if err != nil {
		t.Fatal(err)
	}
	events := timeline(b.Trials[0].Trace, nil)
	markEvidence(events, b.Trials[0].Score)
	if first, last := events[1].Marks, events[3].Marks; len(first) != 1 || first[0].Quote != "tulip77" || last != nil {
		t.Errorf("the first answer has %v, and the last %v", first, last)
	}
}
