package mockmcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// universeOf writes a universe with the tool f, and a recording for each pair
// of arguments and result.
func universeOf(tb testing.TB, tool, matching string, pairs ...string) string {
	tb.Helper()
	var recordings []string
	for i := 0; i < len(pairs); i += 2 {
		recordings = append(recordings, fmt.Sprintf(`{"tool_name":"f","args":%s,"result":%s}`, pairs[i], pairs[i+1]))
	}
	path := filepath.Join(tb.TempDir(), "world.universe.json")
	text := fmt.Sprintf(`{"windtunnel_universe":1,"tools":[{"name":"f","input_schema":{}%s}],"matching":{%s},"recordings":[%s]}`, tool, matching, strings.Join(recordings, ","))
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		tb.Fatal(err)
	}
	return path
}

func call(tool, args string) windtunnel.ToolCall {
	return windtunnel.ToolCall{Name: tool, Args: json.RawMessage(args)}
}

// play runs trials of s in which a scripted agent makes the calls.
func play(t *testing.T, s windtunnel.Scenario, trials int, calls ...windtunnel.ToolCall) windtunnel.Batch {
	t.Helper()
	s.Name, s.Prompt, s.TargetFacts = "play", "Go.", [][]string{{"done"}}
	agent := runtimes.Script(windtunnel.Step{Calls: calls}, windtunnel.Step{Text: "Done."})
	b, err := windtunnel.Run(t.Context(), s, windtunnel.Options{Runtime: agent, Listen: mockmcp.Listen, Trials: trials, Parallel: 1})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func serving(server windtunnel.ToolServer) windtunnel.Scenario {
	return windtunnel.Scenario{Tools: []windtunnel.ToolServer{server}}
}

// outcomes gives what the agent read of each call, and the evidence on it.
func outcomes(trace *windtunnel.Trace) []string {
	var all []string
	for i, c := range trace.Witnessed {
		line := trace.Steps()[0].Results[i].Content
		if strings.HasPrefix(line, "invalid arguments") {
			line = "invalid"
		}
		if c.IsError {
			line += " error"
		}
		if c.Rejected {
			line += " rejected"
		}
		if d := c.Divergence; d != nil {
			matched, _ := exactjson.Marshal(d.Matched)
			line += fmt.Sprintf(" %s:%s", d.Policy, matched)
		}
		all = append(all, line)
	}
	return all
}

func missed(args, policy string) string {
	return `{"error":"no_recorded_result","tool":"f","args":` + args + `} error rejected ` + policy + ":null"
}

func TestRecordedAnswers(t *testing.T) {
	type list = []string
	const strict = `,"input_schema":{"type":"object","properties":{"a":{"type":"string"}}}`
	for _, tt := range []struct {
		name, tool, matching    string
		recordings, calls, want list
	}{
		{"key order and the spelling of numbers make no difference", "", "", list{`{"a":1.0,"b":{"x":[1e2],"y":"\u0041"}}`, `"hit"`}, list{`{"b":{"y":"A","x":[100]},"a":1}`}, list{"hit"}},
		{"large integers stay apart and exact", "", "", list{`{"a":9007199254740992}`, "1", `{"a":9007199254740993}`, `{"n": 9007199254740993}`}, list{`{"a":9007199254740993}`}, list{`{"n":9007199254740993}`}},
		{"a string is not the number that it spells", "", "", list{`{"a":1}`, "1"}, list{`{"a":"1"}`}, list{missed(`{"a":"1"}`, "fail_call")}},
		{"a string result is served as that text", "", "", list{`{"a":1}`, `"say \"hi\""`, `{"a":2}`, `""`, `{"a":3}`, "null"}, list{`{"a":1}`, `{"a":2}`, `{"a":3}`}, list{`say "hi"`, "", "null"}},
		{"only a non-null error member marks an error", "", "", list{`{"a":1}`, `{"error":"x"}`, `{"a":2}`, `{"error":null}`, `{"a":3}`, `"error: x"`}, list{`{"a":1}`, `{"a":2}`, `{"a":3}`}, list{`{"error":"x"} error`, `{"error":null}`, "error: x"}},
		{"is_error wins over the result", "", "", list{`{"a":1}`, `{"error":"x"},"is_error":false`, `{"a":2}`, `"no","is_error":true`}, list{`{"a":1}`, `{"a":2}`}, list{`{"error":"x"}`, "no error"}},
		{"stateless serves the first every time", "", "", list{"{}", "1", "{}", "2"}, list{"{}", "{}"}, list{"1", "1"}},
		{"sequence serves each once", `,"mode":"sequence"`, "", list{"{}", "1", "{}", "2"}, list{"{}", "{}", "{}"}, list{"1", "2", missed("{}", "fail_call")}},
		{"matching.modes wins over the tool's mode", `,"mode":"sequence"`, `"modes":{"f":"stateless"}`, list{"{}", "1", "{}", "2"}, list{"{}", "{}"}, list{"1", "1"}},
		{"an exact match beats an earlier keyed one", "", `"arg_keys":{"f":["a"]}`, list{`{"a":1,"b":1}`, "1", `{"a":1,"b":2}`, "2"}, list{`{"a":1,"b":2}`, `{"a":1.0,"c":3}`}, list{"2", "1"}},
		{"a key that both lack is no agreement", "", `"arg_keys":{"f":["a"]}`, list{`{"b":1}`, "1"}, list{`{"b":2}`}, list{missed(`{"b":2}`, "fail_call")}},
		{"no keys match nothing", "", `"arg_keys":{"f":[]}`, list{`{"b":1}`, "1"}, list{"{}"}, list{missed("{}", "fail_call")}},
		{"what a keyed match spent is spent for an exact one", "", `"arg_keys":{"f":{"keys":["a"],"mode":"sequence"}}`, list{`{"a":1,"b":1}`, "1", `{"a":1,"b":2}`, "2"}, list{`{"a":1}`, `{"a":1,"b":1}`, `{"a":1}`}, list{"1", "2", missed(`{"a":1}`, "fail_call")}},
		{"empty is text without a schema", "", `"on_miss":"empty"`, nil, list{"{}"}, list{" empty:null"}},
		{"empty follows a list's schema", `,"result_schema":{"type":["null","array"]}`, `"on_miss":"empty"`, nil, list{"{}"}, list{"[] empty:null"}},
		{"a tool's own policy wins", `,"result_schema":{"type":"object"}`, `"on_miss":"nearest","per_tool_on_miss":{"f":"empty"}`, nil, list{"{}"}, list{"{} empty:null"}},
		{"nearest has the most equal arguments, and is the earliest on a tie", "", `"on_miss":"nearest"`, list{`{"a":0}`, "0", `{"a":1,"b":1}`, "1", `{"a":1,"b":2,"c":1}`, "2"}, list{`{"a":1,"b":2}`, `{"b":1,"c":1}`, `{"z":1}`}, list{"2 nearest:2", "1 nearest:1", "0 nearest:0"}},
		{"nearest without a recording fails the call", "", `"on_miss":"nearest"`, nil, list{"{}"}, list{missed("{}", "nearest")}},
		{"nearest keeps to sequence mode", `,"mode":"sequence"`, `"on_miss":"nearest"`, list{`{"a":1}`, "1"}, list{"{}", "{}"}, list{"1 nearest:0", missed("{}", "nearest")}},
		{"a miss that nearest answers with an error satisfies nothing", "", `"on_miss":"nearest"`, list{`{"a":1}`, `{"error":1}`}, list{"{}"}, list{`{"error":1} error rejected nearest:0`}},
		{"synthesize answers by the function", "", `"on_miss":"synthesize"`, list{`{"a":1}`, "1"}, list{`{"a":1}`, `{"a":2}`, "{}"}, list{"1", `f {"a":2} synthesize:null`, "no arguments error rejected synthesize:null"}},
		{"the schema refuses a call, unless it is recorded", strict, `"on_miss":"empty"`, list{`{"a":1}`, "1"}, list{`{"a":1}`, `{"a":2}`}, list{"1", "invalid error rejected"}},
		{"an inferred schema refuses nothing", strict + `,"schema_inferred":true`, "", nil, list{`{"a":2}`}, list{missed(`{"a":2}`, "fail_call")}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var calls []windtunnel.ToolCall
			for _, args := range tt.calls {
				calls = append(calls, call("f", args))
			}
			server := mockmcp.Recorded(universeOf(t, tt.tool, tt.matching, tt.recordings...),
				mockmcp.WithSynthesizer(func(_ context.Context, tool string, args json.RawMessage) (any, error) {
					if string(args) == "{}" {
						return nil, errors.New("no arguments")
					}
					return tool + " " + string(args), nil
				}))
			for _, trial := range play(t, serving(server), 2, calls...).Trials { // the second starts afresh
				if diff := cmp.Diff(tt.want, outcomes(trial.Trace)); diff != "" {
					t.Errorf("trial %d (-want +got):\n%s", trial.Trace.Trial, diff)
				}
			}
		})
	}
}

func TestVerdictOfAMiss(t *testing.T) {
	for _, tt := range []struct {
		name, policy string
		policies     []windtunnel.Policy
		want         windtunnel.Verdict
	}{
		{"an error satisfies no MustCall", "fail_call", nil, windtunnel.Fail},
		{"an answer does", "empty", nil, windtunnel.Pass},
		{"NoDivergence fails it all the same", "empty", []windtunnel.Policy{scorers.NoDivergence()}, windtunnel.Fail},
		{"synthesize without a function is no fault of the agent", "synthesize", nil, windtunnel.Invalid},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := serving(mockmcp.Recorded(universeOf(t, "", `"on_miss":"`+tt.policy+`"`)))
			s.MustCall, s.Policies = []string{"f"}, tt.policies
			b := play(t, s, 1, call("f", "{}"))
			warnings := strings.Join(b.Trials[0].Trace.Warnings, "\n")
			if b.Verdict != tt.want || !strings.Contains(warnings, "universe_divergence: tool=f policy="+tt.policy) {
				t.Errorf("got %s with warnings %q, want %s and a divergence", b.Verdict, warnings, tt.want)
			}
		})
	}
}

func TestRecordedSetupFaultsAreNamed(t *testing.T) {
	for want, server := range map[string]windtunnel.ToolServer{
		"absent.universe.json":               mockmcp.Recorded("absent.universe.json"),
		"$.recordings[0].args: want an obje": mockmcp.Recorded(universeOf(t, "", "", "[]", "1")),
		"WithDir is an option of Command":    mockmcp.Recorded(universeOf(t, "", ""), mockmcp.WithDir(".")),
	} {
		if _, err := server.Open(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAUniverseIsReadOnce(t *testing.T) {
	path := universeOf(t, "", "")
	server := mockmcp.Recorded(path)
	for range 2 {
		if _, err := server.Open(t.Context()); err != nil {
			t.Fatal(err)
		}
		if err := os.RemoveAll(path); err != nil {
			t.Fatal(err)
		}
	}
}

// BenchmarkRecordedLookup calls recordings from all over a universe.
func BenchmarkRecordedLookup(b *testing.B) {
	for _, kind := range [][2]string{{"exact", "note"}, {"keyed", "other"}} {
		for _, n := range []int{100, 10_000} {
			b.Run(fmt.Sprint(kind[0], "/", n), func(b *testing.B) {
				var pairs []string
				var calls []json.RawMessage
				for i := range n {
					pairs = append(pairs, fmt.Sprintf(`{"id":"INV-%05d","note":"x"}`, i), `{"status":"paid"}`)
					calls = append(calls, fmt.Appendf(nil, `{"id":"INV-%05d",%q:"x"}`, i*7919%n, kind[1]))
				}
				set, err := mockmcp.Recorded(universeOf(b, "", `"arg_keys":{"f":["id"]}`, pairs...)).Open(b.Context())
				if err != nil {
					b.Fatal(err)
				}
				for i := 0; b.Loop(); i++ {
					if got, err := set.Call(b.Context(), "f", calls[i%n]); err != nil || got.Divergence != nil {
						b.Fatal("missed", err)
					}
				}
			})
		}
	}
}
