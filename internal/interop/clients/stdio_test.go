package clients

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
)

func TestStdioClients(t *testing.T) {
	setUp(t)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("TEST_BINARY", self)
	s := asks(mockDepot("parcel_track"), []string{"Find parcel 7 and parcel 8, and then parcel 7 again."}, "delayed", "delivered")
	s = perturbed(s, perturb.ToolError("parcel_track", perturb.OnCalls(3), perturb.Text("scanner jammed")))
	for _, client := range []struct{ name, line string }{
		{"python_mcp_sdk", python + "python/on_mcp_sdk.py stdio"},
		{"langchain", langchain + "langchain/on_langchain.py stdio"},
		{"typescript_mcp_sdk", node + "on_mcp_sdk.ts current stdio"},
		{"typescript_mcp_sdk_v1", node + "on_mcp_sdk.ts v1 stdio"},
		{"go_mcp_sdk", `"$TEST_BINARY" ` + goAgentArgument},
	} {
		t.Run(client.name+"/two calls in a step, and then a tool fault", func(t *testing.T) {
			startModel(t)
			// The agent loses the address for HTTP, so that only stdio can lead it to the tools.
			trace := passes(t, "WT_MCP_URL=unused: "+client.line, s, mockmodel.PassThrough(), 3)
			testkit.Holds(t, trace.Answer(), "scanner jammed")
		})
	}
}

// goAgentArgument makes the test binary an agent.
const goAgentArgument = "go-agent"

func TestMain(m *testing.M) {
	if !slices.Equal(os.Args[1:], []string{goAgentArgument}) {
		os.Exit(m.Run())
	}
	if err := runGoAgent(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runGoAgent answers one turn with the tools of a server that the official Go SDK starts as a command.
func runGoAgent(ctx context.Context) error {
	question, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	session, err := connectOverStdio(ctx)
	if err != nil {
		return err
	}
	request := windtunnel.ModelRequest{Messages: []windtunnel.Message{{Role: "user", Content: string(question)}}}
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return err
		}
		schema, _ := json.Marshal(tool.InputSchema) // it came as JSON
		request.Tools = append(request.Tools, windtunnel.Tool{Name: tool.Name, Description: tool.Description, InputSchema: schema})
	}
	model := runtimes.OpenAIModel(windtunnel.Config{Model: "loopback"})
	for {
		step, err := model(ctx, request)
		if err != nil {
			return err
		}
		if len(step.Calls) == 0 {
			fmt.Println(step.Text)
			return session.Close() // which fails unless the server ends cleanly
		}
		request.Messages = append(request.Messages, windtunnel.Message{Role: "assistant", Content: step.Text, ToolCalls: step.Calls})
		for _, call := range step.Calls {
			result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: call.Name, Arguments: call.Args})
			if err != nil {
				return err
			}
			shown := windtunnel.Message{Role: "tool", ToolCallID: call.ID, IsError: result.IsError}
			for _, part := range result.Content {
				if text, ok := part.(*mcp.TextContent); ok {
					shown.Content += text.Text
				}
			}
			request.Messages = append(request.Messages, shown)
		}
	}
}

func connectOverStdio(ctx context.Context) (*mcp.ClientSession, error) {
	data, err := os.ReadFile(os.Getenv("WT_MCP_STDIO_CONFIG"))
	if err != nil {
		return nil, err
	}
	var config struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		}
	}
	if err := json.Unmarshal(data, &config); err != nil {
		return nil, err
	}
	entry := config.MCPServers["depot"]
	server := exec.CommandContext(ctx, entry.Command, entry.Args...)
	server.Env = os.Environ()
	for name, value := range entry.Env {
		server.Env = append(server.Env, name+"="+value)
	}
	return mcp.NewClient(&mcp.Implementation{Name: "depot", Version: "1"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
}
