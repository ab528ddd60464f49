package runtimes_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func firstTurn(text string) windtunnel.Request {
	return windtunnel.Request{Session: "session-1", Messages: []windtunnel.Message{{Role: "user", Content: text}}}
}

const (
	injectOK = `{"wt_inject":1,"reply":"hello","tool_calls":[]}`
	resetOK  = `{"wt_inject":1}`
)

var injectGreeting = windtunnel.Scenario{Name: "greeting", Prompt: "Greet me.", TargetFacts: [][]string{{"hello"}}}

func injectResponds(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/wt/inject")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func serveInject(t *testing.T, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

// injectTrial runs one trial, and returns its verdict and what went wrong.
func injectTrial(t *testing.T, o windtunnel.Options) (windtunnel.Verdict, string) {
	t.Helper()
	batch, err := windtunnel.Run(t.Context(), injectGreeting, o)
	if err != nil {
		t.Error(err)
	}
	why := batch.Broken
	for _, trial := range batch.Trials {
		why += trial.Trace.Broken + trial.Trace.Failure
	}
	return batch.Verdict, why
}

func TestInjectResponses(t *testing.T) {
	ok := func(body string) http.HandlerFunc { return injectResponds(http.StatusOK, body) }
	calls := func(list string) http.HandlerFunc {
		return ok(`{"wt_inject":1,"reply":"hello","tool_calls":` + list + `}`)
	}
	const pass, fail, invalid = windtunnel.Pass, windtunnel.Fail, windtunnel.Invalid
	for _, tc := range []struct {
		name    string
		inject  http.HandlerFunc
		verdict windtunnel.Verdict
		why     string
	}{
		{"a whole response is scored", ok(injectOK), pass, ""},
		{"unknown fields and a null error are ignored", ok(`{"wt_inject":1,"reply":"hello","tool_calls":[],"error":null,"x":1}`), pass, ""},
		{"an empty error is none", ok(`{"wt_inject":1,"reply":"hello","tool_calls":[],"error":""}`), pass, ""},
		{"an error is the agent's", ok(`{"wt_inject":1,"reply":"","tool_calls":[],"error":"out of steps"}`), fail, "out of steps"},
		{"even beside a right reply", ok(`{"wt_inject":1,"reply":"hello","tool_calls":[],"error":"crashed"}`), fail, "crashed"},
		{"an error excuses no missing field", ok(`{"wt_inject":1,"reply":"","error":"crashed"}`), invalid, "field tool_calls is missing"},
		{"an error that is no string", ok(`{"wt_inject":1,"reply":"hello","tool_calls":[],"error":{"code":1}}`), invalid, "field error must"},
		{"no version", ok(`{"reply":"hello","tool_calls":[]}`), invalid, "field wt_inject is missing"},
		{"another version", ok(`{"wt_inject":2,"reply":"hello","tool_calls":[]}`), invalid, "field wt_inject must be the version number 1, and is 2"},
		{"a version in quotes", ok(`{"wt_inject":"1","reply":"hello","tool_calls":[]}`), invalid, "field wt_inject must"},
		{"a version of true", ok(`{"wt_inject":true,"reply":"hello","tool_calls":[]}`), invalid, "field wt_inject must"},
		{"no reply", ok(`{"wt_inject":1,"tool_calls":[]}`), invalid, "field reply is missing"},
		{"a reply in another case", ok(`{"wt_inject":1,"Reply":"hello","tool_calls":[]}`), invalid, "field reply is missing"},
		{"a null reply", ok(`{"wt_inject":1,"reply":null,"tool_calls":[]}`), invalid, "field reply must"},
		{"an empty reply without an error", ok(`{"wt_inject":1,"reply":"","tool_calls":[]}`), invalid, "field reply must"},
		{"null calls", calls(`null`), invalid, "field tool_calls must"},
		{"calls as an object", calls(`{}`), invalid, "field tool_calls must"},
		{"a call that is no object", calls(`["find"]`), invalid, "field tool_calls[0] must"},
		{"a call without a name", calls(`[{"name":"a","arguments":{}},{"arguments":{}}]`), invalid, "field tool_calls[1].name is missing"},
		{"a name that is a number", calls(`[{"name":7,"arguments":{}}]`), invalid, "field tool_calls[0].name must"},
		{"a call without arguments", calls(`[{"name":"a"}]`), invalid, "field tool_calls[0].arguments is missing"},
		{"arguments in a string", calls(`[{"name":"a","arguments":"{}"}]`), invalid, "field tool_calls[0].arguments must"},
		{"a page", ok(`<html>`), invalid, "must be a JSON object"},
		{"no body", ok(``), invalid, "must be a JSON object"},
		{"text after the object", ok(injectOK + `x`), invalid, "must be a JSON object"},
		{"a body over the limit", ok(injectOK + strings.Repeat(" ", 16<<20)), invalid, "limit of 16 MiB"},
		{"a status of 500, even with an error", injectResponds(500, `{"wt_inject":1,"reply":"","tool_calls":[],"error":"x"}`), invalid, "status must be 200, and is 500"},
		{"a status of 429", injectResponds(429, injectOK), invalid, "is 429"},
		{"a status of 201", injectResponds(201, injectOK), invalid, "is 201"},
		{"a redirect", injectResponds(307, ""), invalid, "is 307"},
		{"a dropped connection", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, invalid, "no answer"},
		{"a body that breaks off", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "999")
			fmt.Fprint(w, injectOK)
		}, invalid, "breaks off"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var asked atomic.Int64
			mux := http.NewServeMux()
			mux.Handle("POST /wt/reset", ok(resetOK))
			mux.HandleFunc("POST /wt/inject", func(w http.ResponseWriter, r *http.Request) { asked.Add(1); tc.inject(w, r) })
			verdict, why := injectTrial(t, windtunnel.Options{Runtime: runtimes.HTTPInject(serveInject(t, mux))})
			if verdict != tc.verdict || !strings.Contains(why, tc.why) || asked.Load() != 1 {
				t.Errorf("%s after %d requests: %s\nwant %s after one: %s", verdict, asked.Load(), why, tc.verdict, tc.why)
			}
		})
	}
}

func TestInjectSendsNoTurnAfterABadReset(t *testing.T) {
	for want, reset := range map[string]http.HandlerFunc{
		"status must be 200, and is 204": injectResponds(204, ""),
		"status must be 200, and is 503": injectResponds(503, resetOK),
		"field wt_inject is missing":     injectResponds(200, `{}`),
		"field wt_inject must":           injectResponds(200, `{"wt_inject":0}`),
	} {
		var asked atomic.Int64
		url := serveInject(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { asked.Add(1); reset(w, r) }))
		verdict, why := injectTrial(t, windtunnel.Options{Runtime: runtimes.HTTPInject(url)})
		if verdict != windtunnel.Invalid || !strings.Contains(why, "/wt/reset") || !strings.Contains(why, want) || asked.Load() != 1 {
			t.Errorf("%s after %d requests: %s\nwant INVALID after one: %s", verdict, asked.Load(), why, want)
		}
	}
}

func TestInjectOnTheWire(t *testing.T) {
	requests := make(chan string, 2)
	t.Setenv("WT_INJECT_TIMEOUT_S", "")
	t.Setenv("WT_INJECT_URL", serveInject(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- fmt.Sprint(r.Method, " ", r.URL.Path, " ", string(body))
		fmt.Fprint(w, `{"wt_inject":1,"reply":"done","tool_calls":[{"name":"a","arguments":{"id":9007199254740993}},{"name":"b","arguments":{}}]}`)
	}))+"/agent/")
	agent, err := runtimes.HTTPInject("").Provision(t.Context(), windtunnel.Setup{Tools: []windtunnel.Endpoint{{Name: "billing", URL: "u"}}})
	if err == nil {
		err = agent.Reset(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	defer agent.Close()
	request := firstTurn("old")
	request.Messages = append(request.Messages, firstTurn("new").Messages...)
	reply, err := agent.Send(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{
		`POST /agent/wt/reset {"wt_inject":1}`,
		`POST /agent/wt/inject {"wt_inject":1,"session_id":"session-1","text":"new","timeout_s":120,"mcp_servers":[{"name":"billing","url":"u"}]}`,
	}, []string{<-requests, <-requests}); diff != "" {
		t.Errorf("requests (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(windtunnel.Reply{Text: "done", Steps: []windtunnel.Step{
		{Calls: []windtunnel.ToolCall{{Name: "a", Args: json.RawMessage(`{"id":9007199254740993}`)}}},
		{Calls: []windtunnel.ToolCall{{Name: "b", Args: json.RawMessage(`{}`)}}},
		{Text: "done"},
	}}, reply); diff != "" {
		t.Errorf("reply (-want +got):\n%s", diff)
	}
}

func TestInjectRefusesWhatItCannotHonour(t *testing.T) {
	url := serveInject(t, injectResponds(200, injectOK))
	for _, tc := range []struct {
		name, timeout, want string
		o                   windtunnel.Options
	}{
		{"an address without a scheme", "", "WT_INJECT_URL", windtunnel.Options{Runtime: runtimes.HTTPInject(strings.TrimPrefix(url, "http://"))}},
		{"a time that is no number", "2m", "WT_INJECT_TIMEOUT_S", windtunnel.Options{Runtime: runtimes.HTTPInject(url)}},
		{"a time of nothing", "0", "WT_INJECT_TIMEOUT_S", windtunnel.Options{Runtime: runtimes.HTTPInject(url)}},
		{"a model", "", "WT_MODEL", windtunnel.Options{Runtime: runtimes.HTTPInject(url), Config: windtunnel.Config{Model: "small"}}},
		{"a system prompt", "", "Config.System", windtunnel.Options{Runtime: runtimes.HTTPInject(url), Config: windtunnel.Config{System: "x"}}},
		{"a claim to deliver history", "", "WithHistory", windtunnel.Options{Runtime: runtimes.HTTPInject(url, runtimes.WithHistory())}},
		{"a claim to use a stand-in", "", "WithStandIn", windtunnel.Options{Runtime: runtimes.HTTPInject(url, runtimes.WithStandIn())}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Setenv("WT_INJECT_TIMEOUT_S", tc.timeout)
			if verdict, why := injectTrial(t, tc.o); verdict != windtunnel.Invalid || !strings.Contains(why, tc.want) {
				t.Errorf("%s: %s\nwant INVALID: %s", verdict, why, tc.want)
			}
		})
	}
}

func TestInjectEndpointThatNeverAnswers(t *testing.T) {
	t.Setenv("WT_INJECT_TIMEOUT_S", "0.001")
	mux := http.NewServeMux()
	mux.Handle("/wt/reset", injectResponds(200, resetOK))
	mux.HandleFunc("/wt/inject", func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	start := time.Now()
	verdict, why := injectTrial(t, windtunnel.Options{Runtime: runtimes.HTTPInject(serveInject(t, mux))})
	if verdict != windtunnel.Invalid || !strings.Contains(why, "timeout_s") || time.Since(start) < 5*time.Second {
		t.Errorf("%s after %v: %s\nwant INVALID, five seconds past timeout_s", verdict, time.Since(start), why)
	}
}

func TestWaitingForAnEndpointIsNotTheAgentsTime(t *testing.T) {
	url := serveInject(t, injectResponds(200, injectOK))
	release, err := windtunnel.CapabilitiesOf(runtimes.HTTPInject(url + "/")).Exclusive(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	otherSpelling := runtimes.HTTPInject(strings.Replace(url, "127.0.0.1", "LOCALHOST", 1))
	batch, err := windtunnel.Run(ctx, injectGreeting, windtunnel.Options{Runtime: otherSpelling, Timeout: 20 * time.Millisecond})
	if err != nil || batch.Verdict != windtunnel.Invalid || len(batch.Trials) > 0 || !strings.Contains(batch.Broken, "waiting for sole use") {
		t.Errorf("%s with %d trials: %s (%v)\nwant INVALID before any trial", batch.Verdict, len(batch.Trials), batch.Broken, err)
	}
	if verdict, why := injectTrial(t, windtunnel.Options{Runtime: runtimes.HTTPInject(serveInject(t, injectResponds(200, injectOK)))}); verdict != windtunnel.Pass {
		t.Errorf("another endpoint: %s: %s", verdict, why)
	}
}
