package mockmcp

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/windtunnel/windtunnel/internal/wire"
)

// A tap keeps the response to the latest request about tools as it came,
// because the SDK's client rounds the large integers in it. Such requests are
// made one at a time.
type tap interface {
	transport() mcp.Transport
	forget()
	// response is zero if the server has sent none since forget.
	response() jsonrpc.Response
}

// A streamTap listens on a connection that carries one message after another.
type streamTap struct {
	inner mcp.Transport
	mcp.Connection

	mu      sync.Mutex
	awaited jsonrpc.ID
	latest  jsonrpc.Response
}

func (t *streamTap) transport() mcp.Transport { return t }

func (t *streamTap) Connect(ctx context.Context) (mcp.Connection, error) {
	var err error
	t.Connection, err = t.inner.Connect(ctx)
	return t, err
}

func (t *streamTap) Write(ctx context.Context, msg jsonrpc.Message) error {
	if req, ok := msg.(*jsonrpc.Request); ok && (req.Method == "tools/call" || req.Method == "tools/list") {
		t.mu.Lock()
		t.awaited = req.ID
		t.mu.Unlock()
	}
	return t.Connection.Write(ctx, msg)
}

func (t *streamTap) Read(ctx context.Context) (jsonrpc.Message, error) {
	msg, err := t.Connection.Read(ctx)
	t.mu.Lock()
	defer t.mu.Unlock()
	if resp, ok := msg.(*jsonrpc.Response); ok && resp.ID == t.awaited {
		t.latest = *resp
	}
	return msg, err
}

func (t *streamTap) forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.awaited, t.latest = jsonrpc.ID{}, jsonrpc.Response{}
}

func (t *streamTap) response() jsonrpc.Response {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.latest
}

// An httpTap copies response bodies as the SDK reads them. It cannot wrap the
// connection, which the SDK tells of the session through a private method.
type httpTap struct {
	url    string
	header http.Header
	next   http.RoundTripper

	mu     sync.Mutex
	bodies []*bytes.Buffer
}

func (t *httpTap) transport() mcp.Transport {
	client := &http.Client{Transport: t, CheckRedirect: func(req *http.Request, via []*http.Request) error {
		if first := via[0].URL; len(via) > 5 || req.URL.Host != first.Host || req.URL.Scheme != first.Scheme {
			return http.ErrUseLastResponse // the headers are for this server alone
		}
		return nil
	}}
	return &mcp.StreamableClientTransport{Endpoint: t.url, HTTPClient: client, DisableStandaloneSSE: true, MaxEventSize: wire.MaxBody}
}

func (t *httpTap) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	maps.Copy(req.Header, t.header)
	body := &tappedBody{mu: &t.mu}
	t.mu.Lock()
	t.bodies = append(t.bodies, &body.seen)
	t.mu.Unlock()
	resp, err := t.next.RoundTrip(req)
	if err == nil {
		body.ReadCloser, resp.Body = http.MaxBytesReader(nil, resp.Body, wire.MaxBody), body
	}
	return resp, err
}

func (t *httpTap) forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.bodies = nil
}

func (t *httpTap) response() jsonrpc.Response {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, body := range slices.Backward(t.bodies) {
		for _, event := range append(wire.ParseEvents(body.Bytes()), wire.Event{Data: body.Bytes()}) {
			msg, _ := jsonrpc.DecodeMessage(event.Data) // a body is either events or one message
			if resp, ok := msg.(*jsonrpc.Response); ok {
				return *resp
			}
		}
	}
	return jsonrpc.Response{}
}

type tappedBody struct {
	io.ReadCloser
	mu   *sync.Mutex
	seen bytes.Buffer
}

func (b *tappedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.seen.Write(p[:n])
	return n, err
}
