package interchange_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel/interchange"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// formatSamples returns one conversation as each format tells it.
func formatSamples(t testing.TB) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("testdata/formats/*")
	if len(paths) == 0 {
		t.Fatal("no samples")
	}
	samples := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		samples[filepath.Base(path)] = string(data)
	}
	return samples
}

func traceFile(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "trace.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// story tells a transcript in one line: "user: …", then each step's text and
// its calls as name{args}=result, with ! for an error.
func story(e *interchange.Envelope) string {
	plain := func(text string) string {
		if canonical, err := exactjson.Canonical([]byte(text)); err == nil {
			return string(canonical)
		}
		return text
	}
	var events []string
	for _, turn := range e.Transcript().Turns {
		if turn.User != "" {
			events = append(events, "user: "+turn.User)
		}
		for _, step := range turn.Steps {
			words := strings.Fields(step.Text)
			for _, c := range step.Calls {
				word := c.Name + plain(string(c.Args))
				if c.Result != nil {
					word += "=" + plain(exactjson.Text(c.Result))
				}
				if c.IsError != nil && *c.IsError {
					word += "!"
				}
				words = append(words, word)
			}
			events = append(events, strings.Join(words, " "))
		}
	}
	return strings.Join(events, " | ")
}

func written(t testing.TB, e *interchange.Envelope) string {
	t.Helper()
	var out bytes.Buffer
	if err := e.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEveryFormatTellsTheSameConversation(t *testing.T) {
	want := []string{
		"example-model-1",
		"You answer billing questions.",
		`user: Where does invoice INV-1042 stand? | invoice_lookup{"invoice_id":"INV-1042"}={"ledger":9007199254740993,"status":"overdue"} | Invoice INV-1042 is overdue.`,
		`invoice_lookup: Look up an invoice. {"properties":{"invoice_id":{"type":"string"}},"type":"object"}`,
	}
	for name, sample := range formatSamples(t) {
		t.Run(name, func(t *testing.T) {
			e := mustRead(t, traceFile(t, sample))
			got := []string{e.Session.Model, e.Transcript().System, story(e)}
			for _, d := range e.ToolDefinitions {
				schema, _ := exactjson.Canonical(d.InputSchema)
				got = append(got, fmt.Sprintf("%s: %s %s", d.Name, d.Description, schema))
			}
			for _, warning := range e.Lint() {
				got = append(got, warning.String())
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestHowAFileWasSavedMakesNoDifference(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		}
	}
	for how, save := range map[string]func(string) string{
		"byte-order mark": func(s string) string { return "\ufeff" + s },
		"CRLF":            strings.NewReplacer("\n", "\r\n").Replace,
		"blank lines":     func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "\n \n") },
		"UTF-16 LE":       utf16(unicode.LittleEndian),
		"UTF-16 BE":       utf16(unicode.BigEndian),
		"converted first": func(s string) string { return written(t, mustRead(t, traceFile(t, s))) },
	} {
		for name, sample := range formatSamples(t) {
			want, got := written(t, mustRead(t, traceFile(t, sample))), written(t, mustRead(t, traceFile(t, save(sample))))
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", name, how, diff)
			}
		}
	}
}

// The importer reads the store's files with a parser of its own, so a change to one must reach the other.
func TestSavedRunReadsAsTheStoreWroteIt(t *testing.T) {
	for _, path := range testkit.SaveRuns(t, t.TempDir(), testkit.Batch{Trials: "PF", Text: "Thanks."}) {
		run, err := store.LoadTrace(path)
		if err != nil {
			t.Fatal(err)
		}
		e := mustRead(t, path)
		want := []any{run.RunID, run.UserTurns(), run.Answer(), len(run.Tools)}
		got := []any{e.Source.Ref, e.Transcript().UserTurns(), e.Transcript().Answer(), len(e.ToolDefinitions)}
		for _, c := range run.Witnessed {
			want = append(want, c.Tool, string(c.Args), string(c.Result), &c.IsError)
		}
		for _, c := range e.WitnessedCalls {
			got = append(got, c.ToolName, string(exactjson.AppendCompact(nil, c.Args)), string(c.Result), c.IsError)
		}
		for _, c := range run.Attempts("") {
			want = append(want, c.Tool, string(c.Result))
		}
		for _, c := range e.Transcript().Calls() {
			got = append(got, c.Name, string(c.Result))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-store +importer):\n%s", path, diff)
		}
	}
}

func TestSavedRunKeepsWhatItsServersAccepted(t *testing.T) {
	e := mustRead(t, "testdata/formats/saved-run.json")
	if len(e.WitnessedCalls) != 1 || e.WitnessedCalls[0].ToolName != "invoice_lookup" || e.Source.Ref != "3f9a1c2e" {
		t.Errorf("witnessed calls %+v, ref %q", e.WitnessedCalls, e.Source.Ref)
	}
}
