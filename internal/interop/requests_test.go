package interop

import (
	"encoding/json"
	"testing"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/google/go-cmp/cmp"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// lostInSDK decodes a request into an SDK's type and encodes it again. What the
// type has no place for is lost on the way, and what it requires is added.
func lostInSDK(t *testing.T, body string, params any) string {
	if err := json.Unmarshal([]byte(body), params); err != nil {
		return err.Error()
	}
	again, err := json.Marshal(params)
	if err != nil {
		return err.Error()
	}
	var ours, theirs any
	if json.Unmarshal([]byte(body), &ours) != nil || json.Unmarshal(again, &theirs) != nil {
		t.Fatalf("not JSON: %s or %s", body, again)
	}
	return cmp.Diff(shorthand(ours), shorthand(theirs))
}

// shorthand spells a lone block of text as a string, which Messages takes for the same.
func shorthand(v any) any {
	switch v := v.(type) {
	case map[string]any:
		for key, member := range v {
			v[key] = shorthand(member)
		}
	case []any:
		for i, item := range v {
			if block, _ := item.(map[string]any); len(v) == 1 && len(block) == 2 && block["type"] == "text" {
				return block["text"]
			}
			v[i] = shorthand(item)
		}
	}
	return v
}

func TestOurRequestsFitTheSDKsTypes(t *testing.T) {
	for _, c := range []struct {
		format *wire.Format
		model  func(windtunnel.Config, ...runtimes.ClientOption) windtunnel.Model
		params func() any
	}{
		{wire.Chat, runtimes.OpenAIModel, func() any { return new(openai.ChatCompletionNewParams) }},
		{wire.Responses, runtimes.OpenAIResponsesModel, func() any { return new(responses.ResponseNewParams) }},
		{wire.Messages, runtimes.AnthropicModel, func() any { return new(anthropic.MessageNewParams) }},
	} {
		t.Run(c.format.Name, func(t *testing.T) {
			provider := testkit.NewProvider(t, testkit.Says(testkit.Answer))
			cfg := windtunnel.Config{Model: "small", System: "Be brief.", Temperature: new(0.0), TopP: new(0.5), MaxTokens: 99}
			model := c.model(cfg, runtimes.BaseURL(provider.BaseURL(c.format)), runtimes.APIKey(""))
			for _, force := range []string{"", "f"} {
				_, err := model(t.Context(), windtunnel.ModelRequest{
					ForceTool: force,
					Tools:     []windtunnel.Tool{{Name: "f", Description: "Finds.", InputSchema: json.RawMessage(`{"type":"object","properties":{"x":{"type":"integer"}},"required":["x"]}`)}, {Name: "g"}},
					Messages: []windtunnel.Message{
						{Role: "user", Content: "Go."},
						{Role: "assistant", Content: "Looking.", ToolCalls: testkit.Calls("f", `{"x":1}`, "g", "").Calls},
						{Role: "tool", ToolCallID: "c1", Content: "one"},
						{Role: "tool", ToolCallID: "c2", Content: "no", IsError: true},
						{Role: "assistant", Content: "Done."},
						{Role: "user", Content: "Again."},
					},
				})
				if err != nil {
					t.Fatal(err)
				}
			}
			for _, request := range provider.Requests() {
				if diff := lostInSDK(t, request.Body, c.params()); diff != "" {
					t.Errorf("(-ours +the SDK's):\n%s", diff)
				}
				if lostInSDK(t, `{"temprature":1,`+request.Body[1:], c.params()) == "" {
					t.Error("a misspelt member goes unnoticed")
				}
			}
		})
	}
}
