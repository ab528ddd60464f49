package runtimes

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const (
	// maxArguments leaves room for the rest of a request under MCP's 4 MiB.
	maxArguments = 4<<20 - 8<<10
	// maxToolName is far past any real name, and fits in an HTTP header.
	maxToolName = 1024
)

// A toolbox is the loop's connection to a scenario's tools.
type toolbox struct {
	offered   []windtunnel.Tool
	sessions  []*mcp.ClientSession
	owner     map[string]*mcp.ClientSession // by tool name
	transport *http.Transport
}

func (b *toolbox) connect(ctx context.Context, setup windtunnel.Setup) error {
	endpoints := setup.Tools
	if len(endpoints) == 0 {
		return nil
	}
	if setup.AllTools.URL != "" {
		endpoints = []windtunnel.Endpoint{setup.AllTools}
	}
	b.owner, b.transport = map[string]*mcp.ClientSession{}, &http.Transport{IdleConnTimeout: time.Minute}
	client := mcp.NewClient(&mcp.Implementation{Name: "windtunnel", Version: "1"}, nil)
	for _, endpoint := range endpoints {
		session, err := client.Connect(ctx, &mcp.StreamableClientTransport{
			Endpoint: endpoint.URL, HTTPClient: &http.Client{Transport: bodyTap{b.transport}},
			MaxRetries: -1, DisableStandaloneSSE: true, MaxEventSize: wire.MaxBody,
		}, nil)
		if err != nil {
			return fmt.Errorf("connecting to the tools at %s: %w", endpoint.URL, err)
		}
		b.sessions = append(b.sessions, session)
		if err := b.list(ctx, session); err != nil {
			return fmt.Errorf("listing the tools at %s: %w", endpoint.URL, err)
		}
	}
	return nil
}

// list takes the schemas from the bytes on the wire. The SDK decodes them into
// maps, which rounds large numbers and loses the order of the arguments.
func (b *toolbox) list(ctx context.Context, session *mcp.ClientSession) error {
	for cursor := ""; ; {
		var body []byte
		page, err := session.ListTools(context.WithValue(ctx, bodyTapKey{}, &body), &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return err
		}
		if events := wire.ParseEvents(body); len(events) > 0 {
			body = events[len(events)-1].Data
		}
		for _, tool := range gjson.GetBytes(body, "result.tools").Array() {
			name := tool.Get("name").Str
			b.owner[name] = session
			b.offered = append(b.offered, windtunnel.Tool{
				Name: name, Description: tool.Get("description").Str, InputSchema: json.RawMessage(tool.Get("inputSchema").Raw),
			})
		}
		if cursor = page.NextCursor; cursor == "" {
			return nil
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

// objection tells the model why a call cannot be sent, or is empty if it can.
// Whatever can be sent is, so that the server witnesses it.
func (b *toolbox) objection(call windtunnel.ToolCall) string {
	unsendable := call.Name == "" || len(call.Name) > maxToolName || call.Name != strings.TrimSpace(call.Name) ||
		strings.ContainsFunc(call.Name, unicode.IsControl)
	switch {
	case len(b.sessions) == 0 || unsendable:
		return "unknown tool " + display.Quote(call.Name, maxToolName)
	case len(call.Args) > maxArguments:
		return "invalid arguments: they are over the limit of 4 MiB"
	case wire.IsObject(call.Args):
		return ""
	}
	if err := json.Unmarshal(call.Args, new(json.RawMessage)); err != nil {
		return "invalid arguments: they are not valid JSON: " + err.Error()
	}
	return "invalid arguments: they must be a JSON object, of ordinary depth"
}

// call returns what the model is told. An error means that the tools could not
// be reached, which is no fault of the model.
func (b *toolbox) call(ctx context.Context, call windtunnel.ToolCall) (content string, isError bool, err error) {
	session := b.owner[call.Name]
	if session == nil {
		session = b.sessions[0]
	}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: call.Name, Arguments: call.Args})
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && concernsCall(refusal.Code) {
		return refusal.Message, true, nil
	}
	if err != nil {
		return "", false, fmt.Errorf("calling tool %s: %w", display.Quote(call.Name, maxToolName), err)
	}
	parts := make([]string, len(result.Content))
	for i, part := range result.Content {
		parts[i] = contentText(part)
	}
	return strings.Join(parts, "\n"), result.IsError, nil
}

// concernsCall tells a server's verdict on a call from the codes that JSON-RPC
// reserves for a broken exchange, which the SDK also gives its transport errors.
func concernsCall(code int64) bool {
	return code == jsonrpc.CodeInvalidParams || code == jsonrpc.CodeMethodNotFound || code < -32768 || code > -32000
}

func contentText(part mcp.Content) string {
	switch part := part.(type) {
	case *mcp.TextContent:
		return part.Text
	case *mcp.ResourceLink:
		return part.URI
	case *mcp.EmbeddedResource:
		if part.Resource != nil && part.Resource.Text != "" {
			return part.Resource.Text
		}
	}
	return "[content that is not text]"
}

func (b *toolbox) close() error {
	var errs []error
	for _, session := range b.sessions {
		errs = append(errs, session.Close())
	}
	if b.transport != nil {
		b.transport.CloseIdleConnections()
	}
	return errors.Join(errs...)
}
