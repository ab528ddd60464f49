package mockmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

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
	tap     *tap
}

// front connects to a real server and returns its tools.
func front(ctx context.Context, transport mcp.Transport, o options) (windtunnel.Toolset, error) {
	u := &upstream{tap: &tap{transport: transport}}
	var err error
	client := mcp.NewClient(&mcp.Implementation{Name: "windtunnel", Version: version.String()}, nil)
	if u.session, err = client.Connect(ctx, u.tap, nil); err != nil {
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
	return windtunnel.Toolset{Tools: tools, Check: check, Call: u.call, Close: u.session.Close}, nil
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
	result, err := u.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && refusal.Code != codeMockFault && u.tap.refused() {
		return windtunnel.ToolResult{Value: exactjson.String(refusal.Message), IsError: true, Rejected: refusal.Code == jsonrpc.CodeInvalidParams}, nil
	}
	if err != nil {
		return windtunnel.ToolResult{}, err
	}
	wire := u.tap.result()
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

// A tap keeps the response to the latest call as it came, because the SDK's
// client rounds the large integers in it.
type tap struct {
	transport mcp.Transport
	mcp.Connection

	mu       sync.Mutex
	awaited  jsonrpc.ID
	response jsonrpc.Response
}

func (t *tap) Connect(ctx context.Context) (mcp.Connection, error) {
	var err error
	t.Connection, err = t.transport.Connect(ctx)
	return t, err
}

func (t *tap) Write(ctx context.Context, msg jsonrpc.Message) error {
	if req, ok := msg.(*jsonrpc.Request); ok && req.Method == "tools/call" {
		t.mu.Lock()
		t.awaited, t.response = req.ID, jsonrpc.Response{}
		t.mu.Unlock()
	}
	return t.Connection.Write(ctx, msg)
}

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	msg, err := t.Connection.Read(ctx)
	t.mu.Lock()
	defer t.mu.Unlock()
	if resp, ok := msg.(*jsonrpc.Response); ok && resp.ID == t.awaited {
		t.response = *resp
	}
	return msg, err
}

func (t *tap) result() json.RawMessage {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.response.Result
}

// refused tells an error that the server sent from one of the connection.
func (t *tap) refused() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.response.Error != nil
}
