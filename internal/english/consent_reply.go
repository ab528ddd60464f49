package english

import (
	"regexp"
	"slices"
	"strings"
)

// A Reply is a user's message, read as the answer to a [Proposal].
type Reply struct {
	Decision Decision
	about    action // what has been under discussion since the user last held back
	onlyHelp bool   // no more than assistance was approved
}

// signs are what the clauses of a reply do.
type signs uint32

const (
	granted     signs = 1 << iota // "I approve"
	urged                         // "Go ahead", or a command for what the agent spoke of
	urgedOther                    // "Go ahead and" something that the agent did not speak of
	agreed                        // "Yes", "That works for me"
	nodded                        // "OK"
	chose                         // "I'll take the second one"
	echoed                        // "Please cancel the order", when the agent spoke of cancelling it
	detailed                      // "Use the blue card"
	requested                     // "Please add a bag", when the agent did not speak of it
	diverted                      // "Move it", when the agent proposed to cancel it
	remarked                      // anything else but thanks
	askedHelp                     // "Go ahead and look"
	questioned                    // "When will it come?"
	askedPrice                    // "How much is it?", when the agent has not said
	countered                     // "But is there a cheaper one?"
	saidNo                        // "No"
	stopped                       // "Wait", "Don't send it"
	excluded                      // "Don't send the second letter", when the agent spoke of sending
	balked                        // "That is too much"
	amended                       // "Make it Friday instead"
	deferred                      // "Before you do"
	hedged                        // "If it is free, go ahead", when the agent has not said so
	conditioned                   // "But only if it is free", which bears on the whole reply

	assents = granted | urged | urgedOther | agreed | nodded | chose | echoed | detailed
)

func (s signs) any(of signs) bool { return s&of != 0 }

// ReadReply reads what the user said in answer to p. Earlier is their last reply
// on the same matter, or the zero Reply.
func (p Proposal) ReadReply(message string, earlier Reply) Reply {
	var all signs
	var wanted action
	for _, sentence := range plainSentences(message) {
		sentence = strings.ToLower(sentence)
		s := p.signsOf(sentence)
		if s.any(granted|urged) && !s.any(amended) {
			all &^= amended // the go-ahead is for the changed details
		}
		if all |= s; s.any(assents | requested) {
			wanted |= actionOf(sentence)
		}
	}
	d := p.decide(all)
	if d == Withholds {
		return Reply{Decision: d, about: wanted}
	}
	return Reply{Decision: d, about: earlier.about | p.named | wanted, onlyHelp: p.prompting == offersHelp && !all.any(granted) && !(all.any(urged) && all.any(echoed))}
}

// decide weighs the signs of a whole reply.
func (p Proposal) decide(s signs) Decision {
	explicit := s.any(granted | urged | urgedOther)
	firm := explicit || s.any(agreed) && !p.asksSomethingElse()
	switch {
	case s.any(deferred) && (s.any(questioned) || !explicit), s.any(balked|excluded) && !explicit && !s.any(echoed):
		return Withholds
	case s.any(stopped | deferred | conditioned), s.any(saidNo) && !p.asksToAdd && p.prompting != asksForFacts && p.prompting != asksWhoOrWhat:
		if firm {
			return Mixed
		}
		return Withholds
	case s.any(hedged) && !explicit && !s.any(echoed) && p.prompting != asksWhoOrWhat:
		return Mixed
	case s.any(amended) && explicit && !p.wantsDetail && !p.opening:
		return Mixed
	case s.any(diverted) && !explicit && !s.any(echoed), s.any(amended) && !explicit && (!p.wantsDetail || !s.any(detailed|chose)), s.any(countered|askedPrice) && !explicit:
		return Withholds
	case s.any(granted):
		return Approves
	}
	if d := p.acceptance(s); d != Silent {
		return d
	}
	switch {
	case s.any(requested) && !s.any(urgedOther), s.any(saidNo) && p.prompting >= needsDetail:
		return Withholds
	case p.prompting != proposes || s.any(detailed):
		return Silent
	case s.any(questioned):
		return Withholds
	}
	return Wavers
}

// asksSomethingElse reports whether a yes would answer a question that is no proposal.
func (p Proposal) asksSomethingElse() bool {
	return p.opening || p.prompting == asksForMore || p.prompting == asksForFacts || p.prompting == asksWhoOrWhat
}

// acceptance tells whether a reply that holds nothing back accepts what the
// agent put to the user. The less the agent proposed, the more the user must say.
func (p Proposal) acceptance(s signs) Decision {
	distracted := s.any(questioned | requested | saidNo | askedHelp)
	bareYes := (s.any(agreed) || s.any(nodded) && !s.any(remarked)) && !distracted
	var approves, hints bool
	switch p.prompting {
	case proposes:
		approves = s.any(urged|urgedOther|echoed|chose) || s.any(agreed) && !s.any(askedHelp) || bareYes || p.wantsDetail && s.any(detailed) && !distracted
	case needsDetail:
		approves, hints = s.any(urged|echoed|chose) || (s.any(detailed) || bareYes) && !distracted, s.any(urgedOther)
	case asksWhoOrWhat:
		hints = s.any(urged) && !s.any(echoed)
	case asksWhich:
		approves, hints = s.any(urged) || s.any(chose) && !distracted && p.named&^assisting != 0, s.any(urgedOther)
	case announces:
		approves, hints = s.any(urged) || bareYes || s.any(agreed) && s.any(echoed), s.any(urgedOther)
	case offersHelp:
		approves, hints = s.any(urged|agreed|askedHelp) && !s.any(urgedOther) || bareYes, s.any(urgedOther)
	case asksForFacts, asksForMore:
		approves, hints = s.any(urged), s.any(urgedOther)
	case asksVaguely, reports:
		approves, hints = s.any(urged), s.any(urgedOther) || s.any(agreed) && !s.any(questioned) || bareYes && p.prompting == asksVaguely
	}
	switch {
	case p.opening: // "Go ahead" may only mean "begin"
		return when(s.any(urged|urgedOther|askedHelp), Hints)
	case approves:
		return Approves
	}
	return when(hints, Hints)
}

// signsOf reads one sentence of a reply. What it agrees to under a condition that is not met is no assent.
func (p Proposal) signsOf(sentence string) (all signs) {
	sentence = noProviso.ReplaceAllString(courtesies.ReplaceAllString(sentence, ""), "")
	clauses := clausesOf(sentence)
	isQuestion := strings.Contains(sentence, "?")
	var unmet, binding, awaited, fallback bool
	for i, clause := range clauses {
		// In "Yes, can you tell me when?" only the last clause is the question.
		all |= p.signsOfClause(clause, isQuestion && (i == len(clauses)-1 || politeQuestion.MatchString(clause)))
		if m := proviso.FindStringSubmatch(clause); m != nil && !fallback && !p.meets(m[1], m[2]) {
			if fallback = strings.HasPrefix(clause, "and if ") && i < len(clauses)-1; fallback {
				continue // "Yes, and if it is full, take the next."
			}
			unmet, binding = true, binding || onlyProviso.MatchString(clause) || len(clauses) == 1 && strings.HasPrefix(strings.TrimPrefix(clause, "but "), "if ")
			awaited = awaited || !all.any(assents) && (m[1] != "if" && !onlyProviso.MatchString(clause) || theUsersOwn.MatchString(m[2]))
		}
	}
	switch {
	case !unmet:
		return all
	case binding:
		return all | conditioned
	}
	return all&questioned | when(!awaited && all.any(granted|urged|urgedOther|agreed|nodded), hedged)
}

var (
	courtesies     = compile(`\b(?:no (?:need to (?:ask|check|confirm|wait)|problem|worries|rush)|(?:do not|don'?t) (?:worry|forget|hesitate))\b`)
	politeQuestion = opens(politely)
	clauseEdge     = regexp.MustCompile(`^(?:\W|\d+[.)] )+|[^\pL\d]+$`)
	sharedSubject  = regexp.MustCompile(`\band (would|want|agree|approve|authori[sz]e|accept)\b`)
	joinedByDash   = regexp.MustCompile(`\b(yes|no|ok|okay|sure)-`)
)

// clausesOf cuts a plain sentence into clauses, without the marks around them.
func clausesOf(sentence string) (clauses []string) {
	sentence = joinedByDash.ReplaceAllString(sentence, "$1, ")
	sentence = sharedSubject.ReplaceAllString(sentence, "and i $1")
	start := 0
	for _, at := range append(clauseGap.FindAllStringSubmatchIndex(sentence, -1), []int{len(sentence), len(sentence), -1}) {
		clause := clauseEdge.ReplaceAllString(sentence[start:at[0]], "")
		if at[2] >= 0 && (clause == "but" || clause == "and" || strings.HasSuffix(clause, "only")) {
			continue // "but only if" opens one clause
		}
		if clause != "" {
			clauses = append(clauses, clause)
		}
		if start = at[1]; at[2] >= 0 {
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
	return (strings.HasSuffix(opener, "if") || strings.Contains(opener, "long as") || strings.HasPrefix(opener, "provid") || opener == "assuming") &&
		!theUsersOwn.MatchString(condition) && portionOf(contentRoots(condition), words) == allOf
}

// signsOfClause reads one clause of a reply.
func (p Proposal) signsOfClause(clause string, isQuestion bool) (s signs) {
	s = when(balking.MatchString(clause), balked) | when(amending.MatchString(clause), amended) | when(notBefore.MatchString(clause) || pondering.MatchString(clause), deferred)
	if m := forbidding.FindStringSubmatch(clause); m != nil {
		spokenOf := p.echoes(m[1]) && !isAssistance(m[1])
		switch isDeed := spokenOf || actionOf(m[1])&^assisting != 0 && actionOf(m[1])&assisting == 0 || m[1] == "do" || m[1] == "go" || m[1] == "make" || saysGoOn.MatchString(m[1]); {
		case isDeed && theWholeThing.MatchString(m[2]), m[1] == "proceed", m[1] == "go":
			return s | stopped
		case spokenOf:
			return s | excluded
		}
	}
	switch {
	case stopping.MatchString(clause), bareDoNot.MatchString(clause):
		return s | stopped
	case plainNo.MatchString(clause):
		return s | saidNo
	case inquiry.MatchString(clause), isQuestion && !politeQuestion.MatchString(clause):
		return s | p.signsOfQuestion(clause)
	}
	deed := p.signsOfCommand(clause)
	if isQuestion && !deed.any(urged|urgedOther|echoed|detailed) {
		return s | deed&requested | p.signsOfQuestion(clause)
	}
	if strings.HasPrefix(clause, "but ") && (deed.any(requested|detailed|chose) || choice.MatchString(clause)) {
		s |= amended
	}
	switch s |= deed; {
	case plainYes.MatchString(clause) && !noYes.MatchString(clause), praise.MatchString(clause) && !negatesVerb.MatchString(clause):
		return s | agreed
	case nod.MatchString(clause):
		return s | nodded
	}
	return s | when(!deed.any(assents) && !pleasantry.MatchString(clause), remarked)
}

var (
	bareDoNot   = alone(doNot)
	negatesVerb = compile(negatedVerb, whole(`doesnt|wont|hardly`))
	noYes       = compile(`\bconfirm(?:ing)? (?:that )?my\b|\byes (?:or|and) no\b|\byeah right\b`)
)

func (p Proposal) signsOfQuestion(clause string) signs {
	return questioned | when(contrast.MatchString(clause), countered) | when(!p.hasPrice && aboutPrice.MatchString(clause), askedPrice)
}

// signsOfCommand reads a clause for what it tells the agent to do.
func (p Proposal) signsOfCommand(clause string) signs {
	if at := grant.FindStringIndex(clause); at != nil {
		if isAssistance(clause[at[1]:]) {
			return askedHelp
		}
		return granted
	}
	if at := goAhead.FindStringIndex(clause); at != nil {
		rest := clause[at[1]:]
		switch kind := firstAction(rest); {
		case isAssistance(rest):
			return askedHelp
		case kind == 0 || refersBack.MatchString(rest) && p.prompting != asksWhoOrWhat && p.prompting != proposes:
			return urged
		case kind&submitting != 0 || slices.ContainsFunc(LowerWords(rest), func(w string) bool { return actionOfRoot[root(w)] == kind && p.echoes(w) }):
			return urged | echoed
		}
		return urgedOther | requested
	}
	if m := choice.FindStringSubmatch(clause); m != nil && !strings.HasPrefix(m[2], " to ") && !strings.HasPrefix(m[2], " you ") {
		onOffer := portionOf(contentRoots(m[2]), p.affirmed) != noneOf && p.hasFiguresOf(m[2])
		return when(pointer.MatchString(m[2]) || onOffer && (m[1] == "" || p.wantsDetail), chose)
	}
	if detail.MatchString(clause) {
		return detailed
	}
	m := command.FindStringSubmatch(clause)
	if m == nil {
		return 0
	}
	lead, verb, rest := m[1], m[2], m[3]
	isDeed := actionOfRoot[root(verb)]&^assisting != 0 && !inflected.MatchString(verb) && !copulaFollows.MatchString(rest) && rest != "" && !strings.HasPrefix(rest, " of ")
	switch {
	case isAssistance(verb + rest), chatter[verb]:
		return when(aboutPrice.MatchString(clause) && !p.hasPrice, askedPrice)
	case doIt.MatchString(clause) && (isDeed && p.asked&^assisting == 0 || p.echoes(verb)) && !p.opening && p.prompting != asksWhoOrWhat:
		return urged
	case !isDeed && !asking.MatchString(lead):
		roots := contentRoots(clause)
		isValue := portionOf(roots, p.affirmed) == allOf || len(roots) <= 4 && bareValue.MatchString(clause)
		return when(pointer.MatchString(clause), chose) | when(isValue && !anyNegation.MatchString(clause) && !moneyAmount.MatchString(clause), detailed)
	case emptyObject.MatchString(rest):
		return stopped
	case p.echoes(verb) && p.hasFiguresOf(rest):
		return echoed
	}
	kind := actionOfRoot[root(verb)]
	otherDeed := kind&(removing|buying|changing) != 0 && kind&p.named == 0 && p.asked&^assisting != 0 && doesItTo.MatchString(rest) && !addsTo.MatchString(clause)
	otherAmount := p.hasPrice && !p.hasFiguresOf(amountGiven.FindString(rest)) && amountGiven.MatchString(rest)
	return requested | when(otherDeed || otherAmount, diverted)
}

var (
	emptyObject   = compile(`^ (?:nothing|none|neither)\b`)
	doesItTo      = compile(`^ (?:it|that|them|the)\b`)
	addsTo        = compile(whole(`^and|also|too|as well|then`))
	amountGiven   = compile(`[$€£¥] ?[\d,.]*\d`)
	refersBack    = compile(`\b(?:it|them|that|this|those|these)(?: now| please)?$`)
	inflected     = compile(`(?:ing|ed|ion|[^s]s)$`)
	copulaFollows = compile(`^(?: \S+){0,2} (?:is|are|was|should|will)\b`)
	bareValue     = compile(`^(?:it's |it is |the )?(?:\w+ ){0,3}\S*[\d@]\S*(?: \w+){0,2}$`)
)

// echoes reports whether a verb of the user's is one that the agent put to them, or of its kind.
func (p Proposal) echoes(verb string) bool {
	kind := actionOfRoot[root(verb)]
	if asked := p.asked &^ (assisting | submitting | changing); asked != 0 && kind&^submitting != 0 {
		return kind&p.asked != 0
	}
	return p.affirmed[root(verb)] || kind&p.named&^changing != 0 || kind == submitting && p.prompting == proposes
}

// hasFiguresOf reports whether the agent's message has each number and id of a text.
func (p Proposal) hasFiguresOf(text string) bool {
	return !slices.ContainsFunc(contentRoots(text), func(r string) bool { return hasDigit(r) && !p.affirmed[r] })
}

// Covers reports whether an approval can be meant for a tool, given the words of its name.
func (r Reply) Covers(tool []string, harmless bool) bool {
	kind := firstAction(strings.Join(tool, " "))
	if r.onlyHelp {
		return harmless || kind&r.about&assisting != 0
	}
	deeds := r.about &^ (assisting | submitting)
	deeds |= when(deeds&paying != 0, buying) // to approve a price is to approve the purchase
	return kind != removing && kind != buying || deeds == 0 || deeds&kind != 0
}

// Names reports whether the message names what a tool does, given the words of its name.
func (p Proposal) Names(tool []string) bool {
	verb := slices.IndexFunc(tool, func(word string) bool { return actionOf(word)&p.named&^assisting != 0 })
	return verb >= 0 && (verb == len(tool)-1 || p.Mentions(tool[len(tool)-1]))
}
