package scorers

import (
	"slices"

	"github.com/windtunnel/windtunnel/internal/english"
)

// A sourceIndex finds the source of a text without reading every source, where
// one spells the text alike. It decides only the order in which they are read.
type sourceIndex struct {
	sources []source
	byWord  map[string][]int // places in sources
}

func indexSources(sources []source) sourceIndex {
	x := sourceIndex{sources, map[string][]int{}}
	for i, s := range sources {
		for _, word := range english.LowerWords(s.plain) {
			if places := x.byWord[word]; len(places) == 0 || places[len(places)-1] != i {
				x.byWord[word] = append(places, i)
			}
		}
	}
	return x
}

// some reports whether gives accepts any source. It begins with those that have
// the rarest word of text.
func (x sourceIndex) some(text string, gives func(source) bool) bool {
	var likely []int
	for _, word := range english.LowerWords(text) {
		if places := x.byWord[word]; len(places) > 0 && (likely == nil || len(places) < len(likely)) {
			likely = places
		}
	}
	return slices.ContainsFunc(likely, func(i int) bool { return gives(x.sources[i]) }) || slices.ContainsFunc(x.sources, gives)
}
