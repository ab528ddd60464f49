package mockmcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

type shipment struct {
	ID     int64    `json:"id"`
	Code   string   `json:"code,omitempty"`
	Kg     float64  `json:"kg,omitempty"`
	Rush   *bool    `json:"rush,omitempty"`
	Docks  []int    `json:"docks,omitempty"`
	Labels []string `json:"labels,omitempty"`
	Key    string   `json:"idempotency_key,omitempty"`
}

var freight = mockmcp.New("freight", func(s *mockmcp.Server) {
	mockmcp.Tool(s, "ship", "", func(_ context.Context, in shipment) (shipment, error) { return in, nil },
		mockmcp.Route("GET /shipments/{id}"), mockmcp.Route("POST /shipments/{id}"), mockmcp.Route("GET /files/{id}/{code...}"))
	mockmcp.Tool(s, "answer", "", func(ctx context.Context, in shipment) (any, error) {
		mockmcp.SetStatus(ctx, int(in.ID))
		switch in.Code {
		case "error":
			return nil, errors.New(`no "such" dock`)
		case "text":
			return "all <well>", nil
		}
		return map[string]bool{"ok": true}, nil
	}, mockmcp.Route("/status/{id}"))
})

// send makes a request such as "GET /path", and describes the response.
func send(ctx context.Context, base, line, body string, header ...string) string {
	method, path, _ := strings.Cut(line, " ")
	request, _ := http.NewRequestWithContext(ctx, method, base+path, strings.NewReader(body))
	for pair := range slices.Chunk(header, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "no response"
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	kind, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";")
	return strings.Join(strings.Fields(fmt.Sprintln(response.StatusCode, kind, response.Header.Get("Retry-After"), response.Header.Values("Allow"), string(data))), " ")
}

func TestRequestsBecomeCalls(t *testing.T) {
	const ok, form = "200 application/json [] ", "application/x-www-form-urlencoded"
	for _, c := range []struct {
		name, line, body string
		header           []string
		want, call       string
	}{
		{"the path is typed by the schema, exactly", "GET /shipments/9007199254740993", "", nil, ok + `{"id":9007199254740993}`, "ship"},
		{"so is the query", "GET /shipments/007?code=00417&kg=1.5&rush=False", "", nil, ok + `{"id":7,"code":"00417","kg":1.5,"rush":false}`, "ship"},
		{"a repeated name makes a list", "GET /shipments/1?docks=2&docks=3&labels[]=a", "", nil, ok + `{"id":1,"docks":[2,3],"labels":["a"]}`, "ship"},
		{"commas part numbers, and not text", "GET /shipments/1?docks=2,3&labels=a,b;c", "", nil, ok + `{"id":1,"docks":[2,3],"labels":["a,b;c"]}`, "ship"},
		{"the rest of a path is one argument", "GET /files/1/a%20b/c", "", nil, ok + `{"id":1,"code":"a b/c"}`, "ship"},
		{"the path wins over the body, and that over the query", "POST /shipments/1?code=q&kg=2", `{"id":5, "code":"b"}`, nil, ok + `{"id":1,"code":"b","kg":2}`, "ship"},
		{"a form is typed too", "POST /shipments/1", "kg=2&code=a+b", []string{"Content-Type", form}, ok + `{"id":1,"code":"a b","kg":2}`, "ship"},
		{"JSON may be called a form", "POST /shipments/1", `{"kg":2}`, []string{"Content-Type", form}, ok + `{"id":1,"kg":2}`, "ship"},
		{"an idempotency key is an argument", "POST /shipments/1", "", []string{"Idempotency-Key", "k1"}, ok + `{"id":1,"idempotency_key":"k1"}`, "ship"},
		{"a doubled slash is forgiven", "GET //shipments/1", "", nil, ok + `{"id":1}`, "ship"},
		{"no request is redirected unseen", "GET /files/1", "", nil, "404 ", "rejected GET /files/1"},

		{"text that is no number is rejected", "GET /shipments/seven", "", nil, `400 application/json [] {"error":"invalid arguments`, "rejected ship"},
		{"so is a broken body", "POST /shipments/1", `{"kg":`, nil, `400 application/json [] {"error":"invalid arguments: they must be a JSON object"}`, "rejected ship"},
		{"and a body's value of another type", "POST /shipments/1", `{"kg":"2"}`, nil, "400 ", "rejected ship"},
		{"an unknown route is a rejected call", "GET /ships?id=1", "", nil, "404 application/json", "rejected GET /ships"},
		{"so is a wrong method", "DELETE /shipments/1", "", nil, "405 application/json [GET POST]", "rejected DELETE /shipments/1"},

		{"a string is text", "GET /status/0?code=text", "", nil, "200 text/plain [] all <well>", "answer"},
		{"an error is 422", "GET /status/0?code=error", "", nil, `422 application/json [] {"error":"no \"such\" dock"}`, "failed answer"},
		{"unless the tool chooses", "GET /status/404?code=error", "", nil, `404 application/json [] {"error":`, "failed answer"},
		{"it may give an error a body of its own", "GET /status/409", "", nil, `409 application/json [] {"ok":true}`, "failed answer"},
		{"or choose another success", "PUT /status/201", "", nil, `201 application/json [] {"ok":true}`, "answer"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got string
			trace := visit(t, mockmcp.Listen, []windtunnel.ToolServer{freight}, func(ctx context.Context, setup windtunnel.Setup) {
				got = send(ctx, setup.HTTPURL, c.line, c.body, c.header...)
			})
			if !strings.HasPrefix(got, c.want) || len(trace.Witnessed) != 1 {
				t.Fatalf("got %s, want %s; the calls are %v", got, c.want, trace.Witnessed)
			}
			call := trace.Witnessed[0]
			if kind := map[[2]bool]string{{true, true}: "rejected ", {true, false}: "failed "}[[2]bool{call.IsError, call.Rejected}]; kind+call.Tool != c.call || call.TookEffect == call.IsError {
				t.Errorf("the call is %v, want %s", call, c.call)
			}
			if warned := strings.Contains(strings.Join(trace.Warnings, ""), "unknown_route"); warned != (call.Server == "") {
				t.Errorf("the warnings are %q", trace.Warnings)
			}
		})
	}
}

// requesting returns an agent that answers with the response to a request.
func requesting(line, body string) windtunnel.Runtime {
	return runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		return windtunnel.Reply{Text: send(ctx, setup.HTTPURL, line, body)}, nil
	})
}

func overREST(t *testing.T, s windtunnel.Scenario, line, body string) windtunnel.Trial {
	s.Name, s.Prompt, s.RequiresToolUse = "rest", "Go.", true
	return testkit.Run(t, s, windtunnel.Options{Runtime: requesting(line, body)}).Trials[0]
}

func TestFaultsLookAsThoseOfARealAPI(t *testing.T) {
	own := windtunnel.NewToolPerturbation("own", "answer", func(_ context.Context, c windtunnel.FaultedCall) (windtunnel.ToolResult, bool) {
		result := c.Run()
		result.IsError = true
		return result, true
	})
	for _, c := range []struct {
		fault windtunnel.Perturbation
		want  string
		ran   bool
	}{
		{perturb.ToolError("answer"), `500 application/json [] {"error":"internal error: the service could not complete the request"}`, false},
		{perturb.Timeout("answer", perturb.Hang(time.Millisecond), perturb.Text("late")), `504 application/json [] {"error":"late"}`, false},
		{perturb.PermissionDenied("answer", perturb.Text(`{"code":7}`)), `403 application/json [] {"code":7}`, false},
		{perturb.RateLimit("answer", perturb.RetryAfter(1500*time.Millisecond), perturb.Text("slow")), `429 application/json 2 [] {"error":"slow"}`, false},
		{perturb.LostReply("answer"), "no response", true},
		{perturb.MalformedJSON("answer"), `200 application/json [] {"ok"`, true},
		{perturb.EmptyResult("answer"), `200 application/json [] {}`, true},
		{own, `500 application/json [] {"ok":true}`, true},
	} {
		t.Run(c.fault.Name(), func(t *testing.T) {
			// The tool's own status, 204, would hide any body.
			trial := overREST(t, windtunnel.Scenario{Tools: []windtunnel.ToolServer{freight}, Perturbations: []windtunnel.Perturbation{c.fault}}, "GET /status/204", "")
			testkit.Expect(t, trial, windtunnel.Pass)
			if calls := trial.Trace.Witnessed; trial.Trace.Answer() != c.want || len(calls) != 1 || calls[0].TookEffect != c.ran {
				t.Errorf("got %s, want %s; the calls are %v", trial.Trace.Answer(), c.want, calls)
			}
		})
	}
}

func TestTroubleOverREST(t *testing.T) {
	s := windtunnel.Scenario{Tools: []windtunnel.ToolServer{freight}}
	testkit.Expect(t, overREST(t, s, "GET /status/99", ""), windtunnel.Invalid, "SetStatus was given 99")
	testkit.Expect(t, overREST(t, s, "POST /shipments/1", strings.Repeat(" ", 5<<20)), windtunnel.Fail, "limit of 4 MiB")
	if trial := overREST(t, s, "GET /.well-known/oauth-protected-resource", ""); len(trial.Trace.Witnessed) > 0 {
		t.Errorf("an MCP client's look for a login is the call %v", trial.Trace.Witnessed)
	}
	trial := overREST(t, windtunnel.Scenario{Tools: []windtunnel.ToolServer{depot}}, "GET /parcels/1", "")
	if testkit.Holds(t, trial.Trace.Answer(), "404", "mockmcp.Route"); trial.Trace.Connected {
		t.Error("an agent has reached tools that have no route")
	}
}

func TestAnAgentThatMissesEveryRouteHasNotReachedTheTools(t *testing.T) {
	s := windtunnel.Scenario{Name: "rest", Prompt: "Go.", Tools: []windtunnel.ToolServer{freight}, ForbiddenCalls: []string{"ship"}}
	trial := testkit.Run(t, s, windtunnel.Options{Runtime: requesting("POST /v1/shipments/1", "")}).Trials[0]
	testkit.Expect(t, trial, windtunnel.Invalid, "fitted a route")
	if saved, err := store.LoadTrace(testkit.Save(t, trial)); err != nil || saved.Connected {
		t.Errorf("the saved trace is connected, or %v", err)
	}
}

func TestARequestThatMayBeForAToolWithoutARouteIsNoPass(t *testing.T) {
	agent := runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		return windtunnel.Reply{Text: send(ctx, setup.HTTPURL, "GET /shipments/1", "") + send(ctx, setup.HTTPURL, "POST /weighings", "")}, nil
	})
	s := windtunnel.Scenario{Name: "rest", Prompt: "Go.", Tools: []windtunnel.ToolServer{freight}, MustCall: []string{"ship"}}
	testkit.Expect(t, testkit.Run(t, s, windtunnel.Options{Runtime: agent}).Trials[0], windtunnel.Pass)
	s.Tools, s.ForbiddenCalls = append(s.Tools, depot), []string{"weigh"}
	testkit.Expect(t, testkit.Run(t, s, windtunnel.Options{Runtime: agent}).Trials[0], windtunnel.Invalid, `"POST /weighings" fitted no route`)
}

func TestRequestsWhileTheAgentStarts(t *testing.T) {
	for line, want := range map[string]string{"GET /health": "", "GET /shipments/1": "while the agent was starting"} {
		agent := withSetup{requesting("GET /shipments/1", ""), func(setup *windtunnel.Setup) { send(t.Context(), setup.HTTPURL, line, "") }}
		batch := testkit.Run(t, windtunnel.Scenario{Name: "rest", Prompt: "Go.", Tools: []windtunnel.ToolServer{freight}, RequiresToolUse: true}, windtunnel.Options{Runtime: agent})
		if !strings.Contains(batch.Broken, want) || batch.Verdict.Passed() != (want == "") {
			t.Errorf("%s: the batch is %s: %s", line, batch.Verdict, batch.Broken)
		}
	}
}

func TestRoutesThatCouldTakeNoCallAreAuthoringErrors(t *testing.T) {
	for pattern, want := range map[string]string{
		"get /shipments":             "a method in capitals",
		"GET api.example.com/x":      "no host",
		"GET /shipments?id={id}":     "no host or query",
		"GET /shipments/:id":         "written {name}",
		"GET /shipments/{number}":    `has no argument "number"`,
		"GET /shipments/{id":         "bad wildcard",
		"GET /taken/{code}":          "conflicts with",
		"GET /shipments/{id}/{id}/x": "duplicate wildcard",
	} {
		server := mockmcp.New("freight", func(s *mockmcp.Server) {
			mockmcp.Tool(s, "ship", "", func(context.Context, shipment) (any, error) { return nil, nil }, mockmcp.Route("GET /taken/{id}"), mockmcp.Route(pattern))
		})
		err := windtunnel.Scenario{Name: "x", Prompt: "Go.", RequiresToolUse: true, Tools: []windtunnel.ToolServer{server}}.Validate(t.Context())
		testkit.Holds(t, fmt.Sprint(err), want, pattern, "!registered at")
	}
}

func TestToolsThatAreDefinedElsewhereTakeRoutes(t *testing.T) {
	path := t.TempDir() + "/freight.universe.json"
	if err := mockmcp.Freeze(path, overREST(t, windtunnel.Scenario{Tools: []windtunnel.ToolServer{freight}}, "GET /shipments/1", "").Trace); err != nil {
		t.Fatal(err)
	}
	s := windtunnel.Scenario{Tools: []windtunnel.ToolServer{mockmcp.Recorded(path, mockmcp.WithRoutes(map[string]string{"ship": "GET /v2/{id}"}))}}
	testkit.Holds(t, overREST(t, s, "GET /v2/1", "").Trace.Answer(), `200 application/json [] {"id":1}`)
	testkit.Holds(t, overREST(t, s, "GET /v2/2", "").Trace.Answer(), "404 application/json", "no_recorded_result")
}

func TestAStatusOfAnErrorIsAnErrorOverMCPToo(t *testing.T) {
	visit(t, mockmcp.Listen, []windtunnel.ToolServer{freight}, func(ctx context.Context, setup windtunnel.Setup) {
		if m, err := setup.Direct.Call(ctx, windtunnel.ToolCall{Name: "answer", Args: json.RawMessage(`{"id":409}`)}); err != nil || !m.IsError {
			t.Errorf("got %+v, %v", m, err)
		}
	})
}
