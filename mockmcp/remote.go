package mockmcp

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Remote serves the tools of a real MCP server, which speaks streamable HTTP at
// address, under the witness. The agent's calls take effect there. Every trial
// has a new session, but nothing resets the server: a [windtunnel.Probe] can.
// A server that cannot be reached makes the trial INVALID.
func Remote(name, address string, opts ...Option) windtunnel.ToolServer {
	if u, err := url.Parse(address); err == nil {
		secret.RegisterURL(u)
	}
	return windtunnel.NewToolServer(name, func(ctx context.Context) (windtunnel.Toolset, error) {
		o, err := newOptions("Remote", opts)
		if err != nil {
			return windtunnel.Toolset{}, err
		}
		if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return windtunnel.Toolset{}, errors.New("its address must be an http or https URL")
		}
		secret.RegisterHeaders(o.header)
		transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true}
		client := &http.Client{Transport: remoteTransport{transport, o.header}, CheckRedirect: stayOnServer}
		set, err := openUpstream(ctx, &mcp.StreamableClientTransport{Endpoint: address, HTTPClient: client}, o)
		if err != nil {
			transport.CloseIdleConnections()
			return set, err
		}
		endSession := set.Close
		set.Close = func() error {
			defer transport.CloseIdleConnections()
			return endSession()
		}
		return set, nil
	})
}

// A remoteTransport adds the user's headers to each request, and limits the size of each response.
type remoteTransport struct {
	next   http.RoundTripper
	header http.Header
}

func (t remoteTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	maps.Copy(req.Header, t.header)
	resp, err := t.next.RoundTrip(req)
	if err == nil {
		resp.Body = http.MaxBytesReader(nil, resp.Body, wire.MaxBody)
	}
	return resp, err
}

// stayOnServer follows no redirect to another server, since the headers are for this one alone.
func stayOnServer(req *http.Request, via []*http.Request) error {
	if first := via[0].URL; len(via) > 5 || req.URL.Host != first.Host || req.URL.Scheme != first.Scheme {
		return http.ErrUseLastResponse
	}
	return nil
}

// WithHeader adds a header to every request to a [Remote] server. A credential
// in it reaches no log and no file.
func WithHeader(name, value string) Option {
	return func(o *options) {
		o.header.Add(name, value)
		o.only["WithHeader"] = "Remote"
	}
}
