package runtimes_test

import (
	"fmt"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestReasoningEffortIsSentAsEachFormatSpellsIt(t *testing.T) {
	eachFormat(t, func(t *testing.T, format *wire.Format) {
		provider := testkit.NewProvider(t, modelTracks, modelAnswers)
		testkit.Expect(t, providerTrial(t, format, provider, windtunnel.Config{ReasoningEffort: "low"}), windtunnel.Pass)
		testkit.Holds(t, provider.Requests()[0].Body, map[*wire.Format]string{
			wire.Chat: `"reasoning_effort":"low"`, wire.Responses: `"reasoning":{"effort":"low"}`, wire.Messages: `"output_config":{"effort":"low"}`,
		}[format])
	})
}

func TestAModelThatWantsAnEffortNamesTheSetting(t *testing.T) {
	provider := testkit.NewProvider(t, testkit.Raw(400, `{"error":{"message":"Function tools need reasoning_effort to be none."}}`))
	testkit.Expect(t, providerTrial(t, wire.Chat, provider, windtunnel.Config{}), windtunnel.Invalid, "WT_REASONING_EFFORT")
	testkit.Holds(t, provider.Requests()[0].Body, "!effort")

	o := windtunnel.Options{Runtime: runtimes.Script(testkit.Answer), Config: windtunnel.Config{ReasoningEffort: "low"}}
	testkit.Expect(t, testkit.Run(t, testkit.Scenario(), o).Trials[0], windtunnel.Invalid, "cannot honour Config.ReasoningEffort")
}

func TestExtraBody(t *testing.T) {
	type members = map[string]any
	cfg := windtunnel.Config{ReasoningEffort: "low", Temperature: new(0.5)}
	for _, c := range []struct {
		name        string
		extra       members
		sent, fails string
	}{
		{"a member is added exactly", members{"seed": int64(9007199254740993)}, `"seed":9007199254740993`, ""},
		{"an object is merged", members{"reasoning": map[string]string{"summary": "auto"}}, `"reasoning":{"effort":"low","summary":"auto"}`, ""},
		{"a default is replaced", members{"store": true}, `"store":true`, ""},
		{"nil removes one", members{"include": nil}, `!"include"`, ""},
		{"the conversation stays", members{"input": "Hi."}, "", `"input" is one that the client writes itself`},
		{"so does a setting", members{"temperature": 1}, "", `"temperature" is also set in the Config`},
		{"also a nested one", members{"reasoning": members{"effort": "high"}}, "", `"effort" is also set`},
		{"also when its object is removed", members{"reasoning": nil}, "", `"reasoning" is also set`},
		{"what is not JSON is refused", members{"f": func() {}}, "", "not JSON"},
	} {
		t.Run(c.name, func(t *testing.T) {
			provider := testkit.NewProvider(t, modelTracks, modelAnswers)
			trial := providerTrial(t, wire.Responses, provider, cfg, runtimes.ExtraBody(c.extra))
			if c.fails != "" {
				testkit.Expect(t, trial, windtunnel.Invalid, c.fails)
				return
			}
			testkit.Expect(t, trial, windtunnel.Pass)
			testkit.Holds(t, provider.Requests()[1].Body, c.sent)
		})
	}
}

func TestAnthropicAuthToken(t *testing.T) {
	const token = "fictional-gateway-token"
	for _, c := range []struct {
		name, key string
		opts      []runtimes.ClientOption
		headers   []string
	}{
		{"it serves when there is no key", "", nil, []string{"Authorization:[Bearer " + token, "!X-Api-Key"}},
		{"a key wins, as in Anthropic's SDK", providerKey, nil, []string{"X-Api-Key:[" + providerKey, "!" + token}},
		{"the option replaces both", "", []runtimes.ClientOption{runtimes.APIKey("")}, []string{"!X-Api-Key", "!" + token}},
	} {
		t.Run(c.name, func(t *testing.T) {
			provider := testkit.NewProvider(t, testkit.Raw(401, "bad credential "+token))
			t.Setenv("ANTHROPIC_BASE_URL", provider.URL)
			t.Setenv("ANTHROPIC_API_KEY", c.key)
			t.Setenv("ANTHROPIC_AUTH_TOKEN", token)
			_, err := runtimes.AnthropicModel(windtunnel.Config{Model: "small"}, c.opts...)(t.Context(), windtunnel.ModelRequest{})
			testkit.Holds(t, fmt.Sprint(provider.Requests()[0].Header), c.headers...)
			testkit.Holds(t, fmt.Sprint(err), "HTTP 401", "!"+token)
		})
	}
}

func TestRetryHints(t *testing.T) {
	for _, c := range []struct {
		name  string
		first testkit.Reply
		want  windtunnel.Verdict
	}{
		{"a conflict is tried again", testkit.Busy(409), windtunnel.Pass},
		{"so is a 400 if the server says so", testkit.Raw(400, "", "X-Should-Retry", "true", "Retry-After-Ms", "1"), windtunnel.Pass},
		{"a 503 is not if it says not to", testkit.Raw(503, "", "X-Should-Retry", "false"), windtunnel.Invalid},
		{"no hint gets a broken call another sample", testkit.Raw(500, `{"error":"error parsing tool call"}`, "X-Should-Retry", "true"), windtunnel.Fail},
	} {
		t.Run(c.name, func(t *testing.T) {
			testkit.Expect(t, providerTrial(t, wire.Chat, testkit.NewProvider(t, c.first, modelTracks, modelAnswers), windtunnel.Config{}), c.want)
		})
	}
}
