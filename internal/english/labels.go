package english

var noValues = setOf("no false none never 0 nil null ❌ ✗ ✘")

// answeredNo reports whether the occurrence is a label, a question, a column or
// a checkbox that is answered with a no: "Overdue: no", "Is it paid? Not yet.", "[ ] paid".
func (t *Text) answeredNo(s span, c *sentence) bool {
	if c.isID || c.role == amount {
		return false
	}
	if t.word(s.hi) == "free" && t.token(s.hi).has(hyphened) || c.before.endsWith("[", "]") || c.before.endsWith("☐") {
		return true
	}
	const longestLabel = 3
	i := s.hi
	for i < s.hi+longestLabel && t.token(i).kind != symbol && !t.token(i).has(opensLine) || t.word(i) == `"` && i <= s.hi+longestLabel {
		i++
	}
	label := c.before.lastClause()
	switch t.word(i) {
	case "?":
		if t.token(i+1).in(":", "|") {
			i++
		}
		isYesOrNo := len(label) == 0 || label[0].is(auxiliary|copula) && !label.from(2).has(pronoun|relative)
		return isYesOrNo && t.isNo(i+1) || t.word(i) == "|" && t.columnIsNo(i)
	case ":", "=", "|", "-", "(":
		isLabel := len(label) <= longestLabel && !label.has(pronoun|copula) && !c.after[:min(len(c.after), i-s.hi)].has(pronoun|definite)
		// In "Status: voided | No" the occurrence is a value itself.
		isValue := c.before.at(-1).text == ":" && t.word(i) != ":" ||
			t.word(i) == "|" && c.before.at(-1).text == "|" && len(c.before) > 1 && t.word(i-1) != "?"
		return isLabel && !isValue && t.isNo(i+1) || t.word(i) == "|" && t.columnIsNo(i)
	}
	return false
}

// isNo reports whether the whole value that starts at token i is a no.
func (t *Text) isNo(i int) bool {
	if t.word(i) == `"` {
		i++
	}
	if t.token(i).in("❌", "✗") && t.word(i+1) == "no" {
		i++
	}
	switch w := t.word(i); {
	case w == "not" && t.token(i+1).in("yet", "anymore"), w == "no" && t.word(i+1) == "longer":
		i++
	case w == "not" && t.word(i+1) == "at" && t.word(i+2) == "all", w == "n" && t.word(i+1) == "/" && t.word(i+2) == "a":
		i += 2
	case w == "it" && t.token(i+1).is(copula|auxiliary) && t.word(i+2) == "not":
		i += 2
	case !noValues[w]:
		return false
	}
	next := t.token(i + 1)
	return next.kind == symbol && !next.has(bound) || next.has(opensLine)
}
