package runtimes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// openAIFormats are the values of [Chat.Format] in which an agent is spoken to as a model is.
var openAIFormats = map[string]*wire.Format{"": wire.Chat, wire.Chat.Name: wire.Chat, wire.Responses.Name: wire.Responses}

// An openAIChat sends the whole conversation in each turn, as those formats' clients do.
type openAIChat struct {
	agent  *chatAgent
	format *wire.Format
}

func (c openAIChat) say(ctx context.Context, request windtunnel.Request) (windtunnel.Reply, error) {
	a, cfg := c.agent, c.agent.setup.Config
	messages := a.shownMessages(request)
	if cfg.System != "" && !usesVariable(a.runtime.serviceLine(), systemPromptVariable) {
		messages = slices.Insert(messages, 0, windtunnel.Message{Role: "system", Content: cfg.System})
	}
	extra := map[string]any{"user": request.Session, "stream": a.chat.Stream}
	data, err := c.format.EncodeRequest(wire.Request{
		ModelRequest: windtunnel.ModelRequest{Messages: messages}, Model: cmp.Or(a.chat.Model, cfg.Model, "agent"),
		Temperature: cfg.Temperature, TopP: cfg.TopP, MaxTokens: cfg.MaxTokens, ReasoningEffort: cfg.ReasoningEffort,
		Extra: extra, Dialect: wire.Dialect{NoReasoning: true},
	})
	if err != nil {
		return windtunnel.Reply{}, err
	}
	body, err := a.exchange(ctx, request.Session, nil, data)
	if err != nil {
		return windtunnel.Reply{}, err
	}
	response, err := c.format.DecodeResponse(body)
	_, reported := errors.AsType[*wire.ReportedError](err)
	switch {
	case err != nil && gjson.GetBytes(body, "jsonrpc").Exists():
		return windtunnel.Reply{}, errors.New("the endpoint answered in JSON-RPC; set WT_CHAT_FORMAT=a2a")
	case reported || errors.Is(err, wire.ErrBrokenOff) || errors.Is(err, wire.ErrInterrupted):
		return windtunnel.Reply{}, breakdown{error: fmt.Errorf("its endpoint's response is no answer: %w", err)}
	case err != nil:
		return windtunnel.Reply{}, fmt.Errorf("the endpoint's response is not in the format %s (WT_CHAT_FORMAT), and any other API needs Chat.Request and Chat.Answer: %w", c.format.Name, err)
	}
	if a.service == nil { // else the stand-in has counted the model's tokens
		answered := func(context.Context, windtunnel.ModelRequest) (wire.Response, error) { return response, nil }
		_, _ = responder(answered).billedAs("")(ctx, windtunnel.ModelRequest{}) // it only puts them on the trial's bill
	}
	reply := windtunnel.Reply{Text: response.Text, Failure: response.Unfinished()}
	// A response without calls is no account of them, since most services show none.
	if len(response.Calls) > 0 {
		reply.Steps = []windtunnel.Step{{Calls: response.Calls}, {Text: response.Text}}
	}
	return reply, nil
}
