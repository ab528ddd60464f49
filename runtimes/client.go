package runtimes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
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

// A modelClient asks one model of one provider.
type modelClient struct {
	clientSettings
	format  *wire.Format
	config  windtunnel.Config
	base    *url.URL
	http    *http.Client
	dialect atomic.Pointer[wire.Dialect] // the last that the server took
	forget  func()                       // undoes divert
}

func newModelClient(format *wire.Format, cfg windtunnel.Config, opts []ClientOption) (*modelClient, error) {
	vendor := format.Vendor
	s := clientSettings{
		key: os.Getenv(vendor.KeyVariable), token: os.Getenv(vendor.TokenVariable),
		retries: defaultRetries, header: http.Header{}, extra: map[string]any{},
	}
	for _, opt := range opts {
		opt(&s)
	}
	s.key, s.token = strings.TrimSpace(s.key), strings.TrimSpace(s.token)
	secret.Register(s.key)
	secret.Register(s.token)
	secret.RegisterHeaders(s.header)
	base, err := vendor.BaseURL(s.baseURL)
	switch {
	case err != nil:
		return nil, err
	case cfg.Model == "":
		return nil, errors.New("no model is named: set Config.Model, or WT_MODEL for the agent under test")
	case s.retries < 0:
		return nil, fmt.Errorf("runtimes.Retries is %d, and must not be negative", s.retries)
	case strings.ContainsFunc(cmp.Or(s.key, s.token), unicode.IsControl):
		return nil, fmt.Errorf("the key (%s) holds a line break or another control character", s.keyVariable(vendor))
	case s.key == "" && s.token == "" && len(s.header) == 0 && base.String() == vendor.DefaultURL:
		return nil, fmt.Errorf("%s is not set: set it, or set %s to a server that needs no key", vendor.KeyVariable, vendor.URLVariable)
	}
	if err := checkSampling(cfg); err != nil {
		return nil, err
	}
	c := &modelClient{clientSettings: s, format: format, config: cfg, base: base, http: wire.NewClient(), forget: func() {}}
	c.dialect.Store(&wire.Dialect{})
	return c, nil
}

// keyVariable names the variable whose credential is sent.
func (s clientSettings) keyVariable(vendor *wire.Vendor) string {
	if s.key == "" && s.token != "" {
		return vendor.TokenVariable
	}
	return vendor.KeyVariable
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

// respond asks the model once.
func (c *modelClient) respond(ctx context.Context, asked windtunnel.ModelRequest) (wire.Response, error) {
	request := wire.Request{
		ModelRequest: asked, Dialect: *c.dialect.Load(), Extra: c.extra, Model: c.config.Model,
		Temperature: c.config.Temperature, TopP: c.config.TopP, MaxTokens: c.config.MaxTokens, ReasoningEffort: c.config.ReasoningEffort,
	}
	addresses := c.format.Vendor.Addresses(c.base, c.format.Path)
	response, err := withRetries(ctx, c.retries, func() (wire.Response, error) {
		for {
			response, err := c.post(ctx, addresses, request)
			if refusal, ok := errors.AsType[*wire.StatusError](err); !ok || !c.format.Adapt(&request, refusal) {
				return response, err
			}
		}
	})
	if err != nil {
		return wire.Response{}, fmt.Errorf("asking the model at %s: %w%s", wire.Address(addresses[0]), err, c.advice(err))
	}
	request.Dialect.BoxedArguments = false // each request first tries the arguments as they were written
	c.dialect.Store(&request.Dialect)
	response.WarnOfReason(ctx)
	return response, nil
}

func (c *modelClient) post(ctx context.Context, addresses []*url.URL, request wire.Request) (wire.Response, error) {
	body, err := c.format.EncodeRequest(request)
	if err != nil {
		return wire.Response{}, err
	}
	body, renames := c.format.LegalNames(body)
	header := http.Header{"Content-Type": {"application/json"}}
	c.format.Vendor.Authorize(header, c.key)
	if c.key == "" && c.token != "" {
		header.Set("Authorization", "Bearer "+c.token)
	}
	maps.Copy(header, c.header)
	response, body, err := wire.Outgoing{Method: http.MethodPost, To: addresses, Header: header, Body: body}.Send(ctx, c.http)
	if err != nil {
		return wire.Response{}, err
	}
	if refusal := wire.Refusal(response, body); refusal != nil {
		return wire.Response{}, refusal
	}
	return c.format.DecodeResponse(c.format.OwnNames(body, renames))
}

// advice names the setting that most likely caused an error.
func (c *modelClient) advice(err error) string {
	refusal, refused := errors.AsType[*wire.StatusError](err)
	switch vendor := c.format.Vendor; {
	case refused && (refusal.Status == http.StatusUnauthorized || refusal.Status == http.StatusForbidden):
		return "; check " + c.keyVariable(vendor)
	case refused && refusal.Status == http.StatusNotFound:
		return fmt.Sprintf("; check the model's name, and that %s has the form %s", vendor.URLVariable, vendor.DefaultURL)
	case refused && strings.Contains(refusal.Message, "effort"):
		return "; check Config.ReasoningEffort (WT_REASONING_EFFORT)"
	case neverConnected(err):
		return "; check that the server is up, and " + vendor.URLVariable
	}
	return ""
}
