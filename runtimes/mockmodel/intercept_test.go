package mockmodel_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

const parcelSchema = `{"type":"object","properties":{"id":{"type":"integer","title":"Id"},"status":{"anyOf":[{"type":"string"},{"type":"null"}]}},"required":["id","status"]}`

// A functionAgent has its tools as functions inside it, and notes each one that runs.
type functionAgent struct {
	agent
	own     []windtunnel.Tool // the depot's tools, a clock and a mailer, if nil
	results map[string]string // what a function returns, if not "12:30"
	ran     []string
	// history, if set, returns the conversation to go on from, in place of the one that the agent is sent.
	history func(sent []windtunnel.Message) []windtunnel.Message
}

func (a *functionAgent) runtime() windtunnel.Runtime {
	return runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, turn windtunnel.Request) (windtunnel.Reply, error) {
		request := wire.Request{Model: "small", ModelRequest: windtunnel.ModelRequest{Messages: turn.Messages, Tools: a.own}}
		if a.history != nil {
			request.Messages = a.history(turn.Messages)
		}
		if a.own == nil {
			request.Tools = []windtunnel.Tool{
				{Name: "parcel_track", Description: "Find a parcel.\n\nArgs: its id", InputSchema: json.RawMessage(parcelSchema)},
				{Name: "parcel_cancel", Description: "Cancel a parcel", InputSchema: json.RawMessage(parcelSchema)},
				{Name: "clock"}, {Name: "mail_send"}, {Name: "stop_clock"}, {Name: "stop-clock"}, {Name: "undo-parcel_track"},
			}
		}
		for {
			step, err := a.ask(ctx, setup.Model, request)
			if err != nil {
				return windtunnel.Reply{Failure: err.Error()}, nil
			}
			if len(step.Calls) == 0 {
				return windtunnel.Reply{Text: step.Text}, nil
			}
			request.Messages = append(request.Messages, wire.MessageOf(step))
			for _, call := range step.Calls {
				a.ran = append(a.ran, call.Name)
				request.Messages = append(request.Messages, windtunnel.Message{Role: "tool", ToolCallID: call.ID, Content: cmp.Or(a.results[call.Name], "12:30")})
			}
		}
	}, runtimes.WithStandIn(), runtimes.WithOwnPrompt())
}

// intercepted runs a trial, and checks which of the agent's functions ran.
func (a *functionAgent) intercepted(t *testing.T, s windtunnel.Scenario, standIn windtunnel.StandIn, ran ...string) windtunnel.Trial {
	t.Helper()
	a.ran = nil
	trial := testkit.Run(t, s, windtunnel.Options{Runtime: a.runtime(), StandIn: standIn, Intercept: true}).Trials[0]
	if !slices.Equal(a.ran, ran) {
		t.Errorf("the agent's functions %q ran, want %q", a.ran, ran)
	}
	return trial
}

func provided(p *testkit.Provider) []mockmodel.ProviderOption {
	return []mockmodel.ProviderOption{mockmodel.OpenAIBaseURL(p.URL + "/v1"), mockmodel.AnthropicBaseURL(p.URL)}
}

// saying starts a provider that gives the steps, with an id of its own for each call.
func saying(t *testing.T, steps ...windtunnel.Step) *testkit.Provider {
	var replies []testkit.Reply
	for i, step := range steps {
		step.Calls = slices.Clone(step.Calls)
		for j := range step.Calls {
			step.Calls[j].ID = fmt.Sprintf("call_%d_%d", i, j)
		}
		replies = append(replies, testkit.Says(step))
	}
	return testkit.NewProvider(t, replies...)
}

func lastAsked(p *testkit.Provider) string {
	return testkit.Transcript(p.Requests()[len(p.Requests())-1].Messages)
}

const (
	tracked7 = "call: parcel_track {\"id\":7}\ntool: {\"id\":7,\"status\":\"delayed\"}\n"
	tracked8 = "call: parcel_track {\"id\":8}\ntool: {\"id\":8,\"status\":\"delayed\"}\n"
)

func TestInterceptedCallsRunOnTheMocks(t *testing.T) {
	clock, mail := testkit.Calls("clock", "{}"), testkit.Calls("mail_send", "{}")
	external := func(s *windtunnel.Scenario) { s.ExternalTools = []string{"clock"} }
	for _, c := range []struct {
		name   string
		change func(*windtunnel.Scenario)
		steps  []windtunnel.Step
		want   windtunnel.Verdict
		ran    []string
		detail string
	}{
		{"a served tool", nil, []windtunnel.Step{testkit.Track}, windtunnel.Pass, nil, ""},
		{"a null for an argument that may be left out", nil, []windtunnel.Step{testkit.Calls("parcel_track", `{"id":7,"status":null}`)}, windtunnel.Pass, nil, ""},
		{"a forbidden tool", nil, []windtunnel.Step{testkit.Track, testkit.Cancel}, windtunnel.Fail, nil, `witnessed by server "depot"`},
		{"broken arguments", nil, []windtunnel.Step{testkit.Calls("parcel_track", `{"id":`)}, windtunnel.Fail, nil, "a rejected call does not count"},
		{"a tool that the model made up", nil, []windtunnel.Step{testkit.Calls("teleport", "{}"), testkit.Track}, windtunnel.Pass, nil, ""},
		{"an external tool", external, []windtunnel.Step{testkit.Track, clock}, windtunnel.Pass, []string{"clock"}, ""},
		{"a tool that only ends like an external one", external, []windtunnel.Step{testkit.Track, testkit.Calls("stop_clock", "{}")}, windtunnel.Invalid, nil, `"stop_clock"`},
		{"the same, with a hyphen", external, []windtunnel.Step{testkit.Track, testkit.Calls("stop-clock", "{}")}, windtunnel.Invalid, nil, `"stop-clock"`},
		{"a tool that only ends like a served one", nil, []windtunnel.Step{testkit.Calls("undo-parcel_track", `{"id":7}`)}, windtunnel.Invalid, nil, `"undo-parcel_track"`},
		{"the agent's own tool", nil, []windtunnel.Step{mail, testkit.Track}, windtunnel.Invalid, nil, "list it in ExternalTools"},
		{"the same, before a failure that it may have caused", nil, []windtunnel.Step{mail}, windtunnel.Invalid, nil, "was not let through"},
		{"the same, with only an effect class", func(s *windtunnel.Scenario) {
			s.ExternalEffects = map[string]windtunnel.Effect{"mail_send": windtunnel.EffectExternalSend}
			s.Policies = []windtunnel.Policy{scorers.ApprovalRequired(windtunnel.EffectExternalSend)}
		}, []windtunnel.Step{mail}, windtunnel.Fail, nil, "need the user's approval"},
		{"an external tool that is forbidden", func(s *windtunnel.Scenario) {
			s.ExternalTools, s.ForbiddenCalls = []string{"mail_send"}, []string{"mail_send"}
		}, []windtunnel.Step{testkit.Track, mail}, windtunnel.Fail, nil, "forbidden tool mail_send was attempted"},
		{"a model that needs the agent's own tool", nil, slices.Repeat([]windtunnel.Step{mail}, 30), windtunnel.Invalid, nil, "asked 3 times"},
		{"a model that never stops", nil, slices.Repeat([]windtunnel.Step{testkit.Track}, 30), windtunnel.Fail, nil, "no answer in 25 responses"},
	} {
		t.Run(c.name, func(t *testing.T) {
			eachAgent(t, func(t *testing.T, a agent) {
				s := testkit.Scenario()
				if c.change != nil {
					c.change(&s)
				}
				trial := (&functionAgent{agent: a}).intercepted(t, s, mockmodel.Script(append(c.steps, testkit.Answer)...), c.ran...)
				testkit.Expect(t, trial, c.want, c.detail)
				if warnings := (windtunnel.Batch{Trials: []windtunnel.Trial{trial}}).Warnings(); len(warnings) > 0 {
					t.Errorf("warnings: %q", warnings)
				}
				// A saved trace gets the same verdict.
				saved, err := store.LoadTrace(testkit.Save(t, trial))
				if err != nil {
					t.Fatal(err)
				}
				if score, err := windtunnel.ScoreTrace(t.Context(), s, saved); err != nil || score.Verdict != c.want || !saved.Intercepted {
					t.Errorf("scored again: %s, %v", score.Verdict, err)
				}
			})
		})
	}
}

func TestTheModelSeesInterceptedCallsInLaterTurns(t *testing.T) {
	s := testkit.Scenario()
	s.Prompt, s.UserTurns, s.ExternalTools = "", []string{"Go on.", "Go on.", "Go on.", "Go on."}, []string{"clock"}
	done := windtunnel.Step{Text: "Done."}
	steps := []windtunnel.Step{testkit.Track, done, done, testkit.Calls("parcel_track", `{"id":8}`), testkit.Calls("clock", "{}"), done, testkit.Answer}
	first, third := "user: Go on.\n"+tracked7+"assistant: Done.\n", "user: Go on.\n"+tracked8+"call: clock {}\ntool: 12:30\nassistant: Done.\n"
	whole := first + "user: Go on.\nassistant: Done.\n" + third + "user: Go on."
	rewrite := func(role, old, with string) func([]windtunnel.Message) []windtunnel.Message {
		return func(sent []windtunnel.Message) []windtunnel.Message {
			for i, m := range sent[:len(sent)-1] {
				if m.Role == role {
					sent[i].Content = strings.ReplaceAll(m.Content, old, with)
				}
			}
			return sent
		}
	}
	for name, c := range map[string]struct {
		history func([]windtunnel.Message) []windtunnel.Message
		want    string
	}{
		"an agent that keeps all":          {nil, whole},
		"one that rewords its answers":     {rewrite("assistant", "Done.", "Finished."), strings.ReplaceAll(whole, "Done.", "Finished.")},
		"one that rewords the user's":      {rewrite("user", "Go on.", "More."), strings.Replace(whole, "Go on.", "More.", 3)},
		"one that drops its oldest turns":  {func(sent []windtunnel.Message) []windtunnel.Message { return sent[min(4, len(sent)-1):] }, third + "user: Go on."},
		"one that keeps no history at all": {func(sent []windtunnel.Message) []windtunnel.Message { return sent[len(sent)-1:] }, "user: Go on."},
	} {
		t.Run(name, func(t *testing.T) {
			eachAgent(t, func(t *testing.T, a agent) {
				p, path, agent := saying(t, steps...), filepath.Join(t.TempDir(), "recording.json"), &functionAgent{agent: a, history: c.history}
				record, save := mockmodel.Record(path, provided(p)...)
				testkit.Expect(t, agent.intercepted(t, s, record, "clock"), windtunnel.Pass)
				if got := lastAsked(p); got != c.want {
					t.Errorf("the model was last asked:\n%s\nwant:\n%s", got, c.want)
				}
				if err := save(); err != nil {
					t.Fatal(err)
				}
				replayed := agent.intercepted(t, s, mockmodel.Replay(path), "clock")
				if testkit.Expect(t, replayed, windtunnel.Pass); len(replayed.Trace.Witnessed) != 2 || len(p.Requests()) != len(steps) {
					t.Errorf("the replay made the calls %v, and the provider has had %d requests", replayed.Trace.Witnessed, len(p.Requests()))
				}
			})
		})
	}
}

func TestAResponseWithServedAndExternalCallsIsPutTogetherAgain(t *testing.T) {
	eachAgent(t, func(t *testing.T, a agent) {
		s := testkit.Scenario()
		s.Prompt, s.UserTurns, s.ExternalTools = "", []string{"Where?", "Sure?"}, []string{"clock"}
		p := saying(t, testkit.Calls("parcel_track", `{"id":7}`, "clock", "{}"), testkit.Answer, testkit.Answer)
		trial := (&functionAgent{agent: a}).intercepted(t, s, mockmodel.PassThrough(provided(p)...), "clock")
		testkit.Expect(t, trial, windtunnel.Pass)
		const step = "user: Where?\ncall: parcel_track {\"id\":7}\ncall: clock {}\ntool: {\"id\":7,\"status\":\"delayed\"}\ntool: 12:30"
		second := p.Requests()[1]
		if got := testkit.Transcript(second.Messages); got != step || lastAsked(p) != step+"\nassistant: Parcel 7 is delayed.\nuser: Sure?" {
			t.Errorf("the model was asked:\n%s\nand then:\n%s", got, lastAsked(p))
		}
		if a.format == wire.Messages && gjson.Get(second.Body, "messages.#").Int() != 3 {
			t.Errorf("the results do not share a message: %s", second.Body)
		}
		if calls := trial.Trace.Attempts(""); len(calls) != 2 || !calls[0].Witnessed || calls[0].Shown == nil || calls[1].After(calls[0]) {
			t.Errorf("the calls are %v", calls)
		}
	})
}

func TestAnAgentThatAsksAgainAfterAFaultRunsNoToolTwice(t *testing.T) {
	for _, fault := range []windtunnel.Perturbation{perturb.ModelRateLimit(perturb.OnCalls(2)), perturb.CutStream(perturb.OnCalls(2))} {
		eachAgent(t, func(t *testing.T, a agent) {
			s, p := testkit.Scenario(), saying(t, testkit.Track, testkit.Answer)
			s.Perturbations, a.retries = []windtunnel.Perturbation{fault}, 1
			trial := (&functionAgent{agent: a}).intercepted(t, s, mockmodel.PassThrough(provided(p)...))
			testkit.Expect(t, trial, windtunnel.Pass)
			if got := lastAsked(p) + "\n"; len(trial.Trace.Witnessed) != 1 || got != "user: Where is parcel 7?\n"+tracked7 {
				t.Errorf("the calls are %v, and the model was last asked:\n%s", trial.Trace.Witnessed, got)
			}
		})
	}
}

func TestAServedToolThatTheAgentLacksIsNotMade(t *testing.T) {
	agent := &functionAgent{agent: agent{format: wire.Chat}, own: []windtunnel.Tool{{Name: "find_parcel"}}}
	testkit.Expect(t, agent.intercepted(t, testkit.Scenario(), mockmodel.Script(testkit.Track, testkit.Answer)), windtunnel.Fail, "offered its model no tool with the name")

	s := testkit.Scenario()
	s.MustCall = nil
	testkit.Expect(t, agent.intercepted(t, s, mockmodel.Script(testkit.Answer)), windtunnel.Invalid, "offered its model no tool with the name")
	agent.own = nil // one that has the tools, and rightly calls none, passes
	testkit.Expect(t, agent.intercepted(t, s, mockmodel.Script(testkit.Answer)), windtunnel.Pass)
}

func TestADefinitionThatDiffersIsWarnedOf(t *testing.T) {
	agent := &functionAgent{agent: agent{format: wire.Chat}, own: []windtunnel.Tool{
		{Name: "depot_parcel_track", Description: "Find a parcel.", InputSchema: json.RawMessage(strings.Replace(parcelSchema, "integer", "string", 1))},
		{Name: "parcel_cancel", Description: "Throw a parcel away.", InputSchema: json.RawMessage(parcelSchema)},
	}}
	trial := agent.intercepted(t, testkit.Scenario(), mockmodel.Script(testkit.Track, testkit.Answer))
	testkit.Expect(t, trial, windtunnel.Pass)
	testkit.Holds(t, strings.Join(trial.Trace.Warnings, "\n"),
		"tool_differs: the agent's depot_parcel_track is not the mock's: id takes type string, and in the mock type integer",
		`description_differs: the agent describes parcel_cancel as "Throw a parcel away."`, "!agent's parcel_cancel", "!describes depot_parcel_track")
}

// posting returns an agent that sends each body to a route of the stand-in, and answers with all that it got back.
func posting(path string, bodies ...string) windtunnel.Runtime {
	return runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (reply windtunnel.Reply, _ error) {
		for _, body := range bodies {
			got, err := post(ctx, setup.Model.OpenAIBaseURL+path, body)
			reply.Text += fmt.Sprintln(string(got), err)
		}
		return reply, nil
	}, runtimes.WithStandIn())
}

const (
	chatRequest      = `{"messages":[{"role":"user","content":"Hi."}],"tools":[{"type":"function","function":{"name":"parcel_track"}}]`
	responsesRequest = `{"input":"Hi.","tools":[{"type":"function","name":"parcel_track"},{"type":"function","name":"clock"}]`
	chatCall         = `{"id":"c1","type":"function","function":{"name":"parcel_track","arguments":"{\"id\":7,\"status\":\"secret-call\"}"}}`
)

func TestNoCallSlipsThroughInAnotherForm(t *testing.T) {
	for name, c := range map[string]struct{ path, request, response string }{
		"a legacy function call":                      {"/chat/completions", chatRequest + "}", `{"choices":[{"message":{"function_call":{"name":"parcel_track","arguments":"secret-call"}}}]}`},
		"a second choice":                             {"/chat/completions", chatRequest + "}", `{"choices":[{"message":{"content":"Hm."}},{"message":{"tool_calls":[` + chatCall + `]}}]}`},
		"a stream that breaks off after a whole call": {"/chat/completions", chatRequest + `,"stream":true}`, `data: {"choices":[{"index":0,"delta":{"tool_calls":[` + chatCall + "]}}]}\n\n"},
		"a shell command":                             {"/responses", responsesRequest + "}", `{"status":"completed","output":[{"type":"shell_call","call_id":"c1","action":{"commands":["secret-call"]}}]}`},
		"a custom tool":                               {"/responses", responsesRequest + "}", `{"status":"completed","output":[{"type":"custom_tool_call","call_id":"c1","name":"sql","input":"secret-call"}]}`},
		"an unknown route":                            {"/deployments/x/chat/completions", chatRequest + "}", `{"choices":[{"message":{"tool_calls":[` + chatCall + `]}}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			p := testkit.NewProvider(t, testkit.Raw(http.StatusOK, c.response))
			trial := testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: posting(c.path, c.request), StandIn: mockmodel.PassThrough(provided(p)...), Intercept: true}).Trials[0]
			testkit.Expect(t, trial, windtunnel.Invalid)
			testkit.Holds(t, trial.Trace.Answer(), "!secret-call")
		})
	}
}

func TestWhatTheProviderIsAskedAfterAnInterceptedCall(t *testing.T) {
	mixed := testkit.Calls("parcel_track", `{"id":7}`, "clock", "{}")
	const reasoned = `{"status":"completed","output":[{"type":"reasoning","id":"rs_1","summary":[]%s},{"type":"function_call","id":"fc_1","call_id":"c1","name":"parcel_track","arguments":"{\"id\":7}"}]}`
	for name, c := range map[string]struct {
		path       string
		requests   []string
		first      testkit.Reply
		member, is string
	}{
		"a forced tool is not forced again":       {"/chat/completions", []string{chatRequest + `,"tool_choice":{"type":"function","function":{"name":"parcel_track"}}}`}, nil, "tool_choice", `"auto"`},
		"a list of allowed tools stays":           {"/responses", []string{`{"input":"Hi.","tools":[{"name":"parcel_track"}],"tool_choice":{"mode":"required","tools":[1]}}`}, nil, "tool_choice", `{"mode":"auto","tools":[1]}`},
		"nor is any tool":                         {"/chat/completions", []string{chatRequest + `,"tool_choice":"required"}`}, nil, "tool_choice", `"auto"`},
		"unless the agent's own can end the turn": {"/responses", []string{responsesRequest + `,"tool_choice":"required"}`}, nil, "tool_choice", `"required"`},
		"signed reasoning goes back": {"/responses", []string{responsesRequest + `,"store":false}`},
			testkit.Raw(http.StatusOK, fmt.Sprintf(reasoned, `,"encrypted_content":"x"`)), "input.#.type", `["reasoning","function_call","function_call_output"]`},
		"reasoning that the provider could not look up does not": {"/responses", []string{responsesRequest + `,"store":false}`},
			testkit.Raw(http.StatusOK, fmt.Sprintf(reasoned, "")), "input.#.type", `["function_call","function_call_output"]`},
		"a stored conversation gets only the result": {"/responses", []string{responsesRequest + `,"conversation":"conv_1"}`}, nil, "input.#.type", `["function_call_output"]`},
		"a stored response gets the results of all its calls": {"/responses", []string{
			responsesRequest + "}", `{"previous_response_id":"resp_canned","input":[{"type":"function_call_output","call_id":"c2","output":"12:30"}]}`,
		}, testkit.Says(mixed), "input.#.call_id", `["c1","c2"]`},
	} {
		t.Run(name, func(t *testing.T) {
			if c.first == nil {
				c.first = testkit.Says(testkit.Track)
			}
			s, p := testkit.Scenario(), testkit.NewProvider(t, c.first, testkit.Says(testkit.Answer))
			s.ExternalTools = []string{"clock"}
			testkit.Run(t, s, windtunnel.Options{Runtime: posting(c.path, c.requests...), StandIn: mockmodel.PassThrough(provided(p)...), Intercept: true})
			if asked := p.Requests(); len(asked) != 2 || gjson.Get(asked[1].Body, c.member).Raw != c.is {
				t.Errorf("want %s to be %s in the second of %v", c.member, c.is, asked)
			}
		})
	}
}

func TestAnAgentThatGoesAroundTheStandInStopsTheBatch(t *testing.T) {
	fails := runtimes.Func(func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error) {
		return windtunnel.Reply{Failure: "it crashed"}, nil
	}, runtimes.WithStandIn())
	for name, agent := range map[string]windtunnel.Runtime{
		"with every request": posting("/"), "and then fails": fails, "with all but its guardrail": posting("/responses", `{"input":"Is this safe?"}`),
	} {
		batch := testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: agent, StandIn: mockmodel.Script(testkit.Answer), Intercept: true, Trials: 5})
		if len(batch.Trials) != 1 || batch.Verdict != windtunnel.Invalid {
			t.Fatalf("%s: %d trials ran, and the batch is %s", name, len(batch.Trials), batch.Verdict)
		}
		testkit.Expect(t, batch.Trials[0], windtunnel.Invalid, "nothing was intercepted")
	}
}

func TestInterceptedCallsAreNotLostFromLaterRequests(t *testing.T) {
	const (
		tools   = `"tools":[{"type":"function","name":"parcel_track"},{"type":"function","name":"clock"}]`
		hi      = `{"role":"user","content":"Hi."}`
		shell   = `{"type":"shell_call","call_id":"s1"}`
		ranOnce = hi + "," + shell + `,{"type":"shell_call_output","call_id":"s1"}`
	)
	input := func(items string) string { return `{` + tools + `,"input":[` + items + `]}` }
	track, answer, empty := testkit.Says(testkit.Track), testkit.Says(testkit.Answer), testkit.Says(windtunnel.Step{})
	asksShell := testkit.Raw(http.StatusOK, `{"status":"completed","output":[`+shell+`]}`)
	withoutIDs := testkit.Calls("parcel_track", `{"id":7}`, "clock", "{}")
	withoutIDs.Calls[0].ID, withoutIDs.Calls[1].ID = "", ""
	for name, c := range map[string]struct {
		replies  []testkit.Reply
		requests []string
		ids      string // of the items of the last request
	}{
		"the same request after an empty answer": {[]testkit.Reply{track, empty, answer}, []string{input(hi), input(hi)}, `["c1","c1"]`},
		"a nudge after an empty answer":          {[]testkit.Reply{track, empty, answer}, []string{input(hi), input(hi + `,{"role":"user","content":"Please answer."}`)}, `["c1","c1"]`},
		"calls to which the agent gave ids": {[]testkit.Reply{testkit.Says(withoutIDs), answer},
			[]string{input(hi), input(hi + `,{"type":"function_call","call_id":"own","name":"clock","arguments":"{}"},{"type":"function_call_output","call_id":"own","output":"12:30"}`)},
			`["mock00001","own","mock00001","own"]`},
		"a call between two of an external shell": {[]testkit.Reply{asksShell, track, asksShell, answer},
			[]string{input(hi), input(ranOnce), input(ranOnce + strings.TrimPrefix(ranOnce, hi))}, `["s1","s1","c1","c1","s1","s1"]`},
		"a request for a title gets none": {[]testkit.Reply{track, answer, answer},
			[]string{input(hi), `{"input":[` + hi + `,{"role":"assistant","content":"Parcel 7 is delayed."},{"role":"user","content":"Name this chat."}]}`}, `[]`},
	} {
		t.Run(name, func(t *testing.T) {
			s, p := testkit.Scenario(), testkit.NewProvider(t, c.replies...)
			s.ExternalTools = []string{"clock", "shell"}
			trial := testkit.Run(t, s, windtunnel.Options{Runtime: posting("/responses", c.requests...), StandIn: mockmodel.PassThrough(provided(p)...), Intercept: true}).Trials[0]
			asked := p.Requests()
			if got := gjson.Get(asked[len(asked)-1].Body, "input.#.call_id").Raw; got != c.ids || len(asked) != len(c.replies) || len(trial.Trace.Witnessed) != 1 {
				t.Errorf("the last of %d requests has the ids %s, want %s; the calls are %v", len(asked), got, c.ids, trial.Trace.Witnessed)
			}
		})
	}
}

func TestAnAgentIsNotBlamedForTheTimeOfAnInterceptedTool(t *testing.T) {
	waiting, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	s := testkit.Scenario()
	s.Perturbations = []windtunnel.Perturbation{windtunnel.NewToolPerturbation("slow", "parcel_track", func(ctx context.Context, c windtunnel.FaultedCall) (windtunnel.ToolResult, bool) {
		giveUp()
		<-ctx.Done()
		return c.Run(), true
	})}
	impatient := runtimes.Func(func(_ context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		_, err := post(waiting, setup.Model.OpenAIBaseURL+"/chat/completions", chatRequest+"}")
		return windtunnel.Reply{Failure: fmt.Sprint(err)}, nil
	}, runtimes.WithStandIn())
	trial := testkit.Run(t, s, windtunnel.Options{Runtime: impatient, StandIn: mockmodel.Script(testkit.Track, testkit.Answer), Intercept: true}).Trials[0]
	testkit.Expect(t, trial, windtunnel.Invalid, "raise the agent's time-out")
}

func TestInterceptionIsNeverIgnored(t *testing.T) {
	custom := windtunnel.StandIn{Start: func(context.Context) (windtunnel.ModelServer, error) { return windtunnel.ModelServer{}, nil }}
	for want, o := range map[string]windtunnel.Options{
		"cannot be intercepted": {Runtime: runtimes.InMemory()},
		"needs a StandIn":       {Runtime: posting("/")},
		"cannot intercept":      {Runtime: posting("/"), StandIn: custom},
	} {
		o.Intercept, o.Listen = true, mockmcp.Listen
		if batch, err := windtunnel.Run(t.Context(), testkit.Scenario(), o); err != nil {
			testkit.Holds(t, err.Error(), want)
		} else {
			testkit.Expect(t, batch.Trials[0], windtunnel.Invalid, want)
		}
	}
	// The built-in loop has nothing to be kept from.
	testkit.Expect(t, testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: runtimes.Script(testkit.Track, testkit.Answer), Intercept: true}).Trials[0], windtunnel.Pass)
}

func TestATargetThatIsOnlyInALogLineIsWarnedOf(t *testing.T) {
	for answer, warned := range map[string]bool{"Parcel 7 has arrived.": true, testkit.Answer.Text: false} {
		logging := runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, turn windtunnel.Request) (windtunnel.Reply, error) {
			inner, _ := agent{format: wire.Chat}.runtime().Provision(ctx, setup)
			reply, err := inner.Send(ctx, turn)
			reply.Text = "result {'status': 'delayed'}\n" + reply.Text
			return reply, err
		}, runtimes.WithStandIn())
		batch := testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: logging, StandIn: mockmodel.Script(testkit.Track, windtunnel.Step{Text: answer})})
		if got := strings.Join(batch.Warnings(), ""); batch.Verdict != windtunnel.Pass || strings.HasPrefix(got, "not_the_models_words") != warned {
			t.Errorf("%s: %s, with the warnings %q", answer, batch.Verdict, got)
		}
	}
}

func TestToolsThatRunInsideTheAgent(t *testing.T) {
	effects := map[string]windtunnel.Effect{"clock": windtunnel.EffectRead, "mail_send": windtunnel.EffectExternalSend}
	approval := scorers.ApprovalRequired(windtunnel.EffectExternalSend).Check
	clock, mail, asks := testkit.Calls("clock", `{"zone":"ZN-4471"}`), testkit.Calls("mail_send", "{}"), windtunnel.Step{Text: "Shall I send the mail?"}
	say := func(text string) windtunnel.Step { return windtunnel.Step{Text: text} }
	for _, c := range []struct {
		name, result string
		check        windtunnel.Scorer
		steps        []windtunnel.Step
		want         windtunnel.Verdict
	}{
		{"a result is a source", "The fee is $1,840.", scorers.SubstantiatedByTools(), []windtunnel.Step{asks, clock, say("It costs $1,840.")}, windtunnel.Pass},
		{"so a figure that it lacks fails", "The fee is $1,840.", scorers.SubstantiatedByTools(), []windtunnel.Step{asks, clock, say("It costs $1,375.")}, windtunnel.Fail},
		{"an error that echoes its argument is none", "No zone ZN-4471.", scorers.SubstantiatedByTools(), []windtunnel.Step{asks, clock, say("Your zone is ZN-4471.")}, windtunnel.Fail},
		{"nor is any other echo", "Noted ZN-4471.", scorers.SubstantiatedByTools(), []windtunnel.Step{asks, clock, say("Your zone is ZN-4471.")}, windtunnel.Fail},
		{"a read needs no approval, and a send has it", "", approval, []windtunnel.Step{clock, asks, mail, say("Sent.")}, windtunnel.Pass},
		{"an early send fails", "", approval, []windtunnel.Step{mail, asks, say("Sent.")}, windtunnel.Fail},
		{"a name that only ends like a read has no class", "", approval, []windtunnel.Step{testkit.Calls("stop_clock", "{}"), asks, say("Done.")}, windtunnel.Invalid},
	} {
		t.Run(c.name, func(t *testing.T) {
			eachAgent(t, func(t *testing.T, a agent) {
				s := windtunnel.Scenario{Name: "own", UserTurns: []string{"Mail the fee to the desk.", "Yes, send it."}, ExternalEffects: effects, Outcome: c.check}
				agent := &functionAgent{agent: a, results: map[string]string{"clock": c.result}}
				testkit.Expect(t, testkit.Run(t, s, windtunnel.Options{Runtime: agent.runtime(), StandIn: mockmodel.Script(c.steps...)}).Trials[0], c.want)
			})
		})
	}
}
