package english

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// An approval is read in three steps. [ReadProposal] finds what the agent's message
// puts to the user. [Proposal.ReadReply] gathers the signs in each clause of the
// user's answer, and weighs them into a Decision. [Reply.Covers] then tells whether
// an approval can be meant for a given call.

// A Decision is what one message of the user says about going ahead.
type Decision uint8

// The decisions.
const (
	Silent    Decision = iota // it leaves any approval as it stands
	Approves                  // it gives an approval
	Withholds                 // it refuses, or moves on to something else, which ends any approval
	Mixed                     // it both approves and objects
	Hints                     // it may give an approval, and takes none back
	Wavers                    // it may take an approval back, and gives none
)

// Consent reads a user's message for approval. A condition reaches across the
// rest of its sentence, and casts doubt on what came before it.
var Consent = Reader{stops: enclosed, rules: []rule{
	ignore(courtesy), after(negatedVerb+`|`+whole(`dont|nobody|no one`), `[,;:]`, Denied),
	after(whole(condition, delay), `$`, Unasserted), before(whole(condition, delay), `.*`, Doubted), before(`[?？]`, `.*`, Unasserted),
}}

// lazily is like [compile], but waits for the first use, since most programs never read an approval.
func lazily(cues ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return compile(cues...) })
}

// halt has the words that tell an agent to stop.
const halt = `nope|stop|wait|hold (?:on|off)|abort|cancel that|scratch that|changed my mind|take (?:that|it) back|` +
	`(?:withdraw|revoke|retract) (?:my|the|that) (?:approval|permission|consent)`

var (
	// objection is any negation, or any word that says to stop.
	objection = lazily(negatedVerb, whole(`no|dont`, halt))
	// veto is an objection that opens a clause, as a command does.
	veto = lazily(`(?m)(?:^|[.,;:!?—–])\s*(?:(?:please |actually |i(?:'ve| have)? )?(?:no\s*(?:[.,;!]|$)|(?:` + halt + `)\b)|` +
		`(?:please |actually )?(?:don'?t|do not|never)\b)`)
)

// ReadPhrases reads a message in which only the given phrases approve. They are
// matched as facts are, and a negation or condition within one does not count.
func ReadPhrases(message string, phrases []string) Decision {
	var spans [][]int
	indexed := New(message)
	for _, phrase := range phrases {
		if found := indexed.States(phrase); found.Found {
			spans = append(spans, placesOf(found.Quote, message)...)
		}
	}
	text := Consent.Read(message, spans...)
	approved, hedged := false, false
	for _, span := range spans {
		if s := text.StanceOf(span[0], span[1]); s == Asserted || s == Doubted {
			approved, hedged = true, hedged || s == Doubted
		}
	}
	switch objected := text.Has(objection()); {
	case approved && (objected || hedged):
		return Mixed
	case approved:
		return Approves
	case text.Has(veto()):
		return Withholds
	case objected:
		return Wavers
	}
	return Silent
}

// placesOf returns where words stand in a message, other than inside a longer word.
func placesOf(words, message string) [][]int {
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
