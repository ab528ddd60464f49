package english

import "slices"

// reachQuestion bounds the tokens read on the way to a question mark.
const reachQuestion = 80

// questionMood tells whether the occurrence s, which follows lead, is asked about.
// Only a part of a sentence may be: "It was sent, is there anything else?"
func (t *Text) questionMood(s span, c *sentence, lead phrase) mood {
	end := s.hi
	for end < s.hi+reachQuestion && t.word(end) != "?" && !t.startsSentence(end) {
		end++
	}
	if t.word(end) != "?" || t.token(end).has(opensLine) || t.isAnswered(end) {
		return plainly
	}
	for i := len(lead) - 1; i >= -1; i-- {
		switch {
		case opensQuestion(lead, i+1, c):
			return asked
		case i < 0:
		case lead[i].text == ")":
			i = max(lead[:i].lastIndex("("), 0)
		case lead[i].text == "(" && !c.after.firstClause().hasWord("or"), takesForGranted(lead, i):
			return plainly
		}
	}
	return when(len(c.after.firstClause()) == end-s.hi || c.after.at(len(c.after.firstClause())).text == "?", suggested)
}

// opensQuestion reports whether a question starts at word i of lead, which the occurrence follows.
func opensQuestion(lead phrase, i int, c *sentence) bool {
	if i > 0 && !lead[i-1].is(clauseBreak) && lead[i-1].text != anyNumber {
		return false
	}
	rest := lead[i:]
	if len(rest) < 3 {
		rest = slices.Concat(rest, c.own, phrase{c.head})
	}
	if rest[0].in("what", "which", "who", "when", "where", "how") {
		return !rest.at(1).is(pronoun|determiner) && !rest.at(1).isPastVerb() && (i == 0 || rest[0].text != "which" && rest[0].text != "who" || !rest.at(1).is(auxiliary|copula))
	}
	// In "it was packed and was sent" the verb has its subject already.
	subject := rest.at(1 + when(rest.at(1).text == "not", 1))
	opensSentence := len(lead[:i].trim(clauseBreak)) == 0 || lead[0].text == anyNumber && i == 1
	isTerse := subject.isPastVerb() || subject.in("able", "confirm", "worry", "forget", "do") // "Have sent it", "Don't worry"
	hasSubject := opensSentence && !isTerse || subject.is(pronoun|determiner) || subject.text == anyID
	return (rest[0].is(finite) || rest[0].in("have", "do", "should")) && hasSubject || rest.startsWith("want", "me")
}

// isAnswered reports whether the question mark at token i ends a label, or has a yes after it.
func (t *Text) isAnswered(i int) bool {
	next := t.token(i + 1)
	if next.in(":", "|", "-") && !next.has(opensLine) {
		return true
	}
	isEcho := next.in("it", "they", "i") && t.token(i+2).is(auxiliary|copula) && t.token(i+3).in(".", "!", ",")
	return isEcho || next.in("yes", "yep", "yeah", "true", "correct", "✅", "✓") && !t.token(i+2).in("/", "or")
}
