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

var (
	moneyWords = setOf("amount balance charge cost credit deposit discount fare fee paid owed price refund subtotal tax tip usd eur gbp")
	// notMoneyWords make something else of a key that has one of the moneyWords.
	notMoneyWords = setOf("percent percentage pct rate count id days")
)

// NamesMoney reports whether the key of a record has a word for a sum of money,
// as "unit_price" has and "tax_percent" has not.
func NamesMoney(key string) bool {
	words := LowerWords(key)
	return slices.ContainsFunc(words, func(text string) bool { return moneyWords[text] }) &&
		!slices.ContainsFunc(words, func(text string) bool { return notMoneyWords[text] })
}
