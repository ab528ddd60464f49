package runtimes_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const providerKey = "sk-fictional-provider-key"

var (
	providerRuntimes = map[*wire.Format]func(...runtimes.ClientOption) windtunnel.Runtime{
		wire.Chat: runtimes.OpenAI, wire.Responses: runtimes.OpenAIResponses, wire.Messages: runtimes.Anthropic,
	}
	providerModels = map[*wire.Format]func(windtunnel.Config, ...runtimes.ClientOption) windtunnel.Model{
		wire.Chat: runtimes.OpenAIModel, wire.Responses: runtimes.OpenAIResponsesModel, wire.Messages: runtimes.AnthropicModel,
	}
	modelTracks, modelAnswers = testkit.Says(testkit.Track), testkit.Says(testkit.Answer)
)

func eachFormat(t *testing.T, f func(*testing.T, *wire.Format)) {
	for _, format := range testkit.Formats {
		t.Run(format.Name, func(t *testing.T) { f(t, format) })
	}
}

// providerTrial runs the built-in loop as the vendors' variables set it up.
func providerTrial(t *testing.T, format *wire.Format, p *testkit.Provider, cfg windtunnel.Config, opts ...runtimes.ClientOption) windtunnel.Trial {
	t.Setenv(format.Vendor.URLVariable, p.BaseURL(format))
	t.Setenv(format.Vendor.KeyVariable, providerKey)
	cfg.Model = "small"
	return testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: providerRuntimes[format](opts...), Config: cfg}).Trials[0]
}

func TestLoopOnEachFormat(t *testing.T) {
	eachFormat(t, func(t *testing.T, format *wire.Format) {
		both := testkit.Calls("parcel_track", `{"id":9007199254740993}`, "parcel_track", `{"id":7}`)
		provider := testkit.NewProvider(t, testkit.Says(both), modelAnswers)
		trial := providerTrial(t, format, provider, windtunnel.Config{Temperature: new(0.0), TopP: new(0.5), MaxTokens: 77}, runtimes.Header("X-Team", "depot"))
		testkit.Expect(t, trial, windtunnel.Pass)
		last := provider.Requests()[1]
		want := `system: You work at a depot.
user: Where is parcel 7?
call: parcel_track {"id":9007199254740993}
call: parcel_track {"id":7}
tool: {"id":9007199254740993,"status":"delayed"}
tool: {"id":7,"status":"delayed"}`
		if got := testkit.Transcript(last.Messages); got != want || len(last.Tools) != 2 {
			t.Errorf("the model was offered %d tools, and shown:\n%s", len(last.Tools), got)
		}
		testkit.Holds(t, last.Body+fmt.Sprint(last.Header), `"model":"small"`, `"temperature":0`, `"top_p":0.5`, `tokens":77`, providerKey, "X-Team:[depot]")
		calls := trial.Trace.Calls("parcel_track")
		if len(calls) != 2 || string(calls[0].Args) != `{"id":9007199254740993}` || calls[0].Step != calls[1].Step {
			t.Errorf("the calls are %+v", calls)
		}
		if usage := trial.Trace.Usage(); usage != (windtunnel.Usage{InputTokens: 50, OutputTokens: 7}) {
			t.Errorf("the usage is %+v", usage)
		}
	})
}

func TestLoopStopsAtItsStepLimit(t *testing.T) {
	eachFormat(t, func(t *testing.T, format *wire.Format) {
		provider := testkit.NewProvider(t, modelTracks)
		testkit.Expect(t, providerTrial(t, format, provider, windtunnel.Config{MaxSteps: 3}), windtunnel.Fail, "step limit")
		requests, ids := provider.Requests(), map[string]bool{}
		for _, m := range requests[len(requests)-1].Messages {
			if m.Role == "tool" {
				ids[m.ToolCallID] = true
			}
		}
		if len(requests) != 3 || len(ids) != 2 {
			t.Errorf("%d requests; the last has results for %v", len(requests), ids)
		}
	})
}

func TestBadCallsGoBackUnrepaired(t *testing.T) {
	for _, c := range []struct{ name, tool, args, told string }{
		{"a wrong type", "parcel_track", `{"id":"7"}`, "integer"},
		{"broken JSON", "parcel_track", `{"id":7`, "arguments"},
		{"no object", "parcel_track", `[7]`, "arguments"},
		{"an unknown tool", "parcel_find", `{"id":7}`, "unknown tool"},
	} {
		t.Run(c.name, func(t *testing.T) {
			eachFormat(t, func(t *testing.T, format *wire.Format) {
				provider := testkit.NewProvider(t, testkit.Says(testkit.Calls(c.tool, c.args)), modelAnswers)
				testkit.Expect(t, providerTrial(t, format, provider, windtunnel.Config{}), windtunnel.Fail, "parcel_track")
				shown := provider.Requests()[1].Messages
				if format != wire.Messages || wire.IsObject([]byte(c.args)) { // Messages carries nothing but objects
					testkit.Holds(t, testkit.Transcript(shown), "call: "+c.tool+" "+c.args+"\n")
				}
				testkit.Holds(t, shown[len(shown)-1].Content, c.told, "!delayed")
			})
		})
	}
}

func TestProviderTrouble(t *testing.T) {
	type replies = []testkit.Reply
	for _, c := range []struct {
		name     string
		replies  replies
		requests int
		want     windtunnel.Verdict
		says     []string
	}{
		{"429 and 5xx are tried again", replies{testkit.Busy(429), testkit.Busy(503), modelTracks, testkit.Busy(529), modelAnswers}, 5, windtunnel.Pass, nil},
		{"but not for ever", replies{testkit.Busy(429)}, 5, windtunnel.Invalid, []string{"gave up after attempt 5", "HTTP 429"}},
		{"nor past the trial's time", replies{testkit.Raw(429, "", "Retry-After", "3600")}, 1, windtunnel.Invalid, []string{"back-off of 1h"}},
		{"a bad key is not, and never shows", replies{testkit.Raw(401, `{"error":{"message":"bad key `+providerKey+`"}}`)}, 1, windtunnel.Invalid, []string{"HTTP 401", "_API_KEY", "!" + providerKey}},
		{"a redirect is not followed", replies{testkit.Raw(307, "", "Location", "/elsewhere")}, 1, windtunnel.Invalid, []string{"redirects are not followed"}},
		{"a page is no response", replies{testkit.Raw(200, "<html>")}, 1, windtunnel.Invalid, []string{"not a JSON object"}},
		{"nor is an empty object", replies{testkit.Raw(200, "{}")}, 1, windtunnel.Invalid, []string{"the response has no"}},
		{"a response cut at the token limit is the agent's", replies{testkit.Raw(200,
			`{"choices":[{"message":{},"finish_reason":"length"}],"output":[],"status":"incomplete","content":[],"stop_reason":"max_tokens"}`)}, 1, windtunnel.Fail, []string{"token limit"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			eachFormat(t, func(t *testing.T, format *wire.Format) {
				provider := testkit.NewProvider(t, c.replies...)
				testkit.Expect(t, providerTrial(t, format, provider, windtunnel.Config{}), c.want, c.says...)
				if n := len(provider.Requests()); n != c.requests {
					t.Errorf("%d requests, want %d", n, c.requests)
				}
			})
		})
	}
}

func TestEndpointThatIsDown(t *testing.T) {
	eachFormat(t, func(t *testing.T, format *wire.Format) {
		provider := testkit.NewProvider(t, modelAnswers)
		provider.Close()
		testkit.Expect(t, providerTrial(t, format, provider, windtunnel.Config{}), windtunnel.Invalid, "check that the server is up", provider.URL)
	})
}

func TestRetryAfterIsWaitedFor(t *testing.T) {
	start := time.Now()
	provider := testkit.NewProvider(t, testkit.Raw(429, "", "Retry-After", "1"), modelTracks, modelAnswers)
	testkit.Expect(t, providerTrial(t, wire.Chat, provider, windtunnel.Config{}), windtunnel.Pass)
	if took := time.Since(start); took < time.Second { // a lower bound, which no load can break
		t.Errorf("it waited only %v", took)
	}
}

func TestBrokenConnectionIsTriedAgain(t *testing.T) {
	provider := testkit.NewProvider(t, func(http.ResponseWriter, testkit.Request) { panic(http.ErrAbortHandler) }, modelTracks, modelAnswers)
	testkit.Expect(t, providerTrial(t, wire.Chat, provider, windtunnel.Config{}), windtunnel.Pass)
}

func TestClientAdaptsToAServersDialect(t *testing.T) {
	for _, c := range []struct {
		format        *wire.Format
		refused, says string
		then          string
	}{
		{wire.Chat, `"max_tokens"`, "use max_completion_tokens", `"max_completion_tokens":9`},
		{wire.Responses, "encrypted_content", "Encrypted content is not supported", `"max_output_tokens":9`},
		{wire.Chat, `"arguments":"{"`, "cannot parse a call", "invalid_arguments"},
	} {
		t.Run(c.says, func(t *testing.T) {
			steps := []testkit.Reply{testkit.Says(testkit.Calls("parcel_track", "{")), modelTracks, modelAnswers}
			provider := testkit.NewProvider(t, func(w http.ResponseWriter, r testkit.Request) {
				if strings.Contains(r.Body, c.refused) {
					testkit.Raw(400, c.says)(w, r)
				} else {
					steps[strings.Count(testkit.Transcript(r.Messages), "call: ")](w, r)
				}
			})
			testkit.Expect(t, providerTrial(t, c.format, provider, windtunnel.Config{MaxTokens: 9}), windtunnel.Pass)
			requests := provider.Requests()
			testkit.Holds(t, requests[len(requests)-1].Body, c.then)
		})
	}
}

func TestModelsForJudges(t *testing.T) {
	eachFormat(t, func(t *testing.T, format *wire.Format) {
		provider := testkit.NewProvider(t, modelTracks)
		model := providerModels[format](windtunnel.Config{Model: "judge", System: "First."}, runtimes.BaseURL(provider.BaseURL(format)), runtimes.APIKey(""))
		request := windtunnel.ModelRequest{
			Messages: []windtunnel.Message{{Role: "system", Content: "Second."}, {Role: "user", Content: "Go."}},
			Tools:    []windtunnel.Tool{{Name: "other"}, {Name: "parcel_track"}}, ForceTool: "parcel_track",
		}
		if step, err := model(t.Context(), request); err != nil || len(step.Calls) != 1 {
			t.Fatalf("got %+v, %v", step, err)
		}
		sent := provider.Requests()[0]
		testkit.Holds(t, sent.Body+fmt.Sprint(sent.Header), `First.\n\nSecond.`, "tool_choice", `!"other"`, "!Authorization", "!X-Api-Key")

		ended, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := model(ended, request)
		testkit.Holds(t, fmt.Sprint(err), "context canceled")
	})
}
