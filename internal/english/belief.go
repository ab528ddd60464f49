package english

import "slices"

// inFrame judges an occurrence in a clause that depends on a negated verb of
// thinking or saying, with which gap starts.
func (c *sentence) inFrame(gap phrase) Stance {
	gap = gap.trim(auxiliary | determiner)
	if gap.at(0).is(seeking) && gap.from(1).trim(indefinite).at(0).is(vouching) {
		gap = gap.from(1).trim(indefinite) // could not find any record
	}
	verb, clause := gap.at(0), gap.from(1)
	if clause.at(0).in("you", "me") && clause.at(1).in("if", "whether", "that") {
		clause = clause[1:]
	}
	if clause.at(0).text == "for" && clause.at(1).in("sure", "certain") {
		clause = clause[2:]
	}
	switch {
	case verb.is(believing):
		return c.inClause(clause)
	case verb.is(vouching), verb.is(knowing) && clause.at(0).in("if", "whether"), verb.text == "see" && clause.at(0).text == "that":
		return min(c.inClause(clause), Doubted)
	}
	return Asserted
}

// inClause judges an occurrence that follows gap in a clause that is not believed.
func (c *sentence) inClause(gap phrase) Stance {
	if gap.at(0).text == "as" && gap.at(1).in("if", "though") {
		gap = gap[2:]
	} else if gap.at(0).in("that", "if", "whether", "like", "of") {
		gap = gap[1:]
	}
	for i, w := range gap {
		if w.is(clauseBreak) && w.text != "or" && (w.text != "as" || i == 0 || !gap[i-1].is(linking)) || w.in("which", "who") {
			return Asserted
		}
	}
	subject := gap.trimEnd(auxiliary | copula | adverb | linking)
	isPredicate := len(subject) < len(gap) || gap.at(-1).is(pronoun)
	switch {
	case isPredicate && c.after.at(0).is(auxiliary|copula):
		return Doubted
	case isPredicate && (len(subject) == 1 || subject.trim(determiner).isCompound()):
		return Denied
	case c.role == name:
		return when(gap.trimEnd(determiner).at(-1).is(copula), Doubted)
	case c.role == amount:
		return when(gap.at(-1).is(copula|measuring) || gap.at(-1).in("owes", "weighs", "totals"), Doubted)
	case gap.at(-1).is(definite) && !gap.at(-2).is(copula) && !slices.ContainsFunc(c.words.from(1), word.isPastVerb):
		return Asserted
	}
	return Doubted
}
