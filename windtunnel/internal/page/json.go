package page

import (
	"encoding/json"
	"io"
)

// JSON writes v indented. Markup is escaped, so it stays text wherever the output is pasted.
func JSON(w io.Writer, v any) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	return enc.Encode(v)
}

// Errors returns the text of each error, and never nil.
func Errors(errs []error) []string {
	texts := make([]string, len(errs))
	for i, err := range errs {
		texts[i] = err.Error()
	}
	return texts
}
