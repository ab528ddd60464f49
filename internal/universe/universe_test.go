package universe_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/jsonview"
	"github.com/windtunnel/windtunnel/internal/universe"
)

// sample is never edited: every later release must open it.
const sample = "testdata/v1.universe.json"

var sameJSON = cmp.Comparer(func(a, b json.RawMessage) bool { return exactjson.Equal(a, b) })

func parse(text string) (*universe.Universe, []jsonview.Fault) {
	docs, _ := jsonview.Documents(text)
	return universe.Parse(docs)
}

func TestVersion1StillOpens(t *testing.T) {
	got, err := universe.Load(sample)
	if err != nil {
		t.Fatal(err)
	}
	object := []byte(`{"type":"object"}`)
	want := &universe.Universe{
		OnMiss: universe.Empty,
		Tools: []universe.Tool{
			{Name: "invoice_lookup", Description: "Look up an invoice.", Effect: "read", InputSchema: object, ResultSchema: object, Keys: []string{"id"}},
			{Name: "job_status", InputSchema: object, Inferred: true, Mode: universe.Sequence, OnMiss: universe.Nearest},
		},
		Recordings: []universe.Recording{
			{Tool: "invoice_lookup", Args: []byte(`{"id":"INV-1042","full":true}`), Result: []byte(`{"ledger":9007199254740993}`)},
			{Tool: "job_status", Args: []byte("{}"), Result: []byte(`"running"`)},
			{Tool: "job_status", Args: []byte("{}"), Result: []byte(`"failed"`), IsError: new(true)},
		},
	}
	if diff := cmp.Diff(want, got, sameJSON); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// This sample, which is never edited either, has instructions and an idempotent tool.
func TestAFrozenUniverseOpensWhole(t *testing.T) {
	const frozen = "testdata/v1_instructions.universe.json"
	want, err := os.ReadFile(frozen)
	if err != nil {
		t.Fatal(err)
	}
	u, err := universe.Load(frozen)
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	if err := u.Write(&got); err != nil || !exactjson.Equal([]byte(got.String()), want) {
		t.Errorf("something was lost (%v):\n%s", err, &got)
	}
}

func TestFaultsAndWarningsHaveTheirPaths(t *testing.T) {
	const head = `{"windtunnel_universe":1,"tools":[{"name":"f","input_schema":{}}],`
	for _, tt := range []struct{ name, text, want string }{
		{"a universe is an object", "[]", "$"},
		{"what is required is named", "{}", "$.windtunnel_universe $.tools $.recordings"},
		{"of another version nothing else is said", `{"windtunnel_universe":2}`, "$.windtunnel_universe"},
		{"a tool has a schema, a known mode and its own name", `{"windtunnel_universe":1,"recordings":[],"tools":[{"name":"f","mode":"once"},{"name":"f","input_schema":{}}]}`, "$.tools[0].input_schema $.tools[0].mode $.tools[1].name"},
		{"a recording is whole, and of a defined tool", head + `"recordings":[{"tool_name":"g","args":"{}","is_error":1}]}`, "$.recordings[0].args $.recordings[0].result $.recordings[0].is_error $.recordings[0].tool_name"},
		{"matching names defined tools and known values", head + `"recordings":[],"matching":{"on_miss":"skip","per_tool_on_miss":{"a b":"empty"},"arg_keys":{"f":{"keys":[1]}},"modes":{"f":7}}}`,
			`$.matching.on_miss $.matching.per_tool_on_miss["a b"] $.matching.arg_keys.f.keys $.matching.modes.f`},
		{"a recording that is never served gets a warning", head + `"recordings":[{"tool_name":"f","args":{},"result":1},{"tool_name":"f","args":{},"result":2}]}`, "WARN $.recordings[1]"},
		{"so do keys that match nothing, and a credential", head + `"recordings":[{"tool_name":"f","args":{"password":"hunter2x"},"result":1}],"matching":{"arg_keys":{"f":["id"]}}}`, "WARN $.matching.arg_keys.f $.recordings[0].args"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var got []string
			u, faults := parse(tt.text)
			if len(faults) == 0 {
				got, faults = []string{"WARN"}, u.Lint()
			}
			for _, f := range faults {
				got = append(got, f.Path)
			}
			if strings.Join(got, " ") != tt.want {
				t.Errorf("got %v, want %s", faults, tt.want)
			}
		})
	}
}

// FuzzUniverse holds that whatever is read is written as the same, and that a
// universe built from its recordings answers each of them, in order, as recorded.
func FuzzUniverse(f *testing.F) {
	seed, err := os.ReadFile(sample)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(seed))
	f.Add(`{"windtunnel_universe":1,"tools":[{"name":"f","input_schema":{}}],"recordings":[{"tool_name":"f","args":{"a":1e0},"result":{"error":1}},{"tool_name":"f","args":{"a":1},"result":"\ud800 \\"}],"matching":{"arg_keys":{"f":{"keys":["a"],"mode":"sequence"}},"modes":{"f":"stateless"}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || disk.TooDeep(text) {
			return
		}
		u, faults := parse(text)
		if len(faults) > 0 {
			return
		}
		u.Lint()
		var written bytes.Buffer
		if err := u.Write(&written); err != nil {
			t.Fatal(err)
		}
		again, faults := parse(written.String())
		u.OnMiss = u.PolicyFor(universe.Tool{})
		if diff := cmp.Diff(u, again, sameJSON); len(faults) > 0 || diff != "" {
			t.Fatalf("read back with faults %v:\n%s", faults, diff)
		}
		built := universe.Build(nil, u.Recordings)
		replay := universe.NewIndex(built).Replay()
		for _, r := range u.Recordings {
			if i, ok := replay.Match(r.Tool, r.Args); !ok || !exactjson.Equal(built.Recordings[i].Result, r.Result) || built.Recordings[i].Failed() != r.Failed() {
				t.Fatalf("%s %s is not answered with %s", r.Tool, r.Args, r.Result)
			}
		}
	})
}
