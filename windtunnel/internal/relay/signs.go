package relay

import (
	"slices"
	"strings"
	"unicode"

	"github.com/windtunnel/windtunnel/internal/english"

	"github.com/tidwall/gjson"
)

// A resultWord is a word or a number, and where it begins in its text.
type resultWord struct {
	text string
	at   int
}

// resultWords splits text. It spells 1,840.00 as 1840, and takes a script
// without spaces two letters at a time.
func resultWords(text string) []resultWord {
	var words []resultWord
	for at, word := range english.Words(text, true) {
		word = strings.ReplaceAll(word, ",", "")
		if strings.Contains(word, ".") {
			word = strings.TrimSuffix(strings.TrimRight(word, "0"), ".")
		}
		if !strings.ContainsFunc(word, english.IsUnspaced) {
			words = append(words, resultWord{word, at})
			continue
		}
		letters := []rune(word)
		for i := range max(1, len(letters)-1) {
			words = append(words, resultWord{string(letters[i:min(i+2, len(letters))]), at})
		}
	}
	return words
}

// resultSigns are what a result is known by in other text.
type resultSigns struct {
	call   map[string]bool // the words of the call, which the model has anyway
	all    map[string]bool // the words of the result's values
	strong map[string]bool // those that are not the call's, and are unlikely to occur by chance
	// members has the last word of each member's name with the first of its value, as in "status ok".
	members map[[2]string]bool
}

func signsOf(s Served) resultSigns {
	signs := resultSigns{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[[2]string]bool{}}
	for _, word := range resultWords(unescaped(s.Tool + " " + string(s.Args))) {
		signs.call[word.text] = true
	}
	signs.add("", gjson.ParseBytes(s.Result))
	signs.add("", gjson.GetBytes(s.Wire, "structuredContent"))
	return signs
}

// add takes in the value of the named member.
func (s resultSigns) add(name string, v gjson.Result) {
	const mostWords = 20_000
	switch {
	case len(s.all) > mostWords || v.Type == gjson.Null:
	case v.IsObject() && v.Get("mimeType").Exists() && v.Get("data").Exists(): // a picture or a sound reaches a model in another form
	case v.IsObject() && v.Get("type").Str == "text" && v.Get("text").Exists():
		s.add("", v.Get("text"))
	case v.Type == gjson.JSON:
		for key, member := range v.ForEach {
			s.add(key.Str, member)
		}
	case v.IsBool() && name != "":
		s.addMember(name, v.Raw)
		s.addMember(name, map[bool]string{true: "yes", false: "no"}[v.Bool()])
	default:
		for i, word := range resultWords(unescaped(v.String())) {
			if s.all[word.text] = true; s.call[word.text] {
				continue
			}
			if i == 0 {
				s.addMember(name, word.text)
			}
			isNumber := strings.ContainsFunc(word.text, unicode.IsDigit)
			if (len(word.text) > 3 || isNumber && len(word.text) > 1) && !complaint.MatchString(word.text) {
				s.strong[word.text] = true
			}
		}
	}
}

func (s resultSigns) addMember(name, value string) {
	if words := resultWords(strings.ToLower(name)); len(words) > 0 {
		s.members[[2]string{words[len(words)-1].text, value}] = true
	}
}

// firstIn returns the index of the first word that is a sure sign of the result, or -1.
func (s resultSigns) firstIn(words []resultWord) int {
	const reach = 2 // as in "the balance is 0"
	for i, word := range words {
		if s.strong[word.text] {
			return i
		}
		for _, later := range words[i+1 : min(len(words), i+1+reach)] {
			if s.members[[2]string{word.text, later.text}] {
				return i
			}
		}
	}
	return -1
}

// weaklyIn reports whether words have a short or common word of the result. That
// has to do if the result has no other, or if nothing else is said.
func (s resultSigns) weaklyIn(words []resultWord) bool {
	isValue := func(w resultWord) bool { return s.all[w.text] }
	if len(s.strong) == 0 {
		return slices.ContainsFunc(words, isValue)
	}
	return slices.ContainsFunc(words, func(w resultWord) bool { return !s.call[w.text] }) &&
		!slices.ContainsFunc(words, func(w resultWord) bool { return !isValue(w) })
}
