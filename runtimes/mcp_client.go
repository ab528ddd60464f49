package runtimes

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// An mcpClient reaches tools over MCP's streamable HTTP.
type mcpClient struct {
	sessions  []*mcp.ClientSession
	owner     map[string]*mcp.ClientSession // by tool name
	transport http.Transport
}

// connect opens a session with each endpoint, and returns the tools of all.
func (c *mcpClient) connect(ctx context.Context, endpoints []windtunnel.Endpoint) ([]windtunnel.Tool, error) {
	c.owner, c.transport.IdleConnTimeout = map[string]*mcp.ClientSession{}, time.Minute
	client := mcp.NewClient(&mcp.Implementation{Name: "windtunnel", Version: "1"}, nil)
	var all []windtunnel.Tool
	for _, endpoint := range endpoints {
		session, err := client.Connect(ctx, &mcp.StreamableClientTransport{
			Endpoint: endpoint.URL, HTTPClient: &http.Client{Transport: bodyTap{&c.transport}},
			MaxRetries: -1, DisableStandaloneSSE: true, MaxEventSize: wire.MaxBody,
		}, nil)
		if err != nil {
			return nil, fmt.Errorf("connecting to the tools at %s: %w", endpoint.URL, err)
		}
		c.sessions = append(c.sessions, session)
		tools, err := listTools(ctx, session)
		if err != nil {
			return nil, fmt.Errorf("listing the tools at %s: %w", endpoint.URL, err)
		}
		for _, tool := range tools {
			all, c.owner[tool.Name] = append(all, tool), session
		}
	}
	return all, nil
}

// listTools takes the schemas from the bytes on the wire. The SDK decodes them
// into maps, which rounds large numbers and loses the order of the arguments.
func listTools(ctx context.Context, session *mcp.ClientSession) (tools []windtunnel.Tool, err error) {
	for cursor := ""; ; {
		var body []byte
		page, err := session.ListTools(context.WithValue(ctx, bodyTapKey{}, &body), &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return nil, err
		}
		if events := wire.ParseEvents(body); len(events) > 0 {
			body = events[len(events)-1].Data
		}
		tools = append(tools, wire.MCPTools(gjson.GetBytes(body, "result.tools"))...)
		if cursor = page.NextCursor; cursor == "" {
			return tools, nil
		}
	}
}

// A bodyTap copies a response's body to where the request's context says.
type bodyTap struct{ next http.RoundTripper }

type bodyTapKey struct{}

func (t bodyTap) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	tap, _ := request.Context().Value(bodyTapKey{}).(*[]byte)
	if err != nil || tap == nil || response.StatusCode != http.StatusOK {
		return response, err
	}
	defer response.Body.Close()
	if *tap, err = wire.ReadBody(response.Body); err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(*tap))
	return response, nil
}

// call is [windtunnel.DirectTools.Call] over HTTP. The first server answers for an unknown tool.
func (c *mcpClient) call(ctx context.Context, call windtunnel.ToolCall) (windtunnel.Message, error) {
	session := cmp.Or(c.owner[call.Name], c.sessions[0])
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: call.Name, Arguments: call.Args})
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && concernsCall(refusal.Code) {
		return windtunnel.Message{Role: "tool", ToolCallID: call.ID, Content: refusal.Message, IsError: true}, nil
	}
	if err != nil {
		return windtunnel.Message{}, err
	}
	content, err := json.Marshal(result.Content)
	return windtunnel.Message{Role: "tool", ToolCallID: call.ID, Content: wire.MCPText(content), IsError: result.IsError}, err
}

// concernsCall reports whether an error code is a server's refusal of one call.
// The other codes are those that JSON-RPC reserves for a broken exchange, which
// the SDK also gives its transport errors.
func concernsCall(code int64) bool {
	return code == jsonrpc.CodeInvalidParams || code == jsonrpc.CodeMethodNotFound || code < -32768 || code > -32000
}

func (c *mcpClient) close() error {
	var errs []error
	for _, session := range c.sessions {
		errs = append(errs, session.Close())
	}
	c.transport.CloseIdleConnections()
	return errors.Join(errs...)
}
