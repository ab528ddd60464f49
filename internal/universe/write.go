package universe

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// Save writes u to path, whole or not at all. It refuses a universe without
// recordings, which would only replace a useful file.
func (u *Universe) Save(path string) error {
	if len(u.Recordings) == 0 {
		return errors.New("the trace has no call that a tool answered, so there is nothing to freeze")
	}
	return disk.WriteAll(filepath.Dir(path), []string{filepath.Base(path)}, func(_ string, w io.Writer) error { return u.Write(w) })
}

// Write writes u as a file. Each recording's arguments and result get a line,
// so that a diff shows which of them changed.
func (u *Universe) Write(w io.Writer) error {
	type matching struct {
		OnMiss  Policy              `json:"on_miss"`
		PerTool map[string]Policy   `json:"per_tool_on_miss"`
		Keys    map[string][]string `json:"arg_keys"`
	}
	m := matching{u.PolicyFor(Tool{}), map[string]Policy{}, map[string][]string{}}
	names := map[string]json.RawMessage{}
	for _, t := range u.Tools {
		names[t.Name] = exactjson.String(t.Name)
		if t.OnMiss != "" {
			m.PerTool[t.Name] = t.OnMiss
		}
		if len(t.Keys) > 0 {
			m.Keys[t.Name] = t.Keys
		}
	}
	out := bufio.NewWriterSize(w, 64<<10)
	fmt.Fprintf(out, "{\n  %q: 1,\n", VersionField)
	if u.Stamp != "" {
		fmt.Fprintf(out, "  \"imported_from\": %s,\n", exactjson.String(u.Stamp))
	}
	if u.Instructions != "" {
		fmt.Fprintf(out, "  \"instructions\": %s,\n", exactjson.String(u.Instructions))
	}
	if err := writeMember(out, "matching", m); err != nil {
		return err
	}
	if err := writeMember(out, "tools", append([]Tool{}, u.Tools...)); err != nil {
		return err
	}
	line, end := []byte(`  "recordings": [`), "]\n}\n"
	for i, r := range u.Recordings {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(append(line, "\n    {\n      \"tool_name\": "...), names[r.Tool]...)
		line = exactjson.AppendCompact(append(line, ",\n      \"args\": "...), r.Args)
		line = exactjson.AppendCompact(append(line, ",\n      \"result\": "...), r.Result)
		if r.IsError != nil {
			line = fmt.Append(line, ",\n      \"is_error\": ", *r.IsError)
		}
		line = append(line, "\n    }"...)
		if _, err := out.Write(line); err != nil {
			return err
		}
		line, end = line[:0], "\n  ]\n}\n"
	}
	fmt.Fprintf(out, "%s%s", line, end)
	return out.Flush()
}

func writeMember(w io.Writer, name string, v any) error {
	raw, err := exactjson.Marshal(v)
	if err == nil {
		_, err = fmt.Fprintf(w, "  %q: %s,\n", name, exactjson.Indent(raw, "  "))
	}
	return err
}
