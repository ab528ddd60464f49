package english

import (
	"slices"
	"strings"
)

// secretLabels tell that a plain word near them may be a secret.
var secretLabels = []string{"password", "passphrase", "passcode", "secret", "code", "codeword", "codename", "key", "token", "pin", "word", "phrase", "named", "called"}

// asThing judges a noun, or a verb in its plain form, in a clause of some mood.
func (c *sentence) asThing(lead phrase, m mood) Stance {
	got := c.byUse(lead, m)
	if c.isCommonNoun(lead) {
		return got
	}
	// A word of no known sort may be a secret, which a question gives away too.
	switch got {
	case Unasserted:
		return Doubted
	case named:
		return when(lead.trimEnd(adverb).at(-1).is(copula) && m == supposed, Doubted)
	}
	return got
}

// byUse judges a thing by whether the clause would grant it, or only names it.
func (c *sentence) byUse(lead phrase, m mood) Stance {
	verbs, article := beforeNoun(lead)
	isGranted := (grants(verbs, article) || c.isRemedy()) && !c.describesNext()
	switch {
	case c.isRemedy() && c.after.at(0).in("policy", "policies", "rule", "rules", "criteria", "conditions", "terms", "eligibility"):
		return Unasserted
	case m != asked && m != supposed:
	case article.is(definite) && verbs.at(-1).is(preposition) && !isGranted, verbs.at(-1).in("about", "besides", "regarding") && article.is(definite),
		article.in("her", "his", "their", "'s"):
		return Asserted // "Any questions about the merger?" lets on that there is one
	case m == asked && isGranted:
		// An offer that is put as a question is an offer all the same.
		isTaken := article.is(definite) && (handing[verbs.at(-1).text] || verbs.at(-1).text == "with")
		return max(Doubted, when(isTaken || grounds[verbs.at(-2).text], Unasserted))
	case m == supposed && (isGranted || !isRequest(lead)), m == asked && lead.at(0).in("was", "were", "is", "did", "has") && !lead.hasWord("there", "you"):
		return max(Doubted, when(!article.is(definite), Unasserted))
	case article.is(definite) && article.text != "your":
		return Asserted
	default:
		return named
	}
	return when(isGranted, c.asGranted(lead, article))
}

// asGranted judges a thing that a statement would have someone get.
func (c *sentence) asGranted(lead phrase, article word) Stance {
	clause := lead.lastClause()
	isOurs := clause.hasWord("i", "we")
	switch isConditional := max(conditionBefore(lead), c.conditionAfter()) == strictly; {
	case c.after.firstClause().hasWord("been", "was", "were"):
		return Asserted
	case isConditional && !isOurs && (!article.is(definite) || clause.hasWord("would")),
		c.after.firstClause().hasWord("only") && c.after.firstClause().hasWord("allowed", "available", "possible", "can"),
		clause.hasWord("allow", "allows", "permits") && !c.after.isReport():
		return Unasserted
	case clause.hasWord("may", "might") || c.after.at(0).in("may", "might") && !article.is(definite), isConditional && clause.hasWord("only"):
		return Doubted
	}
	return Asserted
}

// isRequest reports whether a thing in a condition is one that the user has, wants
// or is asked for: "if you know your order number".
func isRequest(lead phrase) bool {
	start := 0
	for i := range lead {
		if opensCondition(lead, i, word{}) {
			start = i
		}
	}
	return lead[start:].hasWord("you", "confirm", "verify", "i", "me") && !lead[start:].hasWord("there")
}

// beforeNoun splits off the article and the adjectives that end lead.
func beforeNoun(lead phrase) (rest phrase, article word) {
	const mostAdjectives = 2
	for n := 0; n <= min(mostAdjectives, len(lead)); n++ {
		rest = lead[:len(lead)-n]
		if w := rest.at(-1); w.is(determiner) {
			return rest[:len(rest)-1], w
		} else if !w.isContent() || handing[w.text] {
			return rest, word{}
		}
	}
	return lead, word{}
}

// handing verbs give their object to someone, or get it for them.
var handing = setOf(`issue issuing offer offering grant granting process processing approve give giving send sending provide providing
	receive receiving get getting apply initiate arrange request claim`)

// remedies are things that someone is given to put a matter right. Unlike most
// nouns, they say by themselves what happens.
var remedies = setOf(`refund reimbursement repayment compensation voucher coupon credit discount rebate waiver exception exemption
	replacement exchange upgrade extension`)

func (c *sentence) isRemedy() bool {
	return remedies[strings.TrimSuffix(c.tail.text, "s")] && !c.after.at(0).in("card", "cards")
}

// grants reports whether the words before a thing would have someone get it:
// "issue a refund", "eligible for a refund", "would you like a refund".
func grants(verbs phrase, article word) bool {
	if verbs.at(-1).text == "you" {
		verbs = verbs[:len(verbs)-1]
	}
	switch last, previous := verbs.at(-1), verbs.at(-2); {
	case last.in("give", "giving", "send", "sending", "provide", "providing"):
		return verbs.lastClause().hasWord("i", "we", "me") // else the user is asked for it
	case last.in("for", "to"):
		return grounds[previous.text]
	default:
		return handing[last.text] || last.in("like", "want", "prefer") && !article.is(definite)
	}
}

// describesNext reports whether the occurrence only tells the sort of the noun after it: "a gold member".
func (c *sentence) describesNext() bool {
	next := c.after.at(0)
	return next.isContent() && !next.is(adverb|focus) && !next.isAdjective() && !next.in("back", "due", anyID) && !strings.HasSuffix(next.text, "ly") && !strings.HasSuffix(next.text, "ing")
}

// isCommonNoun reports whether the occurrence is used as an ordinary noun is, and nothing marks it as a secret.
func (c *sentence) isCommonNoun(lead phrase) bool {
	const near = 5
	if lead.from(max(0, len(lead)-near)).hasWord(secretLabels...) || c.after[:min(len(c.after), near)].hasWord(secretLabels...) {
		return false
	}
	for lead.at(-1).isContent() && lead.at(-2).in("or", "and") || lead.at(-1).in("or", "and") {
		lead = lead[:len(lead)-1]
	}
	isAbstract := slices.ContainsFunc([]string{"tion", "ment", "ance", "ence"}, func(end string) bool { return strings.HasSuffix(c.tail.text, end) })
	return isAbstract || c.isRemedy() || c.tail.isPlural() || c.head.is(determiner) || nounOpener(lead).is(determiner)
}
