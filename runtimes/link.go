package runtimes

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A link is one agent's way to its endpoint.
type link struct {
	runtime    *remote
	setup      windtunnel.Setup
	url        *url.URL
	service    *service        // nil if the agent was running already
	open       context.Context // ends when the agent is closed
	markClosed context.CancelCauseFunc
	stop       func() error // the service, if there is one
}

// connect starts the service, if there is one to start.
func (r *remote) connect(ctx context.Context, setup windtunnel.Setup) (_ *link, err error) {
	l := &link{runtime: r, setup: setup, stop: func() error { return nil }}
	address, line, releasePort := r.template(), r.serviceLine(), func() {}
	if line == "" && (r.caps.StandIn || r.caps.Files) {
		return nil, errors.New("an agent that runs already is given neither a model's address nor a folder, so it cannot take WithStandIn or WithFiles; start it with Service")
	}
	if r.choosesPort() {
		var port string
		if port, releasePort, err = freePort(ctx); err != nil {
			return nil, err
		}
		address = strings.ReplaceAll(address, portMark, port)
	}
	var hostPort string
	if l.url, hostPort, err = r.parse(address); err == nil && line != "" {
		l.service, err = startService(ctx, line, hostPort, setup)
		l.stop = sync.OnceValue(func() error { defer releasePort(); return l.service.stop() })
	}
	if err != nil {
		releasePort()
		return nil, err
	}
	l.open, l.markClosed = context.WithCancelCause(ctx)
	return l, nil
}

// ready says why no trial can begin, or returns nil.
func (l *link) ready(ctx context.Context) error {
	if err := l.runtime.overdue.wait(ctx); err != nil {
		return fmt.Errorf("the endpoint has not ended a turn that timed out, and that turn could call this trial's tools at WT_MCP_ADDR: %w", err)
	}
	if l.service == nil {
		return nil
	}
	if exit := l.service.endedWithin(0); exit != nil {
		return fmt.Errorf("the service ended with %w between trials%s", exit, l.service.output.Ending())
	}
	return nil
}

// turn runs send, and decides who is blamed if it fails. It gives up when ctx ends, or with the error late once the turn is due.
func (l *link) turn(ctx context.Context, due time.Time, late error, send func(context.Context) (windtunnel.Reply, error)) (windtunnel.Reply, error) {
	if err := cmp.Or(context.Cause(l.open), context.Cause(ctx)); err != nil {
		return windtunnel.Reply{}, err
	}
	// The request outlasts ctx, since only its answer shows that the agent has ended the turn.
	requestCtx, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	turn := overdueTurn{over: make(chan struct{}), hangUp: hangUp, due: due}
	var reply windtunnel.Reply
	var sendErr error
	go func() {
		defer close(turn.over)
		defer hangUp()
		// The functions of a [Chat] are the user's, and may panic.
		reply, sendErr = routine.Guard(context.Background(), 0, func() (windtunnel.Reply, error) { return send(requestCtx) })
	}()
	var err error
	select {
	case <-turn.over:
		return l.blame(reply, sendErr)
	case <-time.After(time.Until(due)):
		err = late
	case <-ctx.Done():
		err = context.Cause(ctx)
	case <-l.open.Done():
		err = context.Cause(l.open)
	}
	if l.service == nil && hasFixedTools() {
		l.runtime.overdue.add(turn)
		return windtunnel.Reply{}, err
	}
	hangUp() // the turn cannot reach a later trial: that has other addresses, or the service is ended first
	if l.service != nil {
		err = fmt.Errorf("the service had not answered: %w%s", err, l.service.output.Ending())
	}
	return windtunnel.Reply{}, err
}

// A breakdown is a sign that a service broke during a turn, such as the status 500.
type breakdown struct {
	error
	// own says that the agent reports it as its own failure, and outside that
	// it may come from a gateway or from the agent's provider.
	own, outside bool
}

// logDelay is how long a service is given to write why a request failed, or to end.
const logDelay = 200 * time.Millisecond

// blame turns an error into the agent's failure if the agent had got under way and then
// broke, as a command that crashes is judged. The stand-in of a started service
// sees its provider's trouble, and makes the trial INVALID for that by itself.
func (l *link) blame(reply windtunnel.Reply, err error) (windtunnel.Reply, error) {
	if _, panicked := errors.AsType[*routine.Panic](err); panicked {
		return reply, errors.New("a function of the Chat " + err.Error()) // not wrapped, since it is not the agent that panicked
	}
	broke, isBreakdown := errors.AsType[breakdown](err)
	failed := isBreakdown && (broke.own || isUnderway(l.setup) && !broke.outside)
	switch {
	case l.service == nil:
	case err == nil && reply.Failure == "":
		return reply, l.service.checkSettings()
	case err == nil:
	default:
		if exit := l.service.endedWithin(logDelay); exit != nil {
			err, isBreakdown = fmt.Errorf("its service ended with %w", exit), true
		}
		if failed = isBreakdown && isUnderway(l.setup); isBreakdown && !failed {
			err = fmt.Errorf("before it reached the tools or heard from the model, %w", err)
		}
		err = fmt.Errorf("%w%s", err, l.service.output.Ending())
	}
	if failed {
		reply.Failure, err = err.Error(), nil
	}
	return reply, err
}

// Close ends the service, or else waits a while for an overdue turn to end. Until then, the
// turn's calls still go to this agent's endpoints, which refuse them.
func (l *link) Close() error {
	l.markClosed(errAgentClosed)
	ctx, cancel := context.WithTimeout(context.Background(), 4*time.Second)
	defer cancel()
	_ = l.runtime.overdue.wait(ctx) // the next Reset waits for the rest
	return l.stop()
}

// onceClient never repeats a request: it follows no redirect, and reuses no connection.
var onceClient = &http.Client{
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// post sends JSON to the agent. The caller closes the response's body.
func (l *link) post(ctx context.Context, to *url.URL, header http.Header, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	maps.Copy(request.Header, header)
	request.Host = cmp.Or(header.Get("Host"), request.Host)
	response, err := onceClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("no answer from the agent's endpoint (%s): %w", l.runtime.variable, err)
	}
	return response, nil
}
