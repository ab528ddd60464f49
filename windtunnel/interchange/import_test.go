package interchange_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/windtunnel/interchange"
)

// filesIn returns the text of every file under dir, and "" for every folder.
func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func imported(t *testing.T, trace string, o interchange.ImportOptions) map[string]string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "refund")
	if _, err := interchange.Import(trace, dir, o); err != nil {
		t.Fatal(err)
	}
	return filesIn(t, dir)
}

func TestFixture(t *testing.T) {
	exchange := func(args, result string) string { return callPart("c", args) + "," + responsePart("c", result) }
	for _, tt := range []struct {
		name       string
		parts      []string
		more       string
		path, want string
	}{
		{"a repeat with the same result is kept once", []string{exchange(`{"a":1}`, `{"x":1,"y":2}`), exchange(`{"a":1.0}`, `{"y":2,"x":1}`)}, "", "[tools.0.mode,recordings.#]", "[1]"},
		{"a repeat with another result makes a sequence of all", []string{exchange("{}", "1"), exchange("{}", "1"), exchange("{}", "2")}, "", "[tools.0.mode,recordings.#.result]", `["sequence",[1,1,2]]`},
		{"witnessed calls win over the transcript", []string{exchange("{}", "1")}, `,"witnessed_calls":[{"tool_name":"f","args":{},"result":9007199254740993,"is_error":true}]`, "recordings", `[{"tool_name":"f","args":{},"result":9007199254740993,"is_error":true}]`},
		{"a call without a result defines its tool and records nothing", []string{callPart("c", "{}")}, "", "[tools.#.name,recordings]", `[["f"],[]]`},
		{"a missing schema is inferred and flagged", []string{exchange(`{"a":1,"b":[{"c":true}],"n":null}`, "1"), exchange(`{"a":"x"}`, "1")}, "", "tools.0.[schema_inferred,input_schema.properties]",
			`[true,{"a":{"type":["number","string"]},"b":{"type":"array","items":{"type":"object","properties":{"c":{"type":"boolean"}}}},"n":{}}]`},
		{"a tool that was offered and not called is served", nil, `,"tool_definitions":[{"name":"g","input_schema":{"type":"object"}},{"name":"g"}]`, "tools", `[{"name":"g","input_schema":{"type":"object"}}]`},
		{"a platform's prefix is taken off a witnessed tool", nil, `,"tool_definitions":[{"name":"shop.g"},{"name":"no_g"}],"witnessed_calls":[{"tool_name":"g","args":{},"result":1}]`, "tools.#.name", `["g","no_g"]`},
		{"two defined tools stay two", nil, `,"tool_definitions":[{"name":"shop.g"},{"name":"g"}],"witnessed_calls":[{"tool_name":"g","args":{},"result":1}]`, "tools.#.name", `["shop.g","g"]`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			files := imported(t, traceFile(t, envelopeWith(strings.Join(tt.parts, ","), tt.more)), interchange.ImportOptions{})
			if got := gjson.Get(files["fixture.universe.json"], tt.path+"|@ugly").Raw; got != tt.want {
				t.Errorf("got  %s\nwant %s", got, tt.want)
			}
		})
	}
}

func TestWhatAnImportSays(t *testing.T) {
	answer := traceFile(t, jsonList(asks("Q"), calls("c", "f", "{}"), returns("c", "1840"),
		says("1. Invoice INV-1042 for Acme Tools is **overdue**: $1,840.00 since 2026-03-01.")))
	for _, tt := range []struct {
		name, trace, file string
		want              []string
	}{
		{"messages without a response between them are one turn", "testdata/awkward/turns.wtin.json", "scenario_test.go", []string{`"One.\n\n" +`, `"Three.",`, `// "Bye.",`, `{Text: "Wait.", Calls:`}},
		{"what was changed is listed", "testdata/awkward/turns.wtin.json", "IMPORTED.md", []string{"joins 2 messages", "the agent went first", "ends on a user message", "**inferred**", "`sequence`"}},
		{"a missing prompt is left to do", "testdata/awkward/no-user.wtin.json", "IMPORTED.md", []string{"Write the `Prompt`"}},
		{"a call without a recording is named", traceFile(t, envelopeWith(callPart("c", "{}"), "")), "IMPORTED.md", []string{"the call f {} has no recording", "without a final answer"}},
		{"candidate facts are the agent's words", answer, "scorer_test.go", []string{"agent's words", `Stated("INV-1042"), // said by`, `Stated("Acme Tools")`, `Stated("overdue")`, `Stated("1,840.00"), // a tool's`, `Stated("2026-03-01")`}},
		{"a trace with calls needs tools", answer, "scenario_test.go", []string{"RequiresToolUse: true", `// MustCall: []string{"f"}`, "// scorers.NoDivergence()", `"origin:trace.json"`}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			text := imported(t, tt.trace, interchange.ImportOptions{})[tt.file]
			for _, want := range tt.want {
				if !strings.Contains(text, want) {
					t.Errorf("no %q in\n%s", want, text)
				}
			}
		})
	}
}

func TestNoFileHasWhatIsMasked(t *testing.T) {
	const key, password, known, address = "sk-fictional0000000000000001", "hunter2x", "plainwordsonly", "ann@example.com"
	t.Setenv("SHOP_TOKEN", known)
	all := strings.Join([]string{key, password, known, address}, " ")
	trace := traceFile(t, `{"windtunnel_interchange":1,"source":{"ref":"`+all+`"},"session":{"model":"`+all+`"},"tool_definitions":[{"name":"f","description":"`+all+`"}],"messages":[
		{"role":"system","parts":[{"type":"text","content":"`+all+`"}]},{"role":"user","parts":[{"type":"text","content":"`+all+`"}]},
		{"role":"assistant","parts":[`+callPart("c", `{"password":"`+password+`"}`)+","+responsePart("c", `{"`+address+`":"`+all+`"}`)+","+responsePart(address, "1")+`,{"type":"text","content":"`+all+` kept"}]}]}`)
	files := imported(t, trace, interchange.ImportOptions{Redact: []*regexp.Regexp{regexp.MustCompile(`\w+@example\.com`)}})
	for name, text := range files {
		for value := range strings.FieldsSeq(all) {
			if strings.Contains(text, value) {
				t.Errorf("%s has %s", name, value)
			}
		}
	}
	if !strings.Contains(files["scenario_test.go"], "[masked] kept") {
		t.Errorf("too much is masked:\n%s", files["scenario_test.go"])
	}
}

func TestImportingAgain(t *testing.T) {
	const text = "[\n" + `{"role":"user","content":"Q"}` + "\n]"
	write := func(name string) func(string) error {
		return func(dir string) error { return os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o600) }
	}
	remove := func(name string) func(string) error {
		return func(dir string) error { return os.Remove(filepath.Join(dir, name)) }
	}
	folder := func(dir string) error { return os.Mkdir(filepath.Join(dir, "IMPORTED.md"), 0o700) }
	type edits = []func(string) error
	type options = interchange.ImportOptions
	for _, tt := range []struct {
		name, trace string
		edits       edits
		o           options
		written     int
		refusal     string
	}{
		{"edits stay", text, edits{write("scenario_test.go"), remove("IMPORTED.md"), write("more_test.go")}, options{}, 0, ""},
		{"line ends and a byte-order mark make no other trace", "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), nil, options{}, 0, ""},
		{"a runtime is added alone", text, edits{write("scorer_test.go")}, options{Runtime: "example.com/agent"}, 1, ""},
		{"another trace is refused", jsonList(asks("R")), nil, options{}, 0, "a different trace"},
		{"more masking is refused, not skipped", text, nil, options{Redact: []*regexp.Regexp{regexp.MustCompile("Q")}}, 0, "--redact"},
		{"force overwrites", text, edits{write("scenario_test.go")}, options{Force: true}, 4, ""},
		{"a bad trace overwrites nothing", "{}", nil, options{Force: true}, 0, "not a known trace format"},
		{"one file that cannot be written stops all", text, edits{write("scenario_test.go"), remove("IMPORTED.md"), folder}, options{Force: true}, 0, "is a folder"},
		{"a runtime is an import path", text, nil, options{Runtime: `x"; func init() {}`}, 0, "not an import path"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			dir := t.TempDir()
			if _, err := interchange.Import(traceFile(t, text), dir, options{}); err != nil {
				t.Fatal(err)
			}
			for _, edit := range tt.edits {
				if err := edit(dir); err != nil {
					t.Fatal(err)
				}
			}
			want := filesIn(t, dir)
			done, err := interchange.Import(traceFile(t, tt.trace), dir, tt.o)
			if len(done.Files) != tt.written || (err == nil) != (tt.refusal == "") || err != nil && !strings.Contains(err.Error(), tt.refusal) {
				t.Errorf("wrote %v with error %v", done.Files, err)
			}
			got := filesIn(t, dir)
			for _, path := range done.Files {
				if name := filepath.Base(path); got[name] != "mine" {
					want[name] = got[name]
				} else {
					t.Errorf("%s was not written", name)
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("other files changed:\n%s", diff)
			}
		})
	}
}

func TestAVariableThatEqualsANameChangesNoImport(t *testing.T) {
	trace := traceFile(t, `{"windtunnel_interchange":1,"source":{"ref":"incident-412"},"session":{"model":"example-model"},
		"tool_definitions":[{"name":"order_find","input_schema":{"type":"object","properties":{"customer_id":{}},"required":["customer_id"]}}],"messages":[
		{"role":"user","parts":[{"type":"text","content":"Where is it?"}]},
		{"role":"assistant","parts":[{"type":"tool_call","id":"c","name":"order_find","arguments":{"customer_id":7}},`+responsePart("c", `"Here."`)+`,{"type":"text","content":"Here."}]}]}`)
	want := imported(t, trace, interchange.ImportOptions{})
	for _, value := range []string{"order_find", "customer_id", "properties"} {
		t.Run(value, func(t *testing.T) {
			t.Setenv("PARTITION_KEY", value)
			got := imported(t, trace, interchange.ImportOptions{})
			for _, name := range []string{"fixture.universe.json", "scenario_test.go", "scorer_test.go"} {
				if diff := cmp.Diff(want[name], got[name]); diff != "" {
					t.Errorf("%s (-without +with):\n%s", name, diff)
				}
			}
		})
	}
}
