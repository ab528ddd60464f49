package runtimes

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/machine"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const (
	defaultInjectURL = "http://127.0.0.1:8647"
	// injectGrace is how much longer than timeout_s an answer is awaited.
	injectGrace = 5 * time.Second
)

// HTTPInject returns a runtime, named "http_inject", for an agent that serves
// the inject protocol at address, as [InjectHandler] does. An empty address means
// WT_INJECT_URL, or else http://127.0.0.1:8647. WT_INJECT_TIMEOUT_S is the time
// that the agent is told it has for a turn, 120 by default.
//
// The protocol's reset wipes all conversations, so only one trial on this machine
// uses an endpoint at a time. The protocol carries no settings, so any in the
// Config is an error. A breach of it makes the trial INVALID.
func HTTPInject(address string, opts ...Option) windtunnel.Runtime {
	r := &injectRuntime{address: address}
	r.declaration = declare(windtunnel.Capabilities{Name: "http_inject", OwnPrompt: true, Exclusive: r.acquire}, opts)
	return r
}

type injectRuntime struct {
	declaration
	address string
	overdue overdueTurns
}

func (r *injectRuntime) baseURL() (*url.URL, error) {
	u, err := url.Parse(cmp.Or(r.address, strings.TrimSpace(os.Getenv("WT_INJECT_URL")), defaultInjectURL))
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the endpoint's address (WT_INJECT_URL) must be an http:// or https:// URL, such as " + defaultInjectURL)
	}
	secret.RegisterURL(u)
	return u, nil
}

// acquire takes the endpoint's lock, under one name however its address is spelled.
func (r *injectRuntime) acquire(ctx context.Context) (release func(), err error) {
	u, err := r.baseURL()
	if err != nil {
		return nil, err
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if ip := net.ParseIP(host); ip.IsLoopback() || ip.IsUnspecified() {
		host = "localhost"
	}
	port := strings.TrimLeft(cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]), "0")
	unlock, err := machine.Lock(ctx, "the inject endpoint "+net.JoinHostPort(host, port))
	if err != nil {
		return nil, err
	}
	return func() { r.overdue.abandon(ctx); unlock() }, nil
}

func (r *injectRuntime) Provision(ctx context.Context, setup windtunnel.Setup) (windtunnel.Agent, error) {
	base, urlErr := r.baseURL()
	timeout, timeoutErr := injectTimeout()
	const reason, remedy = "the inject protocol carries no settings", "set it in the agent"
	err := errors.Join(urlErr, timeoutErr, refuseModelSettings(setup.Config, reason, remedy))
	if setup.Config.System != "" || setup.Config.MaxSteps != 0 {
		err = errors.Join(err, fmt.Errorf("%s, so it cannot honour Config.System (WT_SYSTEM_PROMPT_FILE) or Config.MaxSteps; leave those unset, and %s", reason, remedy))
	}
	if r.caps.History || r.caps.StandIn {
		err = errors.Join(err, errors.New("the inject protocol carries neither history nor a model's address, so HTTPInject cannot take WithHistory or WithStandIn"))
	}
	if err != nil {
		return nil, err
	}
	mcpAddr := strings.TrimSpace(os.Getenv("WT_MCP_ADDR"))
	a := &injectAgent{runtime: r, base: base, timeout: timeout, servers: []injectServer{}, fixedTools: mcpAddr != "" && !strings.HasSuffix(mcpAddr, ":0")}
	for _, e := range setup.Tools {
		a.servers = append(a.servers, injectServer(e))
	}
	a.open, a.markClosed = context.WithCancelCause(ctx)
	return a, nil
}

func injectTimeout() (time.Duration, error) {
	text := cmp.Or(strings.TrimSpace(os.Getenv("WT_INJECT_TIMEOUT_S")), "120")
	seconds, err := strconv.ParseFloat(text, 64)
	if err == nil && seconds > 0 && seconds < 1e9 {
		return time.Duration(seconds * float64(time.Second)), nil
	}
	return 0, fmt.Errorf("WT_INJECT_TIMEOUT_S=%q is not a number of seconds above 0", text)
}

type injectAgent struct {
	runtime *injectRuntime
	base    *url.URL
	timeout time.Duration
	servers []injectServer
	// fixedTools says that the next trial's tools will be at the same address.
	fixedTools bool
	open       context.Context // ends when the agent is closed
	markClosed context.CancelCauseFunc
}

func (a *injectAgent) Reset(ctx context.Context) error {
	if err := a.runtime.overdue.wait(ctx); err != nil {
		return fmt.Errorf("the endpoint has not ended a turn that timed out, and that turn could call this trial's tools at WT_MCP_ADDR: %w", err)
	}
	if _, err := a.post(ctx, resetRoute, injectHead{injectVersion}); err != nil {
		return err
	}
	return a.runtime.reset(ctx)
}

func (a *injectAgent) Send(ctx context.Context, request windtunnel.Request) (windtunnel.Reply, error) {
	text, err := newestTurn(request)
	if err = cmp.Or(err, context.Cause(a.open), context.Cause(ctx)); err != nil {
		return windtunnel.Reply{}, err
	}
	// The request outlasts ctx, since only its answer shows that the agent has ended the turn.
	requestCtx, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	turn := overdueTurn{over: make(chan struct{}), hangUp: hangUp, due: time.Now().Add(a.timeout + injectGrace)}
	var body gjson.Result
	var postErr error
	go func() {
		defer close(turn.over)
		defer hangUp()
		body, postErr = a.post(requestCtx, injectRoute, injectRequest{injectHead{injectVersion}, request.Session, text, a.timeout.Seconds(), a.servers})
	}()
	select {
	case <-turn.over:
		if postErr != nil {
			return windtunnel.Reply{}, postErr
		}
		reply, err := readInjectReply(body)
		return reply, injectBreach(injectRoute, err)
	case <-time.After(time.Until(turn.due)):
		err = fmt.Errorf("%s gave no answer within timeout_s (WT_INJECT_TIMEOUT_S is %v) and %v more", injectRoute, a.timeout.Seconds(), injectGrace)
	case <-ctx.Done():
		err = context.Cause(ctx)
	case <-a.open.Done():
		err = context.Cause(a.open)
	}
	if a.fixedTools {
		a.runtime.overdue.add(turn)
	} else {
		hangUp() // the turn cannot reach a later trial, whose tools will have other URLs
	}
	return windtunnel.Reply{}, err
}

// Close waits a while for an overdue turn to end. Until then, the turn's calls
// still go to this agent's endpoints, which refuse them.
func (a *injectAgent) Close() error {
	a.markClosed(errAgentClosed)
	ctx, cancel := context.WithTimeout(context.Background(), 4*time.Second)
	defer cancel()
	_ = a.runtime.overdue.wait(ctx) // the next Reset waits for the rest
	return nil
}

// injectClient never repeats a request: it follows no redirect, and reuses no connection.
var injectClient = &http.Client{
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func (a *injectAgent) post(ctx context.Context, route string, payload any) (body gjson.Result, err error) {
	data, err := json.Marshal(payload)
	if err != nil {
		return body, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.base.JoinPath(route).String(), bytes.NewReader(data))
	if err != nil {
		return body, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := injectClient.Do(request)
	if err != nil {
		return body, fmt.Errorf("no answer from the agent's endpoint (WT_INJECT_URL): %w", err)
	}
	defer response.Body.Close()
	data, err = io.ReadAll(io.LimitReader(response.Body, maxInjectBody+1))
	switch {
	case response.StatusCode != http.StatusOK:
		err = fmt.Errorf("the status must be 200, and is %d: %s", response.StatusCode, display.Quote(string(data), 500))
	case err != nil:
		err = fmt.Errorf("the body breaks off: %w", err)
	case len(data) > maxInjectBody:
		err = fmt.Errorf("the body is over the limit of %d MiB", maxInjectBody>>20)
	default:
		body, err = readInjectBody(data)
	}
	return body, injectBreach(route, err)
}

func injectBreach(route string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the response to %s breaks the inject protocol: %w", route, err)
}
