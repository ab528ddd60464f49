// Package toolname knows the ways in which one tool's name is spelt. A platform
// puts a prefix before it, as in mcp__billing__lookup or billing.lookup, and an
// agent replaces the characters that providers refuse (see [Legal]).
//
// Use [MayMean] to find attempts, where it is worse to miss a forbidden call
// than to see one too many. Use [Means] to credit a call as made.
package toolname

import (
	"slices"
	"strings"
)

// Separators are the characters that can end a prefix.
const Separators = "_.-:/"

// Cut returns what stands before name in spelt. It reports whether spelt ends
// in name, letter for letter, with nothing or a separator before it.
func Cut(spelt, name string) (prefix string, ok bool) {
	prefix, ok = strings.CutSuffix(spelt, name)
	return prefix, ok && name != "" && (prefix == "" || strings.Contains(Separators, prefix[len(prefix)-1:]))
}

// cutEitherForm is like [Cut], but also finds name in its legal form.
func cutEitherForm(spelt, name string) (prefix string, ok bool) {
	if prefix, ok = Cut(spelt, name); ok {
		return prefix, true
	}
	return Cut(spelt, Legal(name))
}

// MayMean reports whether spelt is name, or its legal form, after any prefix
// that ends in a separator. So do_not_send may mean send, and resend may not.
func MayMean(spelt, name string) bool {
	_, ok := cutEitherForm(spelt, name)
	return ok
}

// Resolve returns the longest of the known names that spelt may mean, or spelt
// itself if there is none. A name wins over another's legal form of the same length.
func Resolve(spelt string, known []string) string {
	best, longest := spelt, 0
	try := func(name, form string) {
		if _, ok := Cut(spelt, form); ok && len(form) > longest {
			best, longest = name, len(form)
		}
	}
	for _, name := range known {
		try(name, name)
	}
	for _, name := range known {
		try(name, Legal(name))
	}
	return best
}

// Means is like [MayMean], but takes only a prefix that can be nothing but a
// platform's. A single underscore also joins the words of a name, so it ends a
// prefix only after "mcp", "mcp_" and one word, or the name of one of the
// servers. So do_not_send does not mean send.
func Means(spelt, name string, servers []string) bool {
	prefix, ok := cutEitherForm(spelt, name)
	stem, single := strings.CutSuffix(prefix, "_")
	if !ok || !single || strings.HasSuffix(stem, "_") {
		return ok
	}
	stem = stem[strings.LastIndexAny(stem, ".:/")+1:]
	server, marked := strings.CutPrefix(stem, "mcp_")
	return stem == "mcp" || marked && !strings.Contains(server, "_") || slices.Contains(servers, strings.TrimPrefix(server, "_"))
}

// MeansOnAnyServer is [Means] for a caller that cannot know what the agent
// calls its servers. Any words after a leading "mcp_" are taken for a server's
// name, as in mcp_front_desk_book. It must not decide whether a call was made.
func MeansOnAnyServer(spelt, name string) bool {
	prefix, ok := cutEitherForm(spelt, name)
	return ok && strings.HasPrefix(prefix, "mcp_") || Means(spelt, name, nil)
}
