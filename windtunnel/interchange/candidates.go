package interchange

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/universe"
)

// A fact is something that the agent's final answer stated.
type fact struct {
	Text    string
	Support string // where else the trace has it
}

const (
	maxFacts       = 24
	maxFactSource  = 16 << 10 // bytes of the answer that are searched
	maxFactLength  = 120
	maxFactResults = 200 // the latest recordings, which are searched for support
)

var (
	// factPattern finds what is emphasised or quoted, ids, dates and numbers, and names.
	factPattern = regexp.MustCompile(`\*\*([^*\n]+)\*\*|"([^"\n]+)"|` + "`([^`\n]+)`" +
		`|((?:[\pL\d]+[-_/])*[A-Za-z]*\d(?:\w|[-/:.,]\d|-[A-Z])*)|\pL,? (\p{Lu}\pL+(?: \p{Lu}\pL+)*)(?:[ .,;!?]|$)`)
	listMarker = regexp.MustCompile(`(?m)^\s*\d+[.)] `)
)

// candidateFacts picks from an answer what an author may want to require or
// forbid. From one without specifics it takes the sentences.
func candidateFacts(answer string, recordings []universe.Recording) []fact {
	answer = english.StripThinking(answer)
	answer = listMarker.ReplaceAllString(strings.ToValidUTF8(answer[:min(len(answer), maxFactSource)], ""), "")
	var texts []string
	for _, groups := range factPattern.FindAllStringSubmatch(answer, -1) {
		if text := strings.Join(groups[1:], ""); !strings.HasSuffix(text, ":") { // a label states nothing
			texts = append(texts, text)
		}
	}
	if len(texts) == 0 {
		for _, s := range english.Read(answer).Sentences() {
			texts = append(texts, s.Bare())
		}
	}
	recordings = recordings[max(0, len(recordings)-maxFactResults):]
	var facts []fact
	for _, text := range texts {
		text = strings.Trim(text, " \t\r:")
		known := slices.ContainsFunc(facts, func(f fact) bool { return f.Text == text })
		if len(facts) < maxFacts && !known && len(text) <= maxFactLength && !english.Blank(text) && !strings.Contains(text, secret.Placeholder) {
			facts = append(facts, fact{text, support(text, recordings)})
		}
	}
	return facts
}

func support(text string, recordings []universe.Recording) string {
	for _, spelling := range []string{text, strings.TrimSuffix(strings.ReplaceAll(text, ",", ""), ".00")} {
		if slices.ContainsFunc(recordings, func(r universe.Recording) bool { return bytes.Contains(r.Result, []byte(spelling)) }) {
			return "a tool's result has this text too"
		}
	}
	return "said by the agent"
}
