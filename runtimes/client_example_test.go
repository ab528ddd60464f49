package runtimes_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func ExampleExtraBody() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Println(string(body))
		fmt.Fprint(w, `{"choices":[{"message":{"content":"Hello."}}]}`)
	}))
	defer server.Close()

	model := runtimes.OpenAIModel(windtunnel.Config{Model: "small", ReasoningEffort: "low"},
		runtimes.BaseURL(server.URL), runtimes.APIKey(""), runtimes.ExtraBody(map[string]any{"seed": 7}))
	step, err := model(context.Background(), windtunnel.ModelRequest{Messages: []windtunnel.Message{{Role: "user", Content: "Hi."}}})
	fmt.Println(step.Text, err)
	// Output:
	// {"messages":[{"content":"Hi.","role":"user"}],"model":"small","reasoning_effort":"low","seed":7}
	// Hello. <nil>
}
