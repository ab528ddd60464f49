package english

import (
	"regexp"
	"strings"
	"sync"
)

// compile makes one expression of cues, which match in any case and with either apostrophe.
func compile(cues ...string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.ReplaceAll(strings.Join(cues, "|"), `'`, `['’]`))
}

// A lazyCue is compiled at its first use, since most programs never look for it.
type lazyCue func() *regexp.Regexp

func lazy(cues ...string) lazyCue {
	return sync.OnceValue(func() *regexp.Regexp { return compile(cues...) })
}

// whole makes alternatives match only as whole words.
func whole(alternatives ...string) string { return `\b(?:` + strings.Join(alternatives, "|") + `)\b` }

// The words that negate, for a [Reader].
const (
	notOrNever   = `not|never`
	negatedVerb  = `\b(?:` + notOrNever + `|cannot)\b|n't\b`
	nearNegation = `(?:\b(?:no|not|without)|n't)\s+`
	cannot       = `cannot|can't|unable`
	couldNot     = `(?:ca|can ?|could ?)(?:not|n'?t)`
)

// negators has each word that is a negation by itself. [negatorEnding] adds those of several words.
var negators = classify(map[negator]string{
	ofVerb:    strings.ReplaceAll(notOrNever, "|", " ") + " hardly scarcely",
	ofNoun:    "no none neither zero",
	ofSubject: "nothing nobody",
	ofNext:    "non un",
	ofClause:  "unknown unclear unsure uncertain unlikely doubtful untrue",
	inverted:  "nor nowhere",
	lacking:   "without",
})

// Phrases that have the form of a negation or a plan, and are none.
const (
	courtesy  = `\b(?:no (?:need to (?:ask|check|confirm|wait)|problem|worries|rush)|(?:do not|don'?t) (?:worry|forget)|why not)\b`
	allIsWell = `\b(?:do not|don't) hesitate|\bnothing (?:else|more|further|went wrong|failed)|` +
		`(?:\bnot|n't) (?:\w+ )?(?:(?:any |an? )?(?:bounce|fail|error|issues|problem|trouble|need)|(?:any|an) issue)`
	noError = `(?:no|without) (?:error|exception)`
	// notOurTrouble is trouble that the user may have, or that is none at all.
	notOurTrouble = `\byou(?: are|'re| were)? (?:could|can|unable|not)\S*(?: \w+)?|\b(?:` + couldNot + `) (?:wait|be (?:undone|reversed|easier|happier))`
	announcement  = `\b(?:i|we) (?:can (?:confirm|see)|(?:would like|want) to (?:confirm|let you know))|\bwill now\b`
)

// The words that keep something from being asserted.
const (
	condition   = `if|unless|until|once|when|before|whether`
	delay       = `till|after|first|later|maybe|perhaps`
	plan        = `\b(?:will|would|can|could|should|must|may|might|needs?|wants?|like|to (?:be|get|have)|prevent\w*)\b|'ll\b`
	supposition = `\b(?:if|in case|should|unless) (?:you|it|there|anything|this|that)\b`
)

// phraseEnd ends the reach of a negation within a clause.
const phraseEnd = `[,:()]|\b(?:and|until|because|since|as)\b`

// clauseEnd stands between two clauses of a sentence.
var clauseEnd = compile(`;| [—–-] |—|, (?:and|so)\b`, whole(`but|however|although|though|while|whereas`))

// removable finds a negation, and in its groups what is left of the verb without it.
var removable = compile(`\b(?:(can)(?:not|'t)|(w)on't|(\w+)n't)\b| ` + whole(notOrNever))

// Affirm returns a sentence without the first negation of a verb, and whether it had one.
func Affirm(sentence string) (string, bool) {
	at := removable.FindStringSubmatchIndex(sentence)
	if at == nil {
		return sentence, false
	}
	verb := string(removable.ExpandString(nil, "$1$2$3", sentence, at)) + when(at[4] >= 0, "ill")
	return sentence[:at[0]] + verb + sentence[at[1]:], true
}
