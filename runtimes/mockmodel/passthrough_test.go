package mockmodel_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestPassThroughGivesTheTraceStepsAndUsage(t *testing.T) {
	eachAgent(t, func(t *testing.T, a agent) {
		provider := testkit.NewProvider(t, tracks, answers)
		t.Setenv(a.format.Vendor.URLVariable, provider.BaseURL(a.format)+"/?tenant=3")
		trial := a.run(t, testkit.Scenario(), mockmodel.PassThrough())
		testkit.Expect(t, trial, windtunnel.Pass)
		var messages []windtunnel.Message
		var usage windtunnel.Usage
		for _, turn := range trial.Trace.Turns {
			messages, usage = append(messages, turn.Message), usage.Add(turn.Usage)
		}
		want := `user: Where is parcel 7?
call: mcp__depot__parcel_track {"id":7}
tool: {"id":7,"status":"delayed"}
assistant: Parcel 7 is delayed.`
		if got := testkit.Transcript(messages); got != want || usage != (windtunnel.Usage{InputTokens: 50, OutputTokens: 7}) || trial.Trace.Source != windtunnel.Live {
			t.Errorf("source %s, usage %+v, turns:\n%s", trial.Trace.Source, usage, got)
		}
		first := provider.Requests()[0]
		if path := "/v1" + strings.TrimPrefix(a.format.Path, "/v1") + "?tenant=3"; first.URL != path || first.Header.Get("Authorization") != "Bearer "+agentKey {
			t.Errorf("the provider got %s with %v", first.URL, first.Header)
		}
	})
}

func TestPassThroughBlamesNoAgentForItsProvider(t *testing.T) {
	hangUp := func(http.ResponseWriter, testkit.Request) { panic(http.ErrAbortHandler) }
	for _, c := range []struct {
		name    string
		replies []testkit.Reply
		want    windtunnel.Verdict
		says    []string
	}{
		{"a bad key, which is not repeated", []testkit.Reply{testkit.Raw(401, `{"error":{"message":"bad key `+agentKey+`"}}`)}, windtunnel.Invalid, []string{"HTTP 401", "!" + agentKey}},
		{"an outage after the first step", []testkit.Reply{tracks, testkit.Busy(503)}, windtunnel.Invalid, []string{"HTTP 503"}},
		{"a dropped connection", []testkit.Reply{hangUp}, windtunnel.Invalid, []string{"asking the model at http://127.0.0.1"}},
		{"a page in place of a response", []testkit.Reply{testkit.Raw(200, "<html>")}, windtunnel.Invalid, []string{"not a JSON object"}},
		{"a stream without its end", []testkit.Reply{testkit.Raw(200, `data: {"choices":[{"delta":{"content":"P"}}]}`)}, windtunnel.Invalid, []string{"broke off"}},
		{"a redirect", []testkit.Reply{testkit.Raw(307, "", "Location", "/elsewhere")}, windtunnel.Invalid, []string{"redirects are not followed"}},
		{"an outage that the agent outlasts is none", []testkit.Reply{testkit.Busy(429), tracks, hangUp, answers}, windtunnel.Pass, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			standIn := mockmodel.PassThrough(at(testkit.NewProvider(t, c.replies...))...)
			testkit.Expect(t, agent{format: wire.Chat, retries: 1}.run(t, testkit.Scenario(), standIn), c.want, c.says...)
		})
	}
}

func TestPassThroughKeepsAClientsOwnProvider(t *testing.T) {
	own, other := testkit.NewProvider(t, testkit.Says(testkit.Track), answers), testkit.NewProvider(t, answers)
	batch := testkit.Run(t, testkit.Scenario(), windtunnel.Options{
		Runtime: runtimes.OpenAI(runtimes.BaseURL(own.BaseURL(wire.Chat)), runtimes.APIKey(agentKey)),
		Config:  windtunnel.Config{Model: "small"}, StandIn: mockmodel.PassThrough(at(other)...),
	})
	testkit.Expect(t, batch.Trials[0], windtunnel.Pass)
	if n := len(other.Requests()); n > 0 {
		t.Errorf("%d requests, and their key, went to another provider", n)
	}
}

func TestPassThroughChangesNoByte(t *testing.T) {
	const request, stream = `{"seed": 9007199254740993, "stream":true, "stream_options":{}, "messages":[]}`, ": hello\r\n\r\ndata: {\"choices\":[{\"delta\":{\"content\":\"x\"},\"finish_reason\":\"stop\"}]}\r\n\r\n"
	provider := testkit.NewProvider(t, testkit.Raw(200, stream))
	server := serve(t, mockmodel.PassThrough(at(provider)...))
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	fmt.Fprint(packer, request)
	packer.Close()
	got, err := post(t.Context(), server.OpenAIBaseURL+"/chat/completions", packed.String(), "Content-Encoding", "gzip")
	if err != nil || string(got) != stream || provider.Requests()[0].Body != request {
		t.Errorf("sent %q, got %q, %v", provider.Requests()[0].Body, got, err)
	}
}

func TestStreamsAreCountedUnasked(t *testing.T) {
	const said = `data: {"choices":[{"delta":{"content":"x"},"finish_reason":"stop"}]}` + "\n\n"
	for _, c := range []struct {
		name             string
		asked            testkit.Reply
		tokens, requests int
	}{
		{"the agent gets no chunk that it did not ask for", testkit.Raw(200, said+`data: {"choices":[],"usage":{"prompt_tokens":8}}`), 8, 2},
		{"a provider that refuses the option is not sent it again", testkit.Raw(422, "unknown member"), 0, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			provider := testkit.NewProvider(t, func(w http.ResponseWriter, r testkit.Request) {
				if r.Settings["stream_options"] != nil {
					c.asked(w, r)
				} else {
					fmt.Fprint(w, said)
				}
			})
			server := serve(t, mockmodel.PassThrough(at(provider)...))
			for range 2 {
				if got, err := post(t.Context(), server.OpenAIBaseURL+"/chat/completions", `{"stream":true,"messages":[]}`); string(got) != said {
					t.Errorf("the agent got %q, %v", got, err)
				}
			}
			if steps, err := server.Close(); err != nil || steps[1].Usage.Total() != c.tokens || len(provider.Requests()) != c.requests {
				t.Errorf("got %+v, %v, in %d requests", steps, err, len(provider.Requests()))
			}
		})
	}
}

func TestBadProviderAddressIsNamed(t *testing.T) {
	_, err := mockmodel.Serve(t.Context(), mockmodel.PassThrough(mockmodel.OpenAIBaseURL("localhost:1")))
	testkit.Holds(t, fmt.Sprint(err), "the base URL is not an http")
	trial := agent{format: wire.Messages}.run(t, testkit.Scenario(), mockmodel.PassThrough())
	testkit.Expect(t, trial, windtunnel.Invalid, "ANTHROPIC_BASE_URL is not an http")
}
