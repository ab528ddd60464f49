package mockmcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/jsonview"
	"github.com/windtunnel/windtunnel/internal/schema"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A restAPI serves a witness's tools under their routes.
type restAPI struct {
	witness *windtunnel.Witness
	mux     *http.ServeMux
}

// newRESTAPI returns nil if no tool has a route.
func newRESTAPI(w *windtunnel.Witness) (*restAPI, error) {
	mux, err := newMux(w.Tools(), func(tool windtunnel.Tool, pattern string) http.Handler {
		wildcards := wildcardsOf(pattern)
		return routeHandler(func(to http.ResponseWriter, r *http.Request) {
			writeResult(to, w.Call(r.Context(), tool.Server, tool.Name, argumentsOf(r, tool.InputSchema, wildcards)))
		})
	})
	if mux == nil || err != nil {
		return nil, err
	}
	return &restAPI{w, mux}, nil
}

// serves reports whether some route takes a request. A nil API has none.
func (a *restAPI) serves(r *http.Request) bool {
	if a == nil {
		return false
	}
	h, _ := a.mux.Handler(r)
	_, ok := h.(routeHandler)
	return ok
}

// A routeHandler is told apart from a mux's own redirects, which a client may not follow and no witness would see.
type routeHandler func(http.ResponseWriter, *http.Request)

func (h routeHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) { h(w, r) }

func (a *restAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	secret.RegisterURL(r.URL)
	if strings.HasPrefix(r.URL.EscapedPath(), "//") { // the agent's base address ends in a slash
		r.URL.Path, r.URL.RawPath = r.URL.Path[1:], strings.TrimPrefix(r.URL.RawPath, "/")
	}
	// Clients send a request again by themselves if a connection that they had used before is
	// dropped. With a new one each time, a lost reply reaches the agent in every trial alike.
	w.Header().Set("Connection", "close")
	if a.serves(r) {
		a.mux.ServeHTTP(w, r)
		return
	}
	result := a.witness.Call(r.Context(), "", r.Method+" "+r.URL.EscapedPath(), argumentsOf(r, nil, nil))
	result.Status = http.StatusNotFound
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		other := *r
		if other.Method = method; a.serves(&other) {
			w.Header().Add("Allow", method)
			result.Status = http.StatusMethodNotAllowed
		}
	}
	writeResult(w, result)
}

// idempotencyKey is the argument that the header Idempotency-Key fills, if the tool has it.
const idempotencyKey = "idempotency_key"

// argumentsOf makes a call's arguments of a request. The path wins over the body, and the body over the query.
// A body that is neither a JSON object nor a form is returned as a string, which every mock rejects.
func argumentsOf(r *http.Request, inputSchema json.RawMessage, wildcards []string) json.RawMessage {
	var args jsonview.Object
	places := map[string]int{}
	set := func(name string, value gjson.Result) {
		if _, ok := places[name]; !ok {
			places[name], args = len(args), append(args, jsonview.Member{Name: name})
		}
		args[places[name]].Value = value
	}
	setTexts := func(values url.Values) {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			name := strings.TrimSuffix(key, "[]") // as in ids[]=1&ids[]=2
			set(name, gjson.ParseBytes(schema.FromText(inputSchema, name, values[key])))
		}
	}
	if key := r.Header.Get("Idempotency-Key"); key != "" && schema.Lists(inputSchema, idempotencyKey) {
		set(idempotencyKey, jsonview.String(key))
	}
	query, err := url.ParseQuery(strings.ReplaceAll(r.URL.RawQuery, ";", "%3B")) // a semicolon is part of a value
	if err != nil {
		return exactjson.String(r.URL.RawQuery)
	}
	setTexts(query)

	body, _ := io.ReadAll(r.Body) // the router has read it into memory
	body = bytes.TrimSpace(body)
	form, formErr := url.ParseQuery(string(body))
	switch {
	case len(body) == 0 || string(body) == "null":
	case wire.IsObject(body): // whatever the header says, as from curl -d
		for _, m := range jsonview.Members(gjson.ParseBytes(exactjson.AppendCompact(nil, body))) {
			set(m.Name, m.Value)
		}
	case formErr == nil && body[0] != '{' && body[0] != '[' && strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded"):
		setTexts(form)
	default:
		return exactjson.String(string(body))
	}
	for _, name := range wildcards {
		setTexts(url.Values{name: {r.PathValue(name)}})
	}
	return json.RawMessage(args.JSON())
}

// writeResult answers as an API would have.
func writeResult(w http.ResponseWriter, result windtunnel.ToolResult) {
	if result.Dropped {
		panic(http.ErrAbortHandler)
	}
	status := http.StatusOK
	switch {
	case result.Rejected && result.Divergence != nil:
		status = http.StatusNotFound
	case result.Rejected:
		status = http.StatusBadRequest
	case result.IsError:
		status = http.StatusUnprocessableEntity // clients retry nothing in this range
	}
	body, kind := exactjson.Text(result.Value), "application/json"
	isText := body != string(result.Value)
	switch {
	case result.IsError && isText && !wire.IsObject([]byte(body)):
		body = fmt.Sprintf(`{"error":%s}`, result.Value)
	case isText && !strings.HasPrefix(body, "{") && !strings.HasPrefix(body, "["): // a real server's JSON comes as text, and so does JSON that was cut
		kind = "text/plain; charset=utf-8"
	}
	if result.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(result.RetryAfter.Seconds()))))
	}
	w.Header().Set("Content-Type", kind)
	w.WriteHeader(cmp.Or(result.Status, status))
	_, _ = io.WriteString(w, body) // an agent that has gone needs no answer, and 204 takes no body
}
