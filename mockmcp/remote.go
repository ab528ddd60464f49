package mockmcp

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Remote serves the tools of a real MCP server, which speaks streamable HTTP at
// address, under the witness. The agent's calls take effect there. Every trial
// has a new session, but nothing resets the server: a [windtunnel.Probe] can.
// A server that cannot be reached makes the trial INVALID.
func Remote(name, address string, opts ...Option) windtunnel.ToolServer {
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
		set, err := openUpstream(ctx, &httpTap{url: address, header: o.header, next: transport}, o)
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

// WithHeader adds a header to every request to a [Remote] server. A credential
// in it reaches no log and no file.
func WithHeader(name, value string) Option {
	return func(o *options) {
		o.header.Add(name, value)
		o.only["WithHeader"] = "Remote"
	}
}
