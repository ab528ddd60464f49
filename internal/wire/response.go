package wire

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/modelwatch"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A Response is one response of a model.
type Response struct {
	windtunnel.Step
	// Refused says that the model or a filter declined to answer.
	Refused bool
	// Paused says that the model goes on if the response is sent back to it.
	Paused bool
	// UnknownReason is why the response ended, if that reason is not known here.
	UnknownReason string
	// Hosted has the places among Calls of those that the provider runs itself.
	Hosted []int
}

// DecodeResponse reads a response, whole or streamed.
func (f *Format) DecodeResponse(body []byte) (Response, error) {
	body, err := f.Whole(body)
	if err != nil {
		return Response{}, err
	}
	doc, err := parse(body)
	if err == nil {
		err = reportedError(doc)
	}
	if err != nil {
		return Response{}, err
	}
	response, err := f.decodeResponse(doc)
	if err != nil {
		return Response{}, fmt.Errorf("%w: %s", err, display.Line(doc.Raw, excerptLimit))
	}
	return response, nil
}

// ErrInterrupted marks a response that says that the provider's own trouble ended it.
var ErrInterrupted = errors.New("the provider broke the response off")

// endedBy notes why a response ended. Gateways hand one vendor's reasons on in
// another's format, so all formats share the list. An error says that the
// response cannot be used.
func (r *Response) endedBy(reason string) error {
	// Gemini's Chat Completions put a prefix before their own reasons.
	switch strings.TrimPrefix(strings.ToLower(reason), "function_call_filter: ") {
	case "", "stop", "tool_calls", "function_call", "end_turn", "tool_use", "stop_sequence", "eos", "eos_token", "completed":
	case "length", "model_length", "max_tokens", "max_output_tokens", "max_messages", "model_context_window_exceeded", "reasoning_deadline_exceeded":
		r.Truncated = true
	case "content_filter", "refusal", "sensitive":
		r.Refused = true
	case "pause_turn", "compaction":
		r.Paused = true
	case "malformed_function_call", "schema_enforcement_failed":
		return fmt.Errorf("%w (%s)", ErrBrokenCall, reason)
	case "error", "abort", "failed", "cancelled", "insufficient_system_resource", "network_error", "server_timeout":
		return fmt.Errorf("%w (%s)", ErrInterrupted, reason)
	default:
		r.UnknownReason = reason
	}
	return nil
}

// Unfinished says why the response is no whole answer, or is empty if it is one.
func (r Response) Unfinished() string {
	switch {
	case r.Truncated:
		return "the model's response was cut off at its token limit (Config.MaxTokens, or the server's context size)"
	case r.Refused && r.Text == "" && len(r.Calls) == 0:
		return "the model refused, and gave no answer"
	case r.Paused:
		return "the provider paused the model's response, and it was not continued"
	}
	return ""
}

// WarnOfReason puts a warning in the trial's trace if the response ended for a reason that is not known here.
func (r Response) WarnOfReason(ctx context.Context) {
	if r.UnknownReason != "" {
		modelwatch.Warn(ctx, fmt.Sprintf("unknown_finish_reason: a response of the model ended with %s, so it may not be whole", display.Quote(r.UnknownReason, 100)))
	}
}
