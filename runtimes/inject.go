package runtimes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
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
// Config is an error. Neither holds for a [Service] that the test starts on a port
// of its own. A breach of the protocol makes the trial INVALID.
func HTTPInject(address string, opts ...Option) windtunnel.Runtime {
	declared := declare(windtunnel.Capabilities{Name: "http_inject"}, opts)
	return &injectRuntime{remote{declaration: declared, address: address, variable: "WT_INJECT_URL", fallback: defaultInjectURL}}
}

type injectRuntime struct{ remote }

func (r *injectRuntime) Capabilities() windtunnel.Capabilities { return r.capabilities(true) }

func (r *injectRuntime) Provision(ctx context.Context, setup windtunnel.Setup) (windtunnel.Agent, error) {
	timeout, err := injectTimeout()
	if r.serviceLine() == "" {
		err = errors.Join(err, refuseSettings(setup.Config, "the inject protocol carries no settings"))
	}
	if r.caps.History {
		err = errors.Join(err, errors.New("the inject protocol carries no history, so HTTPInject cannot take WithHistory"))
	}
	if err != nil {
		return nil, err
	}
	a := &injectAgent{timeout: timeout, servers: []injectServer{}}
	for _, e := range setup.Tools {
		a.servers = append(a.servers, injectServer(e))
	}
	if a.link, err = r.connect(ctx, setup); err != nil {
		return nil, err
	}
	return a, nil
}

func injectTimeout() (time.Duration, error) {
	text := cmp.Or(getenv("WT_INJECT_TIMEOUT_S"), "120")
	seconds, err := strconv.ParseFloat(text, 64)
	if err == nil && seconds > 0 && seconds < 1e9 {
		return time.Duration(seconds * float64(time.Second)), nil
	}
	return 0, fmt.Errorf("WT_INJECT_TIMEOUT_S=%q is not a number of seconds above 0", text)
}

type injectAgent struct {
	*link
	timeout time.Duration
	servers []injectServer
}

func (a *injectAgent) Reset(ctx context.Context) error {
	if err := a.ready(ctx); err != nil {
		return err
	}
	if _, err := a.call(ctx, resetRoute, injectHead{injectVersion}); err != nil {
		if a.service != nil {
			err = fmt.Errorf("%w%s", err, a.service.output.Ending())
		}
		return err
	}
	return a.runtime.reset(ctx)
}

func (a *injectAgent) Send(ctx context.Context, request windtunnel.Request) (windtunnel.Reply, error) {
	text, err := newestTurn(request)
	if err != nil {
		return windtunnel.Reply{}, err
	}
	late := fmt.Errorf("%s gave no answer within timeout_s (WT_INJECT_TIMEOUT_S is %v) and %v more", injectRoute, a.timeout.Seconds(), injectGrace)
	return a.turn(ctx, time.Now().Add(a.timeout+injectGrace), late, func(ctx context.Context) (windtunnel.Reply, error) {
		body, err := a.call(ctx, injectRoute, injectRequest{injectHead{injectVersion}, request.Session, text, a.timeout.Seconds(), a.servers})
		if err != nil {
			return windtunnel.Reply{}, err
		}
		reply, err := readInjectReply(body)
		return reply, injectBreach(injectRoute, err)
	})
}

func (a *injectAgent) call(ctx context.Context, route string, payload any) (body gjson.Result, err error) {
	data, err := json.Marshal(payload)
	if err != nil {
		return body, err
	}
	response, err := a.post(ctx, a.url.JoinPath(route), nil, data)
	if err != nil {
		return body, err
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
