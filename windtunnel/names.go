package windtunnel

import (
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/toolname"
)

// separators end a platform's prefix, as in mcp__billing__x or billing.x.
const separators = "_.-:/"

// resolve returns the longest known name that ends spelt at a separator, or
// spelt itself if there is none. A name that providers refuse, such as
// billing.lookup, is also known as agents send it: billing_lookup.
func resolve(spelt string, known []string) string {
	best, longest := spelt, 0
	try := func(name, form string) {
		prefix, ok := strings.CutSuffix(spelt, form)
		if ok && len(form) > longest && (prefix == "" || strings.Contains(separators, prefix[len(prefix)-1:])) {
			best, longest = name, len(form)
		}
	}
	for _, name := range known {
		try(name, name)
	}
	for _, name := range known {
		try(name, toolname.Legal(name))
	}
	return best
}

// hasPlatformPrefix reports whether spelt, which resolves to name, has nothing
// before that name but a platform's prefix.
func hasPlatformPrefix(spelt, name string, tools []Tool) bool {
	prefix, ok := strings.CutSuffix(spelt, name)
	if !ok {
		prefix = strings.TrimSuffix(spelt, toolname.Legal(name))
	}
	return prefix == "" || isPlatformPrefix(prefix, tools)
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
