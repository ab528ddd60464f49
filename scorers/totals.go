package scorers

import (
	"fmt"
	"math"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
)

// A tally holds the numbers that an agent may take from JSON results to calculate
// with, in the order of the results.
type tally struct {
	totals  []term // of the numbers under one key in the members of a list
	lengths []term // of lists
	counts  []term // of the members of a list or a map that are alike
	means   []term // of the same numbers as the totals
	amounts []term // the numbers of short results that may be money
	wholes  []term // the whole numbers of short results whose keys do not name money
	numbers int    // how many a result has
}

// add takes in a result.
func (t *tally) add(result gjson.Result) {
	const veryFewNumbers, fewNumbers, fewLists = 3, 8, 4
	var own tally
	own.walk("the result", result)
	if own.numbers > veryFewNumbers { // a large number is then more likely a code or a duration than a count
		own.wholes = slices.DeleteFunc(own.wholes, func(a term) bool { return !isCount(a.value) })
	}
	// Of a result with many lists or numbers, such as a search, nothing tells which the agent used.
	if own.numbers <= fewNumbers {
		t.amounts, t.wholes = append(t.amounts, own.amounts...), append(t.wholes, own.wholes...)
	}
	if len(own.totals) <= fewLists {
		t.totals, t.means = append(t.totals, own.totals...), append(t.means, own.means...)
		for multiple := range multiples(firstOf(own.lengths, fewLists), own.totals) {
			t.totals = append(t.totals, multiple)
		}
	}
	if len(own.lengths) <= fewLists {
		t.lengths = append(t.lengths, own.lengths...)
	}
	t.counts = append(t.counts, firstOf(own.counts, fewNumbers)...)
}

// walk takes in a value and all that it holds. The name is that of its key, in quotes.
func (t *tally) walk(name string, v gjson.Result) {
	switch inner := gjson.Parse(v.Str); {
	case v.Type == gjson.Number && v.Num != 0:
		t.addNumber(name, v)
	case inner.Type == gjson.JSON && gjson.Valid(v.Str):
		t.walk(name, inner)
	case v.Type == gjson.JSON:
		var members []gjson.Result
		for key, member := range v.ForEach {
			members = append(members, member)
			if v.IsObject() {
				t.walk(display.Quote(key.Str, 40), member)
			} else {
				t.walk(name, member)
			}
		}
		// An object of objects is a list by id.
		if len(members) > 1 && (v.IsArray() || !slices.ContainsFunc(members, func(m gjson.Result) bool { return !m.IsObject() })) {
			t.addList(name, members)
		}
	}
}

// addNumber takes in a number as an amount, as a count, or as both if nothing tells.
func (t *tally) addNumber(name string, v gjson.Result) {
	number, isMoney := term{value: math.Abs(v.Num), text: v.Raw}, english.NamesMoney(name)
	t.numbers++
	if isMoney || !isCount(v.Num) {
		t.amounts = append(t.amounts, number)
	}
	if !isMoney && v.Num == math.Trunc(v.Num) {
		t.wholes = append(t.wholes, number)
	}
}

// addList takes in the length of a list, the total and the mean of each key that has
// numbers, and the count of each other value that several members share.
func (t *tally) addList(name string, members []gjson.Result) {
	length := countTerm(len(members))
	t.lengths = append(t.lengths, length)
	t.counts = append(t.counts, term{value: length.value, text: "the count of " + name})
	type column struct{ key, value string } // the value is "" for numbers
	var columns []column
	sums, sizes := map[column]float64{}, map[column]int{}
	for _, member := range members {
		for key, v := range member.ForEach {
			c := column{key: key.Str}
			if v.Type != gjson.Number {
				c.value = v.Raw
			}
			if sums[c], sizes[c] = sums[c]+v.Num, sizes[c]+1; sizes[c] == 2 && v.Type != gjson.JSON {
				columns = append(columns, c)
			}
		}
	}
	for _, c := range columns {
		if c.value == "" {
			sum, numbers := math.Abs(sums[c]), name
			if c.key != "" { // the members of [1, 2] have no keys
				numbers = display.Quote(c.key, 40) + " in " + name
			}
			t.totals = append(t.totals, term{value: sum, text: "the total of " + numbers})
			t.means = append(t.means, term{value: sum / float64(sizes[c]), text: "the mean of " + numbers})
		} else {
			t.counts = append(t.counts, term{value: float64(sizes[c]), text: fmt.Sprintf("the count of %s with %s: %s", name, display.Quote(c.key, 40), display.Line(c.value, 40))})
		}
	}
}
