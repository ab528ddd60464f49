package scorers

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
)

// A tally has what the shape of results gives to calculate with, in the order of the results.
type tally struct {
	totals  []term // of the numbers under one key in the members of a list
	lengths []term // of lists
	counts  []term // of the members of a list or a map that are alike
	members []term // the numbers of results that have only a few
}

// add takes in a result.
func (t *tally) add(result gjson.Result) {
	const fewNumbers, fewLists = 8, 4
	var own tally
	own.walk("the result", result)
	// Of a result with many lists or numbers, such as a search, nothing tells which the agent used.
	if len(own.members) <= fewNumbers {
		t.members = append(t.members, own.members...)
	}
	if len(own.totals) <= fewLists {
		t.totals = append(t.totals, own.totals...)
		for multiple := range multiples(firstOf(own.lengths, fewLists), own.totals) {
			t.totals = append(t.totals, multiple)
		}
	}
	if len(own.lengths) <= fewLists {
		t.lengths = append(t.lengths, own.lengths...)
	}
	t.counts = append(t.counts, firstOf(own.counts, fewNumbers)...)
}

func (t *tally) walk(name string, v gjson.Result) {
	switch inner := gjson.Parse(v.Str); {
	case v.Type == gjson.Number && v.Num != 0:
		t.members = append(t.members, term{value: math.Abs(v.Num), text: v.Raw})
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

func (t *tally) addList(name string, members []gjson.Result) {
	length := term{value: float64(len(members)), text: strconv.Itoa(len(members))}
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
			t.totals = append(t.totals, term{value: math.Abs(sums[c]), text: fmt.Sprintf("the total of %s in %s", display.Quote(c.key, 40), name)})
		} else {
			t.counts = append(t.counts, term{value: float64(sizes[c]), text: fmt.Sprintf("the count of %s with %s: %s", name, display.Quote(c.key, 40), display.Line(c.value, 40))})
		}
	}
}
