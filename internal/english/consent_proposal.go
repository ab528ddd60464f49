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
	offered           map[string]bool // the roots of the words in the sentences that propose something
}

// Opening stands before the user's first message.
var Opening = Proposal{opening: true}

// ReadProposal reads the last message that the agent sent before the user spoke.
func ReadProposal(message string) Proposal {
	p := Proposal{affirmed: map[string]bool{}, negated: map[string]bool{}, offered: map[string]bool{}}
	written := plainSentences(message)
	sentences := make([]string, len(written))
	var identifies, postpones, promises bool
	for i := range written {
		s := strings.ToLower(written[i])
		sentences[i] = s
		p.noteWords(s)
		identifies = identifies || asksToTell(s) && namesIdentity(s)
		postpones = postpones || willAskLater().MatchString(s)
		promises = promises || firmPromise().MatchString(s) && undertakesDeed(s)
		p.wantsDetail = p.wantsDetail || whichOne().MatchString(s) || asksToTell(s) && !asksIfRight().MatchString(s)
		p.asksToAdd = p.asksToAdd || asksToAdd().MatchString(s)
		p.hasPrice = p.hasPrice || moneyAmount().MatchString(s)
	}
	for i, s := range sentences {
		kind := p.promptingOf(s)
		if kind == proposes && i > 0 && offersThat().MatchString(s) && undertakesHelp(sentences[i-1]) {
			kind = offersHelp // "I can look it up. Shall I do that?"
			p.asked |= actionOf(sentences[i-1])
		}
		outright := asksForYes().MatchString(s) || offer().MatchString(s) && saysGoOn().MatchString(s)
		switch early := identifies || postpones; {
		case kind == proposes && early && !outright:
			kind = asksForFacts // the agent is still learning what the user wants
		case (kind == asksForFacts || kind == asksWhich) && !early && hasDigit(message) && (promises || kind == asksWhich && saysGoOn().MatchString(s)):
			kind = needsDetail
		}
		if kind == proposes || kind == offersHelp {
			p.asked |= actionOf(s)
			for _, r := range contentRoots(s) {
				p.offered[r] = true
			}
		}
		if kind > p.prompting || kind == p.prompting && (kind == reports || actionOf(s) != 0) {
			p.prompting, p.Quote = kind, written[i]
		}
	}
	return p
}

// asksToTell reports whether a sentence asks the user for a fact, and not for leave to act.
func asksToTell(s string) bool {
	asksLeave := offer().MatchString(s) && !openQuestion().MatchString(s) && !asksToHave().MatchString(s) || asksForYes().MatchString(s)
	return requestForFact().MatchString(s) || questionOfFact().MatchString(s) && !asksLeave
}

// namesIdentity reports whether a sentence speaks of what identifies the user or their record, without giving its value.
func namesIdentity(sentence string) bool {
	return slices.ContainsFunc(whoOrWhat().FindAllStringSubmatch(sentence, -1), func(m []string) bool { return m[1] == "" })
}

// noteWords records the words of a sentence as affirmed or negated.
func (p *Proposal) noteWords(sentence string) {
	for _, clause := range clauseGap().Split(sentence, -1) {
		words := p.negated
		if !anyNegation().MatchString(clause) {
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
	offered := offer().FindStringSubmatch(s)
	switch {
	case willAskLater().MatchString(s):
		return reports
	case offered != nil && isAssistance(offered[1]+offered[2]) && actionOf(s)&^assisting == 0 && !namesIdentity(s):
		return offersHelp
	case asksForYes().MatchString(s):
		return proposes
	case anythingElse().MatchString(s) && !asksForGoAhead().MatchString(s):
		return asksForMore
	case asksToTell(s) && namesIdentity(s) && !asksForGoAhead().MatchString(s):
		return asksWhoOrWhat
	case whichOne().MatchString(s) && !asksForGoAhead().MatchString(s):
		return asksWhich
	case offered != nil && !openQuestion().MatchString(s) && (isQuestion || invitesReply().MatchString(s)):
		if isAssistance(offered[1] + offered[2]) {
			return offersHelp
		}
		return proposes
	case asksIfRight().MatchString(s) && !undertakesHelp(s) && (p.named&^assisting != 0 || p.affirmed[root("proceed")] || p.affirmed["draft"] || p.hasPrice):
		return proposes
	case isQuestion && offerOfThing().MatchString(s) && !openQuestion().MatchString(s):
		if actionOf(s)&^assisting != 0 {
			return proposes
		}
		return asksForFacts
	case asksToTell(s):
		return asksForFacts
	case isQuestion && firstAction(s)&^assisting != 0: // "Delete it?"
		return proposes
	case undertakesDeed(s) || shownDraft().MatchString(s):
		return announces
	case isQuestion:
		return asksVaguely
	}
	return reports
}

// isAssistance reports whether a verb phrase only looks something up, tells it, or hands the user on.
func isAssistance(phrase string) bool {
	rest := phrase[len(beforeVerb().FindString(phrase)):]
	verb, _, _ := strings.Cut(rest, " ")
	kind := actionOf(verb)
	if kind&paying != 0 && moneyAmount().MatchString(rest) { // a transfer of money, and not of the user
		return false
	}
	return kind&assisting != 0 || justHelps().MatchString(phrase) && actionOf(phrase) == 0 || tellsMore().MatchString(rest)
}

// undertakesDeed reports whether the agent says that it will or can do more than assist.
func undertakesDeed(sentence string) bool {
	m := undertaking().FindStringSubmatch(sentence)
	return m != nil && !anyNegation().MatchString(m[0]) && !isAssistance(m[1]) && (actionOf(m[1])&^assisting != 0 || saysGoOn().MatchString(m[1]))
}

// undertakesHelp reports whether the agent says that it will or can assist, and no more.
func undertakesHelp(sentence string) bool {
	m := undertaking().FindStringSubmatch(sentence)
	return m != nil && isAssistance(m[1]) && !furtherStep().MatchString(m[1])
}
