package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/version"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// MCPTools returns what a model is offered of a list of MCP tool definitions.
// Each schema keeps its numbers and the order of its arguments.
func MCPTools(definitions gjson.Result) []windtunnel.Tool {
	var tools []windtunnel.Tool
	for _, def := range definitions.Array() {
		tools = append(tools, windtunnel.Tool{
			Name: def.Get("name").Str, Description: def.Get("description").Str, InputSchema: json.RawMessage(def.Get("inputSchema").Raw),
		})
	}
	return tools
}

// MCPMessage returns what a model is shown of the content blocks of an MCP result.
func MCPMessage[Block any](callID string, blocks []Block, isError bool) (windtunnel.Message, error) {
	content, err := json.Marshal(blocks)
	var parts []string
	for _, block := range gjson.ParseBytes(content).Array() {
		switch kind := block.Get("type").Str; {
		case kind == "text":
			parts = append(parts, block.Get("text").Str)
		case kind == "resource_link":
			parts = append(parts, block.Get("uri").Str)
		case kind == "resource" && block.Get("resource.text").Str != "":
			parts = append(parts, block.Get("resource.text").Str)
		default:
			parts = append(parts, "[content that is not text]")
		}
	}
	return windtunnel.Message{Role: "tool", ToolCallID: callID, Content: strings.Join(parts, "\n"), IsError: isError}, err
}

// An MCPSession is a client's session with an MCP server. The SDK decodes
// responses into maps, which rounds large integers and loses the order of keys,
// so the methods here also return each response as it came.
type MCPSession struct{ *mcp.ClientSession }

// ConnectMCP opens a session, whose middleware sees the server's own requests.
// A transport for streamable HTTP must have a client with a Transport.
func ConnectMCP(ctx context.Context, transport mcp.Transport, middleware ...mcp.Middleware) (MCPSession, error) {
	if t, ok := transport.(*mcp.StreamableClientTransport); ok {
		t.HTTPClient.Transport, t.DisableStandaloneSSE, t.MaxEventSize = httpTap{t.HTTPClient.Transport}, true, MaxBody
	} else {
		transport = &streamTap{inner: transport}
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "windtunnel", Version: version.String()}, nil)
	client.AddReceivingMiddleware(middleware...)
	session, err := client.Connect(ctx, transport, nil)
	return MCPSession{session}, err
}

// ListExactly returns the server's tools as the SDK reads them, and as [MCPTools] does.
func (s MCPSession) ListExactly(ctx context.Context) (decoded []*mcp.Tool, exact []windtunnel.Tool, err error) {
	for cursor := ""; ; {
		var c capture
		page, err := s.ListTools(context.WithValue(ctx, captureKey{}, &c), &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return nil, nil, err
		}
		decoded = append(decoded, page.Tools...)
		exact = append(exact, MCPTools(gjson.GetBytes(c.response().Result, "tools"))...)
		if cursor = page.NextCursor; cursor == "" {
			return decoded, exact, nil
		}
	}
}

// CallExactly calls a tool. Even with an error, it also returns the response
// that the server sent, which is zero if it sent none.
func (s MCPSession) CallExactly(ctx context.Context, tool string, args json.RawMessage) (*mcp.CallToolResult, jsonrpc.Response, error) {
	var c capture
	result, err := s.CallTool(context.WithValue(ctx, captureKey{}, &c), &mcp.CallToolParams{Name: tool, Arguments: args})
	return result, c.response(), err
}

// A capture travels in a request's context, and the tap leaves the response in it.
type capture struct {
	message atomic.Pointer[jsonrpc.Response] // from a streamTap
	body    atomic.Pointer[tappedBody]       // from an httpTap; the latest, if a broken stream was resumed
}

type captureKey struct{}

func (c *capture) response() jsonrpc.Response {
	if message := c.message.Load(); message != nil {
		return *message
	}
	if body := c.body.Load(); body != nil {
		return body.response()
	}
	return jsonrpc.Response{}
}

// A streamTap listens on a connection that carries one message after another.
type streamTap struct {
	inner mcp.Transport
	mcp.Connection
	awaited sync.Map // a request's id to its capture
}

func (t *streamTap) Connect(ctx context.Context) (mcp.Connection, error) {
	var err error
	t.Connection, err = t.inner.Connect(ctx)
	return t, err
}

func (t *streamTap) Write(ctx context.Context, msg jsonrpc.Message) error {
	c, wanted := ctx.Value(captureKey{}).(*capture)
	if req, ok := msg.(*jsonrpc.Request); ok && wanted && req.IsCall() {
		t.awaited.Store(req.ID, c)
	}
	return t.Connection.Write(ctx, msg)
}

func (t *streamTap) Read(ctx context.Context) (jsonrpc.Message, error) {
	msg, err := t.Connection.Read(ctx)
	if resp, ok := msg.(*jsonrpc.Response); ok {
		if c, wanted := t.awaited.LoadAndDelete(resp.ID); wanted {
			c.(*capture).message.Store(resp)
		}
	}
	return msg, err
}

// An httpTap copies response bodies as the SDK reads them. It cannot wrap the
// connection, which the SDK tells of the session through a private method.
type httpTap struct{ next http.RoundTripper }

func (t httpTap) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := t.next.RoundTrip(req)
	if c, wanted := req.Context().Value(captureKey{}).(*capture); wanted && err == nil {
		body := &tappedBody{ReadCloser: http.MaxBytesReader(nil, resp.Body, MaxBody)}
		c.body.Store(body)
		resp.Body = body
	}
	return resp, err
}

type tappedBody struct {
	io.ReadCloser
	mu   sync.Mutex
	seen bytes.Buffer
}

func (b *tappedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.seen.Write(p[:n])
	return n, err
}

func (b *tappedBody) response() jsonrpc.Response {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, event := range append(ParseEvents(b.seen.Bytes()), Event{Data: b.seen.Bytes()}) {
		msg, _ := jsonrpc.DecodeMessage(event.Data) // a body is either events or one message
		if resp, ok := msg.(*jsonrpc.Response); ok {
			return *resp
		}
	}
	return jsonrpc.Response{}
}
