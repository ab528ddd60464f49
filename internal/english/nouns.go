package english

import (
	"slices"
	"strings"
)

// opensClause reports whether what follows lead is the subject of a clause.
func opensClause(lead phrase) bool {
	clause := lead.lastClause()
	last := clause.at(-1)
	switch {
	case len(clause) == 0, last.text == "like", last.is(reporting):
		return true
	case last.text == "that":
		return len(clause) == 1 || clause.at(-2).is(reporting|vouching|believing|knowing|seeking|copula) && !clause.at(-3).is(determiner)
	case clause.has(relative): // the order that shows no payment
		return false
	case last.is(vouching | believing | seeking):
		return !strings.HasSuffix(last.text, "ing")
	}
	return !clause[0].is(determiner) && !last.is(preposition|auxiliary|copula|giving) && !last.isParticiple() && !strings.HasSuffix(last.text, "ing")
}

// afterNo judges what follows "no", "none" or "neither".
func (c *sentence) afterNo(lead, gap phrase) Stance {
	first := gap.at(0)
	isNeither := c.before.at(len(lead)).text == "neither"
	switch {
	case isNeither && (lead.at(-1).is(copula|auxiliary|pronoun) || first.is(auxiliary|copula) && gap.at(1).is(pronoun)):
		return c.scope(inverted, lead, gap)
	case first.is(idiom) && !gap.at(1).is(copula|auxiliary), first.is(pronoun|definite) && !isNeither, gap.hasWord("than"):
		return Asserted
	case lead.at(-1).text == ":" && c.after.at(0).text == ":":
		return Asserted // Failed: none Deleted: 5
	case len(gap) == 0 && c.head.is(pronoun|definite):
		return Asserted // No I voided it
	case len(gap) == 0 && c.role == amount, first.text == anyNumber, first.text == anyID && lead.at(-1).isContent():
		return Asserted // order no 1840
	}
	if got := c.inSubject(lead, gap); got != Asserted {
		return got
	}
	if first.is(enabling) && gap.at(1).text == "to" {
		return c.inPredicate(gap)
	}
	if c.role != state {
		return when(c.role == name && !isNeither && isNamedBy(gap), c.missing())
	}
	nouns := gap
	if gap.at(-1).text == "as" && gap.at(-2).is(linking) {
		nouns = gap[:len(gap)-2]
	}
	if joined := gap.trimEnd(indefinite); joined.at(-1).text == "or" || joined.at(-1).text == "," && c.listEndsInOr() {
		return c.inAlternatives(gap)
	}
	if grounds[first.text] && gap.at(1).in("for", "to") {
		return c.inRefusal(gap)
	}
	if c.tail.in("available", "left", "found", "scheduled") && !gap.has(finite|relative|pronoun) && !slices.ContainsFunc(gap, func(w word) bool { return w.is(clauseBreak) && !w.in("or", "/") }) {
		return Denied // no direct or cheap trains to Leeds available
	}
	if first.text == "of" && gap.at(1).is(pronoun) {
		nouns = gap.from(2)
	}
	switch {
	case !nouns.isCompound(), len(nouns) > 2 && nouns[1].isParticiple():
		return Asserted
	case len(nouns) == 0:
		return Denied
	case strings.HasSuffix(c.head.text, "ing") && c.after.at(0).is(pronoun|determiner):
		return Doubted // no problems voiding it
	case c.head.isParticiple() && (lead.at(-1).is(preposition) || lead.hasWord("that", "which", "who") && !opensClause(lead) ||
		c.after.at(0).is(auxiliary|copula)):
		return Doubted // with no delay voided it
	case c.isRunOn(nouns):
		return Doubted
	}
	return Denied
}

var (
	// actors are nouns for who or what can do something.
	actors = setOf(`one body person people human user users customer customers agent agents employee employees staff member admin
		manager operator colleague team system process job tool tools call calls action actions step request`)
	// mishaps are nouns that make a remark of their own with "no".
	mishaps = setOf("issue issues problems errors hassle bother fuss stress rush objection objections complications concerns deal biggie")
)

// isRunOn reports whether "no" and its nouns may be a remark of their own, with
// the comma left out: "no issue voided it", "no problems invoice voided".
func (c *sentence) isRunOn(nouns phrase) bool {
	if !c.head.isParticiple() {
		return false
	}
	if object := c.after.at(0); object.is(pronoun|determiner) && !object.in("this", "that", "there", "each", "every") || object.text == anyID {
		return !actors[nouns.at(-1).text] // nothing else could have done it
	}
	return slices.ContainsFunc(nouns[:len(nouns)-1], func(w word) bool { return mishaps[w.text] }) && !nouns.at(-1).is(adverb|linking)
}

// isNamedBy reports whether gap leads from "no" to a name: no part called B7.
func isNamedBy(gap phrase) bool {
	gap = gap.trim(indefinite)
	if gap.at(0).in("record", "records", "trace", "sign") && gap.at(1).text == "of" {
		gap = gap.from(2).trim(determiner)
	}
	if kind := gap.trimEnd(naming); len(kind) < len(gap) {
		if gap = kind.trimEnd(determiner); gap.at(-1).in("with", "by", "under") {
			gap = gap[:len(gap)-1]
		}
	}
	return gap.isCompound() && (len(gap) < 2 || !gap.at(-1).isParticiple())
}

// missing is the stance towards a name of which there is said to be none. "No
// Refund" may as well be a state in capitals.
func (c *sentence) missing() Stance {
	if c.isID || c.before.at(-1).is(naming) || c.before.at(-1).text == "of" {
		return named
	}
	return Denied
}

// inSubject judges the predicate of a negative subject, with which gap starts:
// "none of the invoices is overdue".
func (c *sentence) inSubject(lead, gap phrase) Stance {
	for i, w := range gap {
		switch {
		case w.is(vouching|knowing) && (i == 0 || !gap[i-1].is(determiner|preposition)) && !gap.at(i+1).is(auxiliary|copula) && len(gap) > i+1:
			if got := c.inFrame(gap[i:]); got != Asserted {
				return got
			}
		case w.is(auxiliary | copula), w.in("got", "get", "gets", "remain", "remains", "seem", "seems", "appear", "appears"):
			return c.afterSubject(lead, gap[:i], gap[i:])
		case w.in("nor", "or"), w.text == "," && i > 0 && isList(gap[i:]):
		case w.is(clauseBreak|negative) || w.text == "to":
			return Asserted
		}
	}
	if gap.at(-1).is(relative) && !c.isValue && !c.head.isParticiple() { // there are no trains that stop here
		return c.afterSubject(lead, gap, nil)
	}
	return Asserted
}

// isList reports whether p goes on with nouns and commas up to an "or".
func isList(p phrase) bool {
	for _, w := range p {
		if !w.isContent() && w.text != "," {
			return w.text == "or"
		}
	}
	return false
}

func (c *sentence) afterSubject(lead, subject, predicate phrase) Stance {
	last := subject.at(-1)
	if last.is(relative) && !subject.at(-2).is(preposition) {
		// There are no invoices that are overdue; but: no invoice that is overdue was sent.
		return when(!lead.at(-1).is(preposition) && len(lead.lastClause()) > 0 && !c.after.has(auxiliary|copula), c.inPredicate(predicate))
	}
	if !opensClause(lead) || last.is(pronoun) && subject.at(-2).text != "of" {
		return Asserted
	}
	if len(subject) > 1 && mishaps[subject[0].text] && subject[1].isContent() && !subject[1].is(adverb) && !subject[1].isParticiple() {
		return min(c.inPredicate(predicate), Doubted) // no issues invoice has been voided
	}
	for i, w := range subject {
		if i > 0 && w.is(definite) && w.text != "'s" && !subject[i-1].is(preposition) && !subject[i-1].in("nor", "or") && !subject.at(i+1).is(pronoun) {
			return Asserted // a second noun phrase starts a new clause
		}
	}
	return c.inPredicate(predicate)
}

// afterWithout judges what follows "without".
func (c *sentence) afterWithout(lead, gap phrase) Stance {
	if i := gap.index(copula | auxiliary); i >= 0 && gap[i].in("being", "having") && !gap[:i].has(clauseBreak) {
		return c.inPredicate(gap[i:])
	}
	// "I cannot go on without approval" asks for it.
	if clause := lead.lastClause(); clause.has(negative) || clause.hasWord("unable") || len(clause) == 0 && c.after.has(negative) {
		return Asserted
	}
	nouns := gap.trim(indefinite | adverb)
	switch {
	case len(nouns) == 0:
		return Denied
	case c.role != state:
		return Asserted
	case nouns.isCompound():
		return when(!c.head.isParticiple() && !nouns[0].is(idiom), Denied)
	}
	return when(!c.head.isParticiple(), c.inAlternatives(gap))
}

// asSubject judges an occurrence by its own negated predicate: "B7 does not
// exist", "a refund was not issued".
func (c *sentence) asSubject() Stance {
	// In "the invoice I voided" and "the lid of B7" another noun is the subject.
	lead := c.before.lastClause()
	if kind := lead.trimEnd(naming); kind.at(-1).text == "with" && len(kind) < len(lead) {
		lead = kind[:len(kind)-1]
	}
	for i := len(lead) - 1; i >= 0; i-- {
		if lead[i].in("that", "afraid", "seems", "appears") || lead[:i+1].endsWith("looks", "like") {
			lead = lead[i+1:]
			break
		}
	}
	if !lead.trim(determiner).isCompound() || c.role == state && c.head.isParticiple() {
		return Asserted
	}
	rest := c.after
	if rest.at(0).in(":", "-") {
		rest = rest[1:]
	}
	if verb := rest.index(auxiliary | copula); c.role == state && rest.at(0).is(preposition) && verb > 0 && !rest[:verb].has(clauseBreak|relative|pronoun) {
		rest = rest[verb:] // a refund for a late train is not possible
	}
	rest = rest.trim(auxiliary | copula | adverb)
	switch {
	case rest.at(0).in("nonexistent", "non-"):
		return when(rest.at(0).text == "nonexistent" || rest.at(1).text == "existent", named)
	case rest.at(0).in("not", "never"), rest.at(0).text == "no" && rest.at(1).text == "longer":
		rest, _ = skipLinks(rest[1:])
	default:
		return Asserted
	}
	switch verb := rest.trim(indefinite).at(0); {
	case verb.in("exist", "exists", "existed", "found", "valid", "real", "known", "recognised", "recognized"),
		verb.text == "in" && rest.from(1).trim(definite).at(0).in("catalog", "catalogue", "system", "database", "records"):
		return when(c.role != amount || len(lead) > 0, named)
	case c.role == amount:
		return when(verb.in("correct", "right") || verb.text == "the" && rest.at(1).in("correct", "right", "total", "amount"), Denied)
	case c.role == name:
		return Asserted
	case verb.in("issued", "given", "granted", "made", "offered", "happen", "happened", "occur", "occurred", "applied", "charged"):
		return Denied
	case verb.in("possible", "available", "required", "needed", "necessary", "allowed", "permitted", "apply", "applicable", "option"):
		return when(!lead.has(definite), Denied)
	}
	return Asserted
}

// withNoObject judges a verb by its object: "I voided nothing".
func (c *sentence) withNoObject() Stance {
	object, next := c.after.at(0), c.after.at(1)
	isNone := object.in("nothing", "none", "neither", "nobody") || object.in("no", "zero") && next.isContent() && !next.is(idiom)
	if !isNone || !c.head.isParticiple() || !c.before.trimEnd(auxiliary|adverb).at(-1).is(pronoun) {
		return Asserted
	}
	if c.after.hasWord("than", "else", "other", "more", "further") || c.isUndone(nil, nil) {
		return Doubted
	}
	return Denied
}
