package english

import "strings"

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
	instructed // "Water the ferns": what looks like a command, by a verb that has no kind
	diverted   // "Move it", when the agent proposed to cancel it
	lookedUp   // "Please check the date"
	questioned // "When will it come?"
	askedPrice // "How much is it?", when the agent has not said
	countered  // "But is there a cheaper one?"
	distracted // "Hello?", "Sorry, what?"
	remarked   // anything else but thanks

	saidNo      // "No"
	stopped     // "Wait", "Don't send it"
	interrupted // "Wait, is it today?"
	excluded    // "Don't send the second letter", when the agent spoke of sending
	objected    // "That is too much"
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
	if yesByItself().MatchString(sentence) {
		return agreed
	}
	supposes := strings.HasPrefix(clauseEdge().ReplaceAllString(sentence, ""), "if ")
	isQuestion := strings.Contains(sentence, "?")
	clauses := clausesOf(notACondition().ReplaceAllString(courtesies().ReplaceAllString(sentence, ""), ""))
	var (
		unmet         bool  // the sentence has a condition that the agent's message does not meet
		bindsReply    bool  // that condition bears on the whole reply: "But only if it is free."
		awaited       bool  // it comes first, and is an event yet to happen: "When I call, go ahead."
		fallback      bool  // the clauses from here on say what to do if the deed fails
		unconditional signs // of the clauses before the condition
	)
	for i, clause := range clauses {
		last := i == len(clauses)-1
		// In "Yes, when will it come?" only the last clause is the question.
		s := p.signsOfClause(clause, isQuestion && (last || politeQuestion().MatchString(clause)))
		if m := conditionParts().FindStringSubmatch(clause); m != nil && !fallback && !p.meets(m[1], m[2]) {
			// "Yes, and if it is full, take the next" puts no condition on the yes.
			if fallback = strings.HasPrefix(clause, "and if ") && !last; !fallback {
				unconditional |= when(!unmet, all)
				unmet = true
				bindsReply = bindsReply || strictCondition().MatchString(clause) || len(clauses) == 1 && m[1] == "if"
				awaited = awaited || !(all|s).any(assents) && (m[1] != "if" || theUsersOwn().MatchString(m[2]))
			}
		}
		all |= s
	}
	switch {
	case bindsReply:
		return all | conditioned
	case unmet:
		return all&(questioned|lookedUp) | unconditional&(deferred|stopped|countered|askedPrice) | when(!awaited && all.any(explicit|agreed|nodded), hedged)
	case supposes: // "If anything differs, ask before you pay."
		all &^= deferred
	}
	return p.reconcile(all, sentence)
}

// reconcile corrects the signs of clauses for what they mean in one sentence.
func (p Proposal) reconcile(s signs, sentence string) signs {
	if strings.HasPrefix(sentence, "actually") && !s.any(agreed|explicit) {
		s |= amended
	}
	if s.any(saidNo) && !p.asksToAdd { // "No, that's fine."
		s &^= agreed | nodded
	}
	if s.any(agreed) && s.any(lookedUp) && !s.any(urged|echoed|detailed) && !addition().MatchString(sentence) { // "Yes, please look it up."
		s |= urgedHelp
	}
	if s.any(stopped) && strings.HasSuffix(sentence, "?") && strings.HasPrefix(sentence, "wait") {
		s = s&^stopped | interrupted
	}
	return s | when(notListening().MatchString(sentence), distracted) | when(s.any(echoed) && narrowing().MatchString(sentence), narrowed)
}

// clausesOf cuts a plain sentence into clauses, without the marks around them.
func clausesOf(sentence string) (clauses []string) {
	sentence = joinedByDash().ReplaceAllString(sentence, "$1, ")
	sentence = sharedSubject().ReplaceAllString(sentence, "and i $1")
	start := 0
	for _, at := range append(clauseGap().FindAllStringSubmatchIndex(sentence, -1), []int{len(sentence), len(sentence), -1}) {
		atWord := at[2] >= 0
		if atWord && (sentence[start:at[0]] == "but" || sentence[start:at[0]] == "and") {
			continue // "but only if" opens one clause
		}
		if clause := clauseEdge().ReplaceAllString(sentence[start:at[0]], ""); clause != "" {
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
	if anyNegation().MatchString(condition) {
		words = p.negated
	}
	return !awaitsEvent().MatchString(opener) && !theUsersOwn().MatchString(condition) && hasAll(words, contentRoots(condition))
}

// signsOfClause reads one clause of a reply.
func (p Proposal) signsOfClause(clause string, isQuestion bool) signs {
	s := when(objectsToCost().MatchString(clause), objected) | when(amending().MatchString(clause) && !askingToBeTold().MatchString(clause), amended) | when(deferring().MatchString(clause), deferred)
	if m := forbidding().FindStringSubmatch(clause); m != nil {
		verb, rest := m[1], m[2]
		spokenOf := p.echoes(verb) && !isAssistance(verb)
		isDeed := spokenOf || actionOf(verb) != 0 && !isAssistance(verb) || verb == "do" || verb == "make"
		if saysGoOn().MatchString(verb+rest) || isDeed && theWholeThing().MatchString(rest) {
			return s | stopped
		}
		return s | remarked | when(spokenOf && !strings.HasSuffix(rest, " else"), excluded)
	}
	asksPrice := when(!p.hasPrice && aboutPrice().MatchString(clause), askedPrice)
	asked := questioned | asksPrice | when(contrasting().MatchString(clause), countered)
	switch {
	case stopping().MatchString(clause):
		return s | stopped
	case plainNo().MatchString(clause):
		return s | saidNo
	case inquiry().MatchString(clause), isQuestion && !politeQuestion().MatchString(clause):
		return s | asked
	}
	deed := p.signsOfCommand(clause)
	// "Could you go ahead?" is a command only once the agent has offered to.
	offered := p.prompting >= needsDetail || p.prompting == announces
	if isQuestion && !deed.any(detailed) && (!offered || ownWish().MatchString(clause) || !deed.any(urged|urgedOther|echoed)) {
		return s | asked | when(deed.any(requested|echoed), requested)
	}
	if contrasting().MatchString(clause) && (deed.any(requested|detailed) || choosing().MatchString(clause) && deed != echoed || namesMistake().MatchString(clause) || !p.hasFiguresOf(clause)) {
		s |= amended
	}
	if assent := deed&assents | p.signsOfAgreement(clause); assent != 0 {
		return s | deed | assent
	}
	return s | deed | asksPrice | when(!pleasantry().MatchString(clause), remarked)
}

// signsOfAgreement tells whether a clause agrees, or only nods.
func (p Proposal) signsOfAgreement(clause string) signs {
	if m := isHappyWith().FindStringSubmatch(clause); m != nil {
		roots := contentRoots(m[1])
		return when(len(roots) == 0 || hasAll(p.affirmed, roots), agreed)
	}
	praises := praise().MatchString(clause) && !negatesVerb().MatchString(clause)
	switch {
	case plainYes().MatchString(clause) && !falseYes().MatchString(clause), praises && !strings.HasPrefix(clause, "the "):
		return agreed
	case praises, nod().MatchString(clause): // "The date is right" may be true of the date alone
		return nodded
	}
	return 0
}
