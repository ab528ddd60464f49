package runtimes

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/windtunnel/windtunnel/internal/machine"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A remote is what the runtimes for an agent behind HTTP have in common.
type remote struct {
	declaration
	address  string // as it was given in Go
	variable string // which has the address if none was
	fallback string // the address if neither has, and no service is started
	overdue  overdueTurns
}

func getenv(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// readsEnvironment reports whether variables may say what Go has left out. They
// do not apply to a whole address in Go, since they may describe another agent.
func (r *remote) readsEnvironment() bool { return r.address == "" || strings.HasPrefix(r.address, "/") }

// serviceLine returns the line that starts the agent, or "" if it runs already.
func (r *remote) serviceLine() string {
	if r.service != "" || !r.readsEnvironment() {
		return r.service
	}
	secret.RegisterCommand(getenv("WT_SERVICE"))
	return getenv("WT_SERVICE")
}

// portMark stands in an address for the port that a service is given.
const portMark = "$PORT"

// template returns the agent's address, which has portMark if the port is ours to choose.
func (r *remote) template() string {
	address := strings.ReplaceAll(cmp.Or(r.address, getenv(r.variable)), "${PORT}", portMark)
	switch {
	case r.serviceLine() == "":
		return cmp.Or(address, r.fallback)
	case address == "" || strings.HasPrefix(address, "/"):
		return "http://localhost:" + portMark + address // a service may listen on IPv4 or on IPv6
	}
	return address
}

func (r *remote) choosesPort() bool {
	return r.serviceLine() != "" && strings.Contains(r.template(), portMark)
}

// capabilities returns what the runtime declares, with what a started service adds.
// Shared says that other batches must not use a running agent at the same time.
func (r *remote) capabilities(shared bool) windtunnel.Capabilities {
	caps, line := r.caps, r.serviceLine()
	if line != "" {
		caps.StandIn, caps.Files = true, true
	}
	caps.OwnPrompt = !usesVariable(line, systemPromptVariable)
	if !r.choosesPort() && (shared || line != "") {
		caps.Exclusive = r.acquire
	}
	return caps
}

// parse checks an address, and returns its host and port too.
func (r *remote) parse(address string) (u *url.URL, hostPort string, err error) {
	u, err = url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, "", fmt.Errorf("the endpoint's address (%s) must be an http:// or https:// URL, such as %s; with WT_SERVICE it may be just a path",
			r.variable, cmp.Or(r.fallback, "http://127.0.0.1:8000/v1/chat/completions"))
	}
	secret.RegisterURL(u)
	port := strings.TrimLeft(cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]), "0")
	return u, net.JoinHostPort(u.Hostname(), port), nil
}

// acquire takes the endpoint's lock, under one name however its address is spelled.
func (r *remote) acquire(ctx context.Context) (release func(), err error) {
	_, hostPort, err := r.parse(r.template())
	if err != nil {
		return nil, err
	}
	host, port, _ := net.SplitHostPort(hostPort)
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if ip := net.ParseIP(host); ip.IsLoopback() || ip.IsUnspecified() {
		host = "localhost"
	}
	unlock, err := machine.Lock(ctx, "the inject endpoint "+net.JoinHostPort(host, port))
	if err != nil {
		return nil, err
	}
	return func() { r.overdue.abandon(ctx); unlock() }, nil
}

// hasFixedTools reports whether the next trial's tools will be at the same address.
func hasFixedTools() bool {
	addr := getenv("WT_MCP_ADDR")
	return addr != "" && !strings.HasSuffix(addr, ":0")
}
