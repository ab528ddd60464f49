package mockmcp

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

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

// mcpServer returns a server whose tools are the witness's.
func (e endpoint) mcpServer() *mcp.Server {
	server := mcp.NewServer(
		&mcp.Implementation{Name: cmp.Or(e.server, allToolsName), Version: version.String()},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}},
	)
	server.AddReceivingMiddleware(e.intercept)
	return server
}

// handler serves both HTTP transports at one address. Streamable HTTP is
// stateless, since only that mode speaks every protocol version. The listener
// checks Host and Origin, with the user's exceptions, so the SDK does not.
func (e endpoint) handler() http.Handler {
	server := e.mcpServer()
	serverFor := func(*http.Request) *mcp.Server { return server }
	streamable := mcp.NewStreamableHTTPHandler(serverFor, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, PropagateRequestCancellation: true, DisableLocalhostProtection: true,
	})
	sse := mcp.NewSSEHandler(serverFor, &mcp.SSEOptions{DisableLocalhostProtection: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if usesSSE(r) {
			sse.ServeHTTP(w, r)
		} else {
			streamable.ServeHTTP(w, r)
		}
	})
}

// usesSSE reports whether a request is of the older HTTP+SSE transport. Such a
// client opens with a GET, before any version is agreed, and then posts to the
// session's address that it is given.
func usesSSE(r *http.Request) bool {
	if r.Method == http.MethodGet {
		return r.Header.Get("Mcp-Protocol-Version") == "" && strings.Contains(r.Header.Get("Accept"), "text/event-stream")
	}
	return r.URL.Query().Has("sessionid")
}

// intercept answers for the tools, which change from trial to trial.
func (e endpoint) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if call, ok := req.(*mcp.CallToolRequest); ok && call.Params != nil {
			return e.call(ctx, call)
		}
		result, err := next(ctx, method, req)
		if err != nil {
			return result, err
		}
		switch result := result.(type) {
		case *mcp.InitializeResult:
			result.Instructions = e.witness.Instructions(e.server)
		case *mcp.DiscoverResult:
			result.Instructions = e.witness.Instructions(e.server)
		case *mcp.ListToolsResult:
			result.Tools, err = e.list(protocol(req.(*mcp.ListToolsRequest).ProtocolVersion()))
		}
		return result, err
	}
}

func (e endpoint) serves(t windtunnel.Tool) bool { return e.server == "" || e.server == t.Server }

func (e endpoint) list(p protocol) ([]*mcp.Tool, error) {
	defs := []*mcp.Tool{}
	for _, tool := range e.witness.Tools() {
		if !e.serves(tool) {
			continue
		}
		def, err := p.definition(tool)
		if err != nil {
			return nil, err
		}
		defs = append(defs, def)
	}
	return defs, nil
}

func (e endpoint) call(ctx context.Context, req *mcp.CallToolRequest) (mcp.Result, error) {
	name := req.Params.Name
	got := e.witness.Call(ctx, e.server, name, req.Params.Arguments)
	if got.Rejected && !slices.ContainsFunc(e.witness.Tools(), func(t windtunnel.Tool) bool { return t.Name == name && e.serves(t) }) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: exactjson.Text(got.Value)}
	}
	return protocol(req.ProtocolVersion()).result(got)
}
