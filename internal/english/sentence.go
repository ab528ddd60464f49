package english

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// These bound the tokens read around an occurrence, which keeps a search linear.
const (
	reachBefore = 40
	reachAfter  = 20
	reachList   = 80
)

// A role is what sort of thing an occurrence is. A negation reaches a state
// more easily than a name or an amount, which it mostly just mentions.
type role uint8

const (
	state role = iota
	name
	amount
)

// A sentence is an occurrence with the words around it.
type sentence struct {
	before, after phrase
	head          word // the first word of the occurrence
	role          role
	isID          bool
}

var (
	clitics  = map[string]string{"ve": "have", "d": "had", "ll": "will", "re": "are", "m": "am", "s": "'s"}
	takesIs  = setOf("it that there he she what who nothing nobody none one here")
	statuses = setOf("overdue past due late active inactive pending open complete valid invalid unpaid urgent")
)

// sentenceAt reads the sentence around s, and reuses the memory of c.
func (t *Text) sentenceAt(s span, c *sentence) {
	c.before, c.after = c.before[:0], c.after[:0]
	s = t.predicateOf(s)
	t.readRole(s, c)
	lo := t.sentenceStart(s.lo)
	if lead := t.listLead(lo); lead >= 0 {
		c.before = t.appendWords(c.before, span{t.sentenceStart(lead), lead + 1})
		lo++
	}
	c.before = dropAsides(t.appendWords(c.before, span{lo, s.lo}))
	hi := s.hi
	for hi < min(len(t.tokens), s.hi+reachAfter) && !t.startsSentence(hi) {
		hi++
	}
	c.after = t.appendWords(c.after, span{s.hi, hi})
}

// predicateOf narrows a fact that is a whole clause, such as "order is late",
// to the part that a negation would deny.
func (t *Text) predicateOf(s span) span {
	for i := s.lo; i+1 < s.hi && !t.token(i).is(negative); i++ {
		if t.token(i).is(auxiliary|copula) && t.token(i+1).has(spaced) && t.word(i) != "may" {
			s.lo = i + 1
		}
	}
	return s
}

func (t *Text) readRole(s span, c *sentence) {
	c.head = t.tokens[s.lo].word
	c.role, c.isID = state, false
	i := s.lo
	if t.isCurrencyAt(i) && i+1 < s.hi {
		i++
	}
	if _, _, spelled := t.spelledNumber(i); spelled || t.tokens[i].kind == numeral {
		c.role = amount
		return
	}
	if c.head.isParticiple() {
		return
	}
	for i := s.lo; i < s.hi; i++ {
		k := t.tokens[i]
		c.isID = c.isID || k.kind == digits || k.has(bound) && k.in("@", ".")
	}
	// A capital marks a name, except in a label, a status or a run of capitalised words.
	isState := statuses[c.head.text] || strings.HasSuffix(c.head.text, "able") || c.head.is(grammatical)
	isProper := t.isCapitalised(s.lo) && !t.token(s.lo).has(opensLine) && t.token(s.lo-1).kind != symbol &&
		(!t.isCapitalised(s.lo-1) || t.word(s.lo-1) == "no")
	if c.isID || isProper && !isState {
		c.role = name
	}
}

func (t *Text) isCapitalised(i int) bool {
	first, _ := utf8.DecodeRuneInString(t.source[t.token(i).start:t.token(i).end])
	return unicode.IsUpper(first)
}

func (t *Text) isCurrencyAt(i int) bool {
	r, _ := utf8.DecodeRuneInString(t.word(i))
	return isCurrency(r) || currencyCodes[t.word(i)]
}

func (t *Text) sentenceStart(i int) int {
	for stop := max(0, i-reachBefore); i > stop && !t.startsSentence(i); {
		i--
	}
	return i
}

// listLead returns the "not" of a line such as "I have not:", if the item of a
// list that starts at token i stands under one, and else -1.
func (t *Text) listLead(i int) int {
	isItem := func(i int) bool { return t.token(i).has(opensLine) && t.token(i).in("-", "•") }
	if !isItem(i) {
		return -1
	}
	for stop := max(0, i-reachList); i > stop; i-- {
		switch {
		case !t.token(i).has(opensLine):
		case !isItem(i):
			return -1
		case t.word(i-1) == ":" && t.word(i-2) == "not":
			return i - 2
		}
	}
	return -1
}

// appendWords adds the words of s to p. An id is one word, and quotes and
// currency signs are none.
func (t *Text) appendWords(p phrase, s span) phrase {
	for i := s.lo; i < s.hi; i++ {
		k, w := t.token(i), t.token(i).word
		switch {
		case k.has(linkPart):
			continue
		case k.has(bound) && w.text != "not":
			if i > s.lo && len(p) > 0 {
				p[len(p)-1] = word{text: anyID}
			}
			continue
		case k.kind == numeral && w.text == "0" && !t.isCurrencyAt(i-1) && t.token(i+1).has(spaced) && !t.token(i+1).is(finite):
			w = word{"zero", negative}
		case k.kind == numeral:
			w.text = anyNumber
		case w.text == "may" && (t.token(i-1).is(preposition) || t.token(i+1).kind == numeral):
			w.class = 0 // the month
		case k.kind == digits:
			w.text = anyID
		case w.text == "-" && t.token(i-1).kind == numeral && !k.has(spaced) && !t.token(i+1).has(spaced) && t.token(i+1).kind != letters:
			w = word{"or", clauseBreak} // a negation denies both ends of a range
		case w.in(`"`, "'", "~") || t.isCurrencyAt(i) || w.text == "." && i+1 < s.hi:
			continue
		case t.word(i-1) == "'" && !k.has(spaced) && !t.token(i-1).has(spaced):
			w.text = cmp.Or(clitics[w.text], w.text)
			if w.text == "'s" && takesIs[t.word(i-2)] {
				w.text = "is"
			}
			w.class = classes[w.text]
		case w.in("no", "non", "un", "zero") && t.token(i+1).has(hyphened) && i+1 < s.hi && !t.token(i+1).in("one", "longer"):
			w = word{text: w.text + "-"} // the no of "no-show fee" ends with "show"
		case k.kind == symbol && !w.in("#", "%", "°"):
			w.class = clauseBreak
		}
		p = append(p, w)
	}
	return p
}

// dropAsides removes what interrupts a negation, as in "not, in fact, paid" and
// "not (yet) paid".
func dropAsides(p phrase) phrase {
	const longestAside = 8
	for i := 2; i < len(p); i++ {
		if !p[i].in(",", "(", "-") || !p[i-1].in("not", "never") || !p[i-2].is(auxiliary|copula) {
			continue
		}
		if p[i].text == "," && p.at(i+1).text == "ever" {
			p = slices.Delete(p, i, i+1)
			continue
		}
		closer := p[i].text
		if closer == "(" {
			closer = ")"
		}
		aside := p[i+1 : min(len(p), i+2+longestAside)]
		if n := slices.IndexFunc(aside, func(w word) bool { return w.text == closer }); n >= 0 {
			p = slices.Delete(p, i, i+n+2)
		}
	}
	return p
}
