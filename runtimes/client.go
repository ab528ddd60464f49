package runtimes

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const defaultRetries = 4

// A ClientOption says how to reach a model's provider.
type ClientOption func(*clientSettings)

type clientSettings struct {
	baseURL, key string
	retries      int
	header       http.Header
}

// BaseURL sets the provider's address, in the form of the vendor's own
// variable: with /v1 for OpenAI's formats, without it for Anthropic's.
func BaseURL(url string) ClientOption { return func(s *clientSettings) { s.baseURL = url } }

// APIKey sets the key, in place of the vendor's variable. An empty key sends none.
func APIKey(key string) ClientOption { return func(s *clientSettings) { s.key = key } }

// Retries sets how often a request is sent again after a 408, a 429, a 5xx or a
// broken connection. The default is 4.
func Retries(n int) ClientOption { return func(s *clientSettings) { s.retries = n } }

// Header adds a header to every request, as some gateways need.
func Header(name, value string) ClientOption {
	return func(s *clientSettings) { s.header.Add(name, value) }
}

// A modelClient asks one model of one provider.
type modelClient struct {
	clientSettings
	format  *wire.Format
	config  windtunnel.Config
	base    *url.URL
	http    *http.Client
	dialect atomic.Pointer[wire.Dialect] // the last that the server took
	forget  func()                       // ends a diversion
}

func newModelClient(format *wire.Format, cfg windtunnel.Config, opts []ClientOption) (*modelClient, error) {
	vendor := format.Vendor
	s := clientSettings{key: os.Getenv(vendor.KeyVariable), retries: defaultRetries, header: http.Header{}}
	for _, opt := range opts {
		opt(&s)
	}
	s.key = strings.TrimSpace(s.key)
	secret.Register(s.key)
	secret.RegisterHeaders(s.header)
	base, err := vendor.BaseURL(s.baseURL)
	switch {
	case err != nil:
		return nil, err
	case cfg.Model == "":
		return nil, errors.New("no model is named: set Config.Model, or WT_MODEL for the agent under test")
	case s.retries < 0:
		return nil, fmt.Errorf("runtimes.Retries is %d, and must not be negative", s.retries)
	case strings.ContainsFunc(s.key, unicode.IsControl):
		return nil, fmt.Errorf("the key (%s) holds a line break or another control character", vendor.KeyVariable)
	case s.key == "" && len(s.header) == 0 && base.String() == vendor.DefaultURL:
		return nil, fmt.Errorf("%s is not set: set it, or set %s to a server that needs no key", vendor.KeyVariable, vendor.URLVariable)
	}
	if err := checkSampling(cfg); err != nil {
		return nil, err
	}
	c := &modelClient{clientSettings: s, format: format, config: cfg, base: base, http: wire.NewClient(), forget: func() {}}
	c.dialect.Store(&wire.Dialect{})
	return c, nil
}

// divert sends the requests by way of a stand-in that passes them on.
func (c *modelClient) divert(standIn string) error {
	via, err := c.format.Vendor.BaseURL(standIn)
	if err != nil {
		return err
	}
	if c.baseURL != "" {
		c.forget = wire.Divert(standIn, c.base)
	}
	c.base = via
	return nil
}

func (c *modelClient) close() {
	c.forget()
	c.http.CloseIdleConnections()
}

// An unfinishedError comes with a response that is no whole answer. The
// experiment is sound, so the loop counts it as the agent's failure.
type unfinishedError string

func (e unfinishedError) Error() string { return string(e) }

// respond is a [windtunnel.Model].
func (c *modelClient) respond(ctx context.Context, asked windtunnel.ModelRequest) (windtunnel.Step, error) {
	request := wire.Request{
		ModelRequest: asked, Dialect: *c.dialect.Load(),
		Model: c.config.Model, Temperature: c.config.Temperature, TopP: c.config.TopP, MaxTokens: c.config.MaxTokens,
	}
	endpoint := c.base.JoinPath(c.format.Path)
	response, err := withRetries(ctx, c.retries, func() (wire.Response, error) {
		for {
			response, err := c.post(ctx, endpoint, request)
			if refusal, ok := errors.AsType[*wire.StatusError](err); !ok || !c.format.Adapt(&request, refusal) {
				return response, err
			}
		}
	})
	if err != nil {
		return windtunnel.Step{}, fmt.Errorf("asking the model at %s: %w%s", wire.Address(endpoint), err, c.advice(err))
	}
	request.Dialect.BoxedArguments = false // each request first tries the arguments as they were written
	c.dialect.Store(&request.Dialect)
	switch {
	case response.Truncated:
		err = unfinishedError("the model's response was cut off at its token limit (Config.MaxTokens, or the server's context size)")
	case response.Refused && response.Text == "" && len(response.Calls) == 0:
		err = unfinishedError("the model refused, and gave no answer")
	}
	return response.Step, err
}

func (c *modelClient) post(ctx context.Context, endpoint *url.URL, request wire.Request) (wire.Response, error) {
	body, err := c.format.EncodeRequest(request)
	if err != nil {
		return wire.Response{}, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return wire.Response{}, err
	}
	post.Header.Set("Content-Type", "application/json")
	c.format.Vendor.Authorize(post.Header, c.key)
	for name, values := range c.header {
		post.Header[name] = values
	}
	response, body, err := wire.Fetch(c.http, post)
	if err != nil {
		return wire.Response{}, err
	}
	if refusal := wire.Refusal(response, body); refusal != nil {
		return wire.Response{}, refusal
	}
	return c.format.DecodeResponse(body)
}

// advice names the setting that most likely caused an error.
func (c *modelClient) advice(err error) string {
	refusal, refused := errors.AsType[*wire.StatusError](err)
	switch vendor := c.format.Vendor; {
	case refused && (refusal.Status == http.StatusUnauthorized || refusal.Status == http.StatusForbidden):
		return "; check " + vendor.KeyVariable
	case refused && refusal.Status == http.StatusNotFound:
		return fmt.Sprintf("; check the model's name, and that %s has the form %s", vendor.URLVariable, vendor.DefaultURL)
	case neverConnected(err):
		return "; check that the server is up, and " + vendor.URLVariable
	}
	return ""
}
