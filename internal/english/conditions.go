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
		case opensCondition(lead, i, cmp.Or(c.own.at(0), c.head)):
			return (!isAboutTime(w) || c.isYetToCome(lead, i)) && !c.resumesStatement(lead, i)
		case w.text == ")":
			if i = lead[:i].lastIndex("("); i < 0 {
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

// resumesStatement reports whether the condition that word i of lead opens has
// ended with an "and": "I checked if it was late and cancelled it". In a plan or a
// rule, "and" adds to the condition: "I will merge if it builds and it is approved".
func (c *sentence) resumesStatement(lead phrase, i int) bool {
	main, and := lead[:i].lastClause(), lead.lastIndex("and")
	if and < i || len(main) == 0 && !lead[:i].isReport() {
		return false
	}
	next := slices.Concat(lead[and+1:], c.own, c.words).trim(adverb)
	if lead[:i].isReport() {
		return next.has(auxiliary|copula) || slices.ContainsFunc(next, word.isPastVerb)
	}
	return next.has(finite) && !main.hasWord("will", "can", "could", "would", "may", "must", "should", "please", "let", "only", "eligible", "allowed")
}

// opensCondition reports whether word i of p opens a clause that is only supposed.
// The word after the last of p is last.
func opensCondition(p phrase, i int, last word) bool {
	previous, next := p[:i].at(-1), last
	if i+1 < len(p) {
		next = p[i+1]
	}
	hasSubject := next.is(pronoun|determiner) || next.text == anyID
	switch p[i].text {
	case "whether":
		not := p[i:].lastIndex("not")
		return not <= 2 || p[i+not-1].text != "or" // "whether you like it or not" leaves no doubt
	case "if", "unless", "assuming", "whenever", "ensure", "ensures":
		return true
	case "once", "when", "until", "till":
		return !next.is(clauseBreak|preposition) && !next.in("again", "more", "dawn", "sunrise", "midday", "sunset", "dusk", "nightfall", "midnight")
	case "before", "after":
		return hasSubject || next.isPlural()
	case "provided", "providing", "suppose", "should":
		return (i == 0 || previous.is(clauseBreak)) && (next.is(pronoun) || next.text == "that" || hasSubject && (p[i].text == "should" || p[i:].firstClause().has(finite)))
	case "case", "event":
		return hasSubject && (previous.text == "in" || p[:i].endsWith("in", "the"))
	case "moment":
		return previous.text == "the" && hasSubject
	case "as":
		return previous.in("soon", "long")
	case "which", "what": // I will see which are late
		return previous.in("check", "see", "review", "determine", "identify", "out", "up", "know", "outline", "confirm") &&
			p[:i].hasWord("can", "will", "let", "to", "please") && !p[:i].isReport()
	case "sure":
		return previous.text == "make"
	case "that":
		return previous.text == "so"
	case "confirm", "verify", "check": // but "I can confirm that it was sent" says that it was
		return previous.in("please", "you", "will", "me", "must") || p[:i].endsWith("need", "to") || previous.text == "and" && p[:i].hasWord("please", "will")
	}
	return false
}

// isAboutTime reports whether a word that opens a condition does so only for what
// is yet to come. "When it was sent" says that it was.
func isAboutTime(w word) bool {
	return w.in("once", "when", "whenever", "until", "till", "before", "after", "as", "that", "ensure")
}

// isYetToCome reports whether the clause of time that word i of lead opens has the occurrence in it, and is about the future.
func (c *sentence) isYetToCome(lead phrase, i int) bool {
	own := c.after.firstClause()
	if slices.Concat(lead[i+1:], c.own, c.words).tellsOfPast() {
		return false
	}
	if lead[i].in("ensure", "that") {
		return !lead[:i].isReport() // "I changed it so that it is off" says that it is
	}
	if len(lead[:i].lastClause()) > 0 {
		return true
	}
	// The clause opens its sentence, so the main one is still to follow, or else the occurrence is in that.
	main := c.after.from(len(own) + 1)
	if c.after.at(len(own)).in(".", "!", "") && len(c.after) < reachAfter-1 {
		return own.hasWord("will", "can", "please", "let")
	}
	return !main.isReport() && !main.firstClause().hasWord("was", "were")
}

// opensMainClause reports whether word i of lead is a new subject, with no comma
// before it: "if it helps the order is cancelled".
func (c *sentence) opensMainClause(lead phrase, i int) bool {
	previous := lead[:i].at(-1)
	if lead[i].text == "you" && lead.at(i+1).in("will", "can") {
		return previous.isContent() && !previous.is(vouching|knowing|believing) && !opensCondition(lead, i-1, lead[i])
	}
	if !lead[i].is(definite) && !lead[i].in("it", "they") || lead[i].in("that", "'s") || !previous.isContent() ||
		previous.is(vouching|knowing|believing) || opensCondition(lead, i-1, lead[i]) || previous.in("all", "both", "hear") {
		return false
	}
	rest := lead[i:]
	if end := rest.index(clauseBreak | relative); end >= 0 {
		return rest[:end].has(finite)
	}
	return c.isClause || rest.has(finite)
}

// A dependence is how far a main clause rests on a condition beside it.
type dependence uint8

const (
	outright dependence = iota
	// loosely is for a condition that tells why a thing is said, and not when it
	// holds: "it is free if you want it". It still makes a plan of a future.
	loosely
	strictly
)

var looseConditions = setOf(`want like need prefer wish interested wondering asking asks mean meant referring recall remember look check open
	helps curious ready questions useful works suits try all`)

// dependenceOn judges the words of a condition, without the one that opens it.
func dependenceOn(opener word, condition phrase) dependence {
	isClause := condition.has(finite) || condition.at(0).is(pronoun)
	switch {
	case isAboutTime(opener) && condition.tellsOfPast(), opener.text == "after" && condition.hasWord("checking", "reviewing"):
		return outright
	case slices.ContainsFunc(condition, func(w word) bool { return looseConditions[w.text] }), !isClause && !opener.in("if", "once"):
		return loosely
	}
	return strictly
}

// conditionBefore tells how the clause that ends lead depends on a condition earlier in the sentence.
func conditionBefore(lead phrase) (found dependence) {
	for i, w := range lead {
		switch {
		case i > 0 && !lead[i-1].is(clauseBreak):
		case w.in("but", "because", "since") || w.text == "as" && lead.at(i+1).is(pronoun|definite):
			found = outright
		case opensCondition(lead, i, word{}) && !w.in("confirm", "verify", "check"), w.in("otherwise", "upon", "after"):
			condition := lead[i+1:].firstClause()
			if found = dependenceOn(w, condition); isAboutTime(w) && len(condition) == len(lead[i+1:]) {
				found = min(found, loosely) // with no comma, it is not known where the condition ends
			}
		}
	}
	return found
}

// conditionAfter is [conditionBefore] for a condition that follows the occurrence.
func (c *sentence) conditionAfter() dependence {
	for i, w := range c.after {
		condition, gap := c.after[i+1:].firstClause(), c.after[:i]
		switch {
		case w.in("upon", "pending"), w.text == "subject" && condition.at(0).text == "to", w.text == "only" && condition.at(0).text == "on":
			return loosely
		case w.in("if", "once", "when", "after", "as") && opensCondition(c.after, i, word{}), w.text == "provided" && (condition.at(0).is(pronoun) || condition.at(0).text == "that"):
			// "It is saved if anything goes wrong" is saved in any case, unlike "it is paid once it is received".
			isAside := gap.at(-1).text == "," || gap.has(pronoun|finite) || gap.hasWord("know") ||
				!gap.hasWord("only") && c.tail.isParticiple() && !condition.at(-1).isAdjective() || condition.at(-1).is(copula) || condition.at(0).isContent() && !condition.has(finite)
			if isAside {
				return min(dependenceOn(w, condition), loosely)
			}
			return dependenceOn(w, condition)
		case w.is(clauseBreak) && !w.in("or", "(", ")", "as") && (w.text != "," || !condition.at(0).in("provided", "once") && c.after.at(i+1).text != "if"):
			return outright
		}
	}
	return outright
}
