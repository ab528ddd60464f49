package english

import (
	"slices"
	"strings"
)

// NamesDeed reports whether the key of a record, in lower case and without
// digits, has a word for something that was done: "shipped", "amount_paid".
func NamesDeed(key string) bool {
	isPlain := !strings.ContainsFunc(key, func(r rune) bool { return (r < 'a' || r > 'z') && r != '_' && r != ' ' })
	return isPlain && slices.ContainsFunc(LowerWords(key), func(text string) bool { return word{text: text}.isParticiple() })
}
