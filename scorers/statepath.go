package scorers

import (
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// lookUp follows a path. Go encodes an empty slice as null, so null has the length 0.
func lookUp(state json.RawMessage, path string) gjson.Result {
	if path == "" {
		return gjson.ParseBytes(state)
	}
	v := gjson.GetBytes(state, path)
	if list, ok := strings.CutSuffix("."+path, ".#"); ok && !v.Exists() && lookUp(state, strings.TrimPrefix(list, ".")).Raw == "null" {
		return gjson.Parse("0")
	}
	return v
}

var (
	quotedValue = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	singleQuote = regexp.MustCompile(`#\(.*[=<>%]\s*'`)
	jsonPath    = regexp.MustCompile(`^\$\.|\w\[(?:\d+|\*)\]`)
	// pathName finds a name in a path, in its group. It passes over a query's value and a modifier.
	pathName = regexp.MustCompile(quotedValue.String() + `|[=<>%]~?\s*[\w-]+|@\w+|((?:[\pL\pN_-]|\\.)+)`)
	pathStep = regexp.MustCompile(`(?:[^.|\\]|\\.)+`)
)

// checkSyntax refuses what gjson does not know in a path, since it would silently select nothing.
func checkSyntax(path string) error {
	switch bare := quotedValue.ReplaceAllString(path, `""`); {
	case jsonPath.MatchString(bare):
		return errors.New("a path is written refunds.0.amount, and not $.refunds[0].amount")
	case singleQuote.MatchString(bare):
		return errors.New("a string in a query needs double quotes")
	case strings.Contains(bare, "&&") || strings.Contains(bare, "||"):
		return errors.New("a query has one condition; chain two, as in #(a>1)#|#(a<9)#")
	}
	return nil
}

// checkPath is [checkMembers] for a path: for the step at which it leaves the
// state, or for the names that it looks for in the items of a list.
func checkPath(state json.RawMessage, path string) error {
	plain, inItems, _ := strings.Cut(path, "#")
	names := namesIn(inItems)
	if len(names) == 0 && lookUp(state, path).Exists() {
		return nil
	}
	at := gjson.ParseBytes(state)
	for _, step := range pathStep.FindAllString(plain, -1) {
		next := at.Get(step)
		if !next.Exists() {
			return checkMembers([]string{strings.ReplaceAll(step, `\`, "")}, slices.Sorted(maps.Keys(at.Map())))
		}
		at = next
	}
	return checkMembers(names, membersOf(at))
}

func namesIn(path string) (names []string) {
	for _, m := range pathName.FindAllStringSubmatch(path, -1) {
		if m[1] != "" {
			names = append(names, strings.ReplaceAll(m[1], `\`, ""))
		}
	}
	return names
}
