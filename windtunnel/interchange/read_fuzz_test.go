package interchange

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/windtunnel/windtunnel/internal/textfile"
)

// The targets call readText, as Read does, because a file for each input would
// slow them a hundredfold.

func FuzzEnvelope(f *testing.F) {
	f.Add(`{"windtunnel_interchange":1,"session":{"model":"m"},"messages":[],"witnessed_calls":[{"tool_name":"f","args":{},"result":null,"is_error":true}]}`)
	fuzzReader(f, "*.wtin.json")
}

func FuzzFormats(f *testing.F) {
	f.Add(`[{"span_id":"a","trace_id":"t","parent_id":"b","attributes":{"tool.name":"f","input.value":"{'a': None}"}},{"span_id":"b","trace_id":"t","attributes":{"input.value":"Q"}}]`)
	fuzzReader(f, "*")
}

// fuzzReader holds that whatever is read can be written, and then reads the same.
func fuzzReader(f *testing.F, seeds string) {
	paths, _ := filepath.Glob(filepath.Join("testdata", "formats", seeds))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || textfile.TooDeep(text) {
			return
		}
		e, faults := readText(text, ReadOptions{Conversation: "1"})
		for _, fault := range faults {
			if !strings.HasPrefix(fault.Path, "$") || fault.Message == "" {
				t.Fatalf("fault without a path or a message: %q", fault)
			}
		}
		if len(faults) > 0 {
			return
		}
		var first, second bytes.Buffer
		if err := e.Write(&first); err != nil {
			t.Fatal(err)
		}
		again, faults := readText(first.String(), ReadOptions{})
		if len(faults) > 0 {
			t.Fatalf("wrote an envelope with faults %v:\n%s", faults, &first)
		}
		if err := again.Write(&second); err != nil || first.String() != second.String() {
			t.Fatalf("read back differently (%v):\n%s\n%s", err, &first, &second)
		}
		if len(e.Lint()) != len(again.Lint()) || len(e.Transcript().Calls()) != len(again.Transcript().Calls()) {
			t.Fatalf("warnings or calls differ after writing:\n%s", &first)
		}
	})
}
