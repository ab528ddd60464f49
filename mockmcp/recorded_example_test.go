package mockmcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func ExampleRecorded() {
	ctx := context.Background()
	files, err := mockmcp.Recorded("testdata/filesystem.universe.json").Open(ctx)
	if err != nil {
		log.Fatal(err)
	}
	for _, args := range []string{`{"path":"."}`, `{"path":"archive"}`} {
		result, _ := files.Call(ctx, "list_directory", json.RawMessage(args))
		fmt.Printf("%s, diverged: %t\n", result.Value, result.Divergence != nil)
	}
	// Output:
	// "[FILE] rota.txt", diverged: false
	// {"error":"no_recorded_result","tool":"list_directory","args":{"path":"archive"}}, diverged: true
}

func ExampleCommand() {
	files := mockmcp.Command("files", "npx -y @modelcontextprotocol/server-filesystem .", mockmcp.WithDir("testdata"))
	fmt.Println(files.Name()) // nothing starts until a scenario runs
	// Output: files
}

// One trial runs against a real server, and later ones against its recording.
func ExampleFreeze() {
	live := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return ledgerServer() }, nil))
	defer live.Close()
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "ledger.universe.json")

	run := func(tools windtunnel.ToolServer) *windtunnel.Trace {
		scripted := runtimes.Script(windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: "count"}}}, windtunnel.Step{Text: "One."})
		s := windtunnel.Scenario{Name: "count", Prompt: "Count.", Tools: []windtunnel.ToolServer{tools}, MustCall: []string{"count"}}
		batch, err := windtunnel.Run(context.Background(), s, windtunnel.Options{Runtime: scripted, Listen: mockmcp.Listen})
		if err != nil {
			panic(err)
		}
		return batch.Trials[0].Trace
	}
	if err := mockmcp.Freeze(path, run(mockmcp.Remote("ledger", live.URL))); err != nil {
		panic(err)
	}
	fmt.Println(run(mockmcp.Recorded(path)).Calls("count")[0])
	// Output: count {} -> "1"
}
