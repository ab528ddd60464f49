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
	"strings"
	"sync"
	"time"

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
// /mcp/<server>.
//
// Hosts are further names by which agents may reach the address, such as
// host.docker.internal. The first is used in the endpoints' URLs.
func ListenAt(addr string, hosts ...string) windtunnel.Listener {
	return func(ctx context.Context, w *windtunnel.Witness) (windtunnel.Listening, error) {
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
		r := &router{witness: w, token: "/" + rand.Text(), stable: !strings.HasSuffix(addr, ":0"), endpoints: map[string]func() http.Handler{}}
		for _, name := range append([]string{""}, w.Servers()...) {
			r.endpoints[name] = sync.OnceValue(endpoint{witness: w, server: name}.handler)
		}
		server := &http.Server{Handler: machine.LoopbackOnly(r, hosts...), ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
		go server.Serve(listener) //nolint:errcheck // it ends when the server is closed

		all := "http://" + net.JoinHostPort(host, fmt.Sprint(bound.Port)) + r.token + "/mcp"
		open, closeDirect := context.WithCancel(context.Background())
		direct := directClient{witness: w, open: open}
		listening := windtunnel.Listening{
			AllTools: windtunnel.Endpoint{Name: allToolsName, URL: all},
			Direct:   windtunnel.DirectTools{URL: all, List: direct.list, Call: direct.call},
			Close: func() error {
				closeDirect()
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
	if !ok || !hasToken && !rt.stable || rt.endpoints[server] == nil {
		http.NotFound(w, r)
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
	rt.endpoints[server]().ServeHTTP(w, r)
}
