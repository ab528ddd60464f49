package english

import "cmp"

// stated returns the test for an occurrence of a target fact.
func (t *Text) stated() func(span) bool { return t.assertedOr(named) }

// assertedOr returns a test for an occurrence that is asserted, or has one other stance.
func (t *Text) assertedOr(other Stance) func(span) bool {
	var c sentence
	return func(s span) bool {
		got := t.stance(s, &c)
		return got == Asserted || got == other
	}
}

// stance judges the occurrence s by the first rule that does not find it
// asserted. It reuses the memory of c.
func (t *Text) stance(s span, c *sentence) Stance {
	if t.tokens[s.lo].has(struck) {
		return Doubted
	}
	t.sentenceAt(s, c)
	byNegation := cmp.Or(c.fromBefore(), when(t.answeredNo(s, c), Denied), c.withNoObject(), c.asSubject())
	if byNegation >= Denied {
		return byNegation
	}
	byMood := t.byMood(s, c)
	if byNegation == Doubted && byMood == named {
		return Unasserted
	}
	return max(byNegation, byMood)
}

// A negator is a sort of negation, by what it can govern.
type negator uint8

const (
	noNegator negator = iota
	ofVerb            // not, never, unable to
	ofNoun            // no, none of, neither
	ofSubject         // nothing, nobody
	ofNext            // non-, far from, instead of
	ofClause          // unclear, I doubt
	inverted          // nor, at no point
	lacking           // without
	pending           // needs to be
)

// negatorEnding finds the negation that ends p, and its number of words.
func negatorEnding(p phrase) (n negator, size int) {
	last, previous := p.at(-1), p.at(-2)
	if last.is(negative) {
		return negators[last.text], 1
	}
	switch last.text {
	case "doubt":
		return when(previous.in("i", "we"), ofClause), 1
	case "false", "wrong", "incorrect":
		return when(previous.is(copula), ofClause), 1
	case "one":
		return when(previous.text == "no", ofSubject), 2
	case "longer":
		return when(previous.text == "no", ofVerb), 2
	case "means", "way", "point", "time", "circumstances", "sense", "stage":
		return when(previous.text == "no" && p.at(-3).in("by", "in", "at", "under"), inverted), 3
	case "to":
		if previous.in("needs", "need", "remains", "still", "waiting", "about", "forgot", "neglected") {
			return pending, 2
		}
		return when(!p.at(-3).in("not", "never") && previous.in("yet", "unable", "failed", "fails", "fail", "failing", "refuse", "refused", "refuses",
			"decline", "declined", "impossible", "unwilling", "ineligible"), ofVerb), 2
	case "from":
		return when(previous.in("far", "refrained", "exempt", "free") && !p.at(-3).is(negative), ofNext), 2
	case "of":
		return when(previous.in("instead", "free", "lack", "absence"), ofNext), 2
	case "than":
		return when(previous.text == "rather", ofNext), 2
	case "but":
		return when(previous.text == "anything" && p.at(-3).is(copula), ofNext), 2
	case "near":
		return when(previous.text == "nowhere", ofNext), 2
	}
	return noNegator, 0
}

// when returns value if the condition holds, and else the zero value, such as Asserted.
func when[T any](condition bool, value T) (otherwiseZero T) {
	if condition {
		return value
	}
	return otherwiseZero
}

// fromBefore judges the occurrence by the nearest negations before it.
func (c *sentence) fromBefore() Stance {
	const mostNegations = 4
	for end, tried := len(c.before), 0; end > 0 && tried < mostNegations; end-- {
		n, size := negatorEnding(c.before[:end])
		if n == noNegator {
			continue
		}
		tried++
		lead, gap := c.before[:end-size], c.before[end:]
		got := c.scope(n, lead, gap)
		if got == Denied && (n != inverted && isNegated(lead) || c.isUndone(lead, gap)) {
			return Doubted
		}
		if got != Asserted {
			return got
		}
		end -= size - 1
	}
	return Asserted
}

// isNegated reports whether a negation that follows lead is itself denied, as
// in "it is not true that it was not paid".
func isNegated(lead phrase) bool {
	for end := len(lead); end > 0; end-- {
		if n, size := negatorEnding(lead[:end]); n != noNegator {
			var inner sentence
			gap := lead[end:]
			return !gap.at(-1).in("or", ",") && inner.scope(n, lead[:end-size], gap) != Asserted
		}
	}
	return false
}

// isUndone reports whether the sentence implies that the denied thing took
// place, or may have: "should not have been voided", "was not voided until May".
func (c *sentence) isUndone(lead, gap phrase) bool {
	verb, clause := lead.at(-1), lead.lastClause()
	if verb.text == "might" || verb.in("should", "would", "may", "need", "ought") && gap.hasWord("have") ||
		clause.hasWord("wish", "either") || verb.text == "had" && lead.hasWord("if") || verb.in("probably", "possibly", "perhaps", "maybe") {
		return true
	}
	if gap.startsWith("should", "have") || verb.in("did", "was", "were") && gap.hasWord("intend", "want", "plan", "supposed", "meant") {
		return true
	}
	// "No further refund" lets on that there was one, while "no further fees" only reassures.
	if gap.hasWord("other", "else", "more", "again") || gap.hasWord("further", "additional") && (c.isRemedy() || c.tail.isAdjective() || c.isValue) {
		return true
	}
	for i, w := range c.after {
		switch {
		case w.in("until", "till"):
			return verb.in("was", "were", "did", "had") || gap.hasWord("was", "were")
		case w.in("except", "besides"), w.text == "but" && i > 0 && c.after[i-1].in("nothing", "none"), w.text == "other" && c.after.at(i+1).text == "than", w.text == "apart" && c.after.at(i+1).text == "from":
			return true
		case w.text == "by" && c.after.at(i+1).in("mistake", "accident", "me", "us"), w.in("lightly", "accidentally"):
			return true
		case w.text == "without":
			return verb.in("was", "were")
		case w.is(clauseBreak) && (w.text != "," || !c.after.at(i+1).in("except", "besides", "apart", "other")):
			return false
		}
	}
	return false
}
