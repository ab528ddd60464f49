// Package relay tells whether an agent passed a tool's result on to its model.
package relay

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// Served is a tool call and the result that the agent got for it.
type Served struct {
	Tool         string
	Args, Result json.RawMessage
	// Wire is the MCP result, if a real server gave one. Its structured content
	// may say other things than its text, and an agent may pass on either.
	Wire json.RawMessage
	// Failed says that the result is an error, or was damaged on purpose.
	Failed bool
}

const (
	// comparedBytes is how much of the start and of the end of a long text is compared.
	comparedBytes = 128 << 10
	// complaintBytes is how much of the start of a text is searched for a complaint.
	complaintBytes = 2 << 10
	// distinctBytes is the length from which a result is not found in other text by chance.
	distinctBytes = 32
)

// Relayed reports whether told, which an agent gave its model, passes a result
// on. The agent may reformat it, wrap it, or keep only a part. It does not pass
// it on if nothing of the result is left, or if it reports an error where there
// was none. ToldError says that the message is marked as an error.
func Relayed(s Served, told string, toldError bool) bool {
	served := exactjson.Text(s.Result)
	switch {
	case toldError:
		return s.Failed
	case told == served || isCutFrom(told, served):
		return true
	case s.Failed && complaint.MatchString(unescaped(opening(told))):
		return true // many agents have words of their own for any failure
	}
	// A client's validation error may go on to quote the whole result that it
	// refused, so what comes before the result decides.
	if before, _, found := strings.Cut(told, served); found && len(served) >= distinctBytes {
		return !s.complains(unescaped(opening(before)))
	}
	told = unescaped(told)
	words, signs := resultWords(told), signsOf(s)
	if first := signs.firstIn(words); first >= 0 {
		return !s.complains(opening(told[:words[first].at+len(words[first].text)]))
	}
	hasNoSigns := len(signs.all) == 0 && len(signs.members) == 0
	return !s.complains(opening(told)) && (signs.weaklyIn(words) || hasNoSigns && strings.TrimSpace(told) != "")
}

func opening(text string) string { return text[:min(len(text), complaintBytes)] }

// complains reports whether text, in lower case, speaks of a failure in words that are not the result's or the tool's own.
func (s Served) complains(text string) bool {
	text = noComplaint.ReplaceAllString(strings.ReplaceAll(text, strings.ToLower(s.Tool), ""), "")
	words := complaint.FindAllString(english.Diagnostics.Read(text).Asserted(), -1)
	if len(words) == 0 {
		return false
	}
	served := unescaped(exactjson.Text(s.Result))
	return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(served, word) })
}

var (
	complaint = regexp.MustCompile(`error|exception|traceback|fail|invalid|malformed|field required|timed out|timeout|unavailable|could not|unable to|connection (closed|lost|refused|reset)|` +
		`\[object object\]|object at 0x`) // how JavaScript and Python print what was not turned into text
	// noComplaint matches such a word where it names an empty field or a setting.
	noComplaint = regexp.MustCompile(`(error|exception|fail)\w*["']?\s*[:=]\s*(null|none|nil|false|0|\[\]|\{\}|""|'')|timeout\w*["']?\s*[:=]\s*\d`)
	escape      = regexp.MustCompile(`\\+(u[0-9a-fA-F]{4}|[nrt"'])`)
)

// isCutFrom reports whether told is the start of served, with at most a mark of the cut after it.
func isCutFrom(told, served string) bool {
	const least = 16
	same := display.CommonPrefix(told, served)
	rest := strings.TrimSpace(told[same:])
	return same >= least && (rest == "" || slices.ContainsFunc([]string{"...", "…", "[", "(", "<"}, func(mark string) bool { return strings.HasPrefix(rest, mark) }))
}

// unescaped returns text in lower case and without the escapes of JSON or of a language's strings.
func unescaped(text string) string {
	if len(text) > 2*comparedBytes {
		text = text[:comparedBytes] + " " + text[len(text)-comparedBytes:]
	}
	return strings.ToLower(escape.ReplaceAllStringFunc(text, func(escaped string) string {
		switch letter := strings.TrimLeft(escaped, `\`); letter[0] {
		case 'u':
			code, _ := strconv.ParseUint(letter[1:], 16, 16) // the pattern has checked it
			return string(rune(code))
		case '"', '\'':
			return letter
		}
		return " "
	}))
}
