package english

import (
	"slices"
	"strings"
)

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
	// "I can see a pending order", "this is a pending order" and "I can offer a reduced rate" each tell of one.
	verb := clause.trimEnd(indefinite | pronoun).at(-1)
	isCase := clause.isReport() || clause.has(seeking) || clause.hasWord("there", "confirm") ||
		opener.is(indefinite) && (verb.is(copula) || handing[verb.text]) || clause.hasWord("have", "has") && !clause.hasWord("only")
	if !ok || !isKind || isCase {
		return false
	}
	rest := c.after.firstClause()
	if i := rest.index(relative | pronoun); i >= 0 {
		rest = rest[:i]
	}
	words := slices.Concat(clause, rest)
	switch {
	case len(clause) == 0 && !rest.has(auxiliary|copula), rest.hasWord("was", "were", "been"):
		return false // "Deleted logs only." "Only expired keys were removed."
	case opener.text == "for" && clause.hasWord("is", "are") && !clause.hasWord("here"):
		return true
	case lead.at(-2).is(relative) && lead.at(-1).in("is", "are") && opener.in("", "any"):
		return true // "Members who are barred lose their deposit."
	case opener.is(indefinite) && len(clause) == 1:
		return words.hasWord("only", "must", "not") // but "a signed copy can be found here"
	}
	return words.hasWord("can", "may", "must", "only", "policy", "allowed", "allows", "permitted")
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
	case c.isClause || lead.isReport() || list.has(finite) || list.hasWord(anyNumber, "have"):
		return false
	case lead[start:].hasWord(forExample) || lead[start:].startsWith("for", "example") || lead[start:].startsWith("such", "as"):
		return true
	case list.hasWord(anyID):
		return false
	case start == 0 || len(lead) == 1:
		return item.isChoice() && !c.after.hasWord("(", ":", "-", anyID) && !lead.from(1).has(clauseBreak)
	}
	asks := list.hasWord("other") || slices.Concat(item.lead, lead[:start]).hasWord("reason", "choose", "select", "tell", "provide", "specify", "which", "either", "need")
	return asks && lead[start-1].text != ")" && list.hasWord("or")
}
