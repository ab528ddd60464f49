package english

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Slip reports whether two different names are so alike that one looks like a
// slip of the hand for the other. Short names must be more alike than long ones:
// "name" is no slip for "date", nor "rm" for "ls".
func Slip(a, b string) bool {
	const short, long = 3, 7
	if a == b || max(len(a)-len(b), len(b)-len(a)) > 2 {
		return false
	}
	a, b = strings.ToLower(a), strings.ToLower(b)
	switch size := max(len(a), len(b)); levenshtein.ComputeDistance(a, b) {
	case 0:
		return true
	case 1:
		return size >= short
	case 2: // which may be two letters in each other's place
		return size >= long || slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
	}
	return false
}
