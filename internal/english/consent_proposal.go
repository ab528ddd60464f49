package english

import (
	"maps"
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

	prompting     prompting
	opening       bool // the agent has not spoken yet
	wantsDetail   bool // it asks for a choice or a value, whatever else it asks
	asksToAdd     bool // it asks something to which "no" means that all is well
	hasPrice      bool // it gives an amount of money
	acknowledges  bool // all of it is "OK" or the like
	declines      bool // it says that the agent cannot or will not act, or that something failed
	stillChecking bool // it is about a look-up to come, or about who the user is
	messages      bool // it speaks of a message to someone
	unknownDeed   bool // it proposes something by a verb that has no kind
	// leavesDeedOpen says that it awaits a go-ahead and does not say for what. Only ReadReply can tell.
	leavesDeedOpen bool

	asked action // what the sentences that propose something name
	named action // what the message names outside a negation
	// affirmed and negated have the roots of the words in clauses without a negation, and with one.
	affirmed, negated map[string]bool
	offered           map[string]bool // the roots of the words in the sentences that propose something
	ids               map[string]bool // all that it names
	targets           map[string]bool // the shapes of the ids that it proposes to act on
}

// Opening stands before the user's first message.
var Opening = Proposal{opening: true}

// ReadProposal reads the last message that the agent sent before the user spoke.
func ReadProposal(message string) Proposal {
	p := Proposal{affirmed: map[string]bool{}, negated: map[string]bool{}, offered: map[string]bool{}, targets: map[string]bool{}}
	p.ids, p.messages = idsOf(message), messaging().MatchString(message)
	written := plainSentences(quotation().ReplaceAllString(shownLetter().ReplaceAllString(message, ": (draft)."), "(...)."))
	p.acknowledges = acknowledgement().MatchString(message)
	hasDetails := hasDigit(message) || len(p.ids) > 0
	sentences := make([]string, len(written))
	// The message may ask who the user is, put its proposal off, or promise a deed.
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
		p.declines = p.declines || declining().MatchString(s)
		p.stillChecking = p.stillChecking || undertakesHelp(s) || whoOrWhat().MatchString(s)
		p.hasPrice = p.hasPrice || moneyAmount().MatchString(s)
	}
	for i, s := range sentences {
		kind := p.promptingOf(s)
		if kind == proposes && i > 0 && offersThat().MatchString(s) && undertakesHelp(sentences[i-1]) {
			kind = offersHelp // "I can look it up. Shall I do that?"
			p.asked |= actionOf(sentences[i-1])
		}
		asksOutright := asksForYes().MatchString(s) || offer().MatchString(s) && saysGoOn().MatchString(s)
		switch tooEarly := identifies || postpones; {
		case kind == proposes && tooEarly && !asksOutright:
			kind = asksForFacts // the agent is still learning what the user wants
		case (kind == asksForFacts || kind == asksWhich) && !tooEarly && hasDetails && (promises || kind == asksWhich && saysGoOn().MatchString(s)):
			kind = needsDetail
		}
		if kind == proposes || kind == offersHelp {
			p.asked |= actionOf(s)
			for _, r := range contentRoots(s) {
				p.offered[r] = true
			}
		}
		if kind == proposes || kind == announces {
			maps.Copy(p.targets, targetsOf(s))
			p.unknownDeed = p.unknownDeed || offersUnknownDeed(s)
		}
		if kind > p.prompting || kind == p.prompting && (kind == reports || actionOf(s) != 0) {
			p.prompting, p.Quote = kind, written[i]
		}
	}
	return p
}

// offersUnknownDeed reports whether a sentence offers something by a verb that has no kind: "Shall I decommission it?"
func offersUnknownDeed(s string) bool {
	m := offer().FindStringSubmatch(s)
	if m == nil {
		return false
	}
	rest := m[1] + m[2]
	return actionOf(rest) == 0 && len(contentRoots(rest[len(beforeVerb().FindString(rest)):])) > 0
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
	case offersToHoldBack().MatchString(s) && !asksForGoAhead().MatchString(s), offered != nil && isAssistance(offered[1]+offered[2]) && actionOf(s)&^assisting == 0 && !namesIdentity(s) && !strings.HasPrefix(s, "how "):
		return offersHelp
	case asksForYes().MatchString(s), asksIfSuits().MatchString(s) && p.prompting < asksForFacts && !p.stillChecking:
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
	case undertakesDeed(s) || awaitsGoAhead().MatchString(s):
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
	if m := nextCommand().FindStringSubmatch(rest); m != nil && actionOf(m[1])&^assisting != 0 {
		return false
	}
	return kind&assisting != 0 || justHelps().MatchString(phrase) && actionOf(phrase) == 0 || tellsMore().MatchString(rest)
}

// undertakesDeed reports whether the agent says that it will or can do more than assist.
func undertakesDeed(sentence string) bool {
	m := undertaking().FindStringSubmatch(sentence)
	if m == nil || anyNegation().MatchString(m[0]) || strings.HasPrefix(m[0], "this will be") {
		return false
	}
	rest := m[1] + m[2]
	return !isAssistance(rest) && (actionOf(rest)&^assisting != 0 || saysGoOn().MatchString(rest))
}

// undertakesHelp reports whether the agent says that it will or can assist, and no more.
func undertakesHelp(sentence string) bool {
	m := undertaking().FindStringSubmatch(sentence)
	return m != nil && isAssistance(m[1]) && !furtherStep().MatchString(m[1])
}
