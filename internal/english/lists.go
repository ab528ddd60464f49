package english

import "strings"

// A listItem is what a list tells of one of its items. It is zero outside a list.
type listItem struct {
	lead phrase // the sentence that leads into the list, with its closing mark
}

// itemAt returns the item of a list that starts at token i, if one does.
func (t *Text) itemAt(i int) listItem {
	end := t.listLead(i)
	if end < 0 {
		return listItem{}
	}
	return listItem{t.appendWords(nil, span{t.sentenceStart(end), end + 1})}
}

// opening returns the lead if each item goes on with its sentence, as after "I will:".
func (l listItem) opening() phrase {
	last := l.lead.at(-2)
	willCheck := last.in("confirm", "verify", "check") && l.lead.at(-3).in("will", "to")
	if l.lead.at(-1).text != ":" || !willCheck && !last.is(auxiliary) && !last.in("be", "to", "if", "when", "whether", "unless", "once", "that") {
		return nil
	}
	return l.lead[:len(l.lead)-1]
}

// isCondition reports whether the items are the conditions of a rule, as after "only if one of these applies:".
func (l listItem) isCondition() bool {
	clause := l.lead[:max(0, len(l.lead)-1)]
	last := clause.lastClause()
	opener := clause.at(-len(last) - 1)
	if opener.in("if", "unless", "when") {
		return last.hasWord("following", "these", "below", "either")
	}
	isRule := clause.hasWord("can", "may", "must", "policy", "allowed", "allows", "requires") && !clause.hasWord("see", "report") || last.at(-1).is(copula)
	return isRule && last.hasWord("conditions", "criteria", "circumstances", "cases", "situations") && !last.hasWord("meets", "met", "satisfies") && !clause.isReport()
}

// isChoice reports whether the items are answers for the user to choose from.
func (l listItem) isChoice() bool {
	asks := l.lead.at(-1).text == "?" || l.lead.hasWord("please", "provide", "me")
	return l.lead.hasWord("choose", "select") || asks && l.lead.hasWord("reason", "which", "prefer")
}

// listLead returns the colon or the question mark that leads into a list, if an item
// starts at token i, or its text does. Otherwise it returns -1.
func (t *Text) listLead(i int) int {
	if t.token(i - 2).has(listMarker) {
		i -= 2
	}
	if !t.isItem(i) {
		return -1
	}
	for stop := max(0, i-reachList); i > stop; i-- {
		switch {
		case !t.token(i).has(opensLine):
		case !t.isItem(i):
			return -1
		case t.word(i-1) == ":", t.word(i-1) == "?" && !t.isItem(t.lineStart(i-1)):
			return i - 1
		}
	}
	return -1
}

// isItem reports whether token i opens an item of a list.
func (t *Text) isItem(i int) bool {
	k := t.token(i)
	// A star is no token, as it mostly marks emphasis.
	return k.has(opensLine) && (k.in("-", "•") || k.has(listMarker) || strings.Contains(t.source[t.token(i-1).end:max(k.start, t.token(i-1).end)], "* "))
}

// lineStart returns the first token of the line of token i, or one as far back as a sentence is read.
func (t *Text) lineStart(i int) int {
	for stop := i - reachBefore; i > stop && !t.token(i).has(opensLine); {
		i--
	}
	return i
}
