package store_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// savedFiles saves a trial and the note of its batch, and returns each file's text by its path in the folder.
func savedFiles(t *testing.T, b windtunnel.Batch) map[string]string {
	t.Helper()
	dir := t.TempDir()
	folder, err := store.Open(dir)
	if err == nil {
		_, err = folder.Save(b.Trials[0])
	}
	if err == nil {
		b.Planned++ // so that the note stays
		err = folder.End(b)
	}
	files := map[string]string{}
	if err == nil {
		err = fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
			data, _ := os.ReadFile(filepath.Join(dir, path)) // a folder has none
			files[path] = string(data)
			return err
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	_, files["ledger.ndjsonl"], _ = strings.Cut(files["ledger.ndjsonl"], `Z",`) // the row begins with the time of writing
	return files
}

func TestAVariableThatEqualsStructureChangesNoFile(t *testing.T) {
	b := saveBatch(t, t.TempDir(), tracking, windtunnel.Options{Label: "candidate", Test: "TestTracking"})
	trace := b.Trials[0].Trace
	trace.Config.Model, trace.Turns[1].ToolCalls[0].ID, trace.Turns[2].ToolCallID = "example-model-1", "call_0001", "call_0001"
	trace.Tools[0].Name, trace.Witnessed[0].Tool, trace.Turns[1].ToolCalls[0].Name = "parcel_find", "parcel_find", "mcp__depot__parcel_find"
	trace.Tools[0].Server, trace.Tools[0].Effect = "warehouse", windtunnel.EffectExternalSend
	trace.Tools[0].InputSchema = []byte(`{"properties":{"customer_id":{"description":"Who."}},"required":["customer_id"]}`)
	trace.Observations["warehouse"] = []byte(`{"customer_id":1}`)
	want := savedFiles(t, b)
	for _, value := range []string{
		"scenario_id", "assistant", "trajectory", "external_send", "scripted", "available", "mcp_evidence", "properties", "description",
		"tracking", "candidate", "TestTracking", "example-model-1", "parcel_find", "warehouse", "origin:case-7",
		"call_0001", trace.RunID, b.ID, trace.Started.UTC().Format("2006-01-02"),
	} {
		for _, variable := range []string{"PARTITION_KEY", "SHOP_TOKEN"} {
			t.Run(variable+"="+value, func(t *testing.T) {
				t.Setenv(variable, value)
				if diff := cmp.Diff(want, savedFiles(t, b)); diff != "" {
					t.Errorf("(-without +with):\n%s", diff)
				}
			})
		}
	}
	t.Run("the name of a tool's argument", func(t *testing.T) {
		t.Setenv("PARTITION_KEY", "customer_id")
		if diff := cmp.Diff(want, savedFiles(t, b)); diff != "" {
			t.Errorf("(-without +with):\n%s", diff)
		}
	})
}

func TestNoPayloadIsSavedWithACredential(t *testing.T) {
	const key, url = "fictional-4711", "amqp://ann:tulip77@queue/main"
	t.Setenv("SHOP_TOKEN", key)
	text := key + " " + url
	raw := json.RawMessage(`{"` + key + `":"` + url + `"}`)
	s := windtunnel.Scenario{Name: "leak", Prompt: text, UserTurns: []string{text}, TargetFacts: [][]string{{text}}, ForbiddenFacts: []string{text}}
	layer := windtunnel.LayerScore{Detail: text, Quotes: []string{text}, Findings: []windtunnel.Finding{{Detail: text, Want: text, Got: text, Quotes: []string{text}}}}
	trace := &windtunnel.Trace{
		RunID: "1", Scenario: "leak", Config: windtunnel.Config{System: text}, Instructions: text, Failure: text, Broken: text, Warnings: []string{"odd: " + text, text},
		Turns:        []windtunnel.Turn{{Message: windtunnel.Message{Role: "assistant", Content: text, ToolCalls: []windtunnel.ToolCall{{Name: key, Args: raw}}}}},
		Tools:        []windtunnel.Tool{{Name: "track", Description: text, InputSchema: raw, ResultSchema: raw}},
		Witnessed:    []windtunnel.Call{{Tool: key, Args: []byte(text), Result: raw, Shown: &windtunnel.Shown{Text: text}}},
		Observations: map[string]json.RawMessage{"depot": raw}, Exposures: []windtunnel.Exposure{{Evidence: text}},
	}
	trial := windtunnel.Trial{Trace: trace, Score: windtunnel.Score{Scenario: s, Outcome: layer}}
	for path, saved := range savedFiles(t, windtunnel.Batch{Scenario: s, Broken: text, Trials: []windtunnel.Trial{trial}}) {
		testkit.Holds(t, path+"\n"+saved, "!"+key, "!tulip77")
	}
	if trace.Turns[0].Content != text || string(trace.Observations["depot"]) != string(raw) || trace.Witnessed[0].Shown.Text != text ||
		trace.Warnings[1] != text || s.TargetFacts[0][0] != text || layer.Findings[0].Quotes[0] != text {
		t.Error("saving changed the trial itself")
	}
}

func TestAVendorsKeyIsMaskedEvenAsALabel(t *testing.T) {
	const key = "sk-fictional0000000000000001"
	t.Setenv("SHOP_API_KEY", key)
	for path, saved := range savedFiles(t, saveBatch(t, t.TempDir(), tracking, windtunnel.Options{Label: key, Config: windtunnel.Config{Model: key}})) {
		testkit.Holds(t, path+"\n"+saved, "!"+key)
	}
}

func TestALoadedTraceSaysWhatWasMasked(t *testing.T) {
	t.Setenv("PIN_SECRET", "12345678")
	for _, c := range []struct {
		name, args, answer string
		want               []string
	}{
		{"nothing", `{}`, "It is on its way.", nil},
		{"the agent's own placeholder is not ours", `{"a":"[masked]"}`, "It is on its way, [masked].", nil},
		{"the answer", `{}`, "It is on its way to amqp://ann:tulip77@queue.", []string{"masked: agent_text"}},
		{"a number in a call, which the tool returns", `{"pin":12345678}`, "It is on its way.", []string{"masked: calls", "masked: results"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			saved := saveBatch(t, t.TempDir(), tracking, windtunnel.Options{Runtime: tracker(c.args, c.answer)}).Trials[0]
			loaded, err := store.LoadTrace(saved.Path)
			if err != nil {
				t.Fatal(err)
			}
			if got := maskedParts(loaded); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if score, err := windtunnel.ScoreTrace(t.Context(), tracking, loaded); err != nil || score.Verdict != windtunnel.Pass || len(loaded.Attempts("")) != 1 {
				t.Errorf("scored again: %s with %d calls, %v", score.Verdict, len(loaded.Attempts("")), err)
			}
			if args := loaded.Steps()[0].Calls[0].Args; !json.Valid(args) {
				t.Errorf("the arguments are no longer JSON: %s", args)
			}
		})
	}
	t.Run("in a file that does not say, any placeholder counts", func(t *testing.T) {
		loaded, err := store.DecodeTrace([]byte(`{"run_id":"1","scenario_id":"s","turns":[{"role":"assistant","content":"It is [masked]."}],"observations":{"a":["[masked]"]}}`))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := maskedParts(loaded), []string{"masked: agent_text", "masked: state"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
	t.Run("a trace that is saved again still says so", func(t *testing.T) {
		saved := saveBatch(t, t.TempDir(), tracking, windtunnel.Options{Runtime: runtimes.Script(windtunnel.Step{Text: "12345678"})}).Trials[0]
		loaded, err := store.Load(saved.Path)
		if err != nil {
			t.Fatal(err)
		}
		again, err := store.LoadTrace(testkit.Save(t, loaded))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := maskedParts(again), []string{"masked: agent_text"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func maskedParts(trace *windtunnel.Trace) []string {
	return slices.DeleteFunc(slices.Clone(trace.Warnings), func(w string) bool { return !strings.HasPrefix(w, "masked: ") })
}
