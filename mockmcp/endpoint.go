package mockmcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/version"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// allToolsName names the endpoint that has every server's tools.
const allToolsName = "windtunnel"

// An endpoint speaks MCP for one server of a witness, or for all of them.
type endpoint struct {
	witness *windtunnel.Witness
	server  string
}

// handler is stateless: only that mode speaks every protocol version, and it
// leaves no session that could outlive a trial.
func (e endpoint) handler() http.Handler {
	server := mcp.NewServer(
		&mcp.Implementation{Name: cmp.Or(e.server, allToolsName), Version: version.String()},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}},
	)
	server.AddReceivingMiddleware(e.intercept)
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, PropagateRequestCancellation: true,
		DisableLocalhostProtection: true, // the listener checks Host and Origin, with the user's exceptions
	})
}

// intercept answers for the tools, which change from trial to trial.
func (e endpoint) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if call, ok := req.(*mcp.CallToolRequest); ok && call.Params != nil {
			return e.call(ctx, call.Params)
		}
		result, err := next(ctx, method, req)
		if list, ok := result.(*mcp.ListToolsResult); ok && err == nil {
			list.Tools, err = e.list()
		}
		return result, err
	}
}

func (e endpoint) serves(t windtunnel.Tool) bool { return e.server == "" || e.server == t.Server }

func (e endpoint) list() ([]*mcp.Tool, error) {
	defs := []*mcp.Tool{}
	for _, tool := range e.witness.Tools() {
		if !e.serves(tool) {
			continue
		}
		// A mock announces no output schema, or strict clients would stop a
		// perturbed result before the agent met it.
		def := &mcp.Tool{Name: tool.Name, Description: tool.Description}
		if tool.Wire != nil {
			if err := json.Unmarshal(tool.Wire, def); err != nil {
				return nil, fmt.Errorf("the definition of tool %q: %w", tool.Name, err)
			}
		}
		def.InputSchema = tool.InputSchema
		if tool.InputSchema == nil {
			def.InputSchema = json.RawMessage(`{"type":"object"}`)
		}
		defs = append(defs, def)
	}
	return defs, nil
}

func (e endpoint) call(ctx context.Context, params *mcp.CallToolParamsRaw) (mcp.Result, error) {
	got := e.witness.Call(ctx, e.server, params.Name, params.Arguments)
	if got.Rejected && !slices.ContainsFunc(e.witness.Tools(), func(t windtunnel.Tool) bool { return t.Name == params.Name && e.serves(t) }) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: exactjson.Text(got.Value)}
	}
	result := &mcp.CallToolResult{IsError: got.IsError, Content: []mcp.Content{&mcp.TextContent{Text: exactjson.Text(got.Value)}}}
	structured := got.Value
	if got.Wire != nil {
		result.Content, structured = nil, member(got.Wire, "structuredContent")
		if err := json.Unmarshal(got.Wire, result); err != nil {
			return nil, err
		}
		if len(result.Content) == 0 {
			result.Content = []mcp.Content{&mcp.TextContent{Text: exactjson.Text(got.Value)}}
		}
	}
	if len(structured) > 0 && structured[0] == '{' {
		result.StructuredContent = structured
	}
	return result, nil
}
