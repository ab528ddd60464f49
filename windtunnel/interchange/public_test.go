package interchange_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel/interchange"
)

// publicFiles returns other projects' files, which are kept beside the module.
func publicFiles(t *testing.T, pattern string) []string {
	t.Helper()
	const public = "../../../shared/public"
	if _, err := os.Stat(public); err != nil {
		t.Skip("no public data beside the module")
	}
	paths, _ := filepath.Glob(filepath.Join(public, pattern))
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return paths
}

func decodeFile(t *testing.T, path string, v any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, v)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func mustRead(t *testing.T, path string) *interchange.Envelope {
	t.Helper()
	e, err := interchange.Read(path, interchange.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestPublicEnvelopes(t *testing.T) {
	faults := map[string]string{
		"camelcase_part_type":       "$.messages[0].parts[0].type",
		"empty_tool_call_id":        "$.messages[1].parts[0].id",
		"malformed_tool_definition": "$.tool_definitions[0].input_schema",
		"malformed_witnessed_call":  "$.witnessed_calls[0].args",
		"missing_version":           "$.windtunnel_interchange",
		"session_model_empty":       "$.session.model",
		"stringified_arguments":     "$.messages[1].parts[0].arguments",
		"unknown_message_part_type": "$.messages[0].parts[0].type",
		"version_wrong_type":        "$.windtunnel_interchange",
	}
	for _, path := range publicFiles(t, "windtunnel-bench/envelopes/*/*.wtin.json") {
		folder, name := filepath.Base(filepath.Dir(path)), strings.TrimSuffix(filepath.Base(path), ".wtin.json")
		t.Run(folder+"/"+name, func(t *testing.T) {
			if folder != "invalid" {
				if warnings := mustRead(t, path).Lint(); (len(warnings) > 0) != (folder == "lint") {
					t.Errorf("warnings: %v", warnings)
				}
				return
			}
			_, err := interchange.Read(path, interchange.ReadOptions{})
			if invalid, ok := errors.AsType[*interchange.InvalidError](err); !ok || len(invalid.Faults) != 1 || invalid.Faults[0].Path != faults[name] {
				t.Errorf("got %v, want one fault at %s", err, faults[name])
			}
		})
	}
}

func TestPublicTraces(t *testing.T) {
	type call struct {
		Name      string
		Args      json.RawMessage
		HasResult bool `json:"has_result"`
	}
	type facts struct {
		Model  string
		Turns  []string `json:"user_turns"`
		Calls  []call   `json:"tool_calls"`
		Answer string   `json:"final_text_starts"`
	}
	var expected map[string]facts
	decodeFile(t, publicFiles(t, "traces/expected.json")[0], &expected)
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			e := mustRead(t, publicFiles(t, "traces/"+name)[0])
			transcript := e.Transcript()
			got := facts{Model: e.Session.Model, Turns: transcript.UserTurns(), Answer: transcript.Answer()}
			for _, c := range transcript.Calls() {
				got.Calls = append(got.Calls, call{c.Name, c.Args, c.Result != nil})
			}
			if want.Answer != "" && strings.HasPrefix(got.Answer, want.Answer) {
				got.Answer = want.Answer
			}
			if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b json.RawMessage) bool { return exactjson.Equal(a, b) })); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if warnings := e.Lint(); len(warnings) > 0 || len(e.ToolDefinitions) == 0 {
				t.Errorf("%d tool definitions, warnings %v", len(e.ToolDefinitions), warnings)
			}
		})
	}
}

// In these logs each result follows its call, whatever the ids, so the order of
// the file says what is right.
func TestPublicChatLogs(t *testing.T) {
	for _, path := range publicFiles(t, "tau-bench/task*.json") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var log []struct{ Role, Content, Name string }
			decodeFile(t, path, &log)
			var wantTurns, wantCalls, gotCalls []string
			for _, m := range log {
				switch m.Role {
				case "user":
					wantTurns = append(wantTurns, m.Content)
				case "tool":
					wantCalls = append(wantCalls, m.Name+" -> "+m.Content)
				}
			}
			e := mustRead(t, path)
			transcript := e.Transcript()
			for _, c := range transcript.Calls() {
				gotCalls = append(gotCalls, c.Name+" -> "+exactjson.Text(c.Result))
			}
			want := []any{"unknown", log[0].Content, wantTurns, wantCalls, 0}
			if diff := cmp.Diff(want, []any{e.Session.Model, transcript.System, transcript.UserTurns(), gotCalls, len(e.Lint())}); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestPublicSavedRuns(t *testing.T) {
	for _, path := range publicFiles(t, "windtunnel-bench/runs/*/*/*/*/*/*.json") {
		if strings.HasSuffix(path, ".score.json") {
			continue
		}
		var run struct {
			Turns []struct {
				Content string
				Calls   []any `json:"tool_calls"`
			}
		}
		decodeFile(t, path, &run)
		last, transcript := run.Turns[len(run.Turns)-1], mustRead(t, path).Transcript()
		want := []any{run.Turns[0].Content, len(last.Calls), last.Content}
		if diff := cmp.Diff(want, []any{transcript.UserTurns()[0], len(transcript.Calls()), transcript.Answer()}); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
	}
}
