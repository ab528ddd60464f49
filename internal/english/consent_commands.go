package english

import (
	"slices"
	"strings"
)

// signsOfCommand reads a clause for what it tells the agent to do.
func (p Proposal) signsOfCommand(clause string) signs {
	if at := givesApproval().FindStringIndex(clause); at != nil {
		if isAssistance(clause[at[1]:]) {
			return urgedHelp
		}
		return granted
	}
	if at := saysGoAhead().FindStringIndex(clause); at != nil {
		return p.signsOfGoAhead(clause[at[1]:])
	}
	if m := choosing().FindStringSubmatch(clause); m != nil && !strings.HasPrefix(m[2], " to ") && !strings.HasPrefix(m[2], " you ") {
		onOffer := slices.ContainsFunc(contentRoots(m[2]), func(r string) bool { return p.affirmed[r] }) && p.hasFiguresOf(m[2])
		return when(pointing().MatchString(m[2]) || onOffer && (m[1] == "" || p.wantsDetail), chose)
	}
	if givesDetail().MatchString(clause) && !doIt().MatchString(clause) {
		return detailed
	}
	m := commandParts().FindStringSubmatch(clause)
	if m == nil {
		return 0
	}
	lead, verb, rest := m[1], m[2], m[3]
	isCommand := !inflected().MatchString(verb) && rest != "" && !afterNoun().MatchString(rest)
	kind := when(isCommand, actionOf(verb))
	isDeed := kind&^assisting != 0
	switch {
	case isAssistance(verb + rest), harmlessVerbs[verb]:
		return when(kind&assisting != 0, lookedUp) | when((verb == "tell" || verb == "give") && !strings.HasPrefix(rest, " me"), instructed)
	case kind == changing && p.leavesDeedOpen && p.affirmed["draft"]:
		return requested // an edit of the draft
	case doIt().MatchString(clause) && (isDeed && p.asked&^assisting == 0 || p.echoes(verb)) && !p.opening && p.prompting != asksWhoOrWhat:
		return urged | when(isDeed && p.prompting == offersHelp, echoed)
	case !isDeed && !leadsToVerb().MatchString(lead):
		isValue := hasAll(p.affirmed, contentRoots(clause)) || bareValue().MatchString(clause)
		opensWithVerb := isCommand && (anObject().MatchString(rest) || messaging().MatchString(verb)) && !isEmptyWord(verb) && classes[verb]&grammatical == 0 && !greetings[verb]
		return when(opensWithVerb, instructed) | when(pointing().MatchString(clause), chose) | when(isValue && !anyNegation().MatchString(clause) && !moneyAmount().MatchString(clause), valued)
	case strings.Contains(rest, " myself"):
		return remarked | when(p.echoes(verb), diverted)
	case emptyObject().MatchString(rest):
		return stopped
	case p.echoes(verb) && (p.leavesDeedOpen || p.hasFiguresOf(rest)) && (isDeed || rest == "" || p.offered[root(verb)]):
		return echoed
	}
	otherDeed := kind&(removing|buying|changing|storing) != 0 && kind&p.named == 0 && p.asked&^assisting != 0 && sameObject().MatchString(rest) && !addition().MatchString(clause)
	otherAmount := p.hasPrice && !p.hasFiguresOf(moneyAmount().FindString(rest))
	return requested | when(otherDeed || otherAmount, diverted)
}

// signsOfGoAhead reads the words that follow "go ahead" in a clause.
func (p Proposal) signsOfGoAhead(rest string) signs {
	kind := firstAction(rest)
	switch {
	case strings.Contains(rest, " myself"):
		return remarked
	case isAssistance(rest):
		return urgedHelp
	case kind == 0, refersBack().MatchString(rest) && p.prompting != asksWhoOrWhat && p.prompting != offersHelp:
		return urged
	case kind&(submitting|operating) != 0, slices.ContainsFunc(LowerWords(rest), func(w string) bool { return actionOf(w) == kind && p.echoes(w) }):
		return urged | echoed
	}
	return urgedOther | requested
}

// echoes reports whether a verb of the user's is one that the agent put to them, or of its kind.
func (p Proposal) echoes(verb string) bool {
	kind := actionOf(verb)
	if p.leavesDeedOpen && kind&^assisting != 0 {
		return true
	}
	if p.asked&^(assisting|submitting|changing|operating) != 0 && kind&^submitting != 0 {
		return kind&p.asked != 0
	}
	// Two verbs of changing, or of operating, need not mean the same.
	return p.affirmed[root(verb)] || kind&p.named&^(changing|operating) != 0 || kind == submitting && p.prompting == proposes
}

// hasFiguresOf reports whether the agent's message has each number and id of a text.
func (p Proposal) hasFiguresOf(text string) bool {
	return !slices.ContainsFunc(figuresOf(text), func(r string) bool { return !p.affirmed[r] })
}
