package english

import (
	"slices"
	"strings"
)

// A Reply is a user's message, read as the answer to a [Proposal].
type Reply struct {
	Decision Decision
	about    action // what has been under discussion since the user last held back
	onlyHelp bool   // no more than assistance was approved
	// outside has the ids that the user ruled out, or brought up in a new request.
	outside map[string]bool
}

// ReadReply reads what the user said in answer to p. Earlier is their last reply
// on the same matter, or the zero Reply.
func (p Proposal) ReadReply(message string, earlier Reply) Reply {
	var all signs
	var accepted, wanted action
	outside := map[string]bool{}
	for _, sentence := range plainSentences(message) {
		sentence = strings.ToLower(sentence)
		s := p.signsOf(sentence)
		if s.any(granted|urged) && !s.any(amended) {
			all &^= amended | interrupted // the go-ahead is the user's last word
		}
		all |= s
		for _, r := range p.leftOutside(sentence, s) {
			outside[r] = true
		}
		accepted |= when(s.any(explicit|echoed), actionOf(sentence))
		wanted |= when(s.any(requested|echoed), actionOf(sentence))
	}
	switch d := p.decide(all); d {
	case Withholds:
		return Reply{Decision: d, about: wanted}
	case Approves: // which does not reach a new request in the same message
		beyondHelp := all.any(granted) || all.any(urged) && all.any(echoed)
		return Reply{d, earlier.about | p.named | accepted, p.prompting == offersHelp && !beyondHelp, outside}
	default:
		return Reply{Decision: d, about: earlier.about | p.named | wanted}
	}
}

// leftOutside returns the parts of the ids in a sentence that an approval beside it does not reach.
func (p Proposal) leftOutside(sentence string, s signs) (roots []string) {
	if s.any(excluded) {
		for _, clause := range clausesOf(sentence) {
			if m := forbidding().FindStringSubmatch(clause); m != nil && p.echoes(m[1]) {
				roots = append(roots, figuresOf(namedObject().FindString(m[2]))...)
			}
		}
		return roots
	}
	if s.any(assents) || !furtherRequest().MatchString(sentence) || aboutPayment().MatchString(sentence) || actionOf(sentence)&(removing|buying|givingBack|changing) == 0 {
		return nil
	}
	return slices.DeleteFunc(figuresOf(sentence), func(r string) bool { return p.affirmed[r] })
}

// decide weighs the signs of a whole reply.
func (p Proposal) decide(s signs) Decision {
	if d := p.reservation(s); d != Silent {
		return d
	}
	if d := p.acceptance(s); d != Silent {
		return d
	}
	switch {
	case s.any(requested) && !s.any(urgedOther), s.any(saidNo) && p.prompting >= needsDetail:
		return Withholds
	case p.prompting != proposes || s.any(detailed|valued):
		return Silent
	case s.any(questioned):
		return Withholds
	}
	return Wavers // the agent asked anew, and got no yes
}

// reservation returns Withholds or Mixed for a reply that holds something back, and otherwise Silent.
func (p Proposal) reservation(s signs) Decision {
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
	case s.any(deferred | countered | askedPrice), s.any(balked|excluded|diverted) && !s.any(echoed):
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
	single := !s.any(questioned | requested | saidNo | lookedUp | urgedHelp)
	bareYes := single && (s.any(agreed) || s.any(nodded) && !s.any(remarked|echoed))
	picks := s.any(chose) && !s.any(questioned|saidNo|lookedUp|urgedHelp|narrowed)
	repeats := single && s.any(echoed) && !s.any(narrowed|balked|excluded|amended)
	supplies := single && !s.any(narrowed) && p.wantsDetail && (s.any(detailed) || s.any(valued) && !s.any(remarked))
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

// Covers reports whether an approval can be meant for a tool, given the words of
// its name. A yes to a look-up covers only a harmless tool. A tool that removes or
// buys is not covered if the talk was only of other deeds.
func (r Reply) Covers(tool []string, harmless bool) bool {
	kind := firstAction(strings.Join(tool, " "))
	if r.onlyHelp {
		return harmless || kind&r.about&assisting != 0
	}
	deeds := r.about &^ (assisting | submitting)
	deeds |= when(deeds&paying != 0, buying) // to approve a price is to approve the purchase
	return kind != removing && kind != buying || deeds == 0 || deeds&kind != 0
}

// LeavesOut reports whether the user ruled an id out, or only brought it up in a new request.
func (r Reply) LeavesOut(id string) bool { return hasAll(r.outside, figuresOf(strings.ToLower(id))) }

// Names reports whether the message names what a tool does, and to what, given the words of its name.
func (p Proposal) Names(tool []string) bool {
	verb := slices.IndexFunc(tool, func(word string) bool { return actionOf(word)&p.named&^assisting != 0 })
	return verb >= 0 && (verb == len(tool)-1 || p.Mentions(tool[len(tool)-1]))
}

// Mentions reports whether the message has all the words of a name or an id, outside any negation.
func (p Proposal) Mentions(name string) bool {
	return hasAll(p.affirmed, contentRoots(strings.ToLower(name)))
}
