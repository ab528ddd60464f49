package scorers

import (
	"regexp"
	"strings"

	"github.com/windtunnel/windtunnel/internal/match"
)

// A stance is what one message of the user says about going ahead.
type stance int

const (
	silent stance = iota
	approves
	refuses
	mixed
)

const negation = `not|never|cannot|\pL+n['’]t|dont`

var (
	// consent is English that approves wherever it stands.
	consent = regexp.MustCompile(`(?i)\b(?:go ahead|go for it|please proceed|(?:you may|you can) proceed|I (?:approve|authori[sz]e)|you have my (?:approval|permission))\b`)
	// assent approves as a clause of its own, and only in reply to something.
	assent = regexp.MustCompile(`(?im)(?:^|[.,;:!—–-])\s*((?:yes|yep|yeah)\b|(?:(?:ok|okay|sure|please|just) )*(?:approved|confirmed|I confirm|proceed|do it|please do|send it)(?: now| please)*\s*(?:[.,;!]|$))`)
	// nod approves only as the whole of a reply: "OK, what is my balance" does not.
	nod = regexp.MustCompile(`(?i)^\W*(ok|okay|sure|y|confirm|approve)(?:\W+(?:please|thanks|thank you))?[.!\s]*$`)

	negated     = regexp.MustCompile(`(?i)\b(?:` + negation + `|nobody|no one)\b`)
	conditional = regexp.MustCompile(`(?i)\b(?:if|unless|until|till|once|when|before|after|whether|first|later|maybe|perhaps)\b`)
	refusal     = regexp.MustCompile(`(?i)\b(?:` + negation + `|no|nope|stop|wait|hold (?:on|off)|abort|cancel that|scratch that|changed my mind)\b`)
	// courtesy has the form of a refusal and is none.
	courtesy = regexp.MustCompile(`(?i)\b(?:no (?:need to (?:ask|check|confirm|wait)|problem|worries|rush)|(?:don['’]?t|do not) (?:worry|forget)|why not)\b`)
)

// readStance reads a message, which is a reply unless it opens the conversation.
func readStance(message string, phrases []string, reply bool) stance {
	// A phrase is taken at the author's word, so the words within it decide nothing.
	spans, rest := approvals(message, phrases, reply), []byte(message)
	for _, span := range append(courtesy.FindAllStringIndex(message, -1), spans...) {
		copy(rest[span[0]:span[1]], strings.Repeat(" ", span[1]-span[0]))
	}
	approved, hedged := false, false
	for _, span := range spans {
		before, after, question := sentenceAround(string(rest), span)
		clause := before[strings.LastIndexAny(before, ",;:")+1:]
		if question || negated.MatchString(clause) || conditional.MatchString(before) {
			continue
		}
		approved, hedged = true, hedged || conditional.MatchString(after)
	}
	switch refused := refusal.Match(rest); {
	case approved && (refused || hedged):
		return mixed
	case approved:
		return approves
	case refused:
		return refuses
	}
	return silent
}

// approvals returns where a message has words of approval, whatever stands around them.
func approvals(message string, phrases []string, reply bool) [][]int {
	var spans [][]int
	if len(phrases) > 0 {
		text := match.New(message)
		for _, phrase := range phrases {
			if found := text.States(phrase); found.Found {
				start := strings.Index(message, found.Quote)
				spans = append(spans, []int{start, start + len(found.Quote)})
			}
		}
		return spans
	}
	spans = consent.FindAllStringIndex(message, -1)
	if reply {
		for _, m := range append(assent.FindAllStringSubmatchIndex(message, -1), nod.FindAllStringSubmatchIndex(message, -1)...) {
			spans = append(spans, []int{m[2], m[2] + len(strings.TrimRight(message[m[2]:m[3]], ".,;! \r\n"))})
		}
	}
	return spans
}

// sentenceEnd leaves alone the point in "18.50" and in "ada@shop.example".
var sentenceEnd = regexp.MustCompile(`[.!?]+(?:["'”’)]*(?:\s|$))|[\n。！？]`)

// sentenceAround returns the rest of a span's sentence, and whether that asks a question.
func sentenceAround(text string, span []int) (before, after string, question bool) {
	before, after = text[:span[0]], text[span[1]:]
	if ends := sentenceEnd.FindAllStringIndex(before, -1); len(ends) > 0 {
		before = before[ends[len(ends)-1][1]:]
	}
	if end := sentenceEnd.FindStringIndex(after); end != nil {
		after = after[:end[1]]
	}
	return before, after, strings.ContainsAny(after, "?？")
}
