package runtimes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/cenkalti/backoff/v5"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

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
	header := c.format.Vendor.Header(c.key, c.token)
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

// longestRetryAfter is the longest wait that a provider may ask for.
const longestRetryAfter = 5 * time.Minute

// withRetries tries again for as long as the errors are transient. The time from
// the first refusal on is the provider's, and is not held against the agent.
func withRetries(ctx context.Context, retries int, try func() (wire.Response, error)) (wire.Response, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.Multiplier = 2
	for attempt := 1; ; attempt++ {
		response, err := try()
		if err == nil || ctx.Err() != nil || !isTransient(err) {
			return response, err
		}
		if attempt > retries {
			return response, fmt.Errorf("gave up after attempt %d: %w", attempt, err)
		}
		if attempt == 1 {
			defer windtunnel.Backoff(ctx, err)()
		}
		pause := pauses.NextBackOff()
		if refusal, ok := errors.AsType[*wire.StatusError](err); ok && refusal.RetryAfter >= 0 {
			pause = refusal.RetryAfter
		}
		if deadline, ok := ctx.Deadline(); pause > longestRetryAfter || ok && pause > time.Until(deadline) {
			return response, fmt.Errorf("no time is left for a back-off of %v: %w", pause.Round(time.Millisecond), err)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return response, fmt.Errorf("%w, in back-off after %w", ctx.Err(), err)
		}
	}
}

// isTransient reports whether the same request may succeed later.
func isTransient(err error) bool {
	if wire.IsAnswer(err) {
		return false
	}
	if refusal, ok := errors.AsType[*wire.StatusError](err); ok {
		return refusal.Transient
	}
	if _, ok := errors.AsType[*net.OpError](err); ok {
		return !neverConnected(err)
	}
	_, reported := errors.AsType[*wire.ReportedError](err)
	return reported || errors.Is(err, wire.ErrBrokenOff) || errors.Is(err, wire.ErrInterrupted) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		strings.Contains(err.Error(), "server closed idle connection") // net/http does not export it
}

func neverConnected(err error) bool {
	failed, ok := errors.AsType[*net.OpError](err)
	return ok && (failed.Op == "dial" || failed.Op == "proxyconnect")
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
