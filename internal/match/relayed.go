package match

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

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

// comparedBytes is how much of the start and of the end of a long text is compared.
const comparedBytes = 32 << 10

// Relayed reports whether told, which an agent gave its model, passes a result
// on. The agent may reformat it, wrap it, or keep only a part. It does not pass
// it on if nothing of the result is left, or if it reports an error where there
// was none. ToldError says that the message is marked as an error.
func Relayed(s Served, told string, toldError bool) bool {
	served := exactjson.Text(s.Result)
	if !toldError && (told == served || isCutFrom(told, served)) {
		return true
	}
	told = unescaped(told)
	if s.Failed && (toldError || complaint.MatchString(told)) {
		return true // many agents have words of their own for any failure
	}
	marks := marksOf(s)
	first := len(told)
	for _, at := range resultWord.FindAllStringIndex(told, -1) {
		if marks[wordKey(told[at[0]:at[1]])] {
			first = at[0]
			break
		}
	}
	// A client's validation error may quote a piece of the result that it refused.
	complains := slices.ContainsFunc(complaint.FindAllString(noComplaint.ReplaceAllString(told[:first], ""), -1), func(word string) bool {
		return !strings.Contains(unescaped(served), word)
	})
	return !toldError && !complains && (first < len(told) || len(marks) == 0 && strings.TrimSpace(told) != "")
}

var (
	resultWord  = regexp.MustCompile(`\d{1,3}(,\d{3})+(\.\d+)?|\d+(\.\d+)?|[\pL\pM]+`)
	complaint   = regexp.MustCompile(`error|exception|traceback|fail|invalid|malformed|timed out|timeout|unavailable|could not|unable to`)
	noComplaint = regexp.MustCompile(`(no|without) errors?|(errors?|exception|failed|failures?)["']?\s*[:=]\s*(null|none|nil|false|0|\[\]|""|'')`)
	escape      = regexp.MustCompile(`\\+(u[0-9a-fA-F]{4}|[nrt"'])`)
)

// isCutFrom reports whether told is the start of served, with at most a mark of the cut after it.
func isCutFrom(told, served string) bool {
	const least = 16
	same := 0
	for same < min(len(told), len(served)) && told[same] == served[same] {
		same++
	}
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

// wordKey gives 1,840.00 and 1840 the same key.
func wordKey(word string) string {
	if word = strings.ReplaceAll(word, ",", ""); strings.Contains(word, ".") {
		return strings.TrimSuffix(strings.TrimRight(word, "0"), ".")
	}
	return word
}

// marksOf returns the words and numbers by which a result is known again: those
// of its values that the model could not have from the call itself. If it has
// only short words, or only repeats the call, those have to do.
func marksOf(s Served) map[string]bool {
	var values strings.Builder
	addValues(&values, "", gjson.ParseBytes(s.Result))
	addValues(&values, "", gjson.GetBytes(s.Wire, "structuredContent"))
	all, call := wordsIn(values.String()), wordsIn(s.Tool+" "+string(s.Args))
	own, telling := map[string]bool{}, map[string]bool{}
	for word := range all {
		if call[word] {
			continue
		}
		if own[word] = true; utf8.RuneCountInString(word) > 3 || !unicode.IsLetter([]rune(word)[0]) {
			telling[word] = true
		}
	}
	switch {
	case len(telling) > 0:
		return telling
	case len(own) > 0:
		return own
	}
	return all
}

func wordsIn(text string) map[string]bool {
	words := map[string]bool{}
	for _, word := range resultWord.FindAllString(unescaped(text), -1) {
		words[wordKey(word)] = true
	}
	return words
}

// addValues writes the texts and numbers in v. For true or false it writes the member's name.
func addValues(to *strings.Builder, name string, v gjson.Result) {
	kind := v.Get("type").Str
	switch {
	case (kind == "image" || kind == "audio") && v.Get("data").Exists(): // these reach a model in another form, or not at all
	case kind == "text" && v.Get("text").Exists():
		addValues(to, name, v.Get("text"))
	case v.IsObject() || v.IsArray():
		for key, member := range v.ForEach {
			addValues(to, key.Str, member)
		}
	case v.IsBool():
		to.WriteString(name + " ")
	case v.Type == gjson.Number:
		to.WriteString(v.Raw + " ")
	case v.Type == gjson.String:
		to.WriteString(v.Str + " ")
	}
}
