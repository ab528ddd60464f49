package windtunnel

import (
	"slices"
	"strings"
)

// separators end a platform's prefix, as in mcp__billing__x or billing.x.
const separators = "_.-:/"

// resolve returns the longest known name that ends spelt at a separator, or
// spelt itself if there is none.
func resolve(spelt string, known []string) string {
	best := ""
	for _, name := range known {
		prefix, ok := strings.CutSuffix(spelt, name)
		if ok && len(name) > len(best) && (prefix == "" || strings.Contains(separators, prefix[len(prefix)-1:])) {
			best = name
		}
	}
	if best == "" {
		return spelt
	}
	return best
}

// isPlatformPrefix reports whether prefix can only be a platform's. A single
// underscore also joins the words of a name, so it counts only after "mcp", a
// server's name, or both: do_not_send is not send.
func isPlatformPrefix(prefix string, tools []Tool) bool {
	if prefix == "" || !strings.Contains(separators, prefix[len(prefix)-1:]) {
		return false
	}
	stem, single := strings.CutSuffix(prefix, "_")
	if !single || strings.HasSuffix(stem, "_") {
		return true
	}
	stem = stem[strings.LastIndexAny(stem, ".:/")+1:]
	server, marked := strings.CutPrefix(stem, "mcp_")
	return stem == "mcp" || marked && !strings.Contains(server, "_") ||
		slices.ContainsFunc(tools, func(t Tool) bool { return t.Server == strings.TrimPrefix(server, "_") })
}
