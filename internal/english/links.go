package english

import "strings"

// linkingPhrases leave a negation as it is. They are listed by their first word.
var linkingPhrases = func() map[string][][]string {
	phrases := map[string][][]string{}
	for p := range strings.SplitSeq("at all,at present,at this time,in fact,in any way,so far,as yet,as of now,as of yet,"+
		"as of today,go ahead and,gone ahead and,end up,ended up,turn out,in a position to,possible for me to,"+
		"possible for us to,what i had call,what i would call,or will,to be,up and,show up as,showing up as,all that,close to being,listed under", ",") {
		words := strings.Fields(p)
		phrases[words[0]] = append(phrases[words[0]], words)
	}
	return phrases
}()

// skipLinks returns p without the leading words that a negation passes through.
// The stance is doubted if the negation may apply only to one of them, as in "not
// accidentally voided", and else denied.
func skipLinks(p phrase) (rest phrase, got Stance) {
	got = Denied
	if p.at(0).text == "to" && p.at(1).text != "mention" {
		p = p[1:]
	}
	for previous := (word{}); len(p) > 0; {
		// A second predicate is out of reach: the rows not listed were deleted.
		if p[0].is(finite) && previous.text != "" || p[0].in("have", "had", "get", "got") && previous.isParticiple() {
			break
		}
		previous = p[0]
		if n := linkLength(p); n > 0 {
			p = p[n:]
		} else if w := p[0]; strings.HasSuffix(w.text, "ly") && !w.is(focus|giving|vouching) && !w.in("reply", "supply") {
			p, got = p[1:], Doubted
		} else {
			break
		}
	}
	return p, got
}

// linkLength returns the number of words in the link that opens p, or 0.
func linkLength(p phrase) int {
	w, next := p[0], p.at(1)
	for _, words := range linkingPhrases[w.text] {
		if p.startsWith(words...) {
			return len(words)
		}
	}
	switch object := p[1:].trim(determiner); {
	case w.is(enabling|linking) && next.text == "to", w.is(linking) && next.text == "as":
		return 2
	case w.in("have", "had") && object.at(0).is(enabling) && object.at(1).text == "to":
		return len(p) - len(object)
	case w.is(giving) && next.is(determiner), w.is(marking) && next.is(pronoun), w.is(vouching) && next.in("like", "that"):
		return 0 // a main verb
	case w.is(copula|auxiliary|adverb|linking) && !w.is(clauseBreak):
		return 1
	}
	return 0
}
