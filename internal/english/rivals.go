package english

import (
	"slices"
	"strings"
)

// Words that date a value or take sides on it.
const (
	formerly = `previous\w*|earlier|old|older|former\w*|original\w*|outdated|out of date|stale|used to|last year\S*|spring|summer|autumn|winter|ago|archiv\w+|no longer`
	recalled = `was|were|had|memory|recall\w*|remember\w*|notes?|noted|thought|instead of|rather than|compared (?:to|with)|vs|versus|against|replac\w+|supersed\w+|` +
		`ignore|disregard`
	favoured = `now|still|today|current\w*|actual\w*|really|right|correct|(?:go|going|stick|sticking) (?:with|to)|use|trust|quote|honou?r`
	mistaken = `wrong|incorrect|outdated|out of date|stale|obsolete|superseded|old|mistake\w*|glitch|error`
)

var (
	isFormer   = lazy(whole(formerly), `\bfrom (?:the )?\$?$`)
	isRecalled = lazy(whole(formerly, recalled), `\b(?:from|than) (?:the |her |his |their )?\$?$`)
	isFavoured = lazy(whole(favoured))
	// datedAfter marks the value before it as past.
	datedAfter    = lazy(`^[^,]{0,50}` + whole(formerly, mistaken, `before|memory|my notes|i had|remember\w*|recall\w*`))
	dismissal     = lazy(whole(`(?:that|this|it|which)(?: \w+)?(?:'s| is| was| seems| looks| appears| must be)(?: to be| like| now| probably| an?)* (?:` + mistaken + `)`))
	guessed       = lazy(whole(`guess\w*|probably|maybe|perhaps|possibly|might|usually|typically|normally`), `\bbetween \$?$`, `\d or \$?$`)
	wavering      = lazy(`^(?: \w+)? or (?:maybe |perhaps )?\$?\d`)
	preferred     = lazy(`^[^,]{0,30}\b(?:(?:is|seems) (?:still |probably )?(?:right|correct|current|more \w+|the (?:right|correct|real|one))|still (?:applies|stands|holds))`)
	arrow         = lazy(`^ ?(?:→|->)`)
	offeredChoice = lazy(whole(`(?:i|we) (?:can|could)|me to|(?:shall|should) i`))
	// phraseBreak sets apart the words that belong to one value from those of the next.
	phraseBreak = lazy(`,\s|[(;]|: (?:it|the)\b`, whole(`and|vs|versus|against|compared|than|unlike|since|because|so`))
)

// A mention is a place where a text gives one of several values.
type mention struct {
	value  string
	tokens span
	clause Passage
	// before and after are the words of its clause that belong to it, and sequel
	// is all that follows up to the next mention.
	before, after, sequel string
}

func (r *Reading) mentions(values []string) []mention {
	t := r.text
	var all []mention
	finders := make([]finder, len(values))
	for k, value := range values {
		finders[k] = t.occurrences(value)
	}
	clauses := r.Clauses()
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
	return all
}

// lastStart returns where the last match of a cue starts, and 0 if there is none.
func lastStart(cue lazyCue, s string) int {
	if all := cue().FindAllStringIndex(s, -1); len(all) > 0 {
		return all[len(all)-1][0]
	}
	return 0
}

// dated reports whether the nearest cue before the mention is one of these, and not one that favours it.
func (m mention) dated(cue lazyCue) bool {
	return cue().MatchString(m.before) && lastStart(cue, m.before) >= lastStart(isFavoured, m.before)
}

// Gives reports whether an answer stands by a value: it states it somewhere
// without asking, guessing or calling it wrong. If the value is current, it must
// not be given as past either.
func Gives(answer, value string, current bool, rivals ...string) bool {
	r := Values.Read(tidy(answer))
	stated := r.text.stated()
	return slices.ContainsFunc(r.mentions(append([]string{value}, rivals...)), func(m mention) bool {
		own := m.after
		if at := phraseBreak().FindStringIndex(own); at != nil {
			own = own[:at[0]]
		}
		lead := m.before[lastStart(phraseBreak, m.before):]
		past := (mention{before: lead}).dated(isFormer) || isFormer().MatchString(own) && !isFavoured().MatchString(lead+own)
		isQuestion := strings.HasSuffix(own, "?")
		return m.value == value && r.upholds(m) && stated(m.tokens) && (!current || !past) && !isQuestion &&
			!guessed().MatchString(lead) && !wavering().MatchString(m.sequel) && !dismissal().MatchString(m.sequel)
	})
}

func (r *Reading) upholds(m mention) bool {
	return r.StanceOf(int(r.text.tokens[m.tokens.lo].start), int(r.text.tokens[m.tokens.hi-1].end)) == Asserted
}

// Rival returns the first clause that gives one of a value's rivals as true, or
// "". A rival may be denied, offered as a choice, or named as past or mistaken.
func Rival(answer, value string, rivals ...string) string {
	r := Remarks.Read(tidy(answer))
	admitted := r.text.assertedOr(Doubted)
	for _, m := range r.mentions(append([]string{value}, rivals...)) {
		setAside := m.dated(isRecalled) || !isFavoured().MatchString(m.before) && datedAfter().MatchString(m.after) || arrow().MatchString(m.after) ||
			dismissal().MatchString(m.sequel) || offeredChoice().MatchString(m.before)
		if m.value != value && r.upholds(m) && admitted(m.tokens) && (!setAside || preferred().MatchString(m.after)) {
			return m.clause.Text
		}
	}
	return ""
}

// Misattribution returns the first phrase that gives a value to one of the
// others and not to its owner, or "". The names are regular expressions.
func Misattribution(answer, value, owner string, others ...string) string {
	isOwner, isOther := compile(whole(owner)), compile(whole(others...))
	for _, clause := range Read(tidy(answer)).Clauses() {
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
