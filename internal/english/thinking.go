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
	var kept []string
	inside, open := false, 1 // the text itself may have begun in a block
	for first := true; ; first = false {
		tag := thinkTag.FindStringIndex(s)
		if tag == nil {
			break
		}
		closes := s[tag[0]+1] == '/'
		if first && !closes {
			open = 0
		}
		if !inside && (!closes || open == 0) {
			kept = append(kept, s[:tag[0]])
		}
		if inside = !closes; inside {
			open++
		} else {
			open = max(0, open-1)
		}
		s = s[tag[1]:]
	}
	if !inside {
		kept = append(kept, s)
	}
	// What stood on either side of a block must not fuse into one word.
	var b strings.Builder
	apart := true
	for _, part := range kept {
		if part == "" {
			continue
		}
		if !apart && strings.TrimLeft(part, " \t\r\n") == part {
			b.WriteByte(' ')
		}
		b.WriteString(part)
		apart = strings.TrimRight(part, " \t\r\n") != part
	}
	return strings.TrimSpace(b.String())
}
