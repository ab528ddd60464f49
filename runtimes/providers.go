package runtimes

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"

	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// OpenAI returns the built-in tool loop on a Chat Completions endpoint, such as
// OpenAI's, Ollama's, vLLM's or llama.cpp's. Its name is "openai". The address and
// key default to OPENAI_BASE_URL and OPENAI_API_KEY.
func OpenAI(opts ...ClientOption) windtunnel.Runtime {
	return providerRuntime("openai", wire.Chat, opts)
}

// OpenAIResponses is [OpenAI] on the Responses API. Its name is "openai_responses".
func OpenAIResponses(opts ...ClientOption) windtunnel.Runtime {
	return providerRuntime("openai_responses", wire.Responses, opts)
}

// Anthropic returns the built-in tool loop on the Messages API. Its name is
// "anthropic". The address and key default to ANTHROPIC_BASE_URL and ANTHROPIC_API_KEY.
// Without a key it sends ANTHROPIC_AUTH_TOKEN as a bearer token.
func Anthropic(opts ...ClientOption) windtunnel.Runtime {
	return providerRuntime("anthropic", wire.Messages, opts)
}

// OpenAIModel returns the model that cfg names, on a Chat Completions endpoint.
// It is safe for concurrent use. A system prompt in cfg goes before a request's
// own. A bad setting is an error from every call, and so is a response that the
// token limit cut short.
func OpenAIModel(cfg windtunnel.Config, opts ...ClientOption) windtunnel.Model {
	return providerModel(wire.Chat, cfg, opts)
}

// OpenAIResponsesModel is [OpenAIModel] on the Responses API.
func OpenAIResponsesModel(cfg windtunnel.Config, opts ...ClientOption) windtunnel.Model {
	return providerModel(wire.Responses, cfg, opts)
}

// AnthropicModel is [OpenAIModel] on the Messages API.
func AnthropicModel(cfg windtunnel.Config, opts ...ClientOption) windtunnel.Model {
	return providerModel(wire.Messages, cfg, opts)
}

const defaultRetries = 4

// A ClientOption says how to reach a model's provider.
type ClientOption func(*clientSettings)

type clientSettings struct {
	baseURL, key string
	token        string // a bearer token, which serves when there is no key
	extra        map[string]any
	retries      int
	header       http.Header
}

// BaseURL sets the provider's address, in place of the vendor's variable. It
// may hold the /v1 or leave it out.
func BaseURL(url string) ClientOption { return func(s *clientSettings) { s.baseURL = url } }

// APIKey sets the key, in place of the vendor's variables. An empty key sends none.
func APIKey(key string) ClientOption { return func(s *clientSettings) { s.key, s.token = key, "" } }

// Retries sets how often a request is sent again after a 408, a 409, a 429, a
// 5xx, a broken connection, or the server's own hint to do so. The default is 4.
func Retries(n int) ClientOption { return func(s *clientSettings) { s.retries = n } }

// Header adds a header to every request, as some gateways need.
func Header(name, value string) ClientOption {
	return func(s *clientSettings) { s.header.Add(name, value) }
}

// ExtraBody adds members to the body of every request, such as a seed or a
// server's own switches. An object is merged with one that the client writes,
// and nil removes a member. It is an error to replace the model, the
// conversation, the tools, or a setting that the Config has.
func ExtraBody(members map[string]any) ClientOption {
	members = maps.Clone(members)
	return func(s *clientSettings) { maps.Copy(s.extra, members) }
}

func providerRuntime(name string, format *wire.Format, opts []ClientOption) windtunnel.Runtime {
	caps := windtunnel.Capabilities{Name: name, Independent: true, History: true, StandIn: true, OwnSteps: true, NoOwnTools: true}
	return loopRuntime{declare(caps, nil), func(setup windtunnel.Setup) (modelLink, error) {
		cfg, standIn, opts := setup.Config, format.Vendor.StandInURL(setup.Model), slices.Clip(opts)
		if standIn != "" && setup.Model.APIKey != "" { // no provider will be reached
			cfg.Model = cmp.Or(cfg.Model, wire.AnyModel)
			opts, standIn = append(opts, BaseURL(standIn), APIKey(setup.Model.APIKey)), ""
		}
		c, err := newModelClient(format, cfg, opts)
		if err == nil && standIn != "" {
			err = c.divert(standIn)
		}
		if err != nil {
			return modelLink{}, err
		}
		return modelLink{respond: responder(c.respond).billedAs(cfg.Model), close: c.close}, nil
	}}
}

// providerModel reads the environment at each call, so that a model can be a
// package variable in a test that sets the address.
func providerModel(format *wire.Format, cfg windtunnel.Config, opts []ClientOption) windtunnel.Model {
	return func(ctx context.Context, request windtunnel.ModelRequest) (windtunnel.Step, error) {
		c, err := newModelClient(format, cfg, opts)
		if err != nil {
			return windtunnel.Step{}, err
		}
		defer c.close()
		return wholeAnswer(ctx, responder(c.respond).billedAs(cfg.Model), withSystem(cfg.System, request))
	}
}

// An unfinishedError comes with a response that is no whole answer. The
// experiment is sound, so the loop counts it as the agent's failure.
type unfinishedError string

func (e unfinishedError) Error() string { return string(e) }

// wholeAnswer asks for one response, and for its rest while the provider pauses it.
func wholeAnswer(ctx context.Context, respond responder, request windtunnel.ModelRequest) (windtunnel.Step, error) {
	var used windtunnel.Usage
	for asked := 1; ; asked++ {
		response, err := respond(ctx, request)
		if err != nil {
			return windtunnel.Step{}, err
		}
		step, _ := response.SplitHosted()
		used = used.Add(step.Usage)
		step.Usage = used
		switch unfinished := response.Unfinished(); {
		case response.Paused && len(step.Calls) == 0 && asked < defaultMaxSteps:
			request.Messages = append(slices.Clip(request.Messages), wire.MessageOf(step))
		case unfinished != "" && (!response.Paused || len(step.Calls) == 0):
			return step, unfinishedError(unfinished)
		default:
			return step, nil
		}
	}
}

// withSystem makes one system message, since many chat templates take no second.
func withSystem(prompt string, request windtunnel.ModelRequest) windtunnel.ModelRequest {
	if prompt == "" {
		return request
	}
	rest := request.Messages
	if len(rest) > 0 && rest[0].Role == "system" {
		prompt, rest = prompt+"\n\n"+rest[0].Content, rest[1:]
	}
	request.Messages = append([]windtunnel.Message{{Role: "system", Content: prompt}}, rest...)
	return request
}
