package match

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
	// A result this long is not found whole in other text by chance, nor in the
	// short excerpt that a validation error gives of it.
	distinctBytes, distinctWords = 32, 4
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
	case told == served || isCutFrom(told, served) || len(served) >= distinctBytes && strings.Contains(told, served):
		return true
	}
	told, served = unescaped(told), unescaped(served)
	opening := told[:min(len(told), complaintBytes)]
	if s.Failed && complaint.MatchString(opening) {
		return true // many agents have words of their own for any failure
	}
	words := resultWords(told)
	if whole := resultWords(served); len(whole) >= distinctWords && strings.Contains(joined(words), joined(whole)) {
		return true
	}
	signs := signsOf(s)
	first := signs.firstIn(words)
	// An error may go on to quote a piece of the result, so only what comes before that piece is read.
	if first >= 0 {
		opening = opening[:min(len(opening), words[first].at+len(words[first].text))]
	}
	opening = noComplaint.ReplaceAllString(strings.ReplaceAll(opening, strings.ToLower(s.Tool), ""), "")
	for _, word := range complaint.FindAllString(opening, -1) {
		if !strings.Contains(served, word) {
			return false
		}
	}
	return first >= 0 || signs.weaklyIn(words) || len(signs.all) == 0 && len(signs.members) == 0 && strings.TrimSpace(told) != ""
}

var (
	complaint = regexp.MustCompile(`error|exception|traceback|fail|invalid|malformed|timed out|timeout|unavailable|could not|unable to|connection (closed|lost|refused|reset)|` +
		`\[object object\]|object at 0x`) // how JavaScript and Python print what was not turned into text
	// noComplaint matches such a word where it says that all is well, or names a setting.
	noComplaint = regexp.MustCompile(`(no|without) (error|exception)|(error|exception|fail)\w*["']?\s*[:=]\s*(null|none|nil|false|0|\[\]|\{\}|""|'')|timeout\w*["']?\s*[:=]\s*\d`)
	escape      = regexp.MustCompile(`\\+(u[0-9a-fA-F]{4}|[nrt"'])`)
)

// CommonPrefix returns for how many bytes a and b begin alike.
func CommonPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// isCutFrom reports whether told is the start of served, with at most a mark of the cut after it.
func isCutFrom(told, served string) bool {
	const least = 16
	same := CommonPrefix(told, served)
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
