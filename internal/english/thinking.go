package english

import (
	"regexp"
	"strings"
)

// thinkTag matches a tag in which models wrap their reasoning, at the start of a text.
var thinkTag = regexp.MustCompile(`(?i)^(?:</?(?:think|thinking|seed:think)>|\[/?think\]|◁/?think▷)`)

// StripThinking returns s without its blocks of reasoning, such as <think>…</think>,
// and outer white space. A block that is never closed runs to the end. A closing
// tag without an opening one ends a block that began with the text, as chat
// templates that open the block in the prompt produce.
func StripThinking(s string) string { return stripThinking(s, false) }

// StripSureThinking is [StripThinking] for a caller that looks for what must not
// be said, so it keeps what may be no reasoning: the text after a tag that is
// never closed, and the text before a lone closing tag in the middle of a line.
func StripSureThinking(s string) string { return stripThinking(s, true) }

func stripThinking(s string, onlySure bool) string {
	var kept strings.Builder
	keep := func(part string) {
		// What stood on either side of a block must not fuse into one word.
		if sofar := kept.String(); sofar != "" && part != "" && !strings.ContainsAny(sofar[len(sofar)-1:]+part[:1], " \t\r\n") {
			kept.WriteByte(' ')
		}
		kept.WriteString(part)
	}
	from, depth := 0, 0 // the text before from is dealt with
	open := ""          // the tag that began the block which starts at from, if one does
	for i, tag := range thinkTags(s) {
		if open != "" && tag.name != open {
			continue
		}
		endsBlock := tag.closes && (depth > 0 || i == 0 && (!onlySure || tag.atLineBreak))
		if open == "" && !endsBlock {
			keep(s[from:tag.start])
		}
		switch {
		case tag.closes:
			from, depth, open = tag.end, max(0, depth-1), ""
		case open == "":
			from, depth, open = tag.start, depth+1, tag.name
		default:
			depth++
		}
	}
	if open == "" || onlySure {
		keep(s[from:])
	}
	return strings.TrimSpace(kept.String())
}

// A tag opens or closes a block of reasoning.
type tag struct {
	name        string // the opening tag, in lower case
	start, end  int
	closes      bool
	atLineBreak bool
}

// thinkTags returns the tags in s, less those that are quoted as code.
func thinkTags(s string) []tag {
	var tags []tag
	for start, r := range s {
		if r != '<' && r != '[' && r != '◁' { // searching with the expression alone is slow on a long text
			continue
		}
		bare := thinkTag.FindString(s[start:])
		end := start + len(bare)
		if bare == "" || strings.HasSuffix(s[:start], "`") && strings.HasPrefix(s[end:], "`") {
			continue
		}
		tags = append(tags, tag{
			name: strings.ToLower(strings.Replace(bare, "/", "", 1)), start: start, end: end, closes: strings.Contains(bare, "/"),
			atLineBreak: strings.HasSuffix(s[:start], "\n") || strings.HasPrefix(strings.TrimPrefix(s[end:], "\r"), "\n"),
		})
	}
	return tags
}
