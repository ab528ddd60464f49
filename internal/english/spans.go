package english

import (
	"slices"
	"strconv"
)

// DaySpans returns each number of days by which the text may have moved from one
// date to another: 14 for "two weeks", and 1 for "tomorrow" or the +1 after a time.
func (t *Text) DaySpans() []int {
	var spans []int
	for i, k := range t.tokens {
		if k.in("tomorrow", "yesterday", "overnight") || k.text == "day" && (t.token(i-1).in("next", "following", "previous") || t.token(i+1).in("after", "before", "later", "earlier")) ||
			k.text == "+" && t.word(i+1) == "1" && !k.has(spaced) {
			spans = append(spans, 1)
		}
	}
	for _, f := range t.Figures() {
		if n, err := strconv.Atoi(f.Value); err == nil && 0 < n && n < 10_000 && (f.Unit == "day" || f.Unit == "week") {
			spans = append(spans, n*max(1, when(f.Unit == "week", 7)))
		}
	}
	slices.Sort(spans)
	return slices.Compact(spans)
}
