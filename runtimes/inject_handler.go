package runtimes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/semaphore"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// An InjectTurn is one user turn, as an inject endpoint receives it.
type InjectTurn struct {
	Session string                // names the conversation, whose history the agent keeps
	Text    string                // what the user says
	Tools   []windtunnel.Endpoint // the scenario's MCP servers
}

// InjectHandler serves the inject protocol for a Go service: mount it at /wt/.
// It checks no credentials, so mount it in test builds only.
//
// Turn answers the user within its context, which ends after the caller's
// timeout_s. Its reply's Steps give the tool calls, and its Failure, a panic or
// an overrun fails the trial; an error makes the trial INVALID. Reset must forget
// all conversations, and is not called while a turn runs. It may be nil if there
// is nothing to forget.
func InjectHandler(turn func(context.Context, InjectTurn) (windtunnel.Reply, error), reset func(context.Context) error) http.Handler {
	if turn == nil {
		panic("runtimes.InjectHandler needs a function for the turn")
	}
	return &injectHandler{turn: turn, reset: reset, busy: semaphore.NewWeighted(wholeEndpoint)}
}

type injectHandler struct {
	turn  func(context.Context, InjectTurn) (windtunnel.Reply, error)
	reset func(context.Context) error
	busy  *semaphore.Weighted // makes a reset wait for all turns, so that none can leave state after it
}

// wholeEndpoint is what a reset takes of the semaphore. A turn takes 1.
const wholeEndpoint = math.MaxInt32

func (h *injectHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status, response, err := h.serve(w, r)
	if err != nil {
		response = map[string]any{"wt_inject": injectVersion, "error": err.Error()}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(response) // a caller that has left cannot be told
}

func (h *injectHandler) serve(w http.ResponseWriter, r *http.Request) (status int, response any, err error) {
	isReset := strings.HasSuffix(r.URL.Path, resetRoute)
	switch {
	case !isReset && !strings.HasSuffix(r.URL.Path, injectRoute):
		return http.StatusNotFound, nil, fmt.Errorf("the routes are %s and %s", injectRoute, resetRoute)
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		return http.StatusMethodNotAllowed, nil, errors.New("the method must be POST")
	case r.Header.Get("Origin") != "":
		return http.StatusForbidden, nil, errors.New("requests from web pages are refused")
	}
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxInjectBody))
	if err != nil {
		return http.StatusBadRequest, nil, err
	}
	body, err := readInjectBody(data)
	if err != nil {
		return http.StatusBadRequest, nil, err
	}
	if !isReset {
		return h.inject(r.Context(), body)
	}
	if err := h.busy.Acquire(r.Context(), wholeEndpoint); err != nil {
		return http.StatusServiceUnavailable, nil, fmt.Errorf("waiting for a turn to end: %w", err)
	}
	defer h.busy.Release(wholeEndpoint)
	if h.reset != nil {
		if err := h.reset(r.Context()); err != nil {
			return http.StatusInternalServerError, nil, err
		}
	}
	return http.StatusOK, injectHead{injectVersion}, nil
}

func (h *injectHandler) inject(ctx context.Context, body gjson.Result) (status int, response any, err error) {
	session, text, timeout := body.Get("session_id"), body.Get("text"), body.Get("timeout_s")
	switch {
	case session.Str == "":
		return http.StatusBadRequest, nil, badField("session_id", "a string that is not empty", session)
	case text.Type != gjson.String:
		return http.StatusBadRequest, nil, badField("text", "a string", text)
	case timeout.Num <= 0:
		return http.StatusBadRequest, nil, badField("timeout_s", "a number above 0", timeout)
	}
	turn := InjectTurn{Session: session.Str, Text: text.Str}
	for _, server := range body.Get("mcp_servers").Array() {
		turn.Tools = append(turn.Tools, windtunnel.Endpoint{Name: server.Get("name").Str, URL: server.Get("url").Str})
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(min(timeout.Num, 1e9)*float64(time.Second)))
	defer cancel()
	if err := h.busy.Acquire(ctx, 1); err != nil {
		return http.StatusServiceUnavailable, nil, fmt.Errorf("waiting for a reset to end: %w", err)
	}
	reply, err := routine.Guard(ctx, injectGrace/5, func() (windtunnel.Reply, error) {
		defer h.busy.Release(1) // only when the turn is really over
		return h.turn(ctx, turn)
	})
	panicked, _ := errors.AsType[*routine.Panic](err)
	switch {
	case panicked != nil:
		reply.Failure = "it " + panicked.Error()
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		reply.Failure = fmt.Sprintf("it timed out: no answer within timeout_s, which is %v", timeout.Num)
	case err != nil:
		return http.StatusInternalServerError, nil, err
	case reply.Text == "" && reply.Failure == "":
		reply.Failure = "it gave an empty answer" // the protocol has no other way to say so
	}
	return http.StatusOK, injectResponse{injectHead{injectVersion}, reply.Text, injectCalls(reply.Steps), reply.Failure, reply.Steps == nil}, nil
}

// injectCalls keeps a call whose arguments the model garbled, since it was an attempt.
func injectCalls(steps []windtunnel.Step) []injectCall {
	calls := []injectCall{}
	for _, step := range steps {
		for _, call := range step.Calls {
			args := wire.Arguments(call.Args)
			if !wire.IsObject(args) {
				args = json.RawMessage(`{"_unparsed":` + string(exactjson.String(string(args))) + `}`)
			}
			calls = append(calls, injectCall{call.Name, args})
		}
	}
	return calls
}
