package mockmodel_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	neturl "net/url"
	"os"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestMain(m *testing.M) {
	for _, vendor := range []*wire.Vendor{wire.OpenAI, wire.Anthropic} {
		os.Setenv(vendor.URLVariable, "unset, so that no test reaches a real provider")
		os.Unsetenv(vendor.KeyVariable)
	}
	m.Run()
}

const agentKey = "sk-the-agents-own-key"

// An agent has a loop of its own. It prefixes its tools, keeps its own history,
// and gives no account of its steps.
type agent struct {
	format  *wire.Format
	stream  bool
	retries int
	system  string
	tools   []string                                    // the depot's, if nil
	relay   func(windtunnel.Message) windtunnel.Message // if set, it changes each result on its way to the model
}

const toolPrefix = "mcp__depot__"

// eachAgent runs f on every format, streaming and not.
func eachAgent(t *testing.T, f func(*testing.T, agent)) {
	for _, format := range testkit.Formats {
		for _, stream := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/stream=%v", format.Name, stream), func(t *testing.T) { f(t, agent{format: format, stream: stream}) })
		}
	}
}

func (a agent) runtime() windtunnel.Runtime {
	return runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, turn windtunnel.Request) (windtunnel.Reply, error) {
		request := wire.Request{Model: cmp.Or(setup.Config.Model, "small")}
		request.Messages = append([]windtunnel.Message{{Role: "system", Content: cmp.Or(a.system, "Be brief.")}}, turn.Messages...)
		request.Tools = []windtunnel.Tool{{Name: toolPrefix + "parcel_track"}, {Name: toolPrefix + "parcel_cancel"}}
		if a.tools != nil {
			request.Tools = nil
			for _, name := range a.tools {
				request.Tools = append(request.Tools, windtunnel.Tool{Name: toolPrefix + name})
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
			request.Messages = append(request.Messages, windtunnel.Message{Role: "assistant", Content: step.Text, ToolCalls: step.Calls})
			for _, call := range step.Calls {
				name, ok := strings.CutPrefix(call.Name, toolPrefix)
				if !ok {
					return windtunnel.Reply{Failure: "no such tool: " + call.Name}, nil
				}
				result, err := testkit.CallTool(ctx, setup.AllTools.URL, name, string(call.Args))
				if err != nil {
					return windtunnel.Reply{}, err
				}
				message := windtunnel.Message{Role: "tool", ToolCallID: call.ID, Content: result}
				if a.relay != nil {
					message = a.relay(message)
				}
				request.Messages = append(request.Messages, message)
			}
		}
	}, runtimes.WithStandIn(), runtimes.WithOwnPrompt())
}

func (a agent) ask(ctx context.Context, at windtunnel.ModelEndpoint, request wire.Request) (windtunnel.Step, error) {
	body, err := a.format.EncodeRequest(request)
	if err != nil {
		return windtunnel.Step{}, err
	}
	text := fmt.Sprintf(`{"stream":%v,%s`, a.stream, body[1:])
	for attempt := 0; ; attempt++ {
		var response wire.Response
		got, err := post(ctx, a.format.Vendor.StandInURL(at)+a.format.Path, text, "Authorization", "Bearer "+cmp.Or(at.APIKey, agentKey))
		if err == nil && wire.IsStream(got) != a.stream {
			err = fmt.Errorf("the response is of the wrong kind: %s", got)
		} else if err == nil {
			response, err = a.format.DecodeResponse(got)
		}
		if err == nil || attempt == a.retries {
			return response.Step, err
		}
	}
}

// post returns the body of a success.
func post(ctx context.Context, url, body string, header ...string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	client := wire.NewClient()
	defer client.CloseIdleConnections()
	response, got, err := wire.Outgoing{Method: request.Method, To: []*neturl.URL{request.URL}, Header: request.Header, Body: []byte(body)}.Send(ctx, client)
	if err != nil {
		return nil, err
	}
	if refusal := wire.Refusal(response, got); refusal != nil {
		return nil, fmt.Errorf("%w (retry after %v)", refusal, refusal.RetryAfter)
	}
	return got, nil
}

func (a agent) run(t *testing.T, s windtunnel.Scenario, standIn windtunnel.StandIn) windtunnel.Trial {
	t.Helper()
	return testkit.Run(t, s, windtunnel.Options{Runtime: a.runtime(), StandIn: standIn}).Trials[0]
}

func at(p *testkit.Provider) []mockmodel.ProviderOption {
	return []mockmodel.ProviderOption{mockmodel.OpenAIBaseURL(p.BaseURL(wire.Chat)), mockmodel.AnthropicBaseURL(p.BaseURL(wire.Messages))}
}

// The replies of a provider whose model does right.
var (
	tracks  = testkit.Says(testkit.Calls(toolPrefix+"parcel_track", `{"id":7}`))
	answers = testkit.Says(testkit.Answer)
)

func serve(t *testing.T, standIn windtunnel.StandIn) *mockmodel.Server {
	t.Helper()
	server, err := mockmodel.Serve(t.Context(), standIn)
	if err != nil {
		t.Fatal(err)
	}
	return server
}

// chat sends a request of Chat Completions, and returns the response's step.
func chat(t *testing.T, server *mockmodel.Server, body string) (windtunnel.Step, error) {
	t.Helper()
	if !json.Valid([]byte(body)) {
		t.Fatalf("not JSON: %s", body)
	}
	got, err := post(t.Context(), server.OpenAIBaseURL+"/chat/completions", body)
	if err != nil {
		return windtunnel.Step{}, err
	}
	response, err := wire.Chat.DecodeResponse(got)
	return response.Step, err
}
