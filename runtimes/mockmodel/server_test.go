package mockmodel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestRequestsThatTakeNoStep(t *testing.T) {
	for _, c := range []struct{ name, path, body, origin, gets, closes string }{
		{"a body that is not JSON", "/v1/chat/completions", "{", "", "HTTP 400", "not a JSON object"},
		{"no conversation", "/anthropic/v1/messages", "{}", "", "HTTP 400", `no list "messages"`},
		{"deep nesting", "/v1/responses", strings.Repeat("[", 1000), "", "HTTP 400", "nested past the limit"},
		{"a body past the limit", "/v1/responses", strings.Repeat(" ", 32<<20+1), "", "HTTP 400", "over the limit of 32 MiB"},
		{"a route that no script can answer", "/v1/embeddings", "{}", "", "HTTP 400", "no answer to POST /embeddings"},
		{"a count of tokens", "/anthropic/v1/messages/count_tokens", `{"messages":[]}`, "", `{"input_tokens":3}`, "<nil>"},
		{"a web page", "/v1/chat/completions", `{"messages":[]}`, "https://page.example", "HTTP 403", "<nil>"},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := serve(t, mockmodel.Script(testkit.Answer))
			got, err := post(t.Context(), strings.TrimSuffix(server.OpenAIBaseURL, "/v1")+c.path, c.body, "Origin", c.origin)
			testkit.Holds(t, fmt.Sprint(string(got), err), c.gets)
			steps, err := server.Close()
			testkit.Holds(t, fmt.Sprint(err), c.closes)
			if steps != nil {
				t.Errorf("it took the steps %+v", steps)
			}
		})
	}
}

func TestServerClosesTwice(t *testing.T) {
	server := serve(t, mockmodel.Script(testkit.Answer))
	if _, err := chat(t, server, `{"messages":[]}`); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if steps, err := server.Close(); len(steps) != 1 || err != nil {
			t.Errorf("got %+v, %v", steps, err)
		}
	}
}

func TestRequestBetweenTurnsTakesNoStep(t *testing.T) {
	running, err := mockmodel.Script(testkit.Answer).Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	server := &mockmodel.Server{ModelEndpoint: running.Endpoint}
	running.Turn(t.Context(), windtunnel.ModelTurn{Trial: 1, Turn: 1})()
	_, err = chat(t, server, `{"messages":[]}`)
	testkit.Holds(t, fmt.Sprint(err), "only during a user turn")
	defer running.Turn(t.Context(), windtunnel.ModelTurn{Trial: 1, Turn: 2})()
	if step, err := chat(t, server, `{"messages":[]}`); step.Text != testkit.Answer.Text {
		t.Errorf("got %+v, %v", step, err)
	}
}
