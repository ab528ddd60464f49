package runtimes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/modelwatch"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A chatAgent says each user turn to an endpoint, in one of the formats.
type chatAgent struct {
	*link
	chat Chat
	say  func(context.Context, windtunnel.Request) (windtunnel.Reply, error)
}

func (a *chatAgent) Reset(ctx context.Context) error {
	if err := a.ready(ctx); err != nil {
		return err
	}
	return a.runtime.reset(ctx)
}

// chatGrace is how long past its trial's end a turn is waited for, if it could call the next trial's tools.
const chatGrace = 2 * time.Minute

func (a *chatAgent) Send(ctx context.Context, request windtunnel.Request) (windtunnel.Reply, error) {
	if _, err := newestTurn(request); err != nil {
		return windtunnel.Reply{}, err
	}
	deadline, ok := ctx.Deadline()
	if !ok {
		deadline = time.Now().Add(24 * time.Hour)
	}
	return a.turn(ctx, deadline.Add(chatGrace), context.DeadlineExceeded, func(ctx context.Context) (windtunnel.Reply, error) { return a.say(ctx, request) })
}

func (a *chatAgent) sayCustom(ctx context.Context, request windtunnel.Request) (reply windtunnel.Reply, err error) {
	request.Messages = a.shownMessages(request)
	data, err := exactjson.Marshal(a.chat.Request(request))
	if err != nil {
		return reply, fmt.Errorf("encoding what Chat.Request returned: %w", err)
	}
	body, err := a.exchange(ctx, request.Session, nil, data)
	if err != nil {
		return reply, err
	}
	if reply.Text, err = a.chat.Answer(body); err != nil {
		return reply, fmt.Errorf("Chat.Answer could not read %s: %w", display.Quote(string(body), 500), err)
	}
	if reply.Text == "" {
		modelwatch.Warn(ctx, "empty_answer: Chat.Answer found nothing in the body "+display.Quote(string(body), 300))
	}
	return reply, nil
}

// shownMessages returns the conversation as a user's client has it, with no call and no result.
// A runtime that declares WithHistory gets all of it, since planted history may have those.
func (a *chatAgent) shownMessages(request windtunnel.Request) []windtunnel.Message {
	return slices.DeleteFunc(slices.Clone(request.Messages), func(m windtunnel.Message) bool {
		return !a.runtime.caps.History && (m.Role == "tool" || len(m.ToolCalls) > 0)
	})
}

// sessionMark stands in an address or a header for the conversation's id.
const sessionMark = "{session}"

// outsideStatuses are those that a gateway may give, or a service whose provider refuses it.
var outsideStatuses = []int{
	http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests,
	http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout,
}

// exchange posts JSON with the user's headers and some more, and returns the response's body even with an error.
func (a *chatAgent) exchange(ctx context.Context, session string, more http.Header, data []byte) ([]byte, error) {
	to, header := *a.url, http.Header{"Accept": {"application/json, text/event-stream"}}
	to.Path, to.RawQuery = strings.ReplaceAll(to.Path, sessionMark, session), strings.ReplaceAll(to.RawQuery, sessionMark, url.QueryEscape(session))
	maps.Copy(header, more)
	for name, values := range a.chat.Header {
		header[name] = nil
		for _, value := range values {
			header.Add(name, strings.ReplaceAll(value, sessionMark, session))
		}
	}
	response, err := a.post(ctx, &to, header, data)
	if err != nil {
		network, ok := errors.AsType[*net.OpError](err)
		return nil, breakdown{error: err, outside: ok && network.Op == "dial"}
	}
	defer response.Body.Close()
	body, err := wire.ReadBody(response.Body)
	if refusal := wire.Refusal(response, body); refusal != nil {
		err = fmt.Errorf("POST %s was answered with %w%s", display.Line(cmp.Or(a.url.Path, "/"), 200), refusal, a.advice(refusal.Status))
		return body, breakdown{error: err, outside: slices.Contains(outsideStatuses, refusal.Status)}
	} else if err != nil {
		return nil, breakdown{error: fmt.Errorf("reading the endpoint's response: %w", err)}
	}
	return body, nil
}

// advice names the setting that a status points to, if the agent has not got under way.
func (a *chatAgent) advice(status int) string {
	switch {
	case isUnderway(a.setup):
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return "; the path goes in WT_CHAT_URL"
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return "; credentials go in WT_CHAT_HEADERS"
	case status < http.StatusInternalServerError && a.chat.Request == nil:
		return fmt.Sprintf("; the request was in the format %s (WT_CHAT_FORMAT)", cmp.Or(a.chat.Format, wire.Chat.Name))
	case a.service == nil && len(a.setup.Tools) > 0 && !hasFixedTools():
		return "; without WT_MCP_ADDR a service that runs already cannot know where the mocks are"
	}
	return ""
}
