package toolname

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

const maxLength = 64

// Legal returns name with "_" for each character that providers refuse. MCP
// allows a name such as billing.lookup, of up to 128 characters. Providers take
// only letters, digits, "_" and "-", and OpenAI's formats only 64 of them. A
// name that is too long is cut, and ends in a hash.
func Legal(name string) string {
	legal := strings.Map(func(r rune) rune {
		if r == '-' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
	if len(legal) > maxLength {
		return hashed(legal, name)
	}
	return legal
}

// Renames returns a legal name for each of names that needs one. No two tools
// end up with the same name.
func Renames(names []string) map[string]string {
	taken := map[string]bool{}
	var refused []string
	for _, name := range names {
		if Legal(name) == name {
			taken[name] = true
		} else {
			refused = append(refused, name)
		}
	}
	slices.Sort(refused)
	renames := map[string]string{}
	for _, name := range slices.Compact(refused) {
		legal := Legal(name)
		for taken[legal] {
			legal = hashed(Legal(name), name+legal)
		}
		renames[name], taken[legal] = legal, true
	}
	return renames
}

// hashed ends a legal name in a hash of seed, within the length allowed.
func hashed(legal, seed string) string {
	suffix := fmt.Sprintf("_%.4x", sha256.Sum256([]byte(seed)))
	return legal[:min(len(legal), maxLength-len(suffix))] + suffix
}
