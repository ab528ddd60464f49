package mockmcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// callTool has a scripted agent call one tool, and prints what the server witnessed.
func callTool(server windtunnel.ToolServer, tool, args string) *windtunnel.Trace {
	s := windtunnel.Scenario{Name: "example", Prompt: "Go.", Tools: []windtunnel.ToolServer{server}, RequiresToolUse: true}
	agent := runtimes.Script(windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: tool, Args: json.RawMessage(args)}}}, windtunnel.Step{Text: "Done."})
	batch, err := windtunnel.Run(context.Background(), s, windtunnel.Options{Runtime: agent, Listen: mockmcp.Listen})
	if err != nil {
		log.Fatal(err)
	}
	trace := batch.Trials[0].Trace
	fmt.Println(trace.Witnessed[0])
	return trace
}

func ExampleNew() {
	type order struct {
		Item  string `json:"item"`
		Count int    `json:"count" jsonschema:"how many to take"`
	}
	depot := mockmcp.New("depot", func(s *mockmcp.Server) {
		stock := map[string]int{"rope": 10} // afresh for every trial
		mockmcp.Tool(s, "take", "Take items from stock.", func(_ context.Context, in order) (int, error) {
			if in.Count > stock[in.Item] {
				return 0, fmt.Errorf("only %d left", stock[in.Item])
			}
			stock[in.Item] -= in.Count
			return stock[in.Item], nil
		}, mockmcp.WithEffect(windtunnel.EffectInternalUpdate))
		s.Observe(func() any { return stock })
	})
	trace := callTool(depot, "take", `{"item":"rope","count":3}`)
	fmt.Printf("%s\n", trace.Observations["depot"])
	callTool(depot, "take", `{"item":"rope","count":11}`)
	// Output:
	// take {"item":"rope","count":3} -> 7
	// {"rope":7}
	// take {"item":"rope","count":11} -> error: "only 10 left"
}

func ExampleRawTool() {
	mirror := mockmcp.New("mirror", func(s *mockmcp.Server) {
		mockmcp.RawTool(s, "reflect", "Return the arguments.", `{"type":"object","required":["id"]}`,
			func(_ context.Context, args json.RawMessage) (json.RawMessage, error) { return args, nil })
	})
	callTool(mirror, "reflect", `{"id":9007199254740993}`)
	// Output: reflect {"id":9007199254740993} -> {"id":9007199254740993}
}

func ExampleMount() {
	newServer := func() *mcp.Server { // as in production
		server := mcp.NewServer(&mcp.Implementation{Name: "tides"}, nil)
		mcp.AddTool(server, &mcp.Tool{Name: "high_tide"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "06:40"}}}, nil, nil
		})
		return server
	}
	callTool(mockmcp.Mount("tides", newServer), "high_tide", "{}")
	// Output: high_tide {} -> "06:40"
}
