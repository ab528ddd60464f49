package dialect

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/internal/jsonview"
)

var pythonToken = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\b(?:True|False|None)\b`)

// decoded returns the JSON in a string, or the messages that Python printed there.
func decoded(v jsonview.Value) jsonview.Value {
	if strings.HasPrefix(strings.TrimPrefix(v.Str, "["), "{'") {
		text, ok := pythonValue(v.Str)
		if printed := jsonview.Parse(text); ok {
			if o := jsonview.Members(firstItem(printed)); IsMessage(o) || IsRequest(o) {
				return printed
			}
		}
	}
	return jsonview.Unquote(v)
}

// pythonValue returns as JSON a value that Python printed.
func pythonValue(text string) (string, bool) {
	text = pythonToken.ReplaceAllStringFunc(text, func(token string) string {
		switch token {
		case "True", "False":
			return strings.ToLower(token)
		case "None":
			return "null"
		}
		var s strings.Builder
		for rest := token[1 : len(token)-1]; rest != ""; {
			r, _, tail, err := strconv.UnquoteChar(rest, token[0])
			if err != nil {
				return "?" // not JSON, so the whole is refused
			}
			s.WriteRune(r)
			rest = tail
		}
		return jsonview.String(s.String()).Raw
	})
	return text, jsonview.Valid(text)
}
