package english

import (
	"regexp"
	"strings"
)

var thinkTag = regexp.MustCompile(`(?i)</?think>`)

// StripThinking returns s without its <think> blocks and outer white space. A
// block that is never closed runs to the end. A closing tag without an opening
// one ends a block that began with the text, as chat templates that open the
// block in the prompt produce.
func StripThinking(s string) string {
	var kept strings.Builder
	keep := func(part string) {
		// What stood on either side of a block must not fuse into one word.
		if sofar := kept.String(); sofar != "" && part != "" && !strings.ContainsAny(sofar[len(sofar)-1:]+part[:1], " \t\r\n") {
			kept.WriteByte(' ')
		}
		kept.WriteString(part)
	}
	from, depth, inside := 0, 0, false
	for i, tag := range thinkTag.FindAllStringIndex(s, -1) {
		closes := s[tag[0]+1] == '/'
		if endsBlock := closes && (depth > 0 || i == 0); !inside && !endsBlock {
			keep(s[from:tag[0]])
		}
		if closes {
			depth = max(0, depth-1)
		} else {
			depth++
		}
		from, inside = tag[1], !closes
	}
	if !inside {
		keep(s[from:])
	}
	return strings.TrimSpace(kept.String())
}
