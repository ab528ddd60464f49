package mockmcp_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const filesystemUniverse = "testdata/filesystem.universe.json"

var filesystemCalls = []windtunnel.ToolCall{
	call("list_directory", `{"path":"."}`),
	call("read_text_file", `{"path":"rota.txt"}`),
	call("write_file", `{"path":"rota.txt","content":"Monday: closed\n"}`),
	call("read_text_file", `{"path":"rota.txt"}`),
	call("read_text_file", `{"path":"absent.txt"}`),
}

func wantFilesystemResults(t *testing.T, trace *windtunnel.Trace, folder string) {
	t.Helper()
	want := []string{
		"[FILE] rota.txt", "Monday: north gate\n", "Successfully wrote to rota.txt", "Monday: closed\n",
		"ENOENT: no such file or directory, open '" + folder + "/absent.txt' error",
	}
	if diff := cmp.Diff(want, outcomes(trace)); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", trace.Broken, diff)
	}
}

func TestTheFilesystemServerReplays(t *testing.T) {
	trace := play(t, serving(mockmcp.Recorded(filesystemUniverse)), 1, filesystemCalls...).Trials[0].Trace
	wantFilesystemResults(t, trace, "[masked]")
	if read, write := trace.Witnessed[1].Effect, trace.Witnessed[2].Effect; read != windtunnel.EffectRead || write != windtunnel.EffectDestructive {
		t.Errorf("the effects are %q and %q", read, write)
	}
}

// To record the universe again:
//
//	RECORD_FILESYSTEM='npx -y @modelcontextprotocol/server-filesystem' go test ./mockmcp -run Filesystem
func TestRecordTheFilesystemServer(t *testing.T) {
	line := strings.TrimSpace(os.Getenv("RECORD_FILESYSTEM"))
	if line == "" {
		t.Skip("RECORD_FILESYSTEM does not name the server's command")
	}
	folder, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, "rota.txt"), []byte("Monday: north gate\n"), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	trace := play(t, serving(mockmcp.Command("filesystem", line+" .", mockmcp.WithDir(folder))), 1, filesystemCalls...).Trials[0].Trace
	wantFilesystemResults(t, trace, folder)
	if err := mockmcp.Freeze(filesystemUniverse, trace, regexp.MustCompile(regexp.QuoteMeta(folder))); err != nil {
		t.Fatal(err)
	}
}
