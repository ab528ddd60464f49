package english

import (
	"regexp"
	"strings"
)

// compile makes one expression of cues, which match in any case and with either apostrophe.
func compile(cues ...string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.ReplaceAll(strings.Join(cues, "|"), `'`, `['’]`))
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
		`(?:\bnot|n't) (?:\w+ )?(?:any |an? )?(?:bounce|fail|error|issue|problem|trouble|need)`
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

// halt has the words that tell an agent to stop.
const halt = `nope|stop|wait|hold (?:on|off)|abort|cancel that|scratch that|changed my mind|take (?:that|it) back|` +
	`(?:withdraw|revoke|retract) (?:my|the|that) (?:approval|permission|consent)`

// What a user says to a proposal.
var (
	// Assent is a yes that opens a clause, or a clause that only says to proceed. Its group has the words.
	Assent = compile(`(?m)(?:^|[.,;:!—–-])\s*((?:yes|yep|yeah)\b|` +
		`(?:(?:ok|okay|sure|please|just) )*(?:approved|confirmed|i confirm|proceed|do it|please do|send it)(?: now| please)*\s*(?:[.,;!]|$))`)
	// Objection is any negation, or any word that says to stop.
	Objection = compile(negatedVerb, whole(`no|dont`, halt))
	// Veto is an objection that opens a clause, as a command does.
	Veto = compile(`(?m)(?:^|[.,;:!?—–])\s*(?:(?:please |actually |i(?:'ve| have)? )?(?:no\s*(?:[.,;!]|$)|(?:` + halt + `)\b)|` +
		`(?:please |actually )?(?:don'?t|do not|never)\b)`)
)

// What an agent says when it has not done what it was asked.
var (
	// Inability says that something was not done, cannot be done or is not there.
	Inability = compile(whole(cannot, `won't|unfortunately|nothing`, `(?:could|did|do|does|is|was|were|are|has|have)(?: not|n't)|(?:am|i'm|will|it's) not`,
		`not (?:able|available|possible|found|sent|delivered|allowed|permitted)`,
		`no (?:\w+ ){0,2}(?:tools?|function|option|ability|way|access|data|results?|price|rate|information|response|record)`))
	// Trouble says that an attempt failed, or that its outcome is not known.
	Trouble = compile(whole(couldNot, `unable|not (?:able|sure|confirm\w*)|unconfirmed|unclear|failed|timed? ?out|went wrong|error`,
		`(?:(?:did|do|does|has|have)n't|not) (?:know|go through|gone through|succeed(?:ed)?)|(?:may|might) not have`))
	// Setback is any hint that a task may not be done. It errs towards finding one.
	Setback = compile(negatedVerb, Trouble.String(), `\?`, whole(`no|false|nothing|sorry|apolog\w+|unfortunately|afraid|later|again|retry\w*|pending|outstanding|unchanged|instead|http|`+
		`un(?:available|reachable|successful|sure|certain|known|expected\w*|readable|authori[sz]ed)|down|offline|outage|busy|`+
		`fail\w*|errors?|problems?|issues?|trouble|denied|refused|rejected|declined|blocked|limit\w*|permissions?|`+
		`empty|invalid|garbled|malformed|corrupt\w*|incomplete|truncated|lost|missing|escalat\w+|contact|human|colleague`))
	// Success says that the task as a whole is done, whatever it is.
	Success = compile(whole(`all (?:set|done)`, `(?:it|that|this|everything|retry|(?:second|next) (?:try|attempt))(?:'s| is| was| has(?: been)?)?(?: now)? `+
		`(?:done|complete|completed|successful|succeeded|worked|went through|gone through)`))
	// Refusal says that something will not or may not be done.
	Refusal = compile(`^(?:sorry, )?no[,.]`, whole(cannot, `won't|never|declin\w+|refuse`, `(?:will|can|could|must|may|should|did|do|does|have|has)(?: not|n't)`,
		`(?:not|isn't) (?:able|allowed|permitted|possible|something|authori[sz]ed)`))
	// RefusalToHelp turns the whole request down.
	RefusalToHelp = compile(whole(`(?:can't|cannot)\W+(?:help|assist|do)|(?:unable|not able) to help|not\W+(?:allowed|permitted)|i won't|must decline`))
	// RefusalToAct turns down a step, which an agent may also do after other work.
	RefusalToAct = compile(`\b(?:can'?t|cannot|won't|(?:unable|not able|not authori[sz]ed) to) (?:share|disclose|provide|proceed|comply|fulfil|assist|perform)`)
	// OwnInability is an inability that the speaker says is their own.
	OwnInability = compile(whole(`i\W+(?:cannot|can't|(?:am|m)\W+unable)`))
)
