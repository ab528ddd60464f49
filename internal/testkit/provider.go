package testkit

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Formats are all the wire formats.
var Formats = []*wire.Format{wire.Chat, wire.Responses, wire.Messages}

// A Request is one that a [Provider] got.
type Request struct {
	wire.Asked
	Format *wire.Format // nil on any other route
	URL    string       // the path and query
	Header http.Header
	Body   string
}

// A Reply answers a request.
type Reply func(http.ResponseWriter, Request)

// Says replies with a step, streamed if that was asked for.
func Says(step windtunnel.Step) Reply {
	return func(w http.ResponseWriter, r Request) {
		body := r.Format.EncodeResponse("canned", r.Model, step)
		w.Header().Set("Content-Type", "application/json")
		if r.Stream {
			w.Header().Set("Content-Type", "text/event-stream")
			body = wire.FormatEvents(r.Format.Stream(body))
		}
		_, _ = w.Write(body)
	}
}

// Raw replies with a status, a body, and pairs of header names and values.
func Raw(status int, body string, header ...string) Reply {
	return func(w http.ResponseWriter, _ Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Busy refuses with a status, and asks to be tried again at once.
func Busy(status int) Reply {
	return Raw(status, `{"error":{"message":"busy"}}`, "Retry-After", "0")
}

// A Provider serves all three formats.
type Provider struct {
	*httptest.Server
	mu       sync.Mutex
	requests []Request
}

// NewProvider starts a provider that gives the replies in order, and then the last one again.
func NewProvider(t testing.TB, replies ...Reply) *Provider {
	p := &Provider{}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, from *http.Request) {
		body, _ := io.ReadAll(from.Body)
		r := Request{URL: from.URL.String(), Header: from.Header, Body: string(body)}
		for _, f := range Formats {
			if strings.HasSuffix(from.URL.Path, f.Path) {
				r.Format = f
				r.Asked, _ = f.DecodeRequest(body) // tests look at what came of it
			}
		}
		p.mu.Lock()
		p.requests = append(p.requests, r)
		reply := replies[min(len(p.requests), len(replies))-1]
		p.mu.Unlock()
		reply(w, r)
	}))
	t.Cleanup(p.Close)
	return p
}

// BaseURL returns the provider's address as a format's vendor spells it.
func (p *Provider) BaseURL(f *wire.Format) string {
	if f.Vendor == wire.Anthropic {
		return p.URL
	}
	return p.URL + "/v1"
}

// Requests returns what the provider has been asked.
func (p *Provider) Requests() []Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.requests)
}

// Transcript spells messages one to a line, for comparison.
func Transcript(messages []windtunnel.Message) string {
	var lines []string
	for _, m := range messages {
		if m.Content != "" || len(m.ToolCalls) == 0 {
			lines = append(lines, m.Role+": "+m.Content)
		}
		for _, call := range m.ToolCalls {
			lines = append(lines, "call: "+call.Name+" "+string(call.Args))
		}
	}
	return strings.Join(lines, "\n")
}
