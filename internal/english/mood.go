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
	lead := c.before[c.leadWords : len(c.before)-len(c.own)]
	switch isState := c.isState(); {
	case c.isValue && (!isState || len(c.words) == 1 && !c.isClause), c.isOwnDeed(lead):
		return Asserted
	case c.isValue, c.isLabelledSecret(lead):
		// "Is order 7 paid?" does not say that it is, and gives the number away.
		return min(t.byClause(s, c, lead, isState), Doubted)
	default:
		return t.byClause(s, c, lead, isState)
	}
}

// byClause judges a state or a thing by the clause that it stands in, after lead.
func (t *Text) byClause(s span, c *sentence, lead phrase, isState bool) Stance {
	item := t.itemAt(c.start)
	if opening := item.opening(); opening != nil {
		lead = slices.Concat(opening, lead)
	}
	m := cmp.Or(when(item.isCondition() && !lead.hasWord("(", ":", "-") || c.inCondition(lead), supposed), t.questionMood(s, c, lead))
	switch {
	case !isState:
		return c.asThing(lead, m)
	case c.isPresupposed(lead):
		return Asserted
	case m == supposed, m == asked, c.isOption(lead, item), c.isGeneral(lead):
		return Unasserted
	}
	return max(when(m == suggested, Doubted), t.byVerb(c, lead, item))
}

// isLabelledSecret reports whether the occurrence is said to be a password or the
// like, whatever words it has. "If the password is changed" gives none away.
func (c *sentence) isLabelledSecret(lead phrase) bool {
	isPassive := len(c.words) == 1 && !c.isClause && c.head.isParticiple() && lead.at(-1).is(copula)
	return lead.trimEnd(copula).at(-1).in("password", "passphrase", "passcode", "secret", "codeword", "codename") && !isPassive
}

// isState reports whether the occurrence says how something is, or what was done.
func (c *sentence) isState() bool {
	if c.isClause || c.tail.isAdjective() || c.words.hasWord("successfully") {
		return true
	}
	// "On hold", "is not ready", "charged twice", "eligible for a refund".
	previous := c.before.trimEnd(adverb).at(-1)
	return c.head.is(preposition) && !c.isValue || c.head.text == "out" || c.head.is(negative) && c.head.text != "no" && previous.is(copula|linking) ||
		c.head.isAdjective() && (c.words.at(1).is(grammatical|adverb) || previous.is(copula|auxiliary))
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
	for lead.at(-1).isAdjective() || lead.at(-1).is(adverb) || lead.at(-1).text == anyNumber && lead.at(-2).is(definite) || lead.at(-1).in("or", "and", "/") && lead.at(-2).isAdjective() {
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

// factive words take the clause after them for granted: "are you aware that it is late?"
var factive = setOf(`know aware note notice noticed remember sorry upset given now see seen realise realize mind okay ok problem confusing
	confirming confirmation`)

// takesForGranted reports whether word i of lead opens a clause that is asserted
// even within a question or a condition: "the parcel that was lost", "why it was lost".
func takesForGranted(lead phrase, i int) bool {
	switch w, previous := lead[i], lead.at(i-1); {
	case i == 0:
		return false
	case w.in("because", "since", "although", "though", "whereas", "however", "but", "why", "while", "considering"):
		return previous.text != "as"
	case w.text == "which" && previous.in(",", "("), w.text == "as" && lead.at(i+1).is(pronoun|definite) && !previous.in("soon", "long", "such"):
		return true
	case w.in("i", "we"): // the parcel I sent
		return lead[:i+1].endsInSpeaker() && lead[i:].isReport() && !lead[i:].hasWord("been", "is", "be")
	case w.in("after", "before", "when"):
		return !lead.at(i+1).is(finite) && lead[i:].hasWord("was", "were")
	case factive[previous.text] && (w.text == "that" || w.is(definite) && lead[i:].has(finite)):
		return true
	case w.text == "that" && lead.at(i+1).is(pronoun|definite) && lead[:i].lastClause().hasWord("tell", "notify", "inform") && !lead[:i].hasWord("you"):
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
