package english

import (
	"maps"
	"slices"
	"strings"
)

// A class is the set of parts that an English word can play near a negation.
type class uint32

const (
	auxiliary   class = 1 << iota
	copula            // a form of "be"
	finite            // opens a predicate: is, has, will
	adverb            // leaves a negation as it is: not yet paid
	linking           // joins a subject to its state: does not seem to be paid
	indefinite        // a, any
	definite          // the, your
	pronoun           // can be the subject of a new clause
	preposition       // opens a phrase that a negation does not reach into
	clauseBreak       // ends the reach of every negation
	relative          // that, which
	focus             // is itself what the negation denies: not only
	cancelling        // negative itself, so that the two cancel: do not forget
	idiom             // makes a set phrase with "no": no problem
	enabling          // passes a negation on through "to": not allowed to
	believing         // passes a negation on to a clause: do not think
	vouching          // leaves a clause in doubt when negated: cannot confirm
	knowing           // does so only before "if" or "whether": do not know
	seeking           // its object is only mentioned: could not find
	giving            // its object is denied with it: did not issue a refund
	measuring         // so is an amount: does not cost 75
	marking           // so is the state of its object: did not mark it as paid
	reporting         // leads to a clause with "that": please note that
	naming            // leads from a thing to its name: a part called B7
	negative          // may end a negation
)

const (
	determiner = indefinite | definite
	// grammatical words cannot be a noun, an adjective or a main verb.
	grammatical = auxiliary | copula | determiner | pronoun | preposition | clauseBreak | relative | negative
)

// In a phrase these stand for a whole id, for a number, and for the tokens of "e.g.".
const (
	anyID      = "<id>"
	anyNumber  = "<number>"
	forExample = "e.g."
)

var classes = classify(map[class]string{
	auxiliary: "has have had having do does did can could will would shall should may might must",
	copula:    "is are was were am be been being",
	finite:    "is are was were am has does did can could will would shall may might must",
	adverb: `yet currently presently actually really ever even still now quite fully completely entirely totally
		technically officially formally previously already successfully exactly truly strictly generally normally
		usually typically automatically longer anymore again once very so too also either thus far today then
		partly partially properly finally immediately directly permanently personally definitely certainly considered deemed`,
	linking: `seem seems seemed appear appears appeared look looks looking get gets got gotten getting become becomes
		became remain remains marked flagged listed shown showing show shows recorded reported classified classed
		labelled labeled treated regarded count counts counted set considered deemed going qualify qualifies`,
	indefinite: "a an any single such",
	definite:   "the your my our their his her its this these those that 's both each every",
	pronoun:    "i we you he she it they there them me us him someone somebody anyone anybody anything everything",
	preposition: `of in on at for from with to by about into onto under over within during against between among
		per via through regarding across like`,
	clauseBreak: `, : | - ( ) [ ] { } = > / & and but so because since as although though however while whereas
		therefore hence thus then until till unless before after when where why how what whom whose than except
		besides beyond apart instead rather meaning means plus if whether or please`,
	relative:   "that which who",
	focus:      "only just merely simply solely least enough sufficient surprisingly unexpectedly",
	cancelling: "forget forgot hesitate hesitated worry mind deny denying doubt dispute regret fail failed help wait stop overlook ignore",
	idiom:      "problem trouble difficulty worries worry doubt wonder matter question sweat thanks surprise sooner kidding",
	enabling: `able allowed permitted authorised authorized going want wish intend plan try tried attempt attempted
		manage managed need needed required permission authority ability way possible have ready eligible willing
		option right chance opportunity reason likely expected supposed meant
		found known thought believed`,
	believing: "think believe suppose reckon true case",
	vouching: `confirm confirmed verify verified say saying said guarantee promise claim sure certain clear confident
		determine establish prove show shows indicate indicates suggest suggests says mean imply seem seems appear
		appears look looks sound expect assume conclude evidence indication sign signs record records proof
		confirmation trace mention likely state`,
	knowing: "know known knowing tell telling check see idea information recall remember",
	seeking: `find found finding locate located see seeing access reach retrieve fetch open read load look search
		recognise recognize identify know understand match view check query contact connect`,
	giving: `have has had issue issued issuing offer offered offering give given giving make made send sent receive
		received get got apply applied charge charged process processed grant granted provide provided require
		required need include included contain show approve approved authorise authorize authorised authorized
		promise promised do done perform performed initiate initiated incur incurred add added accept allow support
		carry cause caused create created encounter encountered detect detected`,
	measuring: "owe owed cost costs total weigh equal have has take contain amount come charge charged",
	marking: `mark marked flag flagged list listed record recorded report reported consider considered call
		treat treated classify label set get got have had show see find describe count declare`,
	reporting: "note noted assured ensure ensured report reports means afraid sorry you me shown showed indicated given now",
	naming:    "named called numbered labelled labeled titled matching id number code name as # sku",
	negative:  strings.Join(slices.Collect(maps.Keys(negators)), " "),
})

func classify[C class | negator](lists map[C]string) map[string]C {
	all := map[string]C{}
	for c, list := range lists {
		for _, w := range strings.Fields(list) {
			all[w] |= c
		}
	}
	return all
}

// A word is one word of a sentence, with its class.
type word struct {
	text  string
	class class
}

func (w word) is(c class) bool { return w.class&c != 0 }

func (w word) in(texts ...string) bool { return slices.Contains(texts, w.text) }

// isContent reports whether w can be a noun, an adjective or a main verb.
func (w word) isContent() bool { return w.text != "" && !w.is(grammatical) }

// isParticiple reports whether w looks like a past participle.
func (w word) isParticiple() bool {
	return strings.HasSuffix(w.text, "ed") || irregularParticiples[w.text]
}

var irregularParticiples = setOf("paid sent done made given taken sold found lost stolen broken frozen withdrawn flown held bought chosen written reset shut built rebuilt")

// A phrase is words in the order of the text.
type phrase []word

// at returns word i, counted from the end if i is negative, or else no word.
func (p phrase) at(i int) word {
	if i < 0 {
		i += len(p)
	}
	if i < 0 || i >= len(p) {
		return word{}
	}
	return p[i]
}

// from returns the words from i on, if there are any.
func (p phrase) from(i int) phrase { return p[min(i, len(p)):] }

// index returns the position of the first word of class c, or -1.
func (p phrase) index(c class) int {
	return slices.IndexFunc(p, func(w word) bool { return w.is(c) })
}

// lastIndex returns the position of the last word with a text, or -1.
func (p phrase) lastIndex(text string) int {
	for i, w := range slices.Backward(p) {
		if w.text == text {
			return i
		}
	}
	return -1
}

func (p phrase) has(c class) bool { return p.index(c) >= 0 }

func (p phrase) hasWord(texts ...string) bool {
	return slices.ContainsFunc(p, func(w word) bool { return w.in(texts...) })
}

// trim returns p without its leading words of class c.
func (p phrase) trim(c class) phrase {
	for len(p) > 0 && p[0].is(c) {
		p = p[1:]
	}
	return p
}

// trimEnd returns p without its trailing words of class c.
func (p phrase) trimEnd(c class) phrase {
	for len(p) > 0 && p[len(p)-1].is(c) {
		p = p[:len(p)-1]
	}
	return p
}

// startsWith reports whether the first words of p are texts.
func (p phrase) startsWith(texts ...string) bool {
	return slices.EqualFunc(p[:min(len(p), len(texts))], texts, func(w word, text string) bool { return w.text == text })
}

// endsWith reports whether the last words of p are texts.
func (p phrase) endsWith(texts ...string) bool {
	return p[max(0, len(p)-len(texts)):].startsWith(texts...)
}

// lastClause returns the words after the last break.
func (p phrase) lastClause() phrase {
	for i := len(p) - 1; i >= 0; i-- {
		if p[i].is(clauseBreak) {
			return p[i+1:]
		}
	}
	return p
}

// firstClause returns the words before the first break.
func (p phrase) firstClause() phrase {
	if i := p.index(clauseBreak); i >= 0 {
		return p[:i]
	}
	return p
}

// isCompound reports whether p is a short run of nouns and adjectives.
func (p phrase) isCompound() bool { return len(p) <= 3 && !p.has(grammatical) }
