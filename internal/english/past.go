package english

import "slices"

// tellsOfPast reports whether a clause is in the past tense: "it was sent", "the depot sent it".
func (p phrase) tellsOfPast() bool {
	if p.hasWord("was", "were", "had", "did", "got", "could") {
		return true
	}
	return !p.has(auxiliary|copula|linking) && slices.ContainsFunc(p.from(1), word.isParticiple) && !p.isDescribing()
}

// isDescribing reports whether the first participle of p follows a word that makes an adjective of it: "the sent mail", "flips to sent".
func (p phrase) isDescribing() bool {
	i := slices.IndexFunc(p.from(1), word.isParticiple)
	return p[i].is(determiner|preposition|clauseBreak) || p[i].text == "all" && i == 0
}

// isReport reports whether p has the speaker tell of something that they did:
// "I checked", "I have sent", or with no subject, "Checked".
func (p phrase) isReport() bool {
	for i, w := range p {
		if w.isPastVerb() && (i == 0 || p[:i].endsInSpeaker()) || w.in("could", "did") && p.at(i+1).text == "not" && p[:i].endsInSpeaker() {
			return true
		}
	}
	return false
}

// endsInSpeaker reports whether a verb after p has "I" or "we" as its subject, in a statement.
func (p phrase) endsInSpeaker() bool {
	if p = p.trimEnd(adverb | focus); p.at(-1).in("have", "had") {
		p = p[:len(p)-1]
	}
	isSupposed := p.at(-2).is(auxiliary|copula|believing) || p.at(-2).in("if", "whether", "unless", "once", "when", "until", "after", "before")
	return p.at(-1).in("i", "we") && !isSupposed
}

// isPastVerb reports whether w looks like a verb in the past tense.
func (w word) isPastVerb() bool {
	return w.isParticiple() && len(w.text) > len("red") && !w.in("need", "speed", "proceed", "exceed") || w.in("ran", "gave", "took", "went", "wrote", "set", "put", "got")
}

// isOwnDeed reports whether the occurrence, which follows lead, is something that
// the speaker says they did. No question around it takes that back: "Shall I restore
// what I deleted?", "Did the refund I issued arrive?"
func (c *sentence) isOwnDeed(lead phrase) bool {
	if c.head.isPastVerb() && slices.Concat(lead, c.own).endsInSpeaker() {
		return true
	}
	clause := c.after.trim(relative).firstClause()
	verb := slices.IndexFunc(clause, word.isPastVerb)
	return !c.tail.isAdjective() && clause.at(0).in("i", "we") && verb > 0 && clause[:verb].endsInSpeaker()
}
