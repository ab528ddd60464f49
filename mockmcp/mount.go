package mockmcp

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Mount serves the tools of your own MCP server under the witness, so that
// production tool code runs in the trial. Build runs afresh for every trial, and
// may run extra times. The server's resources and prompts are not served.
//
// A tool's read-only or destructive hint becomes its effect class.
func Mount(name string, build func() *mcp.Server, opts ...Option) windtunnel.ToolServer {
	return windtunnel.NewToolServer(name, func(ctx context.Context) (windtunnel.Toolset, error) {
		o, err := newOptions("Mount", opts)
		if err != nil {
			return windtunnel.Toolset{}, err
		}
		server := build()
		if server == nil {
			return windtunnel.Toolset{}, errors.New("the function returned no server")
		}
		server.AddReceivingMiddleware(recoverPanics)
		ours, theirs := mcp.NewInMemoryTransports()
		if _, err := server.Connect(ctx, theirs, nil); err != nil {
			return windtunnel.Toolset{}, err
		}
		return openUpstream(ctx, ours, o)
	})
}

// codeMockFault is the JSON-RPC error by which recoverPanics reports a crash.
const codeMockFault = -39001

// recoverPanics returns an error for a handler that panics or ends its goroutine,
// which would otherwise end the process or leave the call unanswered.
func recoverPanics(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := routine.Guard(context.Background(), 0, func() (mcp.Result, error) { return next(ctx, method, req) })
		if _, panicked := errors.AsType[*routine.Panic](err); panicked || errors.Is(err, routine.ErrExited) {
			return nil, &jsonrpc.Error{Code: codeMockFault, Message: err.Error()}
		}
		return result, err
	}
}
