package mockmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/version"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// An upstream is a real MCP server whose tools are served under the witness.
type upstream struct {
	session *mcp.ClientSession
	tap     tap

	askedForInput atomic.Bool // during the current call
}

// openUpstream connects to a real server and returns its tools.
func openUpstream(ctx context.Context, t tap, o options) (windtunnel.Toolset, error) {
	u := &upstream{tap: t}
	var err error
	client := mcp.NewClient(&mcp.Implementation{Name: "windtunnel", Version: version.String()}, nil)
	client.AddReceivingMiddleware(u.noteInputRequests)
	if u.session, err = client.Connect(ctx, t.transport(), nil); err != nil {
		return windtunnel.Toolset{}, fmt.Errorf("connecting: %w", err)
	}
	tools, err := u.list(ctx)
	if err == nil {
		err = o.classify(tools)
	}
	if err != nil {
		return windtunnel.Toolset{}, errors.Join(err, u.session.Close())
	}
	check, _ := argumentCheck(tools) // the server checks what our validator cannot
	return windtunnel.Toolset{
		Tools: tools, Instructions: u.session.InitializeResult().Instructions,
		Check: check, Call: u.call, Close: u.session.Close,
	}, nil
}

func (u *upstream) list(ctx context.Context) ([]windtunnel.Tool, error) {
	var tools []windtunnel.Tool
	for def, err := range u.session.Tools(ctx, nil) {
		if err != nil {
			return nil, fmt.Errorf("listing tools: %w", err)
		}
		wire, err := exactjson.Marshal(def)
		if err != nil {
			return nil, fmt.Errorf("tool %q: %w", def.Name, err)
		}
		tool := windtunnel.Tool{
			Name: def.Name, Description: def.Description, Wire: wire,
			InputSchema: member(wire, "inputSchema"), ResultSchema: member(wire, "outputSchema"),
		}
		for _, sent := range gjson.GetBytes(u.tap.response().Result, "tools").Array() {
			if schema := sent.Get("inputSchema"); sent.Get("name").Str == def.Name && schema.IsObject() {
				tool.InputSchema = json.RawMessage(schema.Raw) // with its numbers and its order
			}
		}
		switch hints := def.Annotations; {
		case hints == nil:
		case hints.ReadOnlyHint:
			tool.Effect = windtunnel.EffectRead
		case hints.DestructiveHint != nil && *hints.DestructiveHint:
			tool.Effect = windtunnel.EffectDestructive
		}
		tools = append(tools, tool)
	}
	return tools, nil
}

func (u *upstream) call(ctx context.Context, tool string, args json.RawMessage) (windtunnel.ToolResult, error) {
	u.tap.forget()
	result, err := u.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if err := u.inputWanted(result, err); err != nil {
		return windtunnel.ToolResult{}, err
	}
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && refusal.Code != codeMockFault && u.tap.response().Error != nil {
		return windtunnel.ToolResult{Value: exactjson.String(refusal.Message), IsError: true, Rejected: refusal.Code == jsonrpc.CodeInvalidParams}, nil
	}
	if err != nil {
		return windtunnel.ToolResult{}, err
	}
	wire := u.tap.response().Result
	if wire == nil {
		return windtunnel.ToolResult{}, errors.New("the server's response could not be read")
	}
	return windtunnel.ToolResult{Value: valueOf(result, wire), IsError: result.IsError, Wire: wire}, nil
}

// valueOf returns what a model would read of a result: its text, as JSON where
// that is what it holds, or else its structured or other content.
func valueOf(result *mcp.CallToolResult, wire json.RawMessage) json.RawMessage {
	var texts []string
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	text, structured := strings.Join(texts, "\n"), member(wire, "structuredContent")
	switch {
	case len(texts) == 0 && structured != nil:
		return structured
	case len(texts) < len(result.Content):
		return member(wire, "content")
	case (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && json.Valid([]byte(text)):
		return json.RawMessage(text)
	}
	return exactjson.String(text)
}

// member returns a member of a JSON object, or nil.
func member(object json.RawMessage, name string) json.RawMessage {
	if v := gjson.GetBytes(object, name); v.Exists() && v.Type != gjson.Null {
		return json.RawMessage(v.Raw)
	}
	return nil
}
