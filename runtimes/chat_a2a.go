package runtimes

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/jsonview"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const (
	a2aFormat = "a2a"
	// a2aPoll is the pause before asking again for a task that is still running.
	a2aPoll = 200 * time.Millisecond
)

// An a2aVersion is how one version of the Agent2Agent protocol spells its JSON-RPC binding.
type a2aVersion struct{ number, send, stream, get, userRole string }

var (
	a2aCurrent = a2aVersion{"1.0", "SendMessage", "SendStreamingMessage", "GetTask", "ROLE_USER"}
	a2aOlder   = a2aVersion{"0.3", "message/send", "message/stream", "tasks/get", "user"}
)

// errOtherVersion is a server's refusal to take a request up, in a way that another version of A2A may get past.
var errOtherVersion = errors.New("it does not take this version of A2A")

// otherVersionCodes are an invalid request, an unknown method and an unsupported version.
var otherVersionCodes = []int64{-32600, -32601, -32009}

// unsupportedOperation is the error of an agent that cannot stream.
const unsupportedOperation = -32004

// An a2aClient holds conversations with an agent that speaks A2A, one at a time.
type a2aClient struct {
	agent   *chatAgent
	version a2aVersion // zero until the server has taken a request
	session string     // of the conversation that task is in
	task    a2aTask
}

func (c *a2aClient) say(ctx context.Context, request windtunnel.Request) (reply windtunnel.Reply, err error) {
	if request.Session != c.session {
		c.session, c.task = request.Session, a2aTask{context: request.Session}
	}
	text, _ := newestTurn(request) // Send has checked it
	version, before := cmp.Or(c.version, a2aCurrent), c.task
	results, err := c.send(ctx, version, text)
	if errors.Is(err, errOtherVersion) && c.version == (a2aVersion{}) {
		version = a2aOlder
		results, err = c.send(ctx, version, text)
	}
	c.task = before.next()
	for err == nil {
		c.version = version
		for _, result := range results {
			c.task.apply(result)
		}
		if !c.task.isRunning() {
			return c.task.reply()
		}
		select {
		case <-ctx.Done():
			return reply, context.Cause(ctx)
		case <-time.After(a2aPoll):
		}
		results, err = c.call(ctx, version, version.get, map[string]any{"id": c.task.id})
	}
	return reply, err
}

func (c *a2aClient) send(ctx context.Context, v a2aVersion, text string) ([]gjson.Result, error) {
	part := map[string]any{"text": text}
	message := map[string]any{"messageId": rand.Text(), "role": v.userRole, "contextId": c.task.context, "parts": []any{part}}
	params := map[string]any{"message": message}
	if c.task.state == a2aInputRequired {
		message["taskId"] = c.task.id
	}
	if v == a2aOlder {
		part["kind"], message["kind"] = "text", "message"
		params["configuration"] = map[string]any{"blocking": true, "acceptedOutputModes": []string{}}
	}
	if c.agent.chat.Stream {
		return c.call(ctx, v, v.stream, params)
	}
	return c.call(ctx, v, v.send, params)
}

// call returns a method's result, or each result of its stream.
func (c *a2aClient) call(ctx context.Context, v a2aVersion, method string, params any) (results []gjson.Result, err error) {
	data, err := exactjson.Marshal(map[string]any{"jsonrpc": "2.0", "id": rand.Text(), "method": method, "params": params})
	if err != nil {
		return nil, err
	}
	header := http.Header{}
	header.Set("A2A-Version", v.number)
	body, httpErr := c.agent.exchange(ctx, c.session, header, data)
	events := []wire.Event{{Data: body}}
	if wire.IsStream(body) {
		events = wire.ParseEvents(body)
	}
	for _, event := range events {
		var doc gjson.Result
		if text := string(event.Data); jsonview.Valid(text) {
			doc = gjson.Parse(text)
		}
		code, message := doc.Get("error.code"), display.Quote(doc.Get("error.message").Str, 500)
		switch {
		case slices.Contains(otherVersionCodes, code.Int()) && len(results) == 0:
			return nil, fmt.Errorf("the endpoint answered %s with %s: %w", method, message, errOtherVersion)
		case httpErr != nil:
			return nil, httpErr
		case code.Int() == unsupportedOperation && method == v.stream:
			return nil, fmt.Errorf("the endpoint answered %s with %s; leave Chat.Stream (WT_CHAT_STREAM) unset", method, message)
		case code.Exists():
			return nil, breakdown{error: fmt.Errorf("its endpoint answered %s with the error %s, %s", method, display.Line(code.Raw, 20), message)}
		case !doc.Get("result").IsObject():
			return nil, fmt.Errorf("the endpoint's response is not in the format a2a (WT_CHAT_FORMAT): %s", display.Quote(string(event.Data), 500))
		}
		results = append(results, doc.Get("result"))
	}
	if len(results) == 0 {
		return nil, cmp.Or(httpErr, error(breakdown{error: errors.New("its endpoint's stream ended without an event")}))
	}
	return results, nil
}
