package runtimes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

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
	offered []windtunnel.Tool
	send    func(context.Context, windtunnel.ToolCall) (windtunnel.Message, error) // nil if there are no tools

	// These are unused if the tools are called directly.
	sessions  []*mcp.ClientSession
	owner     map[string]*mcp.ClientSession // by tool name
	transport http.Transport
}

// connect lists the tools. It calls them directly, unless the setup was made by
// hand or its address has been changed, as for a proxy.
func (b *toolbox) connect(ctx context.Context, setup windtunnel.Setup) (err error) {
	endpoints := setup.Tools
	switch {
	case len(endpoints) == 0:
		return nil
	case setup.AllTools.URL == "":
	case setup.AllTools.URL == setup.Direct.URL:
		b.send = setup.Direct.Call
		if b.offered, _, err = setup.Direct.List(); err != nil {
			return fmt.Errorf("listing the tools: %w", err)
		}
		return nil
	default:
		endpoints = []windtunnel.Endpoint{setup.AllTools}
	}
	return b.connectOverHTTP(ctx, endpoints)
}

// connectOverHTTP opens a session with each endpoint, and lists the tools of all.
func (b *toolbox) connectOverHTTP(ctx context.Context, endpoints []windtunnel.Endpoint) error {
	b.send, b.owner, b.transport.IdleConnTimeout = b.sendOverHTTP, map[string]*mcp.ClientSession{}, time.Minute
	for _, endpoint := range endpoints {
		session, err := wire.ConnectMCP(ctx, &mcp.StreamableClientTransport{Endpoint: endpoint.URL, HTTPClient: &http.Client{Transport: &b.transport}, MaxRetries: -1})
		if err != nil {
			return fmt.Errorf("connecting to the tools at %s: %w", endpoint.URL, err)
		}
		b.sessions = append(b.sessions, session.ClientSession)
		_, tools, err := session.ListExactly(ctx)
		if err != nil {
			return fmt.Errorf("listing the tools at %s: %w", endpoint.URL, err)
		}
		for _, tool := range tools {
			b.offered, b.owner[tool.Name] = append(b.offered, tool), session.ClientSession
		}
	}
	return nil
}

// sendOverHTTP is [windtunnel.DirectTools.Call] over HTTP. The first server answers for an unknown tool.
func (b *toolbox) sendOverHTTP(ctx context.Context, call windtunnel.ToolCall) (windtunnel.Message, error) {
	session := cmp.Or(b.owner[call.Name], b.sessions[0])
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: call.Name, Arguments: call.Args})
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && concernsCall(refusal.Code) {
		return windtunnel.Message{Role: "tool", ToolCallID: call.ID, Content: refusal.Message, IsError: true}, nil
	}
	if err != nil {
		return windtunnel.Message{}, err
	}
	return wire.MCPMessage(call.ID, result.Content, result.IsError)
}

// concernsCall reports whether an error code is a server's refusal of one call.
// The other codes are those that JSON-RPC reserves for a broken exchange, which
// the SDK also gives its transport errors.
func concernsCall(code int64) bool {
	return code == jsonrpc.CodeInvalidParams || code == jsonrpc.CodeMethodNotFound || code < -32768 || code > -32000
}

func (b *toolbox) close() error {
	var errs []error
	for _, session := range b.sessions {
		errs = append(errs, session.Close())
	}
	b.transport.CloseIdleConnections()
	return errors.Join(errs...)
}

// call makes a call, or marks it as rejected if it cannot be sent, and returns
// what the model is told. An error means that the tools could not be reached,
// which is no fault of the model.
func (b *toolbox) call(ctx context.Context, call *windtunnel.ToolCall) (windtunnel.Message, error) {
	reason := b.whyUnsendable(*call)
	if call.Rejected = reason != ""; call.Rejected {
		return windtunnel.Message{Role: "tool", ToolCallID: call.ID, Content: reason, IsError: true}, nil
	}
	result, err := b.send(ctx, *call)
	if err != nil {
		return result, fmt.Errorf("calling tool %s: %w", display.Quote(call.Name, maxToolName), err)
	}
	return result, nil
}

// whyUnsendable tells the model why MCP cannot carry a call, or is empty if it
// can. Every other call is sent, even a wrong one, so that the witness records it.
func (b *toolbox) whyUnsendable(call windtunnel.ToolCall) string {
	badName := call.Name == "" || len(call.Name) > maxToolName || call.Name != strings.TrimSpace(call.Name) ||
		strings.ContainsFunc(call.Name, unicode.IsControl)
	switch {
	case b.send == nil || badName:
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
