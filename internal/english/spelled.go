package english

import (
	"strconv"
	"strings"
)

var (
	smallNumbers = func() map[string]int64 {
		values := map[string]int64{}
		for i, w := range strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve
			thirteen fourteen fifteen sixteen seventeen eighteen nineteen`) {
			values[w] = int64(i)
		}
		for i, w := range strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety") {
			values[w] = int64(i+2) * 10
		}
		return values
	}()
	largeNumbers = map[string]int64{"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
	// changesValue makes another value of a number in words next to it.
	changesValue = setOf(`point dozen half halves third thirds quarter quarters fifths tenths trillion minus negative
		first fourth fifth sixth seventh eighth ninth`)
)

func (t *Text) isNumberWord(i int) bool {
	_, small := smallNumbers[t.word(i)]
	return small || largeNumbers[t.word(i)] > 0
}

// spelledNumber reads a whole number in English words that starts at token i.
func (t *Text) spelledNumber(i int) (value string, next int, ok bool) {
	const longest = 24
	if _, small := smallNumbers[t.word(i)]; !small || changesValue[t.word(i-1)] && t.word(i-1) != "first" ||
		t.isNumberWord(i-1) && !t.token(i).has(opensLine) || t.word(i-1) == "and" && largeNumbers[t.word(i-2)] > 0 {
		return "", 0, false
	}
	var total, group int64
	room := int64(100) // the next small number must be less
	for next = i; next < i+longest && (next == i || !t.token(next).has(opensLine)); next++ {
		w := t.word(next)
		n, small := smallNumbers[w]
		switch large := largeNumbers[w]; {
		case small && n < room:
			group += n
			room = when(n >= 20, int64(10))
		case large == 100 && group > 0 && group < 100:
			group, room = group*100, 100
		case large > 100 && group > 0:
			total, group, room = total+group*large, 0, 100
		case w == "and" && room == 100 && t.isNumberWord(next+1):
		default:
			isWhole := !t.isNumberWord(next) && !changesValue[w] && (w != "and" || t.word(next+2) != "half")
			return strconv.FormatInt(total+group, 10), next, isWhole
		}
	}
	return strconv.FormatInt(total+group, 10), next, next < i+longest
}
