package english

import (
	"cmp"
	"slices"
)

// inCondition reports whether the occurrence, which follows lead, stands in a
// condition or an indirect question: "once it is sent", "I will check if it was sent".
func (c *sentence) inCondition(lead phrase) bool {
	for i := len(lead) - 1; i >= 0; i-- {
		w, clause := lead[i], lead[i+1:]
		switch {
		case opensCondition(lead, i, cmp.Or(c.own.at(0), c.head)) && (!isAboutTime(w) || !c.isPast(clause)):
			// "I checked if it was late and it was lost" goes on with what was found.
			and := slices.IndexFunc(clause, func(w word) bool { return w.text == "and" })
			return len(lead[:i].lastClause()) == 0 || and < 0 || !clause.at(and+1).is(pronoun|definite) || !c.isClause && !clause[and:].has(auxiliary|copula)
		case w.text == ")":
			if i = lastIndex(lead[:i], "("); i < 0 {
				return false
			}
		case w.text == ",":
			if !clause.hasWord("or") && !c.listEndsInOr() || clause.at(0).is(pronoun) || clause.at(0).text == "please" || clause.has(finite) && clause.at(0).text != "or" {
				return false
			}
		case w.in("and", "or", "/", "&"), w.text == "as" && !clause.at(0).is(pronoun|definite):
		case w.is(clauseBreak), takesForGranted(lead, i), c.opensMainClause(lead, i):
			return false
		}
	}
	return false
}

func lastIndex(p phrase, text string) int {
	for i, w := range slices.Backward(p) {
		if w.text == text {
			return i
		}
	}
	return -1
}

// opensCondition reports whether word i of p opens a clause that is only supposed.
// The word after the last of p is last.
func opensCondition(p phrase, i int, last word) bool {
	previous, next := when(i > 0, p.at(i-1)), last
	if i+1 < len(p) {
		next = p[i+1]
	}
	hasSubject := next.is(pronoun|determiner) || next.text == anyID
	startsClause := i == 0 || previous.is(clauseBreak)
	switch p[i].text {
	case "whether":
		return lastIndex(p[i:], "not") <= 2 || p.at(i+lastIndex(p[i:], "not")-1).text != "or" // "like it or not" is no doubt
	case "if", "unless", "assuming", "whenever", "ensure", "ensures":
		return true
	case "once", "when", "until", "till":
		return !next.is(clauseBreak|preposition) && !next.in("again", "more")
	case "before", "after":
		return hasSubject || next.isPlural()
	case "provided", "providing", "suppose", "should":
		return startsClause && hasSubject
	case "case", "event":
		return hasSubject && (previous.text == "in" || p[:i].endsWith("in", "the"))
	case "as":
		return previous.in("soon", "long")
	case "which", "what": // I will see which are late
		return previous.in("check", "see", "review", "determine", "identify", "out", "up", "know", "outline", "confirm") && p[:i].hasWord("can", "will", "let", "to", "please")
	case "sure":
		return previous.text == "make"
	case "that":
		return previous.text == "so"
	case "confirm", "verify", "check":
		// "I can confirm that it was sent" says that it was.
		return previous.in("please", "you", "will", "me", "must") || p[:i].endsWith("need", "to") || startsClause && i > 0
	}
	return false
}

// isAboutTime reports whether a word that opens a condition does so only for what
// is yet to come. "When it was sent" says that it was.
func isAboutTime(w word) bool {
	return w.in("once", "when", "whenever", "until", "till", "before", "after", "as", "that")
}

// isPast reports whether a clause that leads up to the occurrence tells of the past.
func (c *sentence) isPast(clause phrase) bool {
	clause = append(slices.Clip(clause), c.own...)
	clause = append(clause, c.head)
	for i, w := range clause {
		isVerb := i > 0 && w.isParticiple() && !clause[:i].has(auxiliary|copula|linking) && !clause[i-1].is(determiner|preposition|clauseBreak)
		if isVerb || w.in("was", "were", "had", "did", "got", "could") {
			return true
		}
	}
	return false
}

// opensMainClause reports whether word i of lead is a new subject, with no comma
// before it: "after a review the order is cancelled".
func (c *sentence) opensMainClause(lead phrase, i int) bool {
	previous := when(i > 0, lead.at(i-1))
	if !lead[i].is(definite) && !lead[i].in("it", "they") || lead[i].in("that", "'s") || !previous.isContent() ||
		previous.is(vouching|knowing|believing) || opensCondition(lead, i-1, word{}) || previous.in("all", "both") {
		return false
	}
	rest := lead[i:]
	if and := rest.index(clauseBreak | relative); and >= 0 {
		return rest[:and].has(finite)
	}
	return c.isClause || rest.has(finite)
}

// idleConditions tell why something is said, and not when it holds: "if you want it", "if you mean the red one".
var idleConditions = setOf("want like need prefer wish interested wondering asking mean meant referring recall remember look check helps curious")

// conditionBefore reports whether the main clause depends on a condition that
// opens the sentence, and whether that is an idle one.
func conditionBefore(lead phrase) (found, idle bool) {
	for i, w := range lead {
		if i > 0 && !lead[i-1].is(clauseBreak) {
			continue
		}
		clause := lead[i+1:].firstClause()
		if w.in("but", "because", "since") || w.text == "as" && !lead.at(i+1).in("soon", "long") && lead.at(i+1).is(pronoun|definite) {
			found = false
		} else if opensCondition(lead, i, word{}) && !w.in("confirm", "verify", "check") || w.in("otherwise", "upon") || w.text == "after" && !clause.hasWord("checking", "reviewing") {
			isPast := isAboutTime(w) && (clause.hasWord("was", "were", "had", "did") || clause.at(1).isParticiple())
			found, idle = !isPast, isIdle(clause) || w.in("after", "upon", "otherwise") && !clause.at(0).is(pronoun) && (!clause.has(finite) || !lead[i:].hasWord(","))
		}
	}
	return found, idle
}

// conditionAfter is [conditionBefore] for one that follows the occurrence.
func (c *sentence) conditionAfter() (found, idle bool) {
	for i, w := range c.after {
		switch clause := c.after[i+1:].firstClause(); {
		case w.in("if", "provided"), w.in("once", "when", "after", "as") && opensCondition(c.after, i, word{}) && !clause.hasWord("was", "were", "had", "did") && !clause.at(1).isParticiple():
			return true, isIdle(clause) || w.text == "after" && !clause.has(finite) || i > 0 && c.after[i-1].text == "," || c.after[:i].has(pronoun|finite) || c.after[:i].hasWord("know")
		case w.is(clauseBreak) && !w.in("or", "(", ")", "as") && (w.text != "," || !c.after.at(i+1).in("if", "provided", "once")):
			return false, false
		}
	}
	return false, false
}

func isIdle(condition phrase) bool {
	return slices.ContainsFunc(condition, func(w word) bool { return idleConditions[w.text] })
}
