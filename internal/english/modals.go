package english

import (
	"slices"
	"strings"
)

// byVerb judges a state in a main clause by the verbs that lead up to it: it
// "is" so, or it only "can be", "will be" or "needs to be".
func (t *Text) byVerb(c *sentence, lead phrase, item listItem) Stance {
	before, after := conditionBefore(lead), c.conditionAfter()
	isConditional := max(before, after, conditionBefore(item.lead)) != outright
	if c.isClause {
		// The fact has its own verb, so an author who wrote "will be sent" meant the plan.
		return when(after == strictly && c.own.at(-1).in("is", "are") && !c.isNegative(), Unasserted)
	}
	if opener, _, ok := c.describesNoun(lead); ok && opener.is(indefinite) && lead.lastClause().hasWord("will", "would", "should") {
		return max(Doubted, when(isConditional, Unasserted)) // you will get a corrected bill
	}
	if lead.at(-1).text == anyNumber && c.after.at(0).text == "to" && !lead.lastClause().has(auxiliary|copula) && t.Proposes() {
		return Doubted // "Payment: $40 charged to your card. Shall I go ahead?"
	}
	rest, verbs := splitVerbs(lead)
	first := verbs.at(0)
	switch {
	case len(verbs) == 1 && first.in("may", "will"):
		return Asserted // a name
	case verbs.hasWord("remain", "leave", "keep") && !isConditional:
		return Asserted // what stays so is so
	case first.text == "wanted", first.text == "to" && rest.at(-1).text == "needed", first.text == "to" && c.after.isReport():
		return Doubted // and it may have been done since
	case first.in("may", "might", "should") || first.in("could", "must", "would") && (verbs.hasWord("have") || !c.tail.isParticiple() && first.text != "would"):
		return max(Doubted, when(isConditional && !verbs.hasWord("have"), Unasserted))
	case c.isNegative():
		return Asserted // "I will be unable to" refuses
	case first.in("will", "shall") || verbs.startsWith("going", "to"):
		return t.inFuture(c, rest, isConditional)
	case first.in("can", "could", "must", "would", "let", "want", "wants", "wanted", "like", "need", "needs"):
		return Unasserted
	case first.text == "to" && !isAchieved(rest):
		return max(Doubted, when(!rest.lastClause().isReport(), Unasserted)) // "I asked for it to be sent" may have had it sent
	case first.in("mark", "set", "change", "update"): // after you confirm, we mark it as sent
		return when(before == strictly, Unasserted)
	case !first.in("is", "are", "am", "get", "gets"):
		return Asserted
	case after == strictly, verbs.hasWord("usually", "typically", "generally", "normally"):
		return Unasserted
	case c.tail.isParticiple() && isBarePlural(rest.lastClause()) && !verbs.hasWord("now", "being", "successfully", "all", "both"):
		terms := c.after.firstClause()
		isRule := verbs.hasWord("only") || lead.hasWord("policy") && !lead.isReport() && !terms.hasWord("your")
		return max(when(terms.hasWord("within", "once", "per", "after"), Doubted), when(isRule, Unasserted))
	}
	return when(max(before, conditionBefore(item.lead)) == strictly, Doubted)
}

// payments are the subjects whose future a report settles.
var payments = setOf("amount difference refund refunds payment payments balance total fee charge")

// inFuture judges a state that something will be in. The subject ends lead.
func (t *Text) inFuture(c *sentence, lead phrase, isConditional bool) Stance {
	subject := lead.lastClause()
	switch {
	case subject.trimEnd(copula).at(-1).in("i", "we"), isConditional, t.Proposes():
		return Unasserted
	case t.purpose() == confirming && slices.ContainsFunc(subject, func(w word) bool { return payments[w.text] }):
		return Asserted // "It has been cancelled. The amount will be refunded."
	}
	return Doubted // a promise may be as bad as the deed, and is not as good
}

// isNegative reports whether the occurrence has a negation of its own.
func (c *sentence) isNegative() bool {
	return c.head.is(negative) || c.head.in("unable", "unavailable", "ineligible", "impossible")
}

// causing verbs bring their object into a state: get it sent, want it sent.
var causing = setOf("get getting have keep leave make mark set change update want wants wanted like need needs")

// splitVerbs splits off the verbs that end p and lead to a state, from the first
// auxiliary on: "can only be", "will get it", "will change to".
func splitVerbs(p phrase) (rest, verbs phrase) {
	start := len(p)
	for i := len(p); i > 0; {
		w, head := p[i-1], p[:i-1]
		switch {
		case w.in("can", "could", "will", "would", "shall", "should", "may", "might", "must", "let"), w.is(finite):
			return head, p[i-1:]
		case w.text == "to" && head.at(-1).text == "going":
			return p[:i-2], p[i-2:]
		case w.text == "to" && start == len(p) && head.at(-1).in("change", "changed", "update", "updated", "set", "move", "moved", "switch", "switched"):
			i -= 2
		case w.text == "to":
			return when(start < len(p), head), when(start < len(p), p[i-1:])
		case w.is(auxiliary|copula|linking) && !w.is(clauseBreak):
			i--
			start = i
		case w.is(adverb|focus) || strings.HasSuffix(w.text, "ly") || w.in("not", "as", "all", "both", "always", "first", "later", "soon", "further"):
			i--
		case w.text == "(" && head.at(-1).isAdjective() || w.isContent() && head.at(-1).text == "(" && head.at(-2).isAdjective():
			i = p[:i].lastIndex("(") - 1 // will change to "pending (items changed)"
		case w.in("and", "or", ",", "/") && head.trimEnd(clauseBreak).at(-1).isAdjective() && start == len(p):
			i = len(head.trimEnd(clauseBreak)) - 1 // can be changed or cancelled
		default:
			verb := objectStart(p[:i]) - 1
			isQuestion := verb >= 0 && p[verb].in("let", "shall", "should", "can")
			if verb < 0 || verb == i-1 || !causing[p[verb].text] && !isQuestion {
				return p[:start], p[start:]
			}
			if p[verb].in("want", "wants", "wanted", "like", "need", "needs", "let") && p.at(verb-1).text != "looks" && !p.at(verb-1).is(linking) {
				return p[:verb], p[verb:]
			}
			i, start = verb, verb
		}
	}
	return p[:start], p[start:]
}

// objectStart returns where the pronoun or the short noun phrase that ends p starts, or len(p).
func objectStart(p phrase) int {
	if p.at(-1).in("it", "them", "you", "me", "us", "that", "this", "these", "those", "everything") {
		return len(p) - 1
	}
	const longest = 4
	for i := len(p) - 1; i >= max(0, len(p)-longest); i-- {
		switch {
		case p[i].is(determiner):
			return i
		case causing[p[i].text] && p.at(-1).text == anyID:
			return i + 1
		case !p[i].isContent():
			return len(p)
		}
	}
	return len(p)
}

// isAchieved reports whether what follows p and "to" is so: "seems to be", "managed to get it".
func isAchieved(p phrase) bool {
	last := p.at(-1)
	if last.text == "able" {
		return p.hasWord("was", "were", "been")
	}
	return last.is(linking) && !last.in("set", "going") || p.lastClause().hasWord("caused") ||
		last.in("had", "managed", "found", "confirmed", "known", "out", "happens", "continues", "proved", "decided", "chose", "glad", "sorry", "determined")
}

// isBarePlural reports whether a subject names a kind: "refunds", "returned items".
func isBarePlural(subject phrase) bool {
	if i := subject.index(preposition); i > 0 {
		subject = subject[:i]
	}
	return subject.isCompound() && subject.at(-1).isPlural() && !subject.hasWord(anyNumber, anyID, "all") && !isCount(subject[0])
}
