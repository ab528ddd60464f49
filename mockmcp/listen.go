package mockmcp

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/machine"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// maxRequestBytes is the largest request that an agent may send to its tools.
const maxRequestBytes = 4 << 20

// refuseTooLarge fails the trial for a request over maxRequestBytes, and returns what the agent is told.
func refuseTooLarge(w *windtunnel.Witness) error {
	err := fmt.Errorf("a request to its tools went past the limit of %d MiB", maxRequestBytes>>20)
	w.Overrun(err.Error())
	return err
}

// Listen serves one agent's tools on a free loopback port. It is the
// [windtunnel.Listener] to give to [windtunnel.Run]; wttest does so by itself.
func Listen(ctx context.Context, w *windtunnel.Witness) (windtunnel.Listening, error) {
	return ListenAt("127.0.0.1:0")(ctx, w)
}

// ListenAt is [Listen] at an address of your choice. On a fixed port, which
// serves one agent at a time, the tools are also at the stable paths /mcp and
// /mcp/<server>. Those with a [Route] are at the root of the address.
//
// Hosts are further names by which agents may reach the address, such as
// host.docker.internal. The first is used in the endpoints' URLs.
func ListenAt(addr string, hosts ...string) windtunnel.Listener {
	return func(ctx context.Context, w *windtunnel.Witness) (windtunnel.Listening, error) {
		api, err := newRESTAPI(w)
		if err != nil {
			return windtunnel.Listening{}, err
		}
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
		if err != nil {
			return windtunnel.Listening{}, err
		}
		bound := listener.Addr().(*net.TCPAddr)
		host := bound.IP.String()
		if len(hosts) > 0 {
			host = hosts[0]
		} else if bound.IP.IsUnspecified() {
			host = "127.0.0.1"
		}
		// The token keeps a late call of a closed agent from reaching the next listener on this port.
		open, closeOpen := context.WithCancel(context.Background())
		r := &router{witness: w, open: open, api: api, token: "/" + rand.Text(), stable: !strings.HasSuffix(addr, ":0"), endpoints: map[string]func() http.Handler{}}
		for _, name := range append([]string{""}, w.Servers()...) {
			r.endpoints[name] = sync.OnceValue(endpoint{witness: w, server: name}.handler)
		}
		server := &http.Server{Handler: machine.LoopbackOnly(r, hosts...), ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
		go server.Serve(listener) //nolint:errcheck // it ends when the server is closed

		origin := "http://" + net.JoinHostPort(host, fmt.Sprint(bound.Port))
		all := origin + r.token + "/mcp"
		direct := directClient{witness: w, open: open}
		listening := windtunnel.Listening{
			AllTools: windtunnel.Endpoint{Name: allToolsName, URL: all},
			Direct:   windtunnel.DirectTools{URL: all, List: direct.list, Call: direct.call},
			HTTPURL:  origin, // many clients drop the path of a base address
			Close: func() error {
				closeOpen()
				_ = listener.Close() // Serve may not have taken it over yet
				if err := server.Close(); !errors.Is(err, net.ErrClosed) {
					return err
				}
				return nil
			},
		}
		for _, name := range w.Servers() {
			listening.Tools = append(listening.Tools, windtunnel.Endpoint{Name: name, URL: all + "/" + url.PathEscape(name)})
		}
		return listening, nil
	}
}

// A router sends each request to the endpoint that its path names.
type router struct {
	witness   *windtunnel.Witness
	open      context.Context // ends when the listener is closed
	api       *restAPI        // nil if no tool has a route
	token     string
	stable    bool                           // paths without the token are served too
	endpoints map[string]func() http.Handler // by server, each built on first use; "" has all tools
}

func (rt *router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path, hasToken := strings.CutPrefix(r.URL.Path, rt.token)
	server, ok := strings.CutPrefix(strings.TrimSuffix(path, "/")+"/", "/mcp/")
	if server = strings.TrimSuffix(server, "/"); rt.endpoints[server] == nil {
		// Some clients choose the older transport by an address that ends in /sse.
		server = strings.TrimPrefix(strings.TrimSuffix("/"+server, "/sse"), "/")
	}
	isMCP := ok && (hasToken || rt.stable) && rt.endpoints[server] != nil
	switch {
	case isMCP:
	case ofMCPClient.MatchString(r.URL.Path) && !rt.api.serves(r):
		http.NotFound(w, r)
		return
	case rt.api == nil:
		why := exactjson.String("no tool of the scenario has a route; give each one with mockmcp.Route")
		writeResult(w, windtunnel.ToolResult{Value: why, IsError: true, Status: http.StatusNotFound})
		return
	}
	rt.witness.Reached()
	secret.RegisterHeaders(r.Header)
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, refuseTooLarge(rt.witness).Error(), http.StatusRequestEntityTooLarge)
		return
	} else if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	switch {
	case !isMCP:
		rt.api.ServeHTTP(w, r)
	case r.Header.Get("Upgrade") == stdioProtocol:
		endpoint{witness: rt.witness, server: server}.serveStdio(rt.open, w)
	default:
		rt.endpoints[server]().ServeHTTP(w, r)
	}
}

// ofMCPClient matches what an MCP client may ask for besides its endpoint, and the endpoint of a closed agent.
var ofMCPClient = regexp.MustCompile(`^/\.well-known/|^(/[A-Z2-7]{26})?/mcp(/|$)`)
