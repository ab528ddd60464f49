package convention

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/jsonview"
	"github.com/windtunnel/windtunnel/windtunnel/interchange/internal/container"
)

// maxSegments is more than any convention's keys have.
const maxSegments = 12

// A leaf is an attribute whose key is being taken apart.
type leaf struct {
	segment, rest, json string
	index               int // the segment as a number, or -1
}

// indexed rebuilds the list that OpenInference or OpenLLMetry spread over keys
// such as llm.input_messages.10.message.role, from the first prefix in use.
func indexed(a container.Attributes, prefixes ...string) jsonview.Value {
	for _, prefix := range prefixes {
		var leaves []leaf
		for _, attr := range a {
			rest, ok := strings.CutPrefix(attr.Key, prefix)
			if ok && rest != "" && '0' <= rest[0] && rest[0] <= '9' && strings.Count(rest, ".") < maxSegments {
				leaves = append(leaves, leaf{rest: rest, json: attr.JSON})
			}
		}
		if len(leaves) > 0 {
			return jsonview.Parse(string(appendTree(nil, leaves)))
		}
	}
	return jsonview.Value{}
}

func appendTree(out []byte, leaves []leaf) []byte {
	list := true
	for i := range leaves {
		l := &leaves[i]
		if l.rest == "" {
			return append(out, l.json...)
		}
		l.advance()
		list = list && l.index >= 0
	}
	slices.SortStableFunc(leaves, func(a, b leaf) int {
		return cmp.Or(cmp.Compare(a.index, b.index), strings.Compare(a.segment, b.segment))
	})
	brackets := "{}"
	if list {
		brackets = "[]"
	}
	out = append(out, brackets[0])
	for len(leaves) > 0 {
		n := 1
		for n < len(leaves) && leaves[n].segment == leaves[0].segment {
			n++
		}
		if !list {
			out = append(gjson.AppendJSONString(out, leaves[0].segment), ':')
		}
		out = appendTree(out, leaves[:n])
		if leaves = leaves[n:]; len(leaves) > 0 {
			out = append(out, ',')
		}
	}
	return append(out, brackets[1])
}

// advance moves to the key's next segment, past those that only repeat what
// the list holds.
func (l *leaf) advance() {
	l.segment, l.rest, _ = strings.Cut(l.rest, ".")
	switch l.segment {
	case "message", "message_content", "tool_call", "tool":
		if l.rest != "" {
			l.segment, l.rest, _ = strings.Cut(l.rest, ".")
		}
	}
	l.index = -1
	if l.segment != "" && l.segment[0] <= '9' {
		if n, err := strconv.Atoi(l.segment); err == nil {
			l.index = n
		}
	}
}
