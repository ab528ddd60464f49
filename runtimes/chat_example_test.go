package runtimes_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// This service has a JSON API of its own, which two functions describe.
func ExampleHTTPChat() {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, `{"said":"You asked: %s"}`, gjson.GetBytes(body, "question").Str)
	}))
	defer service.Close()

	agent := runtimes.HTTPChat(runtimes.Chat{
		URL: service.URL + "/threads/{session}",
		Request: func(turn windtunnel.Request) any {
			return map[string]string{"question": turn.Messages[len(turn.Messages)-1].Content}
		},
		Answer: func(body []byte) (string, error) { return gjson.GetBytes(body, "said").Str, nil },
	})
	echo := windtunnel.Scenario{Name: "echo", Prompt: "Look up INV-1042.", TargetFacts: [][]string{{"asked"}}}
	batch, err := windtunnel.Run(context.Background(), echo, windtunnel.Options{Runtime: agent})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(batch.Verdict, batch.Trials[0].Trace.Answer())
	// Output: PASS You asked: Look up INV-1042.
}
