package english

import (
	"cmp"
	"slices"
	"strings"
)

// A mood is a way of putting words without asserting them.
type mood uint8

const (
	plainly   mood = iota
	supposed       // if it is sent, I will check whether it was sent
	asked          // was it sent?
	suggested      // it was sent?
)

// byMood judges an occurrence by whether its clause is a statement at all. What
// that takes depends on what is looked for:
//
//   - A value, such as an id, an amount or a date, is given wherever it stands.
//   - A state, such as "cancelled", holds only if it is said to.
//   - A thing, such as "user ID" or "voucher", is named by a question about it, but
//     is not granted by one.
func (t *Text) byMood(s span, c *sentence) Stance {
	if c.isValue {
		return Asserted
	}
	item := t.itemAt(c.start)
	lead := c.before[c.leadWords : len(c.before)-len(c.own)]
	if opening := item.opening(); opening != nil {
		lead = slices.Concat(opening, lead)
	}
	m := cmp.Or(when(item.isCondition() && !lead.hasWord("(", ":", "-") || c.inCondition(lead), supposed), t.questionMood(s, c, lead))
	if !c.isState(lead) {
		return c.asThing(lead, m)
	}
	switch {
	case c.isPresupposed(lead):
		return Asserted
	case m == supposed, m == asked, c.isOption(lead, item), c.isGeneral(lead):
		return Unasserted
	}
	return max(when(m == suggested, Doubted), t.byVerb(c, lead, item))
}

// isState reports whether the occurrence says how something is, or what was done.
func (c *sentence) isState(lead phrase) bool {
	if c.isClause || c.tail.isAdjective() || c.head.isAdjective() && c.tail.text == "successfully" || c.head.text == "successfully" {
		return true
	}
	// "On hold", "charged twice", "eligible for a refund".
	return c.head.is(preposition) || c.head.text == "out" || c.head.is(negative) && c.head.text != "no" && lead.trimEnd(adverb).at(-1).is(copula|linking) ||
		c.head.isAdjective() && (c.second.is(grammatical|adverb) || lead.trimEnd(adverb).at(-1).is(copula|auxiliary))
}

// isAdjective reports whether w looks like a word for a state.
func (w word) isAdjective() bool {
	return w.isParticiple() || statuses[w.text] || len(w.text) > len("table") && strings.HasSuffix(w.text, "ble") || strings.HasSuffix(w.text, "ful")
}

// describesNoun reports whether the occurrence stands before its noun, as in "a
// cancelled order". It returns the word that opens the noun phrase, and the noun.
func (c *sentence) describesNoun(lead phrase) (opener, noun word, ok bool) {
	noun = c.after.at(0)
	if c.after.at(0).in("or", "and", "/") && c.after.at(1).isAdjective() {
		noun = c.after.at(2)
	}
	for lead.at(-1).isAdjective() || lead.at(-1).is(adverb) || lead.at(-1).in("or", "and", "/") && lead.at(-2).isAdjective() {
		lead = lead[:len(lead)-1]
	}
	opener = lead.at(-1)
	isNoun := noun.isContent() && !noun.is(adverb) && noun.text != anyNumber && noun.text != anyID && !strings.HasSuffix(noun.text, "ly")
	return opener, noun, isNoun && !c.isClause && !opener.is(copula|auxiliary|linking|pronoun) && c.after.at(0).text != "due"
}

// isPresupposed reports whether the occurrence picks out a thing that is taken to
// exist. "Is the delayed parcel yours?" asks, and still says that it is delayed.
func (c *sentence) isPresupposed(lead phrase) bool {
	opener, _, ok := c.describesNoun(lead)
	return ok && opener.is(definite) && !opener.in("that", "each", "every")
}

// takesForGranted reports whether word i of lead opens a clause that is asserted
// even within a question or a condition: "the parcel that was lost", "why it was lost".
func takesForGranted(lead phrase, i int) bool {
	switch w, previous := lead[i], lead.at(i-1); {
	case i == 0:
		return false
	case w.in("because", "since", "although", "though", "whereas", "however", "but", "why"):
		return previous.text != "as"
	case w.text == "which" && previous.in(",", "("), w.text == "as" && lead.at(i+1).is(pronoun|definite) && !previous.in("soon", "long", "such"):
		return true
	case w.in("i", "we"): // the parcel I sent
		return !previous.is(grammatical) && !previous.in("once", "sure") && lead.at(i+1).text != "can" && lead.at(i+1).text != "will"
	case w.is(relative) && previous.in("know", "aware", "note", "noticed", "remember", "sorry", "upset", "given", "now", "see", "seen", "realise", "realize", "mind"):
		return true
	case w.is(relative) && i+1 < len(lead) && lead[i+1].is(auxiliary|copula|pronoun):
		return nounOpener(lead[:i]).is(definite) || previous.text == anyID
	}
	return false
}

// nounOpener returns the word before the nouns and adjectives that end p.
func nounOpener(p phrase) word {
	const longest = 4
	for n := 0; n < longest && p.at(-1).isContent(); n++ {
		p = p[:len(p)-1]
	}
	return p.at(-1)
}

// isPlural reports whether w looks like a plural noun.
func (w word) isPlural() bool {
	return w.isContent() && len(w.text) > 3 && strings.HasSuffix(w.text, "s") && !strings.HasSuffix(w.text, "ss") && !strings.HasSuffix(w.text, "us")
}

// isGeneral reports whether the state is that of a whole kind, in a rule: "only
// pending orders can be changed", "orders that have shipped cannot be changed".
func (c *sentence) isGeneral(lead phrase) bool {
	clause := lead.lastClause()
	opener, noun, ok := c.describesNoun(lead)
	if i := clause.index(relative); !ok && i > 0 {
		clause = clause[:i]
		opener, noun, ok = nounOpener(clause), clause[i-1], true
	}
	isKind := opener.in("a", "an", "any", "per") || noun.isPlural() && !opener.is(definite) && !clause.hasWord(anyNumber) && !isCount(opener)
	if !ok || !isKind || clause.has(seeking) || clause.hasWord("there", "confirm") || clause.at(-2).is(copula) && opener.is(indefinite) || clause.hasWord("have", "has") && !clause.hasWord("only") {
		return false
	}
	rest := c.after.firstClause()
	if i := rest.index(relative); i >= 0 {
		rest = rest[:i]
	}
	return opener.text == "for" && clause.hasWord("is", "are") && !clause.hasWord("here") || slices.Concat(clause, rest).hasWord("can", "may", "must", "only", "policy", "allowed", "allows", "permitted")
}

func isCount(w word) bool {
	return smallNumbers[w.text] > 0 || w.in("several", "some", "many", "multiple", "other")
}

// isOption reports whether the occurrence is an example, or one of the answers that
// the user may give: "tell me why: lost, damaged, or other".
func (c *sentence) isOption(lead phrase, item listItem) bool {
	start := len(lead)
	for start > 0 && !lead[start-1].in("(", ":", ")") {
		start--
	}
	if start == 0 && item.lead == nil && !lead.hasWord(forExample, "example", "such") {
		return false
	}
	list := slices.Concat(lead[start:], phrase{c.head}, c.after)
	if end := slices.IndexFunc(list, func(w word) bool { return w.in(")", "(", ":") }); end >= 0 {
		list = list[:end]
	}
	switch {
	case c.isClause || list.has(finite) || list.hasWord(anyNumber, "have"):
		return false
	case lead[start:].hasWord(forExample) || lead[start:].startsWith("for", "example") || lead[start:].startsWith("such", "as"):
		return true
	case list.hasWord(anyID):
		return false
	case start == 0 || len(lead) == 1:
		return item.isChoice() && !c.after.hasWord("(", ":", "-", anyID) && !lead.from(1).has(clauseBreak)
	}
	return lead[start-1].text != ")" && list.hasWord("or")
}
