package scorers

import (
	"maps"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// A leaf is a string, a number or a boolean in a value. Its path leaves the indexes
// of lists out, so that an item which only moves is still the same.
type leaf struct{ path, raw string }

// leavesOf counts the leaves of a value, which may be absent.
func leavesOf(raw string) map[leaf]int { return partsOf(raw, false) }

// partsOf is [leavesOf], but can take each item of a list for one leaf.
func partsOf(raw string, wholeItems bool) map[leaf]int {
	leaves := map[leaf]int{}
	var visit func(path string, v any)
	visit = func(path string, v any) {
		switch v := v.(type) {
		case nil:
		case map[string]any:
			for name, member := range v {
				visit(path+strconv.Quote(name), member)
			}
		case []any:
			for _, item := range v {
				if wholeItems {
					item, _ = exactjson.Marshal(item) // it was decoded from JSON
				}
				visit(path+"[]", item)
			}
		default:
			raw, _ := exactjson.Marshal(v) // it was decoded from JSON
			leaves[leaf{path, string(raw)}]++
		}
	}
	if raw != "" {
		visit("", decode([]byte(raw)))
	}
	return leaves
}

// A flaw is a leaf that a value has too often, or lacks.
type flaw struct {
	leaf
	surplus bool
}

func flawsOf(got, want map[leaf]int) map[flaw]int {
	balance, flaws := maps.Clone(got), map[flaw]int{}
	for l, n := range want {
		balance[l] -= n
	}
	for l, n := range balance {
		if n != 0 {
			flaws[flaw{l, n > 0}] = max(n, -n)
		}
	}
	return flaws
}

// isIncidental reports whether a call brought a flaw only in the course of mending another.
//
// After a wrong record has been added, the right one brings an id that is now there twice, or a
// serial number that is one too high; and likewise for records that are removed. After a wrong
// transfer, the right one leaves one balance wrong, but brings the other to what is wanted.
func isIncidental(f flaw, before, after map[flaw]int) bool {
	mended, mendedTotal := false, false
	for other, n := range before {
		if after[other] < n {
			mended, mendedTotal = mended || other.surplus != f.surplus, mendedTotal || !other.surplus && other.isTotal()
		}
	}
	if f.isTotal() && mendedTotal {
		return true
	}
	for other := range after {
		if other.path == f.path && other.surplus != f.surplus { // one value stands in place of another
			return false
		}
	}
	return mended
}

// isTotal reports whether a leaf is a number outside any list, which several calls may add to.
func (l leaf) isTotal() bool {
	_, err := strconv.ParseFloat(l.raw, 64)
	return err == nil && !strings.Contains(l.path, "[]")
}

// fellShort reports whether a number is on its way from what it was to what is
// wanted, as a count is when a further call is missing. The call that moved it did no harm.
func fellShort(now leaf, before, want map[leaf]int) bool {
	numberIn := func(leaves map[leaf]int) (float64, bool) {
		for l := range leaves {
			if l.path == now.path {
				n, err := strconv.ParseFloat(l.raw, 64)
				return n, err == nil
			}
		}
		return 0, false
	}
	from, _ := numberIn(before) // a count that is not there yet is zero
	to, wanted := numberIn(want)
	n, _ := strconv.ParseFloat(now.raw, 64)
	return now.isTotal() && wanted && min(from, to) < n && n < max(from, to)
}
