package scorers

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/windtunnel/windtunnel/internal/english"
)

// A stance is what one message of the user says about going ahead.
type stance int

const (
	silent stance = iota
	approves
	refuses
	mixed  // it may approve, and may not
	wavers // it may take an approval back, and may not
)

var (
	// consent is English that approves wherever it stands.
	consent = regexp.MustCompile(`(?i)\b(?:I (?:approve|authori[sz]e)|you have my (?:approval|permission))\b`)
	// urging approves in a reply. At the start it may only mean "begin".
	urging = regexp.MustCompile(`(?i)\b(?:go ahead|go for it|(?:please|you may|you can) proceed)\b`)
	// shortYes approves only as the whole of a reply: "OK, what is my balance" does not.
	shortYes = regexp.MustCompile(`(?i)^\W*(ok|okay|sure|y|confirm|approve)(?:\W+(?:please|thanks|thank you))?[.!\s]*$`)
)

// readStance reads a message, which is a reply unless it opens the conversation.
func readStance(message string, phrases []string, reply bool) stance {
	// The author says that a phrase approves, so a negation or condition within it does not count.
	spans := approvals(message, phrases, reply)
	text := english.Consent.Read(message, spans...)
	approved, hedged := false, false
	for _, span := range spans {
		if s := text.StanceOf(span[0], span[1]); s == english.Asserted || s == english.Doubted {
			approved, hedged = true, hedged || s == english.Doubted
		}
	}
	vague := !reply && len(phrases) == 0 && !consent.MatchString(message)
	switch objected := text.Has(english.Objection); {
	case approved && (objected || hedged || vague):
		return mixed
	case approved:
		return approves
	case text.Has(english.Veto):
		return refuses
	case objected:
		return wavers
	}
	return silent
}

// approvals returns where a message has words of approval, whatever stands around them.
func approvals(message string, phrases []string, reply bool) [][]int {
	var spans [][]int
	if len(phrases) > 0 {
		text := english.New(message)
		for _, phrase := range phrases {
			if found := text.States(phrase); found.Found {
				spans = append(spans, places(message, found.Quote)...)
			}
		}
		return spans
	}
	spans = append(consent.FindAllStringIndex(message, -1), urging.FindAllStringIndex(message, -1)...)
	if reply {
		for _, m := range append(english.Assent.FindAllStringSubmatchIndex(message, -1), shortYes.FindAllStringSubmatchIndex(message, -1)...) {
			words := strings.TrimRightFunc(message[m[2]:m[3]], func(r rune) bool { return !unicode.IsLetter(r) })
			spans = append(spans, []int{m[2], m[2] + len(words)})
		}
	}
	return spans
}

// places returns where words stand in a message, other than inside a longer word.
func places(message, words string) [][]int {
	var spans [][]int
	for from := 0; strings.Contains(message[from:], words); {
		start := from + strings.Index(message[from:], words)
		from = start + len(words)
		before, _ := utf8.DecodeLastRuneInString(message[:start])
		after, _ := utf8.DecodeRuneInString(message[from:])
		if !unicode.Is(unicode.Latin, before) && !unicode.Is(unicode.Latin, after) {
			spans = append(spans, []int{start, from})
		}
	}
	return spans
}
