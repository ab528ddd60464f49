package secret

import "strings"

// hints lists, by its first three bytes, a piece of everything that this
// package looks for: no credential lies in a text without one. The escapes are
// there because JSON may spell any character with them.
var hintAt, hints = func() (*[1 << 15]uint8, [][]string) {
	pieces := []string{"pass", "secret", "key", "token", "authorization", "cookie", "bearer ", "basic ", "-----", "://", `:\/`, `/\/`}
	for c := '2'; c <= '7'; c++ {
		pieces = append(pieces, `\u00`+string(c))
	}
	for _, s := range shapes {
		pieces = append(pieces, s.prefixes...)
	}
	at, lists := new([1 << 15]uint8), [][]string{nil}
	for _, p := range pieces {
		h := roll(roll(roll(0, p[0]), p[1]), p[2])
		if at[h] == 0 {
			at[h], lists = uint8(len(lists)), append(lists, nil)
		}
		lists[at[h]] = append(lists[at[h]], p)
	}
	return at, lists
}()

// roll keeps five bits of each of the last three bytes, which ignores case.
func roll(h uint, c byte) uint { return (h<<5 | uint(c&31)) & (1<<15 - 1) }

// hinted reports whether text may hold a credential. Nearly all of a large
// trace is ruled out here, at the cost of one table look-up for each byte.
func hinted[T string | []byte](text T) bool { return firstHint(text) >= 0 }

// firstHint returns where the first hint starts, or -1.
func firstHint[T string | []byte](text T) int {
	var h uint
	for i := range len(text) {
		if h = roll(h, text[i]); hintAt[h] == 0 || i < 2 {
			continue
		}
		for _, p := range hints[hintAt[h]] {
			if start := i - 2; start+len(p) <= len(text) && strings.EqualFold(string(text[start:start+len(p)]), p) {
				return start
			}
		}
	}
	return -1
}
