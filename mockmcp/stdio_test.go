package mockmcp_test

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// overStdio runs a trial in which the agent starts the depot's entry of WT_MCP_STDIO_CONFIG with no
// other environment, writes input to it, and answers with all that it wrote. It also returns that command.
func overStdio(t *testing.T, input string) (trial windtunnel.Trial, start func() *exec.Cmd) {
	if _, err := exec.LookPath("cat"); err != nil {
		t.Skip("the file is read with cat")
	}
	agent := runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, request windtunnel.Request) (windtunnel.Reply, error) {
		reader, err := runtimes.CommandArgs([]string{"cat", "$WT_MCP_STDIO_CONFIG"}).Provision(ctx, setup)
		if err != nil {
			return windtunnel.Reply{}, err
		}
		defer reader.Close()
		config, err := reader.Send(ctx, request)
		entry := gjson.Get(config.Text, "mcpServers.depot")
		start = func() *exec.Cmd {
			cmd := exec.Command(entry.Get("command").Str, entry.Get("args.0").Str)
			cmd.Env, cmd.Dir, cmd.Stdin = []string{}, os.TempDir(), strings.NewReader(input)
			for name, value := range entry.Get("env").ForEach {
				cmd.Env = append(cmd.Env, name.Str+"="+value.Str)
			}
			return cmd
		}
		out, _ := start().Output()
		return windtunnel.Reply{Text: cmp.Or(string(out), "nothing")}, err
	})
	s := windtunnel.Scenario{Name: "stdio", Prompt: "Go.", Tools: []windtunnel.ToolServer{depot}, MustCall: []string{"echo"}}
	return testkit.Run(t, s, windtunnel.Options{Runtime: agent}).Trials[0], start
}

const handshake = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

func TestToolsOverStdio(t *testing.T) {
	trial, start := overStdio(t, handshake+`{"jsonrpc":"2.0","id":2,"method":"tools/list"}
{"jsonrpc":"2.0","id":"c","method":"tools/call","params":{"name":"echo","arguments":{"number":9007199254740993}}}
`)
	testkit.Expect(t, trial, windtunnel.Pass)
	// The client has closed its end by then, and still gets every answer.
	testkit.Holds(t, trial.Trace.Answer(), `"protocolVersion":"2024-11-05"`, `"name":"weigh"`, `{\"number\":9007199254740993}`)
	if lines := strings.Count(strings.TrimSpace(trial.Trace.Answer()), "\n") + 1; lines != 3 || len(trial.Trace.Witnessed) != 1 {
		t.Errorf("it wrote %d lines, and the calls are %v", lines, trial.Trace.Witnessed)
	}

	unset := start()
	unset.Env = []string{}
	if out, err := unset.CombinedOutput(); err == nil || !strings.Contains(string(out), "must pass on the env") {
		t.Errorf("without its variable it said %q, and ended with %v", out, err)
	}
}

func TestStdioHasTheLimitOfARequest(t *testing.T) {
	trial, _ := overStdio(t, handshake+`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"echo","arguments":{"number":1,"extra":"`+strings.Repeat("x", 5<<20)+"\"}}}\n")
	testkit.Expect(t, trial, windtunnel.Fail, "limit of 4 MiB")
}
