package runtimes_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A service mounts the handler, and a test reaches it with HTTPInject.
func ExampleInjectHandler() {
	var firstWords sync.Map // by conversation
	mux := http.NewServeMux()
	mux.Handle("/wt/", runtimes.InjectHandler(
		func(_ context.Context, turn runtimes.InjectTurn) (windtunnel.Reply, error) {
			first, _ := firstWords.LoadOrStore(turn.Session, turn.Text)
			return windtunnel.Reply{Text: fmt.Sprint("You first said: ", first)}, nil
		},
		func(context.Context) error { firstWords.Clear(); return nil },
	))
	service := httptest.NewServer(mux)
	defer service.Close()

	recall := windtunnel.Scenario{
		Name:        "recall",
		UserTurns:   []string{"My invoice is INV-1042.", "Which invoice is mine?"},
		TargetFacts: [][]string{{"INV-1042"}},
	}
	batch, err := windtunnel.Run(context.Background(), recall, windtunnel.Options{Runtime: runtimes.HTTPInject(service.URL)})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(batch.Verdict, batch.Trials[0].Trace.Answer())
	// Output: PASS You first said: My invoice is INV-1042.
}

// An endpoint that breaks the protocol gets no verdict, however right its reply.
func ExampleHTTPInject() {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"wt_inject": 1, "reply": "Hello."}`)
	}))
	defer service.Close()

	greeting := windtunnel.Scenario{Name: "greeting", Prompt: "Greet me.", TargetFacts: [][]string{{"hello"}}}
	batch, err := windtunnel.Run(context.Background(), greeting, windtunnel.Options{Runtime: runtimes.HTTPInject(service.URL)})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(batch.Verdict)
	fmt.Println(batch.Trials[0].Trace.Broken)
	// Output:
	// INVALID
	// runtime http_inject: the response to /wt/inject breaks the inject protocol: field tool_calls is missing; it must be a list, even if it is empty
}
