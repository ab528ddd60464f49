package display

import (
	"strconv"
	"strings"
)

// Either quotes alternatives, as in "late" or "overdue".
func Either(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	return strings.Join(quoted, " or ")
}
