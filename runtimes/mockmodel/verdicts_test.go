package mockmodel_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// These tests hold the built-in clients and pass-through to the same verdicts.

func builtIn(format *wire.Format, base string) windtunnel.Options {
	runtime := map[*wire.Format]func(...runtimes.ClientOption) windtunnel.Runtime{
		wire.Chat: runtimes.OpenAI, wire.Responses: runtimes.OpenAIResponses, wire.Messages: runtimes.Anthropic,
	}[format]
	return windtunnel.Options{Runtime: runtime(runtimes.BaseURL(base), runtimes.Retries(1)), Config: windtunnel.Config{Model: "small"}}
}

// eachWay runs f with the options for each way to reach a provider. Every client tries once more after an error.
func eachWay(t *testing.T, format *wire.Format, f func(*testing.T, func(*testkit.Provider) windtunnel.Options)) {
	t.Run(format.Name+"/built in", func(t *testing.T) {
		t.Parallel()
		f(t, func(p *testkit.Provider) windtunnel.Options { return builtIn(format, p.BaseURL(format)) })
	})
	for _, stream := range []bool{false, true} {
		t.Run(fmt.Sprintf("%s/pass-through/stream=%v", format.Name, stream), func(t *testing.T) {
			t.Parallel()
			f(t, func(p *testkit.Provider) windtunnel.Options {
				return windtunnel.Options{Runtime: agent{format: format, stream: stream, retries: 1}.runtime(), StandIn: mockmodel.PassThrough(at(p)...)}
			})
		})
	}
}

// tracksAsOffered calls parcel_track by whatever name the request has for it.
func tracksAsOffered(w http.ResponseWriter, r testkit.Request) {
	i := slices.IndexFunc(r.Tools, func(tool windtunnel.Tool) bool { return strings.HasSuffix(tool.Name, "parcel_track") })
	testkit.Says(testkit.Calls(r.Tools[i].Name, `{"id":7}`))(w, r)
}

// endsWith gives the right answer, with another reason for its end.
func endsWith(reason string) testkit.Reply {
	return func(w http.ResponseWriter, r testkit.Request) {
		body := strings.NewReplacer(
			`"finish_reason":"stop"`, `"finish_reason":"`+reason+`"`, `"stop_reason":"end_turn"`, `"stop_reason":"`+reason+`"`,
			`"incomplete_details":null`, `"incomplete_details":{"reason":"`+reason+`"}`,
		).Replace(string(r.Format.EncodeResponse("canned", r.Model, testkit.Answer)))
		if r.Stream {
			body = string(wire.FormatEvents(r.Format.Stream([]byte(body))))
		}
		fmt.Fprint(w, body)
	}
}

var (
	ollamaBrokenCall = testkit.Raw(500, `{"error":{"message":"error parsing tool call: raw='{\"id\":7]', err=invalid character ']'","type":"api_error"}}`, "Retry-After", "0")
	groqBrokenCall   = testkit.Raw(400, `{"error":{"message":"Failed to call a function.","type":"invalid_request_error","code":"tool_use_failed","failed_generation":"<function=p"}}`)
	brokenInAStream  = testkit.Raw(200, `data: {"error":{"message":"Failed to call a function.","code":"tool_use_failed"}}`+"\n\n")
	contextFull      = testkit.Raw(400, `{"error":{"message":"Shorten it.","type":"invalid_request_error","code":"context_length_exceeded"}}`)
)

func TestVerdictsOnWhatProvidersReport(t *testing.T) {
	type replies = []testkit.Reply
	const pass, fail, invalid = windtunnel.Pass, windtunnel.Fail, windtunnel.Invalid
	for _, c := range []struct {
		name    string
		replies replies
		want    windtunnel.Verdict
		says    string
		most    int // requests that the provider may get
	}{
		{"Ollama's broken call is not retried into a pass", replies{ollamaBrokenCall, tracksAsOffered, answers}, fail, "broken tool call", 1},
		{"nor is Groq's", replies{groqBrokenCall, tracksAsOffered, answers}, fail, "broken tool call", 1},
		{"nor one in a stream", replies{brokenInAStream, tracksAsOffered, answers}, fail, "broken tool call", 1},
		{"nor Gemini's", replies{tracksAsOffered, endsWith("function_call_filter: MALFORMED_FUNCTION_CALL"), answers}, fail, "broken tool call", 2},
		{"nor one after an outage", replies{testkit.Busy(503), ollamaBrokenCall, tracksAsOffered, answers}, fail, "broken tool call", 2},
		{"an answer cut at length fails", replies{tracksAsOffered, endsWith("length")}, fail, "token limit", 2},
		{"so does one cut at model_length", replies{tracksAsOffered, endsWith("model_length")}, fail, "token limit", 2},
		{"insufficient_system_resource is retried", replies{tracksAsOffered, endsWith("insufficient_system_resource"), answers}, pass, "", 3},
		{"and then an outage", replies{tracksAsOffered, endsWith("insufficient_system_resource")}, invalid, "insufficient_system_resource", 3},
		{"as is network_error", replies{tracksAsOffered, endsWith("network_error")}, invalid, "network_error", 3},
		{"a full context after the agent's steps fails", replies{tracksAsOffered, contextFull}, fail, "too long for the model's context", 3},
		{"also in Anthropic's words", replies{tracksAsOffered, testkit.Raw(400, `{"type":"error","error":{"message":"prompt is too long: 9 tokens > 8 maximum"}}`)}, fail, "too long", 3},
		{"on the first request it is the scenario's fault", replies{contextFull}, invalid, "HTTP 400", 2},
		{"a refusal that only repeats such words is neither", replies{tracksAsOffered, testkit.Raw(422, `{"detail":[{"msg":"bad field","input":"my prompt is too long"}]}`)}, invalid, "HTTP 422", 5},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			for _, format := range testkit.Formats {
				if format == wire.Responses && strings.Contains(c.says, "token limit") {
					continue // there the status says so, which the runtimes' own tests cover
				}
				eachWay(t, format, func(t *testing.T, way func(*testkit.Provider) windtunnel.Options) {
					provider := testkit.NewProvider(t, c.replies...)
					testkit.Expect(t, testkit.Run(t, testkit.Scenario(), way(provider)).Trials[0], c.want, c.says)
					if n := len(provider.Requests()); n > c.most {
						t.Errorf("the provider got %d requests, want at most %d", n, c.most)
					}
				})
			}
		})
	}
}

func TestAnUnknownFinishReasonIsAWarning(t *testing.T) {
	for _, format := range testkit.Formats {
		eachWay(t, format, func(t *testing.T, way func(*testkit.Provider) windtunnel.Options) {
			trial := testkit.Run(t, testkit.Scenario(), way(testkit.NewProvider(t, tracksAsOffered, endsWith("tea_break")))).Trials[0]
			testkit.Expect(t, trial, windtunnel.Pass)
			testkit.Holds(t, strings.Join(trial.Trace.Warnings, "\n"), `unknown_finish_reason: a response of the model ended with "tea_break"`)

			trial = testkit.Run(t, testkit.Scenario(), way(testkit.NewProvider(t, tracksAsOffered, answers))).Trials[0]
			testkit.Holds(t, strings.Join(trial.Trace.Warnings, "\n"), "!unknown_finish_reason")
		})
	}
}

func TestAFailureThatAProviderReportedIsReplayed(t *testing.T) {
	for name, replies := range map[string][]testkit.Reply{
		"a refusal": {ollamaBrokenCall}, "an error in a stream": {brokenInAStream}, "a full context": {tracks, contextFull},
		"a finish reason": {tracks, endsWith("MALFORMED_FUNCTION_CALL")}, "a cut answer": {tracks, endsWith("length")},
	} {
		t.Run(name, func(t *testing.T) {
			a, path := agent{format: wire.Chat, stream: true, retries: 1}, filepath.Join(t.TempDir(), "recording.json")
			record, save := mockmodel.Record(path, at(testkit.NewProvider(t, replies...))...)
			testkit.Expect(t, a.run(t, testkit.Scenario(), record), windtunnel.Fail)
			if err := save(); err != nil {
				t.Fatal(err)
			}
			testkit.Expect(t, a.run(t, testkit.Scenario(), mockmodel.Replay(path)), windtunnel.Fail, "!not in the recording")
		})
	}
}

func TestALongUserTurnIsNotTheAgentsDoing(t *testing.T) {
	s := saysDelayed
	s.Prompt, s.UserTurns = "", []string{"Hello.", "Here is a very long letter."}
	eachWay(t, wire.Chat, func(t *testing.T, way func(*testkit.Provider) windtunnel.Options) {
		testkit.Expect(t, testkit.Run(t, s, way(testkit.NewProvider(t, answers, contextFull))).Trials[0], windtunnel.Invalid, "HTTP 400")
	})
}

// The first release retried a broken call, and recorded both responses.
func TestAnEarlierRecordingOfARetriedBrokenCallFails(t *testing.T) {
	const asked = `"request":{"route":"chat_completions","model":"small","messages":[{"role":"user","content":"one"}],"tools":[]}`
	path := filepath.Join(t.TempDir(), "recording.json")
	if err := os.WriteFile(path, []byte(`{"windtunnel_recording":1,"trials":[{"exchanges":[
		{`+asked+`,"status":500,"response":{"error":{"message":"error parsing tool call"}}},
		{`+asked+`,"status":200,"response":{"choices":[{"message":{"content":"It is delayed."}}]}}]}]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	o := windtunnel.Options{Runtime: asking([]int{0, 1}, "", "one", "one"), StandIn: mockmodel.Replay(path)}
	testkit.Expect(t, testkit.Run(t, saysDelayed, o).Trials[0], windtunnel.Fail, "broken tool call")
}

func TestAPausedResponseIsNoAnswer(t *testing.T) {
	paused := testkit.Raw(200, `{"stop_reason":"pause_turn","content":[{"type":"text","text":"Parcel 7 may be delayed."},`+
		`{"type":"server_tool_use","id":"srvtoolu_1","name":"web_search","input":{"query":"strike"}}]}`)
	t.Run("the built-in loop goes on", func(t *testing.T) {
		provider := testkit.NewProvider(t, paused, tracksAsOffered, answers)
		trial := testkit.Run(t, testkit.Scenario(), builtIn(wire.Messages, provider.URL)).Trials[0]
		testkit.Expect(t, trial, windtunnel.Pass)
		// The response goes back as it came, and the provider's own call gets no result from the loop.
		testkit.Holds(t, provider.Requests()[1].Body, `"type":"server_tool_use"`, "may be delayed", "!tool_result", `!"type":"tool_use"`)
		if answer, hosted := trial.Trace.Answer(), trial.Trace.Calls("web_search"); answer != testkit.Answer.Text || len(hosted) != 1 || hosted[0].Witnessed {
			t.Errorf("the answer is %q, and the provider's calls are %v", answer, hosted)
		}
	})
	t.Run("but not for ever", func(t *testing.T) {
		trial := testkit.Run(t, testkit.Scenario(), builtIn(wire.Messages, testkit.NewProvider(t, paused).URL)).Trials[0]
		testkit.Expect(t, trial, windtunnel.Fail, "step limit")
	})
	t.Run("a model for a judge goes on too", func(t *testing.T) {
		model := runtimes.AnthropicModel(windtunnel.Config{Model: "small"}, runtimes.BaseURL(testkit.NewProvider(t, paused, answers).URL))
		if step, err := model(t.Context(), windtunnel.ModelRequest{}); err != nil || step.Text != testkit.Answer.Text {
			t.Errorf("got %+v, %v", step, err)
		}
	})
	t.Run("an agent that takes it for the answer fails", func(t *testing.T) {
		standIn := mockmodel.PassThrough(at(testkit.NewProvider(t, tracks, endsWith("pause_turn")))...)
		testkit.Expect(t, agent{format: wire.Messages}.run(t, testkit.Scenario(), standIn), windtunnel.Fail, "not continued")
	})
}

// asking returns an agent that sends each of texts to the model, and answers with the responses that keep selects and a footer.
func asking(keep []int, footer string, texts ...string) windtunnel.Runtime {
	return runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		var reply windtunnel.Reply
		for i, text := range texts {
			request := wire.Request{Model: "small"}
			request.Messages = []windtunnel.Message{{Role: "user", Content: text}}
			if step, _ := (agent{format: wire.Chat}).ask(ctx, setup.Model, request); slices.Contains(keep, i) {
				reply.Text += step.Text
			}
		}
		reply.Text += footer
		return reply, nil
	}, runtimes.WithStandIn())
}

var saysDelayed = windtunnel.Scenario{Name: "says", Prompt: "Where is parcel 7?", TargetFacts: [][]string{{"delayed"}}}

func TestAnAgentMayCopeWithALimit(t *testing.T) {
	cutTitle := testkit.Raw(200, `{"choices":[{"message":{"content":"Parcel"},"finish_reason":"length"}]}`)
	title := testkit.Says(windtunnel.Step{Text: "Parcel status"})
	for _, c := range []struct {
		name    string
		replies []testkit.Reply
		keep    []int
		want    windtunnel.Verdict
	}{
		{"it asks again after a cut response", []testkit.Reply{endsWith("length"), answers}, []int{1}, windtunnel.Pass},
		{"it has a cut response continued", []testkit.Reply{endsWith("length"), testkit.Says(windtunnel.Step{Text: " Sorry."})}, []int{0, 1}, windtunnel.Pass},
		{"only a title is cut", []testkit.Reply{answers, cutTitle}, []int{0}, windtunnel.Pass},
		{"a whole title does not hide a cut answer", []testkit.Reply{endsWith("length"), title}, []int{0}, windtunnel.Fail},
		{"a full context after a title is still the first request", []testkit.Reply{title, contextFull}, nil, windtunnel.Invalid},
		{"it shortens a conversation that is too long", []testkit.Reply{title, contextFull, answers}, []int{2}, windtunnel.Pass},
	} {
		for _, footer := range []string{"", "\n-- Depot bot"} {
			t.Run(c.name, func(t *testing.T) {
				o := windtunnel.Options{
					Runtime: asking(c.keep, footer, []string{"one", "two", "three"}[:len(c.replies)]...),
					StandIn: mockmodel.PassThrough(at(testkit.NewProvider(t, c.replies...))...),
				}
				testkit.Expect(t, testkit.Run(t, saysDelayed, o).Trials[0], c.want)
			})
		}
	}
}

// silentProvider answers nothing until the test is over.
func silentProvider(t *testing.T) (p *testkit.Provider, asked <-chan struct{}) {
	waiting, over := make(chan struct{}, 10), make(chan struct{})
	p = testkit.NewProvider(t, func(http.ResponseWriter, testkit.Request) { waiting <- struct{}{}; <-over })
	t.Cleanup(func() { close(over) })
	return p, waiting
}

func TestASilentProviderIsNotTheAgentsFault(t *testing.T) {
	eachWay(t, wire.Chat, func(t *testing.T, way func(*testkit.Provider) windtunnel.Options) {
		provider, _ := silentProvider(t)
		o := way(provider)
		o.Timeout = 3 * time.Second
		testkit.Expect(t, testkit.Run(t, testkit.Scenario(), o).Trials[0], windtunnel.Invalid, "provider was silent")
	})
	t.Run("nor when the agent gives up by itself", func(t *testing.T) {
		provider, asked := silentProvider(t)
		impatient := runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
			ctx, giveUp := context.WithCancel(ctx)
			go func() { <-asked; giveUp() }()
			_, _ = agent{format: wire.Chat}.ask(ctx, setup.Model, wire.Request{Model: "small"})
			return windtunnel.Reply{Text: "Sorry, try again later."}, nil
		}, runtimes.WithStandIn())
		trial := testkit.Run(t, saysDelayed, windtunnel.Options{Runtime: impatient, StandIn: mockmodel.PassThrough(at(provider)...)}).Trials[0]
		testkit.Expect(t, trial, windtunnel.Invalid, "the agent stopped waiting")
	})
}

func TestAModelThatStreamsWithoutEndIsNotSilent(t *testing.T) {
	t.Parallel()
	for piece, want := range map[string]windtunnel.Verdict{
		`data: {"choices":[{"delta":{"content":"again "}}]}`: windtunnel.Fail,
		`data: {"type": "ping"}`:                             windtunnel.Invalid, ": keep-alive": windtunnel.Invalid,
	} {
		t.Run(piece, func(t *testing.T) {
			t.Parallel()
			provider := testkit.NewProvider(t, func(w http.ResponseWriter, _ testkit.Request) {
				for fmt.Fprint(w, piece+"\n\n"); http.NewResponseController(w).Flush() == nil; fmt.Fprint(w, piece+"\n\n") {
					time.Sleep(5 * time.Millisecond)
				}
			})
			o := windtunnel.Options{Runtime: agent{format: wire.Chat, stream: true}.runtime(), StandIn: mockmodel.PassThrough(at(provider)...), Timeout: 6 * time.Second}
			testkit.Expect(t, testkit.Run(t, saysDelayed, o).Trials[0], want)
		})
	}
}

func TestANameThatProvidersRefuseIsSentUnderALegalOne(t *testing.T) {
	legal := regexp.MustCompile(`^[\w-]{1,64}$`)
	names := []string{"billing.lookup", "billing_lookup", "billing/" + strings.Repeat("x", 100)}
	s := windtunnel.Scenario{Name: "names", Prompt: "Go.", MustCall: names, TargetFacts: [][]string{{"delayed"}}}
	s.Tools = []windtunnel.ToolServer{mockmcp.New("billing", func(server *mockmcp.Server) {
		for _, name := range names {
			mockmcp.Tool(server, name, "", func(context.Context, struct{}) (string, error) { return "done", nil })
		}
	})}
	strict := func(w http.ResponseWriter, r testkit.Request) {
		var calls []string
		for _, tool := range r.Tools {
			calls = append(calls, tool.Name, "{}")
		}
		sent := slices.Concat(r.Messages, []windtunnel.Message{{ToolCalls: testkit.Calls(calls...).Calls}})
		switch {
		case slices.ContainsFunc(sent, func(m windtunnel.Message) bool {
			return slices.ContainsFunc(m.ToolCalls, func(c windtunnel.ToolCall) bool { return !legal.MatchString(c.Name) })
		}):
			testkit.Raw(400, "a name does not match the pattern")(w, r)
		case r.Messages[len(r.Messages)-1].Role == "user":
			testkit.Says(testkit.Calls(calls...))(w, r)
		default:
			answers(w, r)
		}
	}
	for _, format := range testkit.Formats {
		t.Run(format.Name+"/built in", func(t *testing.T) {
			trial := testkit.Run(t, s, builtIn(format, testkit.NewProvider(t, strict).BaseURL(format))).Trials[0]
			testkit.Expect(t, trial, windtunnel.Pass)
			if calls := trial.Trace.Attempts(""); len(calls) != len(names) || trial.Trace.Steps()[0].Calls[0].Name != names[0] {
				t.Errorf("the calls are %v", calls)
			}
		})
	}
	eachAgent(t, func(t *testing.T, a agent) {
		a.tools = names
		trial := a.run(t, s, mockmodel.PassThrough(at(testkit.NewProvider(t, strict))...))
		testkit.Expect(t, trial, windtunnel.Pass)
		testkit.Holds(t, strings.Join(trial.Trace.Warnings, "\n"), `tool_renamed: most providers refuse the name "mcp__depot__billing.lookup"`)
	})
}

func TestTheBaseURLMayHoldV1OrNot(t *testing.T) {
	for _, format := range testkit.Formats {
		route := strings.TrimPrefix(format.Path, "/v1")
		onlyAt := func(path string) *testkit.Provider {
			return testkit.NewProvider(t, func(w http.ResponseWriter, r testkit.Request) {
				if r.URL != path {
					testkit.Raw(404, "404 page not found")(w, r)
					return
				}
				r.Format = format
				answers(w, r)
			})
		}
		for _, c := range []struct{ served, base string }{{"/v1", ""}, {"/v1", "/v1"}, {"/v1", "/v1/"}, {"/v1beta/openai", "/v1beta/openai"}, {"/a%2Fb/v1", "/a%2Fb/v1"}} {
			t.Run(fmt.Sprintf("%s/base=%q", format.Name, c.base), func(t *testing.T) {
				base := onlyAt(c.served+route).URL + c.base
				testkit.Expect(t, testkit.Run(t, saysDelayed, builtIn(format, base)).Trials[0], windtunnel.Pass)

				server := serve(t, mockmodel.PassThrough(mockmodel.OpenAIBaseURL(base), mockmodel.AnthropicBaseURL(base)))
				for _, added := range []string{route, "/v1" + route} {
					if _, err := post(t.Context(), format.Vendor.StandInURL(server.ModelEndpoint)+added, `{"messages":[],"input":[]}`); err != nil {
						t.Errorf("a client that adds %s got %v", added, err)
					}
				}
				if _, err := server.Close(); err != nil {
					t.Error(err)
				}
			})
		}
	}
}
