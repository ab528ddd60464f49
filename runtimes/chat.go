package runtimes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A Chat describes an agent's own endpoint. Unless URL is a whole address, a
// field that is left out is taken from the variable that its comment names.
type Chat struct {
	// URL is where each user turn is posted (WT_CHAT_URL). With a [Service] it may be just a
	// path. In it and in a header, {session} stands for the conversation's id.
	URL string
	// Format is "chat_completions", which is the default, "responses" or "a2a" (WT_CHAT_FORMAT).
	Format string
	// Stream asks for the answer as server-sent events (WT_CHAT_STREAM=1). Either kind of answer is read.
	Stream bool
	// Model is the request's "model" in the first two formats (WT_CHAT_MODEL), by which
	// a service may choose among its agents. The default is Config.Model, or else "agent".
	Model string
	// Header is sent with each request, and masked in logs and files
	// (WT_CHAT_HEADERS, with one "Name: value" to a line).
	Header http.Header

	// Request and Answer describe any other JSON API, in place of a Format. Request returns the
	// value to post for a turn. Answer returns what the agent said, given the body of a
	// response whose status is 2xx. An error from it makes the trial INVALID.
	Request func(windtunnel.Request) any
	Answer  func(body []byte) (string, error)
}

// HTTPChat returns a runtime, named "http_chat", that talks to an agent's own endpoint.
// No request is repeated. With [Service] the test starts the agent; one that runs
// already finds the scenario's tools at the fixed address of WT_MCP_ADDR.
//
// An error status or a dropped connection is the agent's failure if it had reached the tools or
// heard from the model, and otherwise makes the trial INVALID. Each trial is a new
// conversation; wipe whatever else the agent remembers with [OnReset].
func HTTPChat(chat Chat, opts ...Option) windtunnel.Runtime {
	return &chatRuntime{remote{declaration: declare(windtunnel.Capabilities{Name: "http_chat"}, opts), address: chat.URL, variable: "WT_CHAT_URL"}, chat}
}

type chatRuntime struct {
	remote
	chat Chat
}

func (r *chatRuntime) Capabilities() windtunnel.Capabilities { return r.capabilities(hasFixedTools()) }

// resolve returns the description with the environment applied.
func (r *chatRuntime) resolve() (c Chat, err error) {
	c = r.chat
	c.Header = http.Header{}
	if r.readsEnvironment() {
		var streamErr error
		if c.Header, err = parseHeaders(getenv("WT_CHAT_HEADERS")); c.Request == nil {
			c.Format, c.Model = cmp.Or(c.Format, getenv("WT_CHAT_FORMAT")), cmp.Or(c.Model, getenv("WT_CHAT_MODEL"))
			if text := getenv("WT_CHAT_STREAM"); text != "" && !c.Stream {
				if c.Stream, streamErr = strconv.ParseBool(text); streamErr != nil {
					err = errors.Join(err, fmt.Errorf("WT_CHAT_STREAM=%q is not 1 or 0", text))
				}
			}
		}
	}
	for name, values := range r.chat.Header {
		c.Header[http.CanonicalHeaderKey(name)] = values
	}
	maskHeaders(c.Header)
	switch {
	case (c.Request == nil) != (c.Answer == nil):
		err = errors.Join(err, errors.New("Chat.Request and Chat.Answer go together; set both or neither"))
	case c.Request != nil && (c.Format != "" || c.Stream || c.Model != ""):
		err = errors.Join(err, errors.New("Chat.Request makes the whole request, so Format, Stream and Model must be left out"))
	case c.Format == a2aFormat && c.Model != "":
		err = errors.Join(err, errors.New("A2A has no place for Chat.Model (WT_CHAT_MODEL); leave it unset"))
	case c.Format != a2aFormat && openAIFormats[c.Format] == nil:
		err = errors.Join(err, fmt.Errorf("the format %q (WT_CHAT_FORMAT) is not chat_completions, responses or a2a", c.Format))
	}
	return c, err
}

var headerLine = regexp.MustCompile(`^([\w.-]+)[ \t]*:[ \t]*(.*)$`)

// parseHeaders shows nothing of a bad line, which may hold a credential.
func parseHeaders(text string) (http.Header, error) {
	header := http.Header{}
	for i, line := range strings.Split(text, "\n") {
		if m := headerLine.FindStringSubmatch(strings.TrimSpace(line)); m != nil {
			header.Add(m[1], m[2])
		} else if strings.TrimSpace(line) != "" {
			return header, fmt.Errorf(`line %d of WT_CHAT_HEADERS is not "Name: value"`, i+1)
		}
	}
	return header, nil
}

// maskHeaders takes any header for a credential, since a service may name its own as it likes.
func maskHeaders(header http.Header) {
	secret.RegisterHeaders(header)
	for name, values := range header {
		for _, value := range values {
			if slices.Contains([]string{"Accept", "Content-Type", "Host", "User-Agent"}, name) {
				continue
			}
			// A service may log the whole value, or a part such as the token after "Bearer".
			parts := strings.FieldsFunc(strings.ReplaceAll(value, sessionMark, " "), func(r rune) bool { return strings.ContainsRune(` ,;="`, r) })
			for _, part := range append(parts, value) {
				secret.Register(part)
			}
		}
	}
}

func (r *chatRuntime) Provision(ctx context.Context, setup windtunnel.Setup) (windtunnel.Agent, error) {
	c, err := r.resolve()
	a := &chatAgent{chat: c}
	format := openAIFormats[c.Format]
	switch {
	case c.Request != nil:
		a.say, format = a.sayCustom, nil
	case c.Format == a2aFormat:
		a.say = (&a2aClient{agent: a}).say
	default:
		a.say = openAIChat{agent: a, format: format}.say
	}
	switch {
	case r.serviceLine() != "":
	case format == nil:
		err = errors.Join(err, refuseSettings(setup.Config, "this endpoint's requests carry no settings"))
	case setup.Config.MaxSteps != 0:
		err = errors.Join(err, errors.New("a request has no place for Config.MaxSteps; leave that unset, and set it in the agent"))
	case setup.Config.Model != "" && c.Model != "" && c.Model != setup.Config.Model:
		err = errors.Join(err, errors.New("the request names Chat.Model (WT_CHAT_MODEL), so it cannot honour Config.Model (WT_MODEL); set only one"))
	}
	if r.caps.History && c.Format == a2aFormat {
		err = errors.Join(err, errors.New("A2A carries only the newest message, so it cannot take WithHistory"))
	}
	if err = errors.Join(err, checkSampling(setup.Config)); err != nil {
		return nil, err
	}
	if a.link, err = r.connect(ctx, setup); err != nil {
		return nil, err
	}
	// An address with no path, or that ends as an SDK's base address does, gets the format's own path.
	if base := strings.TrimSuffix(a.url.Path, "/"); format != nil && (base == "" || strings.HasSuffix(base, "/v1")) && a.url.Path != "/" {
		a.url.Path = cmp.Or(base, "/v1") + format.Path
	}
	return a, nil
}
