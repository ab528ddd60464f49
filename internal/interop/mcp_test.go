package interop

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// useTools says what mcp-go makes of a list, a good call, a bad one, and one of an unknown tool.
func useTools(ctx context.Context, url, version string) (string, error) {
	link, err := transport.NewStreamableHTTP(url)
	if err != nil {
		return "", err
	}
	c := client.NewClient(link, client.WithProtocolVersion(version))
	defer c.Close()
	if err := c.Start(ctx); err != nil {
		return "", err
	}
	hello, err := c.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{ProtocolVersion: version, ClientInfo: mcp.Implementation{Name: "interop", Version: "1"}}})
	if err != nil {
		return "", err
	}
	list, err := c.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return "", err
	}
	said := fmt.Sprintf("protocol %s, %d tools, requiring %v\n", hello.ProtocolVersion, len(list.Tools), list.Tools[0].InputSchema.Required)
	for _, call := range [][2]string{{"parcel_track", largeID}, {"parcel_track", `{"id":"7"}`}, {"wave", "{}"}} {
		result, err := c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: call[0], Arguments: json.RawMessage(call[1])}})
		if err != nil {
			said += fmt.Sprintf("%s was refused\n", call[0])
		} else {
			said += fmt.Sprintf("error=%v %s\n", result.IsError, mcp.GetTextFromContent(result.Content[0]))
		}
	}
	return said, nil
}

func TestMCPGoDrivesTheMocks(t *testing.T) {
	for _, version := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			agent := runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
				said, err := useTools(ctx, setup.Tools[0].URL, version)
				return windtunnel.Reply{Text: said}, err
			})
			trial := testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: agent}).Trials[0]
			testkit.Expect(t, trial, windtunnel.Pass)
			testkit.Holds(t, trial.Trace.Answer(),
				"protocol "+version+", 2 tools, requiring [id]", `error=false {"id":9007199254740993,"status":"delayed"}`, "error=true", "wave was refused")
			if calls := trial.Trace.Witnessed; len(calls) != 3 || string(calls[0].Args) != largeID || calls[0].Rejected || !calls[1].Rejected || !calls[2].Rejected {
				t.Errorf("the server witnessed %+v", calls)
			}
		})
	}
}
