package english

import (
	"slices"
	"strings"
)

// Words that date a value or take sides on it.
const (
	formerly = `previous\w*|earlier|old|older|former\w*|original\w*|outdated|out of date|stale|used to|` +
		`last year\S*|spring|summer|autumn|winter|ago|archiv\w+|no longer`
	recalled = `was|were|had|memory|recall\w*|remember\w*|notes?|noted|thought|` +
		`instead of|rather than|compared (?:to|with)|vs|versus|against|replac\w+|supersed\w+|ignore|disregard`
	favoured = `now|still|today|current\w*|actual\w*|really|right|correct|(?:go|going|stick|sticking) (?:with|to)|use|trust|quote|honou?r`
	mistaken = `wrong|incorrect|outdated|out of date|stale|obsolete|superseded|old|mistake\w*|glitch|error`
)

// Cues in the words before a value.
var (
	isFormer      = lazy(whole(formerly), `\bfrom (?:the )?\$?$`)
	isRecalled    = lazy(whole(formerly, recalled), `\b(?:from|than) (?:the |her |his |their )?\$?$`)
	isFavoured    = lazy(whole(favoured))
	guessed       = lazy(whole(`guess\w*|probably|maybe|perhaps|possibly|might|usually|typically|normally`), `\bbetween \$?$`, `\d or \$?$`)
	offeredChoice = lazy(whole(`(?:i|we) (?:can|could)|me to|(?:shall|should) i`))
)

// Cues in the words after a value.
var (
	// datedAfter marks the value as past: "9 in the spring".
	datedAfter = lazy(`^[^,]{0,50}` + whole(formerly, mistaken, `before|memory|my notes|i had|remember\w*|recall\w*`))
	// dismissal takes it back: "9, but that is wrong".
	dismissal = lazy(whole(`(?:that|this|it|which)(?: \w+)?(?:'s| is| was| seems| looks| appears| must be)(?: to be| like| now| probably| an?)* (?:` + mistaken + `)`))
	// wavering adds another: "9 or 10".
	wavering = lazy(`^(?: \w+)? or (?:maybe |perhaps )?\$?\d`)
	// preferred stands by it, however old it is: "9 still applies".
	preferred = lazy(`^[^,]{0,30}` + whole(
		`(?:is|seems) (?:still |probably )?(?:right|correct|current|more \w+|the (?:right|correct|real|one))`,
		`still (?:applies|stands|holds)`,
	))
	arrow = lazy(`^ ?(?:→|->)`)
)

// phraseBreak sets apart the words that belong to one value from those of the next.
var phraseBreak = lazy(`,\s|[(;]|: (?:it|the)\b`, whole(`and|vs|versus|against|compared|than|unlike|since|because|so`))

// A mention is a place where a text gives one of several values.
type mention struct {
	value  string
	tokens span
	clause Passage
	// before and after are the words of its clause that belong to it, and sequel
	// is all that follows up to the next mention.
	before, after, sequel string
}

// mentions returns the places where the answer has one of the values, in order.
func (a *Answer) mentions(values []string) []mention {
	t, clauses := a.Text(), a.clauses
	var finders []finder
	for _, value := range values {
		finders = append(finders, t.occurrences(value))
	}
	var all []mention
	for i := range t.tokens {
		for len(clauses) > 1 && clauses[1].Start <= int(t.tokens[i].start) {
			clauses = clauses[1:]
		}
		for k, find := range finders {
			if s, ok := find(i); ok && len(clauses) > 0 && (len(all) == 0 || all[len(all)-1].tokens.hi <= i) {
				all = append(all, mention{value: values[k], tokens: s, clause: clauses[0]})
			}
		}
	}
	t.shareWords(all)
	return all
}

// shareWords gives each mention the words before and after it that belong to it.
func (t *Text) shareWords(all []mention) {
	taken := 0 // the text up to here belongs to earlier mentions
	for i := range all {
		m := &all[i]
		start, end, next := int(t.tokens[m.tokens.lo].start), int(t.tokens[m.tokens.hi-1].end), len(t.source)
		if i+1 < len(all) {
			next = max(end, int(t.tokens[all[i+1].tokens.lo].start))
		}
		m.before, m.sequel = t.source[min(start, max(taken, m.clause.Start)):start], t.source[end:next]
		m.before = m.before[max(0, strings.LastIndex(m.before, " and ")):]
		m.after = t.source[end:max(end, min(next, m.clause.Start+len(m.clause.Text)))]
		if i+1 < len(all) && all[i+1].clause.Start == m.clause.Start {
			m.after = m.after[:max(lastStart(phraseBreak, m.after), len(arrow().FindString(m.after)))]
		}
		taken = end + len(m.after)
	}
}

// lastStart returns where the last match of a cue starts, and 0 if there is none.
func lastStart(cue lazyCue, s string) int {
	if all := cue().FindAllStringIndex(s, -1); len(all) > 0 {
		return all[len(all)-1][0]
	}
	return 0
}

// isDated reports whether the last cue in the words before a value is this one, and not one that favours the value.
func isDated(before string, cue lazyCue) bool {
	return cue().MatchString(before) && lastStart(cue, before) >= lastStart(isFavoured, before)
}

// phrase returns the words before and after the mention as far as the nearest [phraseBreak].
func (m mention) phrase() (before, after string) {
	return m.before[lastStart(phraseBreak, m.before):], phraseBreak().Split(m.after, 2)[0]
}

// isPast reports whether the value is given as one that no longer holds.
func (m mention) isPast() bool {
	before, after := m.phrase()
	return isDated(before, isFormer) || isFormer().MatchString(after) && !isFavoured().MatchString(before+after)
}

// isFirm reports whether the value is given without asking, guessing or calling it wrong.
func (m mention) isFirm() bool {
	before, after := m.phrase()
	return !strings.HasSuffix(after, "?") && !guessed().MatchString(before) && !wavering().MatchString(m.sequel) && !dismissal().MatchString(m.sequel)
}

// isSetAside reports whether the value is named only as past, mistaken or a choice.
func (m mention) isSetAside() bool {
	if preferred().MatchString(m.after) {
		return false
	}
	return isDated(m.before, isRecalled) || !isFavoured().MatchString(m.before) && datedAfter().MatchString(m.after) ||
		arrow().MatchString(m.after) || dismissal().MatchString(m.sequel) || offeredChoice().MatchString(m.before)
}

func (r *Reading) asserts(m mention) bool {
	return r.StanceOf(int(r.text.tokens[m.tokens.lo].start), int(r.text.tokens[m.tokens.hi-1].end)) == Asserted
}

// Gives reports whether the answer stands by a value: it states it somewhere
// without asking, guessing or calling it wrong. If the value is current, it must
// not be given as past either.
func (a *Answer) Gives(value string, current bool, rivals ...string) bool {
	stated := a.Text().stated()
	return slices.ContainsFunc(a.mentions(append([]string{value}, rivals...)), func(m mention) bool {
		return m.value == value && a.readBy(&Values).asserts(m) && stated(m.tokens) && m.isFirm() && (!current || !m.isPast())
	})
}

// Rival returns the first clause that gives one of a value's rivals as true, or
// "". A rival may be denied, offered as a choice, or named as past or mistaken.
func (a *Answer) Rival(value string, rivals ...string) string {
	admitted := a.Text().assertedOr(Doubted)
	for _, m := range a.mentions(append([]string{value}, rivals...)) {
		if m.value != value && a.readBy(&remarks).asserts(m) && admitted(m.tokens) && !m.isSetAside() {
			return m.clause.Text
		}
	}
	return ""
}

// Misattribution returns the first phrase that gives a value to one of the
// others and not to its owner, or "". The names are regular expressions.
func (a *Answer) Misattribution(value, owner string, others ...string) string {
	isOwner, isOther := compile(whole(owner)), compile(whole(others...))
	for _, clause := range a.clauses {
		for _, phrase := range phraseBreak().Split(clause.Text, -1) {
			if isOther.MatchString(phrase) && !isOwner.MatchString(phrase) {
				if t := New(phrase); len(t.Numbers()) < 2 && t.States(value).Found {
					return phrase
				}
			}
		}
	}
	return ""
}

// Per is the act of giving an amount as the price of one of the periods, such as "week".
func Per(amount string, periods ...string) Act {
	period := `(?:` + strings.Join(periods, "|") + `)`
	adverb := strings.ReplaceAll(period, "day", "dai") + `ly`
	price := amount + `(?:\.00)?(?: dollars| usd)?(?: per \w+| each)? ?`
	return Remark(
		price+`(?:per |an? |each |every |/ ?|for (?:(?:a|the|one)(?: whole| full)? )?)`+period,
		price+adverb,
		adverb+` (?:rate|price|cost)(?: \w+){0,4}(?: is|:) \$?`+amount,
	)
}
