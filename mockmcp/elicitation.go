package mockmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// A real server may ask its client for input in the middle of a call: from the
// user (elicitation) or from the client's model (sampling). The witness is that
// client, and has neither. What the server then answers is not what the agent
// would get in production, so the trial must not be judged on it.

// noteInputRequests remembers that the server asked for input. The SDK refuses the request.
func (u *upstream) noteInputRequests(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if method == "elicitation/create" || method == "sampling/createMessage" {
			u.askedForInput.Store(true)
		}
		return next(ctx, method, req)
	}
}

// neverAsked matches the errors of the official server SDKs, which do not send
// such a request to a client that has not offered to take it.
var neverAsked = regexp.MustCompile(`(?i)client does not support [\w" ]{0,8}(elicitation|sampling)|["'](elicitation/create|sampling/createMessage)["']`)

// inputWanted returns an error if the latest call, which ended in result or
// err, needed input from the client. Sent is the result as it came.
func (u *upstream) inputWanted(result *mcp.CallToolResult, sent json.RawMessage, err error) error {
	wanted, said := u.askedForInput.Swap(false), ""
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		said = refusal.Message
		wanted = wanted || refusal.Code == mcp.CodeMissingRequiredClientCapabilities || refusal.Code == mcp.CodeURLElicitationRequired
	} else if err == nil && result.IsError {
		said = exactjson.Text(valueOf(result, sent))
	}
	if err != nil { // the SDK fails on a result that asks for input which it cannot give
		if requests := member(sent, "inputRequests"); requests != nil && string(requests) != "{}" {
			said = string(requests)
		}
	}
	if !wanted && !neverAsked.MatchString(said) {
		return nil
	}
	if said != "" {
		said = "; it said: " + display.Line(said, 300)
	}
	return fmt.Errorf("the server wants input from its client (MCP elicitation or sampling), which Wind Tunnel cannot pass on to the agent: "+
		"set the server up not to ask, or replace this tool with a mock%s", said)
}
