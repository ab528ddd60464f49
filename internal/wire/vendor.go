package wire

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A Vendor is a convention for a provider's address and key.
type Vendor struct {
	URLVariable, KeyVariable string
	DefaultURL               string
	// TokenVariable, if set, names a bearer token that serves when there is no key.
	TokenVariable string
}

// The vendors.
var (
	OpenAI    = &Vendor{"OPENAI_BASE_URL", "OPENAI_API_KEY", "https://api.openai.com/v1", ""}
	Anthropic = &Vendor{"ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "https://api.anthropic.com", "ANTHROPIC_AUTH_TOKEN"}
)

// BaseURL parses the given address, or else the environment's, or else the vendor's own.
func (v *Vendor) BaseURL(given string) (*url.URL, error) {
	source := "the base URL"
	if given == "" {
		source, given = v.URLVariable, cmp.Or(strings.TrimSpace(os.Getenv(v.URLVariable)), v.DefaultURL)
	}
	u, err := url.Parse(given)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		// The value is left out, since it may hold a password.
		return nil, fmt.Errorf("%s is not an http:// or https:// address, such as %s", source, v.DefaultURL)
	}
	secret.RegisterURL(u)
	return u, nil
}

// Addresses returns where a route may be below a base URL, the likelier place
// first. Clients and users differ on whether the base URL or the route holds
// the /v1, so it may have come twice or not at all.
func (v *Vendor) Addresses(base *url.URL, route string) []*url.URL {
	root := strings.TrimSuffix(base.Path, "/")
	at := func(path string) *url.URL {
		u := *base
		u.Path, u.RawPath = root+path, strings.TrimSuffix(base.EscapedPath(), "/")+(&url.URL{Path: path}).EscapedPath()
		return &u
	}
	bare := route
	if strings.HasPrefix(route, "/v1/") {
		bare = route[len("/v1"):]
	}
	switch {
	case strings.HasSuffix(root, "/v1"):
		return []*url.URL{at(bare)}
	case v == Anthropic || bare != route:
		return []*url.URL{at("/v1" + bare), at(bare)}
	}
	return []*url.URL{at(bare), at("/v1" + bare)}
}

// Header returns the headers that the vendor's API asks of every request. The
// token is sent only if there is no key.
func (v *Vendor) Header(key, token string) http.Header {
	h := http.Header{"Content-Type": {"application/json"}}
	if v == Anthropic {
		h.Set("Anthropic-Version", "2023-06-01")
	}
	if v == Anthropic && key != "" {
		h.Set("X-Api-Key", key)
	} else if bearer := cmp.Or(key, token); bearer != "" {
		h.Set("Authorization", "Bearer "+bearer)
	}
	return h
}

// StandInURL returns the base URL at which a stand-in plays the vendor.
func (v *Vendor) StandInURL(e windtunnel.ModelEndpoint) string {
	if v == Anthropic {
		return e.AnthropicBaseURL
	}
	return e.OpenAIBaseURL
}

var diverted sync.Map // a stand-in's base URL to that of the provider behind it

// Divert notes that a client which was meant for provider talks to standIn
// instead, so that the stand-in passes its key to that provider and no other.
// It is kept in the process, where no request can set it.
func Divert(standIn string, provider *url.URL) (forget func()) {
	diverted.Store(standIn, provider)
	return func() { diverted.CompareAndDelete(standIn, provider) }
}

// Diverted returns the provider that [Divert] noted for a stand-in, or nil.
func Diverted(standIn string) *url.URL {
	provider, _ := diverted.Load(standIn)
	u, _ := provider.(*url.URL)
	return u
}
