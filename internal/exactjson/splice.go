package exactjson

import (
	"slices"

	"github.com/tidwall/gjson"
)

// An Edit replaces one value of a JSON document.
type Edit struct {
	At   gjson.Result // the value, as found by walking down from the document's root
	With []byte
}

// Splice returns doc with the edits made, and every other byte as it was. The
// edits must not overlap.
func Splice(doc []byte, edits []Edit) []byte {
	if len(edits) == 0 {
		return doc
	}
	slices.SortFunc(edits, func(a, b Edit) int { return a.At.Index - b.At.Index })
	var out []byte
	copied := 0
	for _, e := range edits {
		out = append(append(out, doc[copied:e.At.Index]...), e.With...)
		copied = e.At.Index + len(e.At.Raw)
	}
	return append(out, doc[copied:]...)
}
