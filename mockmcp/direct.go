package mockmcp

import (
	"cmp"
	"context"
	"errors"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A directClient implements [windtunnel.DirectTools]. It asks the endpoint that
// has all tools by Go calls, and reads the answers as the built-in loop reads
// them over HTTP.
type directClient struct {
	witness *windtunnel.Witness
	open    context.Context // ends when the listener is closed
}

var errClosed = errors.New("the tools were closed with their agent")

func (d directClient) list() (tools []windtunnel.Tool, instructions string, err error) {
	if d.open.Err() != nil {
		return nil, "", errClosed
	}
	d.witness.Reached()
	defs, err := endpoint{witness: d.witness}.list(newestProtocol)
	if err != nil {
		return nil, "", err
	}
	listed, err := exactjson.Marshal(defs)
	return wire.MCPTools(gjson.ParseBytes(listed)), d.witness.Instructions(""), err
}

func (d directClient) call(ctx context.Context, call windtunnel.ToolCall) (windtunnel.Message, error) {
	switch {
	case ctx.Err() != nil:
		return windtunnel.Message{}, ctx.Err()
	case d.open.Err() != nil:
		return windtunnel.Message{}, errClosed
	case len(call.Name)+len(call.Args) > maxRequestBytes:
		return windtunnel.Message{}, refuseTooLarge(d.witness)
	}
	args := wire.Arguments(call.Args)
	if disk.TooDeep(string(args)) || !gjson.ValidBytes(args) {
		args = exactjson.String(string(args)) // so that the trace can hold the attempt
	}
	// JSON-RPC would drop the white space, and replace each byte of the name that is not UTF-8.
	name, args := string([]rune(call.Name)), exactjson.AppendCompact(nil, args)

	// As over HTTP, the mock gets neither the caller's values nor its deadline, and
	// the caller does not wait for a mock that ignores being cancelled.
	mockCtx, cancel := context.WithCancel(d.open)
	defer cancel()
	result, err := routine.Guard(ctx, 0, func() (*callResult, error) {
		return newestProtocol.result(d.witness.Call(mockCtx, "", name, args))
	})
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return windtunnel.Message{}, err
	}
	return wire.MCPMessage(call.ID, result.Content, result.IsError)
}
