package wire

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
)

// Most errors are the provider's trouble. These two are caused by what the model or the agent did.
var (
	// ErrBrokenCall marks an error by which a server says that its model wrote a call that cannot be used.
	ErrBrokenCall = errors.New("the model wrote a broken tool call")
	// ErrContextFull marks an error by which it says that the conversation is too long for the model.
	ErrContextFull = errors.New("the conversation is too long for the model's context")
)

// causes has the codes and words by which servers report those two.
var causes = []struct {
	err  error
	said *regexp.Regexp
}{
	{ErrBrokenCall, anyOf(
		"error parsing tool call",                // Ollama
		"tool_use_failed", "output_parse_failed", // Groq
		"failed to parse input at pos", // llama.cpp
	)},
	{ErrContextFull, anyOf(
		"context_length_exceeded", "exceeds the context window", // OpenAI
		"maximum context length",                     // OpenAI, vLLM, DeepSeek, Mistral, OpenRouter
		"prompt is too long", "exceed context limit", // Anthropic
		"exceeds the available context size", // llama.cpp
		"input token count.* exceeds",        // Gemini
		"maximum prompt length",              // xAI
		"input is too long",                  // Bedrock
	)},
}

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
}

// causeOf returns the one of causes that an error's body reports, or nil. It
// reads only the error's own words, since a body may also repeat the request.
func causeOf(body string) error {
	said := body[:min(len(body), excerptLimit)]
	if gjson.Valid(body) {
		said = ""
		for _, path := range slices.Concat(messagePaths, []string{"error.code", "code", "error.metadata.raw"}) {
			text := gjson.Get(body, path).Str
			said += text[:min(len(text), excerptLimit)] + "\n"
		}
	}
	for _, cause := range causes {
		if cause.said.MatchString(said) {
			return cause.err
		}
	}
	return nil
}

// A StatusError is a provider's refusal of a request.
type StatusError struct {
	Status  int
	Message string
	// RetryAfter is how long the provider asks the client to wait, or negative if it does not say.
	RetryAfter time.Duration
	// Transient says that the same request may succeed later.
	Transient bool

	cause error
}

func (e *StatusError) Error() string {
	status := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.Status, http.StatusText(e.Status)))
	if e.Message == "" {
		return status
	}
	return status + ": " + e.Message
}

// Unwrap returns [ErrBrokenCall], [ErrContextFull] or nil.
func (e *StatusError) Unwrap() error { return e.cause }

// ShouldRetry is the header by which a server tells the official SDKs whether to ask again.
const ShouldRetry = "X-Should-Retry"

// Refusal returns the error in a response's status, or nil for a success.
func Refusal(response *http.Response, body []byte) *StatusError {
	status := response.StatusCode
	if status/100 == 2 {
		return nil
	}
	e := &StatusError{Status: status, Message: errorText(string(body)), RetryAfter: retryAfter(response.Header)}
	if to, err := response.Location(); err == nil {
		e.Message = "redirects are not followed; it points to " + display.Line(Address(to), excerptLimit)
	}
	if status != http.StatusTooManyRequests {
		e.cause = causeOf(string(body))
	}
	switch hint := response.Header.Get(ShouldRetry); {
	case e.cause != nil:
	case hint == "true" || hint == "false":
		e.Transient = hint == "true"
	case gjson.GetBytes(body, "error.code").Str != "insufficient_quota":
		e.Transient = status >= 500 || slices.Contains([]int{http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests}, status)
	}
	return e
}

// A ReportedError is one that a provider put in a response with status 200, or in a stream.
type ReportedError struct {
	Body string // the JSON object that holds it
}

func (e *ReportedError) Error() string { return "the provider reported an error: " + errorText(e.Body) }

// Unwrap returns [ErrBrokenCall], [ErrContextFull] or nil.
func (e *ReportedError) Unwrap() error { return causeOf(e.Body) }

func reportedError(doc gjson.Result) error {
	if e := doc.Get("error"); e.IsObject() || e.Str != "" || doc.Get("type").Str == "error" {
		return &ReportedError{doc.Raw}
	}
	return nil
}

// IsAnswer reports whether an error is the provider's answer to a request that
// it has worked on. Sending that again would give the model a second try, or fail in the same way.
func IsAnswer(err error) bool { return errors.Is(err, ErrBrokenCall) || errors.Is(err, ErrContextFull) }

// AgentFailure returns why an error is the agent's failure, or "" if it is not.
// A conversation that is too long is the agent's doing only if its own steps are in it.
func AgentFailure(err error, ownSteps bool) string {
	switch {
	case errors.Is(err, ErrBrokenCall):
		return fmt.Sprintf("the model wrote a broken tool call, which its server reported: %v", err)
	case errors.Is(err, ErrContextFull) && ownSteps:
		return fmt.Sprintf("its own steps made the conversation too long for the model's context: %v", err)
	}
	return ""
}

// messagePaths are where servers put the words of an error.
var messagePaths = []string{"error.message", "error", "message", "detail", "0.error.message"}

func errorText(body string) string {
	for _, path := range messagePaths {
		if message := gjson.Get(body, path).Str; message != "" {
			return display.Line(message, excerptLimit)
		}
	}
	return display.Line(strings.TrimSpace(body), excerptLimit)
}

func retryAfter(h http.Header) time.Duration {
	if ms, err := strconv.ParseFloat(h.Get("Retry-After-Ms"), 64); err == nil && ms >= 0 {
		return time.Duration(min(ms, 1e9) * float64(time.Millisecond))
	}
	if seconds, err := strconv.ParseFloat(h.Get("Retry-After"), 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 1e9) * float64(time.Second))
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(0, time.Until(at))
	}
	return -1
}
