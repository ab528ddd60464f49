package wire

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// A Dialect holds the points on which servers of one format disagree. In the
// zero value each is spelled so that a server either honours it or refuses it.
type Dialect struct {
	// CompletionTokens says max_completion_tokens, which OpenAI's reasoning
	// models demand and some other servers silently ignore.
	CompletionTokens bool
	// BoxedArguments is for servers that parse the arguments of past calls.
	BoxedArguments bool
	// NoReasoning does not ask for encrypted reasoning.
	NoReasoning bool
}

// Adapt changes r's dialect to meet a refusal, and reports whether it did.
func (f *Format) Adapt(r *Request, refusal *StatusError) bool {
	d, before := &r.Dialect, r.Dialect
	invalid := refusal.Status == http.StatusBadRequest || refusal.Status == http.StatusUnprocessableEntity
	said := strings.ToLower(refusal.Message)
	switch {
	case refusal.cause != nil: // the server understood the request
	case invalid && f == Chat && r.MaxTokens > 0 && strings.Contains(said, "max_completion_tokens"):
		d.CompletionTokens = true
	case invalid && f == Responses && strings.Contains(said, "encrypted"):
		d.NoReasoning = true
	case (invalid || refusal.Status == http.StatusInternalServerError) && f != Messages && slices.ContainsFunc(r.Messages, hasInvalidArguments):
		d.BoxedArguments = true
	}
	return *d != before
}

func hasInvalidArguments(m windtunnel.Message) bool {
	return slices.ContainsFunc(m.ToolCalls, func(c windtunnel.ToolCall) bool { return !IsObject(Arguments(c.Args)) })
}

// arguments spells the arguments of a past call.
func (d Dialect) arguments(args json.RawMessage) string {
	if d.BoxedArguments {
		return string(boxed(args))
	}
	return string(Arguments(args))
}
