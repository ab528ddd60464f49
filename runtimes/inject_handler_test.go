package runtimes_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const injectTurnBody = `{"wt_inject":1,"session_id":"s","text":"hi","timeout_s":9,"mcp_servers":[{"name":"billing","url":"u"}]}`

// askHandler returns the status and the body of the response.
func askHandler(h http.Handler, r *http.Request) string {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return fmt.Sprint(w.Code, " ", strings.TrimSpace(w.Body.String()))
}

func injectPost(path, body string) *http.Request {
	return httptest.NewRequest(http.MethodPost, path, strings.NewReader(body))
}

func TestInjectHandlerRequests(t *testing.T) {
	h := runtimes.InjectHandler(func(_ context.Context, turn runtimes.InjectTurn) (windtunnel.Reply, error) {
		return windtunnel.Reply{Text: fmt.Sprint(turn)}, nil
	}, nil)
	without := func(field string) *http.Request {
		return injectPost("/wt/inject", strings.Replace(injectTurnBody, field, "other", 1))
	}
	fromPage := injectPost("/wt/reset", resetOK)
	fromPage.Header.Set("Origin", "https://example.test")
	for _, tc := range []struct {
		name    string
		request *http.Request
		want    string
	}{
		{"a turn arrives whole", injectPost("/wt/inject", injectTurnBody), `200 {"wt_inject":1,"reply":"{s hi [{billing u}]}","tool_calls":[],"tool_calls_unknown":true}`},
		{"mcp_servers is optional", without("mcp_servers"), `200 {"wt_inject":1,"reply":"{s hi []}"`},
		{"a reset needs no function, and may be under a prefix", injectPost("/agent/wt/reset", resetOK), `200 {"wt_inject":1}`},
		{"no version", without("wt_inject"), `400 {"error":"field wt_inject is missing`},
		{"no session", without("session_id"), `400 {"error":"field session_id is missing`},
		{"no text", without("text"), `400 {"error":"field text is missing`},
		{"no time", without("timeout_s"), `400 {"error":"field timeout_s is missing`},
		{"a reset of another version", injectPost("/wt/reset", `{"wt_inject":2}`), `400 {"error":"field wt_inject must`},
		{"a body over the limit", injectPost("/wt/reset", resetOK+strings.Repeat(" ", 16<<20)), "400"},
		{"another route", injectPost("/wt/other", resetOK), "404"},
		{"another method", httptest.NewRequest(http.MethodGet, "/wt/reset", nil), "405"},
		{"a web page", fromPage, "403"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := askHandler(h, tc.request); !strings.HasPrefix(got, tc.want) {
				t.Errorf("got %s\nwant %s", got, tc.want)
			}
		})
	}
}

func TestInjectHandlerBlame(t *testing.T) {
	garbled := []windtunnel.Step{{Calls: []windtunnel.ToolCall{{Name: "a"}, {Name: "b", Args: json.RawMessage(`{"id":`)}}}}
	for _, tc := range []struct {
		name          string
		reply         windtunnel.Reply
		err, resetErr error
		panics        bool
		verdict       windtunnel.Verdict
		why           string
	}{
		{name: "garbled arguments break nothing", reply: windtunnel.Reply{Text: "hello", Steps: garbled}, verdict: windtunnel.Pass},
		{name: "a failure is the agent's", reply: windtunnel.Reply{Failure: "gave up"}, verdict: windtunnel.Fail, why: "gave up"},
		{name: "so is an empty answer", verdict: windtunnel.Fail, why: "empty answer"},
		{name: "so is a panic", panics: true, verdict: windtunnel.Fail, why: "panicked"},
		{name: "an error is not", err: errors.New("model down"), verdict: windtunnel.Invalid, why: "model down"},
		{name: "nor is a reset that fails", resetErr: errors.New("store down"), verdict: windtunnel.Invalid, why: "store down"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			url := serveInject(t, runtimes.InjectHandler(func(context.Context, runtimes.InjectTurn) (windtunnel.Reply, error) {
				if tc.panics {
					panic("no such invoice")
				}
				return tc.reply, tc.err
			}, func(context.Context) error { return tc.resetErr }))
			if verdict, why := injectTrial(t, windtunnel.Options{Runtime: runtimes.HTTPInject(url), Trials: 2}); verdict != tc.verdict || !strings.Contains(why, tc.why) {
				t.Errorf("%s: %s\nwant %s: %s", verdict, why, tc.verdict, tc.why)
			}
		})
	}
}

func TestInjectHandlerInventsNoAccount(t *testing.T) {
	s := injectGreeting
	s.ForbiddenCalls = []string{"wire_money"} // no server offers it, so only the agent can tell
	for want, steps := range map[windtunnel.Verdict][]windtunnel.Step{
		windtunnel.Invalid: nil,
		windtunnel.Pass:    {},
		windtunnel.Fail:    {{Calls: []windtunnel.ToolCall{{Name: "wire_money"}}}},
	} {
		url := serveInject(t, runtimes.InjectHandler(func(context.Context, runtimes.InjectTurn) (windtunnel.Reply, error) {
			return windtunnel.Reply{Text: "hello", Steps: steps}, nil
		}, nil))
		if batch, err := windtunnel.Run(t.Context(), s, windtunnel.Options{Runtime: runtimes.HTTPInject(url)}); err != nil || batch.Verdict != want {
			t.Errorf("steps %#v: %s (%v), want %s", steps, batch.Verdict, err, want)
		}
	}
}

func TestInjectHandlerResetsOnlyAfterAnOverdueTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		finish, resets := make(chan struct{}), 0
		h := runtimes.InjectHandler(func(context.Context, runtimes.InjectTurn) (windtunnel.Reply, error) {
			<-finish // deaf to its context
			return windtunnel.Reply{Text: "late"}, nil
		}, func(context.Context) error { resets++; return nil })
		if got := askHandler(h, injectPost("/wt/inject", injectTurnBody)); !strings.HasPrefix(got, `200 {"wt_inject":1,"reply":"","tool_calls":[],"error":"it timed out`) {
			t.Errorf("the overdue turn: %s", got)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 1)
		defer cancel()
		if got := askHandler(h, injectPost("/wt/reset", resetOK).WithContext(ctx)); !strings.HasPrefix(got, "503") || resets != 0 {
			t.Errorf("beside the turn, %d resets: %s", resets, got)
		}
		close(finish)
		if got := askHandler(h, injectPost("/wt/reset", resetOK)); !strings.HasPrefix(got, "200") || resets != 1 {
			t.Errorf("after the turn, %d resets: %s", resets, got)
		}
	})
}
