package wttest

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/machine"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A transcript is what a scripted model has been asked. A nil one keeps nothing.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (tr *transcript) add(text string) {
	if tr == nil {
		return
	}
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.text.WriteString(text + "\n")
}

// take returns what was asked since it was last called.
func (tr *transcript) take() string {
	if tr == nil {
		return ""
	}
	tr.mu.Lock()
	defer tr.mu.Unlock()
	defer tr.text.Reset()
	return tr.text.String()
}

// tap puts a proxy before a stand-in, which adds each request to the transcript.
func (tr *transcript) tap(server windtunnel.ModelServer) (windtunnel.ModelServer, error) {
	target, err := url.Parse(server.Endpoint.OpenAIBaseURL)
	if err != nil {
		return server, err
	}
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: target.Scheme, Host: target.Host})
	forward.Transport, forward.ErrorLog = &http.Transport{DisableKeepAlives: true}, log.New(io.Discard, "", 0)
	proxy := httptest.NewServer(machine.LoopbackOnly(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := wire.ReadBody(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		tr.add(string(body))
		r.Body = io.NopCloser(bytes.NewReader(body))
		forward.ServeHTTP(w, r)
	})))
	for _, base := range []*string{&server.Endpoint.OpenAIBaseURL, &server.Endpoint.AnthropicBaseURL} {
		*base = strings.Replace(*base, target.Host, proxy.Listener.Addr().String(), 1)
	}
	closeStandIn := server.Close
	server.Close = func() error { defer proxy.Close(); return closeStandIn() }
	return server, nil
}
