package mockmodel

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/modelwatch"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A ProviderOption says where the real model is.
type ProviderOption func(*providerSettings)

type providerSettings struct{ baseURL map[*wire.Vendor]string }

// OpenAIBaseURL sets the real address for OpenAI's formats, in place of OPENAI_BASE_URL.
func OpenAIBaseURL(url string) ProviderOption {
	return func(s *providerSettings) { s.baseURL[wire.OpenAI] = url }
}

// AnthropicBaseURL sets the real address for Messages, in place of ANTHROPIC_BASE_URL.
func AnthropicBaseURL(url string) ProviderOption {
	return func(s *providerSettings) { s.baseURL[wire.Anthropic] = url }
}

// PassThrough returns a stand-in that passes each request, with the agent's own
// key, to the real provider. That gives the trace the agent's steps and token
// usage. A provider that is down or refuses, and does not answer later in the
// turn, makes the trial INVALID. A broken call that the provider reports, a
// conversation that the agent has made too long, and an answer that was cut off
// fail it. A stream reaches the agent once it is complete.
func PassThrough(opts ...ProviderOption) windtunnel.StandIn {
	return standIn(windtunnel.Live, func(s *server) (source, error) { return provider(s, opts) })
}

// A providerError is a failure to get any response. The agent may try again.
type providerError struct{ error }

func (e providerError) Unwrap() error { return e.error }

// provider reads the environment now, before anyone points it at the stand-in.
func provider(s *server, opts []ProviderOption) (source, error) {
	settings := providerSettings{map[*wire.Vendor]string{}}
	for _, opt := range opts {
		opt(&settings)
	}
	bases, errs := map[*wire.Vendor]*url.URL{}, map[*wire.Vendor]error{}
	for _, vendor := range []*wire.Vendor{wire.OpenAI, wire.Anthropic} {
		given := settings.baseURL[vendor]
		if bases[vendor], errs[vendor] = vendor.BaseURL(given); given != "" && errs[vendor] != nil {
			return nil, errs[vendor]
		}
	}
	client := wire.NewClient()
	context.AfterFunc(s.ctx, client.CloseIdleConnections)
	return withLegalNames(withUsage(func(ctx context.Context, r *request) (response, error) {
		if base := wire.Diverted(r.vendor.StandInURL(s.endpoint)); base != nil {
			return forward(ctx, client, base, r)
		}
		if err := errs[r.vendor]; err != nil {
			return response{}, err
		}
		return forward(ctx, client, bases[r.vendor], r)
	})), nil
}

// withLegalNames shows the provider each tool under a name that it takes, and
// the agent its own name again. The trace is warned, since the agent has nobody
// to do that for it in production.
func withLegalNames(next source) source {
	return func(ctx context.Context, r *request) (response, error) {
		if r.format == nil {
			return next(ctx, r)
		}
		renamed := *r
		var renames map[string]string
		renamed.body, renames = r.format.LegalNames(r.body)
		for _, name := range slices.Sorted(maps.Keys(renames)) {
			modelwatch.Warn(ctx, fmt.Sprintf("tool_renamed: most providers refuse the name %s, so the stand-in sent it as %s", display.Quote(name, 200), renames[name]))
		}
		answer, err := next(ctx, &renamed)
		if own := r.format.OwnNames(answer.body, renames); !bytes.Equal(own, answer.body) {
			answer.body, answer.shown = own, nil
		}
		return answer, err
	}
}

// withUsage asks for the token counts that a stream of Chat Completions has
// only on request, and keeps their chunk from an agent that does not expect it.
// A provider that does not know the option is asked as the agent asked.
func withUsage(next source) source {
	var unknown atomic.Bool
	return func(ctx context.Context, r *request) (response, error) {
		if r.format != wire.Chat || !r.Stream || gjson.GetBytes(r.body, "stream_options").Exists() || unknown.Load() {
			return next(ctx, r)
		}
		counted := *r
		counted.body = bytes.Replace(r.body, []byte("{"), []byte(`{"stream_options":{"include_usage":true},`), 1)
		answer, err := next(ctx, &counted)
		if (answer.status == http.StatusBadRequest || answer.status == http.StatusUnprocessableEntity) && !wire.IsAnswer(answer.refusal()) {
			answer, err = next(ctx, r)
			unknown.Store(answer.status == http.StatusOK)
			return answer, err
		}
		events := wire.ParseEvents(answer.body)
		if all := len(events); wire.IsStream(answer.body) {
			if events = slices.DeleteFunc(events, onlyUsage); len(events) < all {
				answer.shown = wire.FormatEvents(events)
			}
		}
		return answer, err
	}
}

func onlyUsage(e wire.Event) bool {
	return gjson.GetBytes(e.Data, "usage").IsObject() && !gjson.GetBytes(e.Data, "choices.0").Exists()
}

func forward(ctx context.Context, client *http.Client, base *url.URL, r *request) (response, error) {
	addresses := r.vendor.Addresses(base, r.path)
	for _, to := range addresses {
		to.RawQuery = strings.Trim(base.RawQuery+"&"+r.query, "&")
	}
	got, body, err := wire.Outgoing{Method: r.method, To: addresses, Header: endToEnd(r.header), Body: r.body}.Send(ctx, client)
	if err == nil && got.StatusCode/100 == 3 { // the agent would follow it, around the stand-in
		err = errors.New(wire.Refusal(got, body).Error())
	}
	if err != nil {
		return response{}, providerError{fmt.Errorf("asking the model at %s: %w", wire.Address(addresses[0]), err)}
	}
	return response{status: got.StatusCode, header: endToEnd(got.Header), body: body}, nil
}

// endToEnd returns the headers without those that describe one connection or one encoding of the body.
func endToEnd(h http.Header) http.Header {
	h = h.Clone()
	for _, name := range []string{
		"Accept-Encoding", "Connection", "Content-Encoding", "Content-Length", "Expect", "Keep-Alive",
		"Proxy-Authorization", "Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade",
	} {
		h.Del(name)
	}
	return h
}
