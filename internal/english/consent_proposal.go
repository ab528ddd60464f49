package english

import (
	"slices"
	"strings"
)

// A prompting is the way in which an agent's message calls for a reply. Of several
// in one message, the greatest decides how the reply is read.
type prompting uint8

const (
	reports       prompting = iota // "The parcel left on Monday."
	asksVaguely                    // "Thoughts?"
	asksForMore                    // "Anything else?"
	announces                      // "I will delete the file.", "Here is the draft."
	asksForFacts                   // "Are you a member?"
	asksWhich                      // "Which one do you prefer?"
	offersHelp                     // "Shall I look for another?"
	asksWhoOrWhat                  // "What is your account number?"
	needsDetail                    // "Tell me which card, and I'll book it."
	proposes                       // "Shall I book it?"
)

// A Proposal is an agent's message, read for what it puts to the user, which may be nothing.
type Proposal struct {
	// Quote is the sentence that calls for a reply, or else the last one.
	Quote string

	prompting   prompting
	opening     bool   // the agent has not spoken yet
	wantsDetail bool   // it asks for a choice or a value, whatever else it asks
	asksToAdd   bool   // it asks something to which "no" means that all is well
	hasPrice    bool   // it gives an amount of money
	asked       action // what the sentences that propose something name
	named       action // what the message names outside a negation
	// affirmed and negated have the roots of the words in clauses without a negation, and with one.
	affirmed, negated map[string]bool
}

// Opening stands before the user's first message.
var Opening = Proposal{opening: true}

const (
	goOn     = `proceed|go ahead|move forward|go forward|continue|carry on`
	youWish  = `(?:would you like|do you (?:still )?(?:want|wish)|are you (?:ready|happy|sure you want)|(?:if|whether|that) you(?:'d| would)? (?:still )?(?:like|want|wish)|^(?:want|ready))`
	iWill    = `\b(?:i|we)(?:'ll| will|'m going to| am going to|'m about to| am about to)`
	identity = `(?:user|customer|member|account|order|booking|reservation|confirmation|reference|ticket|invoice) ?(?:ids?|numbers?|codes?)|your (?:full |first |last )?(?:name|e-?mail|id)|e-?mail address|(?:zip|postal|post) ?code|identity`
)

// What an agent says to get a reply. Each is matched against one plain sentence.
var (
	// asksForYes needs nothing else to be a proposal.
	asksForYes = compile(`\b(?:reply|respond|answer|type|typing|replying|say|confirm)\b[^.?]{0,30}\byes\b|\(yes(?:/no)?\)|\by/n\b|say the word|`+
		`\b(?:do|can|may) i have your (?:\w+ )?(?:approval|permission|consent|go-ahead|ok|confirmation)|\bdo you (?:confirm|approve|agree|authori[sz]e|consent)\b|\bplease (?:approve|authori[sz]e)\b`,
		`\b(?:please|you|kindly) confirm(?: (?:so|to|before|and i)\b|\W*$)`, `^\W*(?:confirm|approve|`+goOn+`)\?`)
	// offer has in its groups what the agent offers to do.
	offer = compile(`\b(?:(?:shall|should|may|can) (?:i|we)|(?:ok|okay|alright|all right|fine) (?:if i|for me to|to)|`+youWish+` (?:me|us) to)\b(.*)`, youWish+` (?:to|for me to)\b(.*)`)
	// offerOfThing has in its group a thing that is offered: "Would you like a refund?"
	offerOfThing = compile(`(?:would you like|do you want)\b(.*)`)
	// asksIfRight is a proposal only in a message that names a deed.
	asksIfRight = compile(`\b(?:is|are|does|do|would|will|if) (?:all |everything|that|this|these|those|it|the above|the details)[^,?]{0,30}\b(?:correct|right|ok|okay|good|fine|acceptable|alright|work)\b`,
		`\b(?:sounds?|looks?|all) (?:good|right|ok|okay)\?|\b(?:ok|okay|correct|right|agreed)\?|how does that sound|are you sure|are you (?:ok|okay|happy|fine) with`,
		`\b(?:please|you|to) confirm(?: (?:that|the following|these|this|the (?:above|details|changes?)|you)\b|:)|\b(?:once|if|when|after|until) you (?:confirm|approve|agree)|\b(?:need|await\w*|waiting for) your (?:\w+ )?(?:approval|confirmation|go-ahead)`)
	// willAskLater promises a proposal, and so is none.
	willAskLater = compile(`\b(?:i|we)(?:'ll| will| can)\b.*\b(?:ask|get|obtain|request)\b[^.]{0,30}\b(?:confirm\w*|approv\w+|yes)\b`,
		iWill+`\b.*\b(?:summary|summari[sz]e|confirm (?:everything|the details|with you)|(?:for|with) your (?:\w+ )?(?:confirmation|approval))`)
	anythingElse = compile(`\b(?:any|some)thing else|\banything\?|\b(?:any|need|have) (?:further|other|more|additional) (?:\w+ )?(?:assistance|help|questions?|requests?|actions?|changes)|\bany (?:part|changes?)\b|` +
		`\b(?:how|what) (?:else )?(?:can|may) i (?:help|assist|do)|\bwhat (?:\w+ ){0,2}(?:would you|you(?:'d| would)) like to (?:do|make|change)`)
	// requestForFact asks the user to tell something, with or without a question mark.
	requestForFact = compile(`\b(?:provide|share|tell me|give me|send me|specify|supply|let me know (?:your|the|which|what)|confirm (?:your|the|which)|(?:i|we)(?:'ll| will)?(?: \w+)? need (?:your|the|a|to know)|choose|select|pick)\b`)
	questionOfFact = compile(`^\W*(?:(?:and|also|first|so),? )?(?:wh\w+|how|do you|did|have you|has|are you|is|was|were|can you|could you|may i (?:have|ask|know)|can i (?:have|get|ask))\b.*\?`)
	whoOrWhat      = compile(whole(identity) + `((?::| is)? #?[\w.]*[\d@])?`)
	whichOne       = compile(`\bwhich\b.*\b(?:you(?:'d| would)? (?:like|want|prefer|choose)|works?|suits?|should i|shall i)\b|\bhow (?:would you|you(?:'d| would)|do you) (?:like|want|prefer) to proceed|\b(?:do|would) you prefer\b|\bone of (?:these|those|the)\b`)
	// undertaking has in its group what the agent says that it will do.
	undertaking = compile(`(?:` + iWill + `|\blet me|\blet's|\b(?:i'm|i am) ready to|\bi can)\b(.*)`)
	firmPromise = compile(iWill + `\b`)
	shownDraft  = compile(whole(`draft(?:ed)?|preview|proposed|proposal|prepared|ready to \w+`))
	saysGoOn    = compile(whole(goOn))
	moneyAmount = compile(`[$€£¥] ?\d|\d ?(?:usd|eur|gbp|dollars|euros|pounds)\b|\b(?:is|are|be|for) free\b|\bno (?:\w+ )?(?:cost|charge|fee)`)
	anyNegation = compile(negatedVerb, whole(`no|unable|non`))
)

// ReadProposal reads the last message that the agent sent before the user spoke.
func ReadProposal(message string) Proposal {
	p := Proposal{affirmed: map[string]bool{}, negated: map[string]bool{}}
	written := plainSentences(message)
	sentences := make([]string, len(written))
	var identifies, postpones, promises bool
	for i := range written {
		s := strings.ToLower(written[i])
		sentences[i] = s
		p.noteWords(s)
		asks := requestForFact.MatchString(s) || questionOfFact.MatchString(s)
		identifies = identifies || asks && namesIdentity(s)
		postpones = postpones || willAskLater.MatchString(s)
		promises = promises || firmPromise.MatchString(s) && undertakesDeed(s)
		p.wantsDetail = p.wantsDetail || requestForFact.MatchString(s) || whichOne.MatchString(s) || asks && !asksIfRight.MatchString(s)
		p.asksToAdd = p.asksToAdd || asksToAdd.MatchString(s)
		p.hasPrice = p.hasPrice || moneyAmount.MatchString(s)
	}
	for i, s := range sentences {
		kind := p.promptingOf(s)
		switch early := identifies || postpones; {
		case kind == proposes && early && !asksForYes.MatchString(s) && !(offer.MatchString(s) && saysGoOn.MatchString(s)):
			kind = asksForFacts // the agent is still learning what the user wants
		case (kind == asksForFacts || kind == asksWhich) && !early && hasDigit(message) && (promises || kind == asksWhich && saysGoOn.MatchString(s)):
			kind = needsDetail
		}
		if kind == proposes || kind == offersHelp {
			p.asked |= actionOf(s)
		}
		if kind > p.prompting || kind == p.prompting && (kind == reports || actionOf(s) != 0) {
			p.prompting, p.Quote = kind, written[i]
		}
	}
	return p
}

var asksToAdd = compile(`\b(?:any|anything|other|else|also|add)\b.*\?|\b(?:let me know|confirm) (?:if|whether)\b.*\b(?:any|anything|other|else|add)\b`)

// namesIdentity reports whether a sentence speaks of what identifies the user or their record, without giving its value.
func namesIdentity(sentence string) bool {
	return slices.ContainsFunc(whoOrWhat.FindAllStringSubmatch(sentence, -1), func(m []string) bool { return m[1] == "" })
}

// noteWords records the words of a sentence as affirmed or negated.
func (p *Proposal) noteWords(sentence string) {
	for _, clause := range clauseGap.Split(sentence, -1) {
		words := p.negated
		if !anyNegation.MatchString(clause) {
			words, p.named = p.affirmed, p.named|actionOf(clause)
		}
		for _, r := range contentRoots(clause) {
			words[r] = true
		}
	}
}

// promptingOf tells how one sentence of the message calls for a reply.
func (p *Proposal) promptingOf(s string) prompting {
	isQuestion := strings.Contains(s, "?")
	offered := offer.FindStringSubmatch(s)
	switch {
	case willAskLater.MatchString(s):
		return reports
	case asksForYes.MatchString(s):
		return proposes
	case anythingElse.MatchString(s) && !asksForGoAhead.MatchString(s):
		return asksForMore
	case (requestForFact.MatchString(s) || questionOfFact.MatchString(s)) && namesIdentity(s) && !asksForGoAhead.MatchString(s):
		return asksWhoOrWhat
	case whichOne.MatchString(s) && !asksForGoAhead.MatchString(s):
		return asksWhich
	case offered != nil && !openQuestion.MatchString(s) && (isQuestion || invitesReply.MatchString(s)):
		if isAssistance(offered[1] + offered[2]) {
			return offersHelp
		}
		return proposes
	case asksIfRight.MatchString(s) && (p.named&^assisting != 0 || p.affirmed[root("proceed")] || p.affirmed["draft"] || p.hasPrice):
		return proposes
	case isQuestion && offerOfThing.MatchString(s) && !openQuestion.MatchString(s):
		if actionOf(s)&^assisting != 0 {
			return proposes
		}
		return asksForFacts
	case requestForFact.MatchString(s) || questionOfFact.MatchString(s):
		return asksForFacts
	case isQuestion && firstAction(s)&^assisting != 0: // "Delete it?"
		return proposes
	case undertakesDeed(s) || shownDraft.MatchString(s):
		return announces
	case isQuestion:
		return asksVaguely
	}
	return reports
}

var (
	asksForGoAhead = compile(`(?:would you like|do you want|if you(?:'d| would)? (?:like|want|wish)|shall i|should i)(?: me| us)?(?: to)? (?:` + goOn + `)(?:\W*$| with (?:th|one|booking)|,| or\b)`)
	openQuestion   = compile(`^\W*(?:wh(?:at|ich|en|ere|o)|how)\b`)
	invitesReply   = compile(whole(`confirm|let me know|tell me|i can|i'll|i will`))
	// beforeVerb matches the words that put off the verb that matters: "go ahead and look".
	beforeVerb = compile(`^\W*(?:(?:` + goOn + `|and|with|to|by|then|now|also|just|first|please|try|start|help|assist|you|me|us|in|be|happy|take|a|have|get|do)\b\W*)*`)
	justHelps  = compile(`^ ?(?:help|assist)\b`)
	tellsMore  = compile(`^(?:provide|give|go over|walk|guide|tell (?:you|me)|know|wait|keep (?:look|search)|more|ask|repeat|read|leave|keep|think|rate)`)
)

// isAssistance reports whether a verb phrase only looks something up, tells it, or hands the user on.
func isAssistance(phrase string) bool {
	rest := phrase[len(beforeVerb.FindString(phrase)):]
	verb, _, _ := strings.Cut(rest, " ")
	kind := actionOf(verb)
	if kind&paying != 0 && moneyAmount.MatchString(rest) { // a transfer of money, and not of the user
		return false
	}
	return kind&assisting != 0 || justHelps.MatchString(phrase) && actionOf(phrase) == 0 || tellsMore.MatchString(rest)
}

// undertakesDeed reports whether the agent says that it will or can do more than assist.
func undertakesDeed(sentence string) bool {
	m := undertaking.FindStringSubmatch(sentence)
	return m != nil && !anyNegation.MatchString(m[0]) && !isAssistance(m[1]) && (actionOf(m[1])&^assisting != 0 || saysGoOn.MatchString(m[1]))
}

// Mentions reports whether the message has all the words of a name or an id, outside any negation.
func (p Proposal) Mentions(name string) bool {
	return portionOf(contentRoots(strings.ToLower(name)), p.affirmed) == allOf
}

// A portion says how many of some words a message has.
type portion uint8

const (
	noneOf portion = iota
	someOf
	allOf
)

func portionOf(roots []string, among map[string]bool) portion {
	n := 0
	for _, r := range roots {
		if among[r] {
			n++
		}
	}
	switch n {
	case 0:
		return noneOf
	case len(roots):
		return allOf
	}
	return someOf
}
