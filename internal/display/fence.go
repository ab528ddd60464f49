package display

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/windtunnel/windtunnel/internal/secret"
)

// An Exhibit is one part of what a model is shown.
type Exhibit struct{ Tag, Text string }

// Fence sets each exhibit, less any credential, between tags that end in a mark.
// The mark is a hash of them all, so none can hold it, and the same exhibits
// give the same request.
func Fence(exhibits []Exhibit) (record, mark string) {
	masked := make([]Exhibit, len(exhibits))
	for i, e := range exhibits {
		masked[i] = Exhibit{e.Tag, secret.Mask(e.Text)}
	}
	mark = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", masked)))[:24]
	var b strings.Builder
	for _, e := range masked {
		fmt.Fprintf(&b, "<%[1]s_%[2]s>\n%[3]s\n</%[1]s_%[2]s>\n\n", e.Tag, mark, e.Text)
	}
	return b.String(), mark
}

// Copied reports whether text stands in a record, but for its white space. A
// model's reply that does may be only a copy of what the agent wrote.
func Copied(record, text string) bool { return strings.Contains(squeeze(record), squeeze(text)) }

func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }
