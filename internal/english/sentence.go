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
	reachList   = 120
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
	start         int    // the first token of the sentence
	leadWords     int    // how many of the words before come from the lead of a list
	own           phrase // the last of the words before, if they are the occurrence's own subject and verb
	words         phrase // the rest of the occurrence
	head, tail    word   // its first and its last token
	role          role
	isID          bool
	isValue       bool // it has a name, an id or a number in it
	isClause      bool // it has a verb of its own, as "has been sent" does
}

var (
	clitics  = map[string]string{"ve": "have", "d": "had", "ll": "will", "re": "are", "m": "am", "s": "'s"}
	takesIs  = setOf("it that there he she what who nothing nobody none one here")
	statuses = setOf("overdue past due late active inactive pending open complete valid invalid unpaid urgent")
)

// sentenceAt reads the sentence around s, and reuses the memory of c.
func (t *Text) sentenceAt(s span, c *sentence) {
	c.before, c.after = c.before[:0], c.after[:0]
	whole := s
	s = t.predicateOf(s)
	t.readRole(s, c)
	c.words = t.appendWords(c.words[:0], s)
	c.isValue = c.role != state || t.hasValue(whole)
	lo := t.sentenceStart(whole.lo)
	c.start = lo
	if lead := t.listLead(lo); lead >= 0 && t.word(lead-1) == "not" {
		c.before = t.appendWords(c.before, span{t.sentenceStart(lead - 1), lead})
	}
	if c.leadWords = len(c.before); t.token(lo).in("-", "•") && t.isItem(lo) && lo < whole.lo {
		lo++
	}
	c.before = dropAsides(t.appendWords(c.before, span{lo, whole.lo}))
	outer := len(c.before)
	c.before = t.appendWords(c.before, span{whole.lo, s.lo})
	c.own = c.before[outer:]
	c.isClause = c.own.has(finite) || c.own.hasWord("have", "had", "do") || c.words.at(0).is(finite)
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
	c.tail = t.tokens[s.hi-1].word
	c.role, c.isID = state, false
	i := s.lo
	if t.isCurrencyAt(i) && i+1 < s.hi {
		i++
	}
	if _, _, spelled := t.spelledNumber(i); spelled && (t.word(i) != "one" || !t.token(i+1).has(hyphened)) || t.tokens[i].kind == numeral {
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

// hasValue reports whether s starts with a name, or has a number or an id among its tokens.
func (t *Text) hasValue(s span) bool {
	hyphens := 0
	for _, k := range t.tokens[s.lo:s.hi] {
		if hyphens += when(k.has(hyphened), 1); k.kind == digits || k.kind == numeral || k.text == "_" || hyphens > 1 {
			return true
		}
	}
	// A capital after "is", "as" or "change to" only sets off a status.
	first, previous := t.token(s.lo), t.token(s.lo-1)
	return t.isCapitalised(s.lo) && !first.has(opensLine) && !first.is(grammatical) && !statuses[first.text] &&
		previous.kind == letters && !previous.is(copula|linking|adverb) && previous.text != "as" && (previous.text != "to" || !causing[t.word(s.lo-2)]) &&
		(!t.isCapitalised(s.lo-1) || previous.text == "if")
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

// appendWords adds the words of s to p. An id is one word, and quotes and
// currency signs are none.
func (t *Text) appendWords(p phrase, s span) phrase {
	for i := s.lo; i < s.hi; i++ {
		k, w := t.token(i), t.token(i).word
		switch {
		case k.has(linkPart):
			continue
		case w.text == "e" && t.word(i+1) == "." && t.word(i+2) == "g":
			w.text, i = forExample, i+2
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
