package english

import "slices"

// grounds are what one must have, or meet, to get something.
var grounds = setOf(`grounds criteria conditions requirements basis provision eligibility eligible entitled qualify qualifies
	option options way means ability authority permission tool tools right`)

// inRefusal judges a thing in a negated predicate, which starts with its verb. A
// refusal reaches further than other negations do: "I cannot offer compensation such
// as a voucher or a credit" refuses all three.
func (c *sentence) inRefusal(predicate phrase) Stance {
	if c.isValue || c.isClause || c.tail.isAdjective() || c.isOwnDeed(predicate) || predicate.hasWord("pay", "cost") ||
		c.after.trim(adverb).at(0).is(finite) && predicate.has(clauseBreak) {
		return Asserted
	}
	for i, w := range predicate {
		joins := w.in("or", "and", "/") || w.text == "as" && predicate.at(i-1).text == "such" || w.text == "," && (predicate[i:].hasWord("or", "such", "including") || c.listEndsInOr())
		if !joins && w.is(clauseBreak|finite|relative|focus|negative) || w.in("i", "we", "he", "she", "they") || w.is(cancelling) && w.text != "help" ||
			w.text == "and" && predicate.at(i+1).isPastVerb() {
			return Asserted
		}
	}
	verbs, article := beforeNoun(predicate)
	verbs, isJoined := beforeEarlierItems(verbs)
	if verbs.at(-1).text == "you" {
		verbs = verbs[:len(verbs)-1]
	}
	got := Asserted
	switch last, previous := verbs.at(-1), verbs.at(-2); {
	case last.in("get", "receive") && article.is(definite), c.after.at(0).text == "again":
		return Asserted // "You won't get the refund until Friday" promises it
	case handing[last.text] || last.in("make", "promise", "guarantee", "authorise", "authorize", "honour", "honor", "do", "complete", "allow", "permit", "support"),
		last.text == "for" && previous.text == "allow", last.text == "with" && previous.in("proceed", "ahead"):
		got = when(!c.describesNext() || c.isRemedy(), Denied)
	case last.in("for", "to") && (grounds[previous.text] || previous.text == "you" && grounds[verbs.at(-3).text]):
		got = when(!c.describesNext(), Denied)
	case last.in("about", "on", "regarding") && previous.in("information", "details", "advice"):
		got = max(Doubted, when(!article.is(definite) && c.isRemedy(), Denied))
	case c.isRemedy() && !article.is(definite) && !last.in("undo", "reverse", "cancel", "stop", "find", "see") && !c.after.trim(adverb).at(0).isPastVerb():
		got = Denied
	case article.is(indefinite) && len(verbs) > 1 && verbs[:len(verbs)-1].hasWord("to") && slices.ContainsFunc(verbs, func(w word) bool { return grounds[w.text] }) && last.isContent():
		got = when(!c.describesNext(), Denied) // no way to place a hold
	}
	// "I cannot send the voucher and the letter is late", "the refund that I promised".
	if got == Denied && (!c.isCommonNoun(predicate) || article.is(definite) && c.after.at(0).is(relative|pronoun) && !c.after.at(0).in("you") || isJoined && c.after.at(0).is(auxiliary)) {
		return Doubted
	}
	return got
}

// beforeEarlierItems drops the items of a list that come before the occurrence.
func beforeEarlierItems(p phrase) (rest phrase, found bool) {
	for {
		joiner := p
		for joiner.at(-1).in("or", "and", ",", "/", "including", "like") || joiner.endsWith("such", "as") || joiner.at(-1).text == "such" {
			joiner = joiner[:len(joiner)-1]
		}
		if len(joiner) == len(p) {
			return p, found
		}
		p, found = joiner, true
		for n := 0; n < 3 && len(p) > 1 && p.at(-1).isContent() && !handing[p.at(-1).text]; n++ {
			p = p[:len(p)-1]
		}
		p = p.trimEnd(determiner)
	}
}
