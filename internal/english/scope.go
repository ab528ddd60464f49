package english

import (
	"cmp"
	"strings"
)

// scope judges the occurrence by one negation. The lead is the words before
// that, and the gap those between it and the occurrence. Each rule lists what
// a negation reaches across, so any other gap leaves the occurrence affirmed.
func (c *sentence) scope(n negator, lead, gap phrase) Stance {
	// "I have no way of knowing whether", "not enough information to say if".
	if i := gap.index(clauseBreak); i > 0 && gap[i].in("whether", "if") && gap[i-1].is(knowing|vouching) {
		return min(c.inClause(gap[i:]), Doubted)
	}
	switch n {
	case ofVerb:
		return c.afterNot(lead, gap)
	case ofNoun:
		return c.afterNo(lead, gap)
	case ofSubject:
		if !opensClause(lead) && gap.at(0).isContent() && gap.at(0).text != "else" {
			return Asserted // the order nobody claimed was voided
		}
		return cmp.Or(c.inSubject(lead, gap), when(opensClause(lead) || len(gap) == 0, c.inPredicate(gap)))
	case ofNext:
		return when(len(gap.trim(indefinite|copula)) == 0, Denied)
	case ofClause:
		return when(gap.at(0).is(pronoun|determiner) || gap.at(0).in("if", "whether", "to"), min(c.inClause(gap), Doubted))
	case inverted:
		if gap.at(0).is(auxiliary|copula) && gap.at(1).is(pronoun) {
			gap = gap.from(2)
		} else if gap.at(0).is(auxiliary|copula) && gap.at(1).is(definite) && len(gap) > 2 {
			gap = gap.from(3)
		}
		if c.role != state && !lead.hasWord("neither") && lead.has(seeking) {
			return Asserted // could not find INV-7, nor INV-8
		}
		if c.role != state && c.after.at(0).is(auxiliary|copula) {
			return Asserted // neither INV-7 nor INV-8 is paid
		}
		return c.inPredicate(gap)
	case lacking:
		return c.afterWithout(lead, gap)
	case pending:
		return when(c.role == state && (gap.at(0).text == "be" && len(gap.trim(copula|adverb)) == 0 ||
			len(gap) == 0 && lead.at(-1).is(pronoun) && c.before.at(-2).in("forgot", "neglected")), Doubted)
	}
	return Asserted
}

// afterNot judges what follows "not" and its like.
func (c *sentence) afterNot(lead, gap phrase) Stance {
	switch first := gap.at(0); {
	case first.in("enough", "sufficient") && gap.from(1).isCompound() && c.tail.in("available", "left"), len(gap) == 0 && c.head.in("enough", "sufficient"):
		return Denied
	case first.is(focus), lead.at(-1).text == "why", len(gap) == 0 && c.head.is(focus),
		first.text == "believe" && lead.at(-1).in("can", "could"):
		return Asserted
	case lead.at(-1).text == "or":
		return when(lead.at(-2).text == "whether", min(c.inClause(gap), Doubted))
	case first.in("all", "every", "everything", "everyone"):
		return min(c.inSubject(lead, gap.from(1)), Doubted)
	case opensClause(lead) && (first.text == "one" || gap.at(1).text == "single"):
		return c.afterNo(lead, gap.from(1).trim(indefinite))
	case opensClause(lead) && (first.is(auxiliary|copula) || first.text == "once") && gap.has(pronoun):
		return c.scope(inverted, lead, gap.trim(adverb))
	case first.is(finite), first.text == "have" && lead.at(-1).is(copula) && c.before.at(len(lead)).text == "not":
		return Asserted // those that were not have been deleted
	}
	// "It is not invoice INV-7", "it is not 30 days overdue".
	rest := gap.trim(adverb | determiner)
	followsBeOrComma := c.before.at(len(lead)).is(negative) && (lead.at(-1).is(copula) || lead.at(-1).text == ",")
	isNouns := len(rest) > 0 && rest.isCompound() && !rest[0].isParticiple() && !strings.HasSuffix(rest[0].text, "ing") && !rest[0].is(cancelling|focus)
	return cmp.Or(c.inPredicate(gap), when(followsBeOrComma && isNouns, Doubted))
}

// inPredicate judges an occurrence that follows gap in a negated predicate.
func (c *sentence) inPredicate(gap phrase) Stance {
	rest, certainty := skipLinks(gap)
	if got := c.afterLinks(gap, rest); got != Denied {
		return got
	}
	return certainty
}

// afterLinks judges by rest, which is gap without the words that [skipLinks] drops.
func (c *sentence) afterLinks(gap, rest phrase) Stance {
	verb := rest.at(0)
	switch {
	case len(rest) == 0 && c.role == name && gap.at(-1).in("have", "get", "show", "showing"):
		return when(gap.at(-1).text == "have", named)
	case len(rest.trim(determiner)) == 0:
		return Denied
	case verb.in("in", "on", "at", "under") && len(rest.from(1).trim(indefinite)) == 0 && !gap.has(linking):
		return Denied
	case verb.text == "in" && len(rest.from(1).trim(determiner)) == 0 && c.after.at(0).in("state", "status"):
		return Denied
	case verb.is(indefinite) && c.role == state && rest.trim(indefinite).isCompound() && c.before.lastClause().hasWord("there"):
		return Denied
	case verb.is(indefinite) && c.role == name && isNamedBy(rest) && c.before.lastClause().hasWord("there"):
		return c.missing()
	case c.role == state && (rest.endsWith("one", "of", "the") && len(rest) == 3 || verb.text == "among" && len(rest.from(1).trim(definite)) == 0):
		return Doubted
	case verb.is(cancelling | focus):
		return Asserted
	case verb.in("eligible", "entitled", "qualify", "subject") && rest.at(1).in("for", "to"):
		return max(when(c.role == state && rest.from(2).trim(indefinite).isCompound(), Denied), c.inRefusal(rest))
	}
	near := cmp.Or(c.inFrame(rest), c.inAlternatives(rest), when(verb.isContent() || verb.is(giving), c.asObject(verb, rest.from(1))))
	return max(near, when(!gap.hasWord("need"), c.inRefusal(rest)))
}

// asObject judges an occurrence that follows gap after a negated verb.
func (c *sentence) asObject(verb word, gap phrase) Stance {
	if c.role == amount {
		return when(verb.is(measuring) && (len(gap) == 0 || len(gap) == 1 && gap[0].in("to", "you", "us")), Denied)
	}
	if verb.is(marking) && c.role == state && len(gap) > 0 {
		object := trimLinks(gap)
		isThing := len(object) == 1 && (object[0].in("it", "them", anyID) || object[0].in("this", "that") && len(gap) > 1)
		isPhrase := len(object) > 1 && object[0].is(determiner) && object.trim(determiner).isCompound()
		if isThing || isPhrase && (len(object) < len(gap) || !c.after.at(0).isContent() && !verb.is(seeking)) {
			return Denied
		}
	}
	if gap.at(0).in("you", "them", "him", "her", "us", "me") {
		gap = gap[1:]
	}
	switch {
	case c.role == name:
		return when(verb.in("have", "carry", "stock", "sell") && (len(gap) == 0 || gap[0].is(indefinite)) && isNamedBy(gap), named)
	case c.after.trim(adverb).at(0).is(auxiliary | copula), gap.has(focus):
		return Asserted
	case verb.in("issue", "issued", "grant", "granted") && len(gap.trim(definite)) == 0:
		return Denied
	}
	nouns, isAny := gap.trim(indefinite), gap.at(0).in("any", "anything")
	if isAny {
		nouns = gap[1:]
	}
	switch {
	case isAny && nouns.trimEnd(copula|relative|adverb).isCompound():
		return Denied
	case !nouns.isCompound():
		return Asserted
	case verb.is(seeking):
		// "An overdue invoice" was sought for being overdue.
		return when(verb.in("find", "found", "see", "locate") && len(nouns) == 0 && c.after.at(0).isContent() && c.after.at(0).text != anyID && !c.after.at(0).is(naming|adverb), Doubted)
	case verb.is(giving) && (len(nouns) == 0 || !c.head.isParticiple()):
		return Denied
	}
	return when(len(nouns) < len(gap) || len(gap) == 0, Doubted)
}

// trimLinks returns p without a closing "as" or "to be".
func trimLinks(p phrase) phrase {
	if rest := p.trimEnd(copula | adverb); rest.at(-1).in("as", "to") {
		return rest[:len(rest)-1]
	}
	return p
}

// inAlternatives judges a later member of "not paid, voided or refunded".
func (c *sentence) inAlternatives(gap phrase) Stance {
	joined := gap.trimEnd(indefinite | copula | adverb)
	switch last := joined.at(-1).text; {
	case last == "or":
	case last == "/":
		return when(c.role == state && joined[:len(joined)-1].isCompound(), Doubted)
	case last == "," && c.listEndsInOr():
	default:
		return Asserted
	}
	if gap.trimEnd(indefinite|adverb).at(-1).in("is", "are", "was", "were") {
		return Doubted // a second predicate: is not due or was paid
	}
	for _, w := range joined {
		if w.is(clauseBreak|auxiliary|relative) && !w.in(",", "or", "/") || w.in("i", "we", "he", "she", "they", "is", "was", "are", "were") {
			return Asserted
		}
	}
	verb := gap.at(0)
	switch {
	case c.role != state:
		return when(verb.in(anyID, anyNumber) || gap.at(1).in("or", ",") && !verb.isParticiple(), Denied)
	case verb.is(seeking) && !gap.at(1).in("or", ",", "any") && !c.head.is(seeking|giving) && !c.after.at(0).is(pronoun|determiner):
		return Asserted
	}
	return Denied
}

// listEndsInOr reports whether the occurrence is an item of a list that closes with "or".
func (c *sentence) listEndsInOr() bool {
	for i, w := range c.after {
		if w.in("or", "nor") {
			return !c.after.at(i + 1).is(clauseBreak | pronoun | negative)
		}
		if w.is(grammatical&^determiner) && !w.in(",", "it", "them") {
			break
		}
	}
	return false
}
