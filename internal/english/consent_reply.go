package english

import (
	"cmp"
	"maps"
	"strings"
)

// A Reply is a user's message, read as the answer to a [Proposal].
type Reply struct {
	Decision Decision

	// command is the root of the first word of the user's latest request for a deed, or empty if none is open.
	command  string
	about    action // what has been under discussion since the user last held back
	messages bool   // that discussion spoke of a message to someone
	onlyHelp bool   // no more than assistance was approved
	// outside has the figures of the ids that the user ruled out, or brought up in a new request.
	outside map[string]bool
	// ids are those that were named, and targets has the shapes of those that are to be acted on.
	ids, targets map[string]bool
}

// ReadReply reads what the user said in answer to p. Earlier is their last reply
// on the same matter, or the zero Reply.
func (p Proposal) ReadReply(message string, earlier Reply) Reply {
	// "Shall I discard the draft?" takes the place of the user's request to send it.
	deeds := p.asked &^ assisting
	if deeds != 0 && deeds&earlier.about == 0 && (deeds&^(removing|storing) == 0 || p.offered["instead"]) {
		earlier, p.messages = Reply{}, p.messages && !earlier.messages
	}
	namesNoDeed := p.named&^assisting == 0
	awaitsUser := p.prompting == reports && earlier.command != "" && !p.declines && !p.stillChecking
	p.leavesDeedOpen = namesNoDeed && (awaitsUser || p.prompting == announces)

	r, all, accepted := p.readSentences(message)
	switch {
	case awaitsUser && (all.any(agreed) && !all.any(remarked) || all.any(nodded) && p.acknowledges):
		p.prompting = announces // a yes that answers no question can only be meant for the user's own request
	case awaitsUser && all.any(nodded):
		p.prompting = asksVaguely // "OK" may only show that the user has heard
	case p.prompting == asksVaguely && p.affirmed[earlier.command]:
		p.prompting = proposes // "Water the ferns." "Water them now?"
	case p.prompting == announces && namesNoDeed && earlier.command == "" && !yesOrOK().MatchString(message):
		p.prompting = asksVaguely // "Looks good" of a draft that nobody has spoken of sending
	}
	if r.Decision = p.decide(all); r.Decision == Withholds {
		return r
	}

	if r.Decision == Approves {
		r.about = accepted // an approval does not reach a new request in the same message
		r.onlyHelp = p.prompting == offersHelp && !all.any(granted) && (!all.any(urged) || !all.any(echoed))
	}
	r.command = cmp.Or(r.command, earlier.command)
	r.messages = r.messages || earlier.messages || p.messages
	r.about |= earlier.about | p.named | when(p.unknownDeed, anyAction)
	maps.Copy(r.ids, p.ids)
	if !namesNoDeed {
		r.targets = p.targets
	} else if len(r.targets) == 0 && len(earlier.targets) > 0 { // "Delete report-7." "Shall I?"
		r.targets = earlier.targets
		maps.Copy(r.ids, earlier.ids)
	}
	return r
}

// readSentences returns what a message asks for, its signs, and the actions that it tells the agent to go ahead with.
func (p Proposal) readSentences(message string) (r Reply, all signs, accepted action) {
	r = Reply{outside: map[string]bool{}, targets: map[string]bool{}, ids: idsOf(message), messages: messaging().MatchString(message)}
	for _, sentence := range plainSentences(reportedSpeech().ReplaceAllString(message, "$1")) {
		sentence = strings.ToLower(sentence)
		s, kinds := p.signsOf(sentence), actionOf(sentence)
		if s.any(granted|urged) && !s.any(amended) {
			all &^= amended | interrupted // the go-ahead is the user's last word
		}
		all |= s
		for _, figure := range p.leftOutside(sentence, s) {
			r.outside[figure] = true
		}
		accepted |= when(s.any(explicit|echoed), kinds)
		r.about |= when(s.any(requested|echoed), kinds) | when(s.any(instructed) && messaging().MatchString(sentence), sending)
		if s.any(requested|echoed) && kinds&^assisting == removing {
			maps.Copy(r.targets, targetsOf(sentence))
		}
		isWish := kinds&^assisting != 0 && wishing().MatchString(sentence) && !s.any(questioned|lookedUp)
		if roots := contentRoots(sentence); len(roots) > 0 && (isWish || s.any(requested|echoed|instructed)) {
			r.command = roots[0]
		}
	}
	if all.any(stopped | excluded | deferred) {
		r.command = ""
	}
	if all.any(distracted) && !all.any(explicit|echoed) {
		all &^= agreed | nodded
	}
	return r, all, accepted
}

// decide weighs the signs of a whole reply.
func (p Proposal) decide(s signs) Decision {
	if d := p.holdsBack(s); d != Silent {
		return d
	}
	if d := p.acceptance(s); d != Silent {
		return d
	}
	switch {
	case (s.any(requested) || p.leavesDeedOpen && s.any(echoed)) && !s.any(urgedOther), s.any(saidNo) && p.prompting >= needsDetail:
		return Withholds
	case p.prompting != proposes || s.any(detailed|valued):
		return Silent
	case s.any(questioned):
		return Withholds
	}
	return Wavers // the agent asked anew, and got no yes
}

// holdsBack returns Withholds or Mixed for a reply that holds something back, and otherwise Silent.
func (p Proposal) holdsBack(s signs) Decision {
	asksForFact := p.prompting == asksForFacts || p.prompting == asksWhoOrWhat
	yesCounts := !asksForFact && p.prompting != asksForMore && !p.opening
	refuses := s.any(stopped|interrupted|deferred|conditioned) || s.any(saidNo) && !p.asksToAdd && !asksForFact
	if s.any(explicit) {
		if s.any(deferred) && s.any(questioned) {
			return Withholds
		}
		return when(refuses || s.any(amended) && !p.wantsDetail && !p.opening, Mixed)
	}
	switch {
	case s.any(deferred | countered | askedPrice), s.any(objected|excluded|diverted) && !s.any(echoed):
		return Withholds
	case yesCounts && (refuses && s.any(agreed) || !refuses && s.any(hedged) && !s.any(echoed)):
		return Mixed
	}
	answersTheAgent := p.wantsDetail && s.any(detailed|valued|chose)
	return when(refuses || s.any(amended) && !answersTheAgent, Withholds)
}

// acceptance tells whether a reply that holds nothing back accepts what the
// agent put to the user. The less the agent proposed, the more the user must say.
func (p Proposal) acceptance(s signs) Decision {
	// Without a word of agreement, a reply must do nothing but take up the proposal.
	nothingElse := !s.any(questioned | requested | saidNo | lookedUp | urgedHelp)
	bareYes := nothingElse && (s.any(agreed) || s.any(nodded) && !s.any(remarked|echoed))
	picks := s.any(chose) && !s.any(questioned|saidNo|lookedUp|urgedHelp|narrowed)
	repeats := nothingElse && s.any(echoed) && !s.any(narrowed|objected|excluded|amended)
	supplies := nothingElse && !s.any(narrowed) && p.wantsDetail && (s.any(detailed) || s.any(valued) && !s.any(remarked))
	yesToThat := s.any(agreed) && s.any(echoed)

	approves, hints := s.any(urged), s.any(urgedOther)
	switch p.prompting {
	case proposes:
		approves = s.any(explicit) || s.any(agreed) && !s.any(urgedHelp) || yesToThat || bareYes || picks || repeats || supplies
	case needsDetail:
		approves = approves || yesToThat || bareYes || picks || repeats || supplies
	case asksWhoOrWhat:
		approves, hints = false, s.any(urged) && !s.any(echoed)
	case offersHelp:
		approves = !hints && (s.any(urged|agreed|urgedHelp) || bareYes)
	case asksWhich:
		approves = approves || picks && p.named&^assisting != 0
	case announces:
		approves = approves || yesToThat || bareYes
	case asksVaguely, reports:
		approves = approves || yesToThat && !s.any(narrowed)
		hints = hints || bareYes && (s.any(agreed) || p.prompting == asksVaguely)
	case asksForFacts, asksForMore:
	}
	switch {
	case s.any(granted), approves && !p.opening:
		return Approves
	case p.opening: // "Go ahead" may only mean "begin"
		return when(s.any(explicit|urgedHelp), Hints)
	}
	return when(hints, Hints)
}
