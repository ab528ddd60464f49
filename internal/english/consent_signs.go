package english

import (
	"slices"
	"strings"
)

// signs are a set of the things that the clauses of a reply do.
type signs uint32

const (
	granted    signs = 1 << iota // "I approve"
	urged                        // "Go ahead", "Send it"
	urgedOther                   // "Go ahead and" something that the agent did not speak of
	urgedHelp                    // "Go ahead and look"
	agreed                       // "Yes", "That works for me"
	nodded                       // "OK"
	chose                        // "I'll take the second one"
	echoed                       // "Please cancel the order", when the agent spoke of cancelling it
	narrowed                     // an echo with "only" or "not"
	detailed                     // "Use the blue card"
	valued                       // "The blue", "4410"

	requested  // "Please add a bag", when the agent did not speak of it
	diverted   // "Move it", when the agent proposed to cancel it
	lookedUp   // "Please check the date"
	questioned // "When will it come?"
	askedPrice // "How much is it?", when the agent has not said
	countered  // "But is there a cheaper one?"
	remarked   // anything else but thanks

	saidNo      // "No"
	stopped     // "Wait", "Don't send it"
	interrupted // "Wait, is it today?"
	excluded    // "Don't send the second letter", when the agent spoke of sending
	balked      // "That is too much"
	amended     // "Make it Friday instead"
	deferred    // "Before you do", "Let me think"
	hedged      // "If it is free, go ahead", when the agent has not said so
	conditioned // "But only if it is free", which bears on the whole reply

	explicit = granted | urged | urgedOther
	assents  = explicit | agreed | nodded | chose | echoed | detailed | valued
)

func (s signs) any(of signs) bool { return s&of != 0 }

// signsOf reads one sentence of a reply. What it agrees to under a condition that is not met is no assent.
func (p Proposal) signsOf(sentence string) (all signs) {
	if yesByItself.MatchString(sentence) {
		return agreed
	}
	supposes := strings.HasPrefix(clauseEdge.ReplaceAllString(sentence, ""), "if ")
	isQuestion := strings.Contains(sentence, "?")
	clauses := clausesOf(noProviso.ReplaceAllString(courtesies.ReplaceAllString(sentence, ""), ""))
	var unmet, binding, awaited, fallback bool
	var unconditional signs
	for i, clause := range clauses {
		last := i == len(clauses)-1
		// In "Yes, when will it come?" only the last clause is the question.
		s := p.signsOfClause(clause, isQuestion && (last || politeQuestion.MatchString(clause)))
		if m := proviso.FindStringSubmatch(clause); m != nil && !fallback && !p.meets(m[1], m[2]) {
			// "Yes, and if it is full, take the next" puts no condition on the yes.
			if fallback = strings.HasPrefix(clause, "and if ") && !last; !fallback {
				unconditional |= when(!unmet, all)
				unmet = true
				binding = binding || onlyProviso.MatchString(clause) || len(clauses) == 1 && m[1] == "if"
				awaited = awaited || !(all|s).any(assents) && (m[1] != "if" || theUsersOwn.MatchString(m[2]))
			}
		}
		all |= s
	}
	switch {
	case binding:
		return all | conditioned
	case unmet:
		return all&(questioned|lookedUp) | unconditional&(deferred|stopped|countered|askedPrice) | when(!awaited && all.any(explicit|agreed|nodded), hedged)
	case supposes: // "If anything differs, ask before you pay."
		all &^= deferred
	}
	return p.sideBySide(all, sentence)
}

// sideBySide corrects the signs of clauses for what they mean in one sentence.
func (p Proposal) sideBySide(s signs, sentence string) signs {
	if s.any(saidNo) && !p.asksToAdd { // "No, that's fine."
		s &^= agreed | nodded
	}
	if s.any(agreed) && s.any(lookedUp) && !s.any(urged|echoed|detailed) && !addition.MatchString(sentence) { // "Yes, please look it up."
		s |= urgedHelp
	}
	if s.any(stopped) && strings.HasSuffix(sentence, "?") && strings.HasPrefix(sentence, "wait") {
		s = s&^stopped | interrupted
	}
	return s | when(s.any(echoed) && narrowing.MatchString(sentence), narrowed)
}

// clausesOf cuts a plain sentence into clauses, without the marks around them.
func clausesOf(sentence string) (clauses []string) {
	sentence = joinedByDash.ReplaceAllString(sentence, "$1, ")
	sentence = sharedSubject.ReplaceAllString(sentence, "and i $1")
	start := 0
	for _, at := range append(clauseGap.FindAllStringSubmatchIndex(sentence, -1), []int{len(sentence), len(sentence), -1}) {
		atWord := at[2] >= 0
		if atWord && (sentence[start:at[0]] == "but" || sentence[start:at[0]] == "and") {
			continue // "but only if" opens one clause
		}
		if clause := clauseEdge.ReplaceAllString(sentence[start:at[0]], ""); clause != "" {
			clauses = append(clauses, clause)
		}
		if start = at[1]; atWord {
			start = at[2]
		}
	}
	return clauses
}

// meets reports whether the agent's message says what a condition asks for.
func (p Proposal) meets(opener, condition string) bool {
	words := p.affirmed
	if anyNegation.MatchString(condition) {
		words = p.negated
	}
	return !awaitsEvent.MatchString(opener) && !theUsersOwn.MatchString(condition) && hasAll(words, contentRoots(condition))
}

// signsOfClause reads one clause of a reply.
func (p Proposal) signsOfClause(clause string, isQuestion bool) signs {
	s := when(balking.MatchString(clause), balked) | when(amending.MatchString(clause), amended) | when(deferring.MatchString(clause), deferred)
	if m := forbidding.FindStringSubmatch(clause); m != nil {
		verb, rest := m[1], m[2]
		spokenOf := p.echoes(verb) && !isAssistance(verb)
		isDeed := spokenOf || actionOf(verb) != 0 && !isAssistance(verb) || verb == "do" || verb == "make"
		if saysGoOn.MatchString(verb+rest) || isDeed && theWholeThing.MatchString(rest) {
			return s | stopped
		}
		return s | remarked | when(spokenOf, excluded)
	}
	asksPrice := when(!p.hasPrice && aboutPrice.MatchString(clause), askedPrice)
	asked := questioned | asksPrice | when(contrasting.MatchString(clause), countered)
	switch {
	case stopping.MatchString(clause):
		return s | stopped
	case plainNo.MatchString(clause):
		return s | saidNo
	case inquiry.MatchString(clause), isQuestion && !politeQuestion.MatchString(clause):
		return s | asked
	}
	deed := p.signsOfCommand(clause)
	// "Could you go ahead?" is a command only once the agent has offered to.
	offered := p.prompting >= needsDetail || p.prompting == announces
	if isQuestion && !deed.any(detailed) && (!offered || ownWish.MatchString(clause) || !deed.any(urged|urgedOther|echoed)) {
		return s | asked | when(deed.any(requested|echoed), requested)
	}
	if contrasting.MatchString(clause) && (deed.any(requested|detailed) || choosing.MatchString(clause) && deed != echoed) {
		s |= amended
	}
	switch s |= deed; {
	case plainYes.MatchString(clause) && !falseYes.MatchString(clause), praise.MatchString(clause) && !negatesVerb.MatchString(clause):
		return s | agreed
	case nodding.MatchString(clause):
		return s | nodded
	case deed.any(assents):
		return s
	}
	return s | asksPrice | when(!pleasantry.MatchString(clause), remarked)
}

// signsOfCommand reads a clause for what it tells the agent to do.
func (p Proposal) signsOfCommand(clause string) signs {
	if at := granting.FindStringIndex(clause); at != nil {
		if isAssistance(clause[at[1]:]) {
			return urgedHelp
		}
		return granted
	}
	if at := urging.FindStringIndex(clause); at != nil {
		return p.signsOfGoAhead(clause[at[1]:])
	}
	if m := choosing.FindStringSubmatch(clause); m != nil && !strings.HasPrefix(m[2], " to ") && !strings.HasPrefix(m[2], " you ") {
		onOffer := slices.ContainsFunc(contentRoots(m[2]), func(r string) bool { return p.affirmed[r] }) && p.hasFiguresOf(m[2])
		return when(pointing.MatchString(m[2]) || onOffer && (m[1] == "" || p.wantsDetail), chose)
	}
	if detailing.MatchString(clause) {
		return detailed
	}
	m := commanding.FindStringSubmatch(clause)
	if m == nil {
		return 0
	}
	lead, verb, rest := m[1], m[2], m[3]
	kind := when(!inflected.MatchString(verb) && rest != "" && !afterNoun.MatchString(rest), actionOf(verb))
	isDeed := kind&^assisting != 0
	switch {
	case isAssistance(verb + rest), chatter[verb]:
		return when(kind&assisting != 0, lookedUp)
	case doIt.MatchString(clause) && (isDeed && p.asked&^assisting == 0 || p.echoes(verb)) && !p.opening && p.prompting != asksWhoOrWhat:
		return urged
	case !isDeed && !leadsToVerb.MatchString(lead):
		isValue := hasAll(p.affirmed, contentRoots(clause)) || bareValue.MatchString(clause)
		return when(pointing.MatchString(clause), chose) | when(isValue && !anyNegation.MatchString(clause) && !moneyAmount.MatchString(clause), valued)
	case emptyObject.MatchString(rest):
		return stopped
	case p.echoes(verb) && p.hasFiguresOf(rest) && (isDeed || rest == "" || p.offered[root(verb)]):
		return echoed
	}
	otherDeed := kind&(removing|buying|changing) != 0 && kind&p.named == 0 && p.asked&^assisting != 0 && sameObject.MatchString(rest) && !addition.MatchString(clause)
	otherAmount := p.hasPrice && !p.hasFiguresOf(moneyAmount.FindString(rest))
	return requested | when(otherDeed || otherAmount, diverted)
}

// signsOfGoAhead reads the words that follow "go ahead" in a clause.
func (p Proposal) signsOfGoAhead(rest string) signs {
	kind := firstAction(rest)
	switch {
	case isAssistance(rest):
		return urgedHelp
	case kind == 0, refersBack.MatchString(rest) && p.prompting != asksWhoOrWhat && p.prompting != offersHelp:
		return urged
	case kind&submitting != 0, slices.ContainsFunc(LowerWords(rest), func(w string) bool { return actionOf(w) == kind && p.echoes(w) }):
		return urged | echoed
	}
	return urgedOther | requested
}

// echoes reports whether a verb of the user's is one that the agent put to them, or of its kind.
func (p Proposal) echoes(verb string) bool {
	kind := actionOf(verb)
	if p.asked&^(assisting|submitting|changing) != 0 && kind&^submitting != 0 {
		return kind&p.asked != 0
	}
	// Two verbs of changing need not mean the same change.
	return p.affirmed[root(verb)] || kind&p.named&^changing != 0 || kind == submitting && p.prompting == proposes
}

// hasFiguresOf reports whether the agent's message has each number and id of a text.
func (p Proposal) hasFiguresOf(text string) bool {
	return !slices.ContainsFunc(figuresOf(text), func(r string) bool { return !p.affirmed[r] })
}
