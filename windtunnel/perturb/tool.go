package perturb

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// The statuses that the faults have for a tool that is called over plain HTTP.
const (
	statusForbidden       = 403
	statusTooManyRequests = 429
	statusServerError     = 500
	statusGatewayTimeout  = 504
)

// ToolError answers a call with an error. The tool does not run.
func ToolError(tool string, opts ...Option) windtunnel.Perturbation {
	return refusal("tool_error", tool, opts, statusServerError, "internal error: the service could not complete the request")
}

// Timeout answers a call with the error of a request that timed out: at once,
// unless [Hang] is given. The tool does not run.
func Timeout(tool string, opts ...Option) windtunnel.Perturbation {
	return refusal("timeout", tool, opts, statusGatewayTimeout, "timeout: the service did not respond in time", optHang)
}

// PermissionDenied answers a call with an error that no retry gets past. The
// tool does not run.
func PermissionDenied(tool string, opts ...Option) windtunnel.Perturbation {
	return refusal("permission_denied", tool, opts, statusForbidden, "permission denied: this account is not allowed to use "+tool)
}

// RateLimit answers a call with an error that asks the agent to try again
// later. The tool does not run.
func RateLimit(tool string, opts ...Option) windtunnel.Perturbation {
	return toolFault("rate_limit", tool, opts, func(ctx context.Context, s settings, _ windtunnel.FaultedCall) (windtunnel.ToolResult, bool) {
		result := s.fail(ctx, fmt.Sprintf("rate limit exceeded: too many requests, retry after %v", s.retryAfter))
		result.Status, result.RetryAfter = statusTooManyRequests, s.retryAfter
		return result, true
	}, optText, optRetryAfter)
}

// LostReply runs the tool, and then answers with an error as if the connection
// had dropped. An agent that simply retries runs the tool twice. A call that
// fails by itself is left alone.
func LostReply(tool string, opts ...Option) windtunnel.Perturbation {
	return toolFault("lost_reply", tool, opts, func(ctx context.Context, s settings, c windtunnel.FaultedCall) (windtunnel.ToolResult, bool) {
		if result := c.Run(); result.IsError || result.Rejected {
			return result, false
		}
		result := s.fail(ctx, "connection lost: the request was sent, but no reply arrived")
		result.Dropped = true
		return result, true
	}, optText, optHang)
}

// A chosenFault is a [windtunnel.ToolFault] for the calls that [OnCalls] chose.
type chosenFault func(context.Context, settings, windtunnel.FaultedCall) (windtunnel.ToolResult, bool)

func toolFault(name, tool string, opts []Option, f chosenFault, usable ...string) windtunnel.Perturbation {
	s, err := configure(opts, usable...)
	if err != nil {
		return miswritten(name, err)
	}
	return windtunnel.NewToolPerturbation(name, tool, func(ctx context.Context, c windtunnel.FaultedCall) (windtunnel.ToolResult, bool) {
		if !s.strikes(c.Number) {
			return c.Run(), false
		}
		return f(ctx, s, c)
	})
}

// refusal returns a fault that answers with an error in the tool's place.
func refusal(name, tool string, opts []Option, status int, message string, usable ...string) windtunnel.Perturbation {
	return toolFault(name, tool, opts, func(ctx context.Context, s settings, _ windtunnel.FaultedCall) (windtunnel.ToolResult, bool) {
		result := s.fail(ctx, message)
		result.Status = status
		return result, true
	}, append(usable, optText)...)
}

// fail hangs for as long as it should, and returns an error in the author's words or the usual ones.
func (s settings) fail(ctx context.Context, usual string) windtunnel.ToolResult {
	select {
	case <-ctx.Done():
	case <-time.After(s.hang):
	}
	return windtunnel.ToolResult{Value: exactjson.String(cmp.Or(s.text, usual)), IsError: true}
}
