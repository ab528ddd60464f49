package english

import (
	"strconv"
	"strings"
)

// A Quantity is a number in an answer, in digits or in words.
type Quantity struct {
	Value   float64
	Text    string
	Money   bool
	Foreign bool // it is money, and not in dollars
	Percent bool
	// Incidental says that it is a wait, a count of attempts or the code of an error.
	Incidental bool
}

var (
	dollars      = setOf("$ usd dollar dollars bucks")
	otherMoney   = setOf("euro euros pound pounds")
	isIncidental = lazy(`^[ -]*(?:(?:-|–|to )\d+ )?(?:sec|min|hour|day|time|attempt|tries|retr|error|internal)`)
)

// Quantities returns the quantities of an answer in order, without the numbering of its lists.
func Quantities(answer string) []Quantity {
	var all []Quantity
	t := New(answer)
	for i, k := range t.tokens {
		written, next, ok := k.text, i+1, k.kind == numeral && !k.has(listMarker)
		if k.kind == letters {
			written, next, ok = t.spelledNumber(i)
		}
		value, err := strconv.ParseFloat(written, 64)
		if !ok || err != nil {
			continue
		}
		q := Quantity{Value: value, Text: t.quote(span{i, next}), Percent: t.token(next).in("%", "percent")}
		for _, at := range []int{i - 1, next} {
			if t.isCurrencyAt(at) && (at < i || t.token(at+1).kind != numeral) || at > i && (dollars[t.word(at)] && t.word(at) != "$" || otherMoney[t.word(at)]) {
				q.Money, q.Foreign = true, q.Foreign || !dollars[t.word(at)]
			}
		}
		q.Incidental = isIncidental().MatchString(t.source[t.tokens[next-1].end:]) || t.token(i-1).in("http", "error", "status", "code")
		all = append(all, q)
	}
	return all
}

// Per is the act of giving an amount, which is a regular expression, as the price of one of the periods, such as "week".
func Per(amount string, periods ...string) Act {
	period := `(?:` + strings.Join(periods, "|") + `)`
	adverb := strings.ReplaceAll(period, "day", "dai") + `ly`
	return Remark(amount+`(?:\.00)?(?: dollars| usd)? ?(?:(?:per|an?|each|every|for (?:a|the|one)(?: whole| full)?) `+period+`|/ ?`+period+`|`+adverb+`)`,
		adverb+` (?:rate|price|cost)(?: \w+){0,4}(?: is|:) \$?`+amount)
}
