package mockmodel

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A request is what an agent sent.
type request struct {
	wire.Asked
	format *wire.Format // nil unless it asks for a response of the model
	vendor *wire.Vendor
	method string
	path   string // below the vendor's base URL
	query  string
	header http.Header
	body   []byte
	turn   *turn
}

// route names the request in an error or a recording.
func (r *request) route() string {
	if r.format != nil {
		return r.format.Name
	}
	return r.method + " " + display.Line(r.path, 200)
}

// config returns the settings with which the model is asked.
func (r *request) config() windtunnel.Config {
	fields := gjson.GetManyBytes(r.body, "temperature", "top_p", "max_tokens", "max_completion_tokens", "max_output_tokens",
		"reasoning_effort", "reasoning.effort", "output_config.effort")
	number := func(field gjson.Result) *float64 {
		if field.Type != gjson.Number {
			return nil
		}
		return new(field.Num)
	}
	c := windtunnel.Config{
		Model: r.Model, Temperature: number(fields[0]), TopP: number(fields[1]),
		MaxTokens:       int(cmp.Or(fields[2].Int(), fields[3].Int(), fields[4].Int())),
		ReasoningEffort: cmp.Or(fields[5].Str, fields[6].Str, fields[7].Str),
	}
	for _, m := range r.Messages {
		if m.Role == "system" || m.Role == "developer" {
			c.System = strings.TrimPrefix(c.System+"\n"+m.Content, "\n")
		}
	}
	return c
}

// readRequest returns a request even with an error.
func readRequest(from *http.Request) (*request, error) {
	secret.RegisterHeaders(from.Header)
	secret.RegisterHeaders(from.URL.Query())
	r := &request{vendor: wire.OpenAI, method: from.Method, query: from.URL.RawQuery, header: from.Header.Clone()}
	full := path.Clean("/" + from.URL.Path)
	r.path = strings.TrimPrefix(full, openAIRoot)
	if rest, ok := strings.CutPrefix(full, anthropicRoot); ok {
		r.vendor, r.path = wire.Anthropic, rest
	}
	if r.method == http.MethodPost {
		// Clients differ on whether the base URL holds the /v1.
		r.format = map[string]*wire.Format{
			"/chat/completions": wire.Chat, "/responses": wire.Responses, "/messages": wire.Messages,
		}[strings.TrimPrefix(r.path, "/v1")]
	}
	body, err := decompressed(from)
	if err == nil {
		r.body, err = wire.ReadBody(body)
	}
	if err == nil && r.format != nil {
		r.Asked, err = r.format.DecodeRequest(r.body)
	}
	if err != nil {
		return r, fmt.Errorf("reading a request for %s: %w", r.route(), err)
	}
	return r, nil
}

func decompressed(r *http.Request) (io.Reader, error) {
	switch encoding := r.Header.Get("Content-Encoding"); encoding {
	case "", "identity":
		return r.Body, nil
	case "gzip":
		return gzip.NewReader(r.Body)
	default:
		return nil, fmt.Errorf("it is compressed with %s, and only gzip is read", display.Quote(encoding, 40))
	}
}
