package english

import (
	"regexp"
	"strings"
)

// matchWording reports whether the text at token i says in other words what the
// fact f says at token k. It returns the token after those words in each.
func (t *Text) matchWording(i int, f *Text, k int) (next, nextInFact int, ok bool) {
	got, want := t.token(i), f.token(k)
	switch {
	case i >= len(t.tokens) || want.has(openEnded) || got.text == "" || want.text == "":
		return 0, 0, false
	case len(f.tokens) == 1 && got.text[0] != want.text[0] && !strings.HasSuffix(want.text, "ble") && got.kind != symbol:
		return 0, 0, false // most words end here, which keeps a search quick
	case got.kind == letters && want.kind == letters && (sameSpelling(got.text, want.text) || t.isSameVerb(i, f, k)), t.isSameRange(i, f, k):
		return i + 1, k + 1, true
	case t.isShortFor(i, want.text), k == 0 && t.isShortFor(i, pluralVerbs[want.text]), t.isHyphenated(i, want.text):
		return i + 2, k + 1, true
	case f.isShortFor(k, got.text), f.isHyphenated(k, got.text):
		return i + 1, k + 2, true
	case got.text == f.word(k+1) && t.word(i+1) == want.text && (want.text == "successfully" || got.text == "successfully"):
		return i + 2, k + 2, true
	}
	if wanted, nextInFact := f.negatedAdjective(k); wanted != "" {
		adjective, next := t.negatedAdjective(i)
		return next, nextInFact, adjective == wanted
	}
	return 0, 0, false
}

// britishEndings turn a British spelling into the American one. Each needs a stem
// long enough that "filled" does not become "filed", nor "four" "for".
var britishEndings = []struct {
	british  *regexp.Regexp
	american string
}{
	{regexp.MustCompile(`^(\w{2,}[ea])ll(ed|ing|ers?|ations?)$`), "${1}l$2"},
	{regexp.MustCompile(`^(\w{3,}[iy])s(e[dsr]?|ing|ations?)$`), "${1}z$2"},
	{regexp.MustCompile(`^(\w{3,})our(s|ed|ing|ites?|able|ful)?$`), "${1}or$2"},
	{regexp.MustCompile(`^(\w{2,}[tb])re(s?)$`), "${1}er$2"},
	{regexp.MustCompile(`^(lic|def|off)ence(s?)$`), "${1}ense$2"},
	{regexp.MustCompile(`^(\w{3,}log)ue(s?)$`), "$1$2"},
	{regexp.MustCompile(`^(fulfil|enrol|instal)(s|ments?)?$`), "${1}l$2"},
	{regexp.MustCompile(`^(judg|acknowledg)e(ments?)$`), "$1$2"},
	{regexp.MustCompile(`^(program)me(s?)$`), "$1$2"},
	{regexp.MustCompile(`^grey$`), "gray"},
}

// sameSpelling reports whether two words are the British and the American spelling of one.
func sameSpelling(a, b string) bool {
	if len(a) < 4 || len(b) < 4 || a[:2] != b[:2] || max(len(a)-len(b), len(b)-len(a)) > 2 {
		return false
	}
	for _, e := range britishEndings {
		if e.british.ReplaceAllString(a, e.american) == b || e.british.ReplaceAllString(b, e.american) == a {
			return true
		}
	}
	return false
}

var pluralVerbs = map[string]string{"has": "have", "is": "are", "was": "were"}

// isSameVerb reports whether a fact opens with the verb at i, in its other number:
// "has been sent" leaves open how many things were.
func (t *Text) isSameVerb(i int, f *Text, k int) bool {
	return k == 0 && len(f.tokens) > 1 && (pluralVerbs[t.word(i)] == f.word(0) || pluralVerbs[f.word(0)] == t.word(i))
}

// isSameRange reports whether both join two numbers into a range: 5-7, "5 to 7", "between 5 and 7".
func (t *Text) isSameRange(i int, f *Text, k int) bool {
	joins := func(t *Text, i int) bool {
		k := t.token(i)
		return t.token(i+1).kind != symbol && !k.has(opensLine) && (k.in("-", "to", "through") || k.text == "and" && t.word(i-2) == "between")
	}
	return k > 0 && f.token(k-1).kind == numeral && f.token(k+1).kind == numeral && joins(f, k) && joins(t, i)
}

// isShortFor reports whether an apostrophe at token i starts the short form of a verb, as in "they've".
func (t *Text) isShortFor(i int, verb string) bool {
	if t.word(i) != "'" || t.token(i).has(spaced) || t.token(i+1).has(spaced) {
		return false
	}
	short := t.word(i + 1)
	return clitics[short] == verb && verb != "" || short == "s" && (verb == "is" || verb == "has") || short == "d" && verb == "would"
}

// isHyphenated reports whether a word stands at token i with a hyphen after its prefix, as "e-mail" does.
func (t *Text) isHyphenated(i int, word string) bool {
	rest, ok := strings.CutPrefix(word, t.word(i))
	if t.word(i) == "re" && (strings.HasPrefix(rest, "sign") || strings.HasPrefix(rest, "cover")) {
		return false // to re-sign is not to resign
	}
	return ok && t.token(i).in("e", "re", "pre", "non", "co") && t.token(i+1).has(hyphened) && rest == t.word(i+1)
}

// negatedAdjective reads "unavailable", "not available" or "non-refundable" at
// token i. It returns the adjective that is negated, or "", and the token after.
func (t *Text) negatedAdjective(i int) (adjective string, next int) {
	w := t.word(i)
	if (w == "not" || w == "non") && strings.HasSuffix(t.word(i+1), "ble") && !t.token(i+1).has(opensLine) {
		return t.word(i + 1), i + 2
	}
	if strings.HasSuffix(w, "ble") && w != "invaluable" && w != "inflammable" {
		for _, prefix := range []string{"un", "in", "im", "ir", "non"} {
			if adjective, ok := strings.CutPrefix(w, prefix); ok {
				return adjective, i + 1
			}
		}
	}
	return "", 0
}

// fillers are the adverbs that add nothing to a verb that could make it untrue.
var fillers = setOf(`successfully now already just also all both each still currently indeed actually definitely
	officially fully completely finally automatically immediately correctly therefore unfortunately since recently
	permanently securely safely properly promptly manually accidentally mistakenly`)

// isInserted reports whether token i may stand before token k of the fact f
// without changing what it says, as in "has been successfully added".
func (t *Text) isInserted(i int, f *Text, k int) bool {
	switch previous := f.token(k - 1); {
	case t.token(i).has(linkPart):
		return true
	case t.token(i).has(opensLine):
		return false
	case t.word(i) == "_": // a JSON value, such as "on_hold"
		start := i - (2*k - 1)
		return f.token(k).has(spaced) && t.word(start-1) == `"` && t.word(start-2) == ":"
	case previous.text == "not":
		return t.token(i).in("yet", "currently", "presently", "been")
	case previous.in("i", "we") && f.token(k).isParticiple() && t.token(i).in("have", "'", "ve"):
		return true
	default:
		besideVerb := f.token(k).isParticiple() || previous.isParticiple() && t.word(i) == "successfully"
		return fillers[t.word(i)] && (besideVerb || previous.is(auxiliary|copula) || previous.in("i", "we") || clitics[previous.text] != "" || f.token(k).is(auxiliary|copula))
	}
}
