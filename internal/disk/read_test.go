package disk_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/disk"
)

func TestReadJSON(t *testing.T) {
	nested := func(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }
	brackets := `"\"` + strings.Repeat("[", 300) + `"`
	for _, tt := range []struct{ name, content, want, refusal string }{
		{name: "a UTF-8 mark is dropped", content: "\ufeff\"é\"", want: `"é"`},
		{name: "UTF-16 LE is decoded", content: "\xff\xfe\"\x00\xe9\x00\"\x00", want: `"é"`},
		{name: "UTF-16 BE is decoded", content: "\xfe\xff\x00\"\x00\xe9\x00\"", want: `"é"`},
		{name: "another encoding is refused, not garbled", content: "\"\xe9\"", refusal: "save it as UTF-8"},
		{name: "200 levels are read", content: nested(200), want: nested(200)},
		{name: "201 levels are not", content: nested(201), refusal: "limit of 200 levels"},
		{name: "brackets in a string are no levels", content: brackets, want: brackets},
		{name: "stray closing brackets buy no levels", content: "]]]" + nested(201), refusal: "limit of 200 levels"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "in.json")
			if err := os.WriteFile(path, []byte(tt.content), 0o600); err != nil {
				t.Fatal(err)
			}
			got, err := disk.ReadJSON(path)
			if got != tt.want || (err != nil) != (tt.refusal != "") || err != nil && (!strings.Contains(err.Error(), tt.refusal) || !strings.Contains(err.Error(), path)) {
				t.Errorf("got %q, %v; want %q, %q", got, err, tt.want, tt.refusal)
			}
		})
	}
}

func TestFileOverTheLimitIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "big.json")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, disk.MaxSize+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := disk.ReadText(path); err == nil || !strings.Contains(err.Error(), path+": file is larger than the limit of 512 MB") {
		t.Errorf("got %v", err)
	}
}

func TestMissingFileCanBeToldApart(t *testing.T) {
	if _, err := disk.ReadText(filepath.Join(t.TempDir(), "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
