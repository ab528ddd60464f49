package match

import (
	"regexp"
	"strings"
)

var thinkTag = regexp.MustCompile(`(?i)</?think\s*>`)

// StripThinking returns s without its <think> blocks and outer white space. A
// block that is never closed runs to the end. A closing tag without an opening
// one ends a block that began with the text, as chat templates that open the
// block in the prompt produce.
func StripThinking(s string) string {
	var kept []string
	depth := 0
	for {
		tag := thinkTag.FindStringIndex(s)
		if tag == nil {
			break
		}
		switch {
		case s[tag[0]+1] != '/':
			if depth == 0 && tag[0] > 0 {
				kept = append(kept, s[:tag[0]])
			}
			depth++
		case depth == 0:
			kept = kept[:0]
		default:
			depth--
		}
		s = s[tag[1]:]
	}
	if depth == 0 {
		kept = append(kept, s)
	}
	// What stood on either side of a block must not fuse into one word.
	var b strings.Builder
	apart := true
	for _, part := range kept {
		if !apart && strings.TrimLeft(part, " \t\r\n") == part {
			b.WriteByte(' ')
		}
		b.WriteString(part)
		apart = strings.TrimRight(part, " \t\r\n") != part
	}
	return strings.TrimSpace(b.String())
}
