package mockmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/windtunnel/windtunnel/internal/schema"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Route also serves a tool as plain HTTP, under [windtunnel.Setup.HTTPURL], which a command
// finds in WT_HTTP_URL. The pattern is that of [http.ServeMux], without a host, as
// in "GET /invoices/{id}". A tool may have several.
//
// The path's wildcards, the query and a JSON or form body make the arguments, typed by the
// tool's schema. The result is the response's body. Arguments against the schema get the status 400,
// and a tool's error gets 422 unless it calls [SetStatus]. A request that fits no route is a rejected call.
func Route(pattern string) ToolOption {
	return func(t *windtunnel.Tool) { t.Routes = append(t.Routes, pattern) }
}

type statusKey struct{}

// SetStatus chooses the HTTP status of the call whose function was given ctx, such as 201 or 404.
// From 400 up the call is an error on any way to the tool, and a value that the function returns is
// the error's body. A status outside 200 to 599 makes the trial INVALID.
func SetStatus(ctx context.Context, status int) {
	if chosen, ok := ctx.Value(statusKey{}).(*int); ok {
		*chosen = status
	}
}

// withStatus runs a handler, and gives its result the status that it chose.
func withStatus(ctx context.Context, h handler, args json.RawMessage) (windtunnel.ToolResult, error) {
	var status int
	result, err := h(context.WithValue(ctx, statusKey{}, &status), args)
	if status != 0 && (status < 200 || status > 599) {
		return result, fmt.Errorf("SetStatus was given %d, and takes 200 to 599", status)
	}
	result.Status, result.IsError = status, result.IsError || status >= http.StatusBadRequest
	return result, err
}

var wildcard = regexp.MustCompile(`\{(\w+)(?:\.\.\.)?\}`)

// wildcardsOf returns the names of a pattern's wildcards.
func wildcardsOf(pattern string) (names []string) {
	for _, m := range wildcard.FindAllStringSubmatch(pattern, -1) {
		names = append(names, m[1])
	}
	return names
}

// checkRoutes reports the routes that could never take a call.
func checkRoutes(tools []windtunnel.Tool) error {
	_, err := newMux(tools, func(windtunnel.Tool, string) http.Handler { return http.NotFoundHandler() })
	return err
}

// newMux gives each of the tools' routes its handler. It returns nil if there is none.
func newMux(tools []windtunnel.Tool, handlerOf func(tool windtunnel.Tool, pattern string) http.Handler) (mux *http.ServeMux, err error) {
	for _, tool := range tools {
		for _, pattern := range tool.Routes {
			if mux == nil {
				mux = http.NewServeMux()
			}
			problem := checkPattern(tool, pattern)
			if problem == nil {
				problem = handle(mux, pattern, handlerOf(tool, pattern))
			}
			if problem != nil {
				err = errors.Join(err, fmt.Errorf("the route %q of tool %q: %w", pattern, tool.Name, problem))
			}
		}
	}
	return mux, err
}

var methodAndPath = regexp.MustCompile(`^([A-Z]+[ \t]+)?/[^?]*$`)

func checkPattern(tool windtunnel.Tool, pattern string) error {
	if !methodAndPath.MatchString(pattern) {
		return errors.New(`it must be a method in capitals and a path, with no host or query, as in "GET /invoices/{id}"`)
	}
	if strings.Contains(pattern, "/:") {
		return errors.New("a wildcard is written {name}, and not :name")
	}
	for _, name := range wildcardsOf(pattern) {
		if !schema.Takes(tool.InputSchema, name) {
			return fmt.Errorf("the tool has no argument %q; name the wildcard after the argument that it fills", name)
		}
	}
	return nil
}

// placeInSource is where a mux says that a pattern was registered, which is here and of no use to an author.
var placeInSource = regexp.MustCompile(` \(registered at [^)]*\)`)

// handle is [http.ServeMux.Handle], with an error in place of its panic.
func handle(mux *http.ServeMux, pattern string, h http.Handler) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = errors.New(placeInSource.ReplaceAllString(fmt.Sprint(problem), ""))
		}
	}()
	mux.Handle(pattern, h)
	return nil
}
