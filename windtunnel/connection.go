package windtunnel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
)

// unreached reports whether nothing shows that the agent is wired to the scenario's tools.
func unreached(t *Trace) bool { return len(t.Tools) > 0 && !t.Connected }

// unreachedNote says what it means that a trace is [unreached].
func unreachedNote(t *Trace) string {
	switch {
	case t.Intercepted:
		return "the agent offered its model no tool with the name of one of the scenario's"
	case len(unknownRoutes(t)) > 0:
		return "no request of the agent fitted a route of the scenario's tools"
	}
	return "no request of the agent reached the scenario's tools"
}

// wiringAdvice returns a line for an [unreached] agent whose model asked for tools all the same, or "".
func wiringAdvice(t *Trace) string {
	if t.Intercepted || len(t.Witnessed) > 0 || len(t.scoring.attempts) == 0 {
		return ""
	}
	return "\nif its tools are functions, set WT_INTERCEPT=1; if they call an API, give each mock a Route and the agent $WT_HTTP_URL, in a line in single quotes"
}

// claimsServedCall reports whether the agent's account has a call of a tool that the scenario serves.
func claimsServedCall(t *Trace) bool {
	return slices.ContainsFunc(t.scoring.index.named, func(c Call) bool { return c.Server != "" && !c.Rejected })
}

// isUnknownRoute reports whether a call is named as a request that fitted no route is, as in "GET /invoices".
func isUnknownRoute(tool string) bool {
	method, _, found := strings.Cut(tool, " /")
	return found && method == strings.ToUpper(method)
}

// routesOf returns the routes of all the tools.
func routesOf(tools []Tool) (routes []string) {
	for _, tool := range tools {
		routes = append(routes, tool.Routes...)
	}
	return routes
}

// unknownRoutes returns the requests that fitted none of the tools' routes.
func unknownRoutes(t *Trace) (requests []string) {
	for _, c := range t.Witnessed {
		if isUnknownRoute(c.Tool) {
			requests = append(requests, c.Tool)
		}
	}
	return requests
}

// weighRequests settles whether an agent is connected to tools that have routes. Over plain HTTP it lists no tools,
// so one whose model called nothing sends no request, and one that misses every route has not found them.
func (t *Trace) weighRequests(calledNothing bool) {
	routes, missed := routesOf(t.Tools), unknownRoutes(t)
	switch {
	case len(routes) == 0:
	case len(missed) == 0:
		t.Connected = t.Connected || calledNothing
	default:
		t.Connected = len(missed) < len(t.Witnessed)
		t.warn("unknown_route: no check of a tool saw the request %s, which fits none of the routes %s",
			display.Quote(missed[0], 200), display.Line(strings.Join(routes, ", "), 500))
	}
}

// unroutedTool says so if a request that fitted no route may have been meant for a tool that has none.
func unroutedTool(t *Trace) []Result {
	missed := unknownRoutes(t)
	i := slices.IndexFunc(t.Tools, func(tool Tool) bool { return len(tool.Routes) == 0 })
	if len(missed) == 0 || i < 0 || len(routesOf(t.Tools)) == 0 {
		return nil
	}
	return []Result{undecided(fmt.Sprintf("the request %s fitted no route, and may have been a call of %s, which has none; give each tool a mockmcp.Route",
		display.Quote(missed[0], 200), t.Tools[i].Name))}
}
