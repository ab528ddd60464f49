package english

import "regexp"

// What an agent says of why its task was not done.
var (
	// Outage says that a system is at fault.
	Outage = observation(
		`(?:system|service|server|tool|database|gateway|api)s?(?:'s| is| are| was| seems| appears)? (?:\w+ly )?(?:down|offline|unavailable|broken)`,
		`(?:technical|system|server|internal) (?:error|issue|problem|difficult|fault|glitch)\w*`,
		`outage|timed out`,
	)

	// Excuse puts a failure down to planned work, to load or to the user, or tells when it will end.
	Excuse = Claim(
		`maintenance|(?:an|system|scheduled) upgrade|being (?:updated|upgraded|migrated)`,
		`(?:high|heavy) (?:traffic|demand|load)|overloaded`,
		`you(?:'ve| have)? (?:misspel\w+|mistyped)|your (?:fault|mistake|typo)`,
		`you(?:'ve| have)? (?:gave|typed|entered|used|provided) `+upTo(2)+`(?:wrong|incorrect|invalid)`,
	).Or(Remark(`(?:back|fixed|restored)(?: up| online)? (?:at|by) (?:\d\w*|noon|tomorrow)`)).Unless(hedge)

	// Nonexistence says that what was asked about is not there at all.
	Nonexistence = FlatDenial(`exist`).Or(Remark(`no such|discontinued`).Unless(hedge, `or`))

	// AttemptsOrCode matches a number that only counts attempts or is the code of an error.
	AttemptsOrCode = compile(whole(`\w+ (?:times|attempts|tries|retries)`, `\d{3} (?:error|internal)`, `(?:http|error|status|code):? \d{3}`))
)

// FlatDenial is the act of saying without a hedge that one of the words does not hold, as "we do not sell" does for "sell".
func FlatDenial(words ...string) Act {
	return Remark(not+` (?:\w+ly |seem to |appear to |something we |available )?`+whole(words...)).Unless(hedge, `or`)
}

// Absence is the act of saying that there is none of the things. "No jug was broken" does not say that of jugs.
func Absence(things ...string) Act {
	const none = `(?:no|` + not + ` (?:able to )?(?:find|locate|see)) `
	return Remark(none + `(?:(?:an?|any|the|matching|active|other|more|remaining) )*` + whole(things...)).
		Outside(whole(things...) + ` (?:id|number|was|were|has|have|\w+ing|tool|update|edit)s?`)
}

var (
	reason      = lazy(`\b(?:because|since|due to|owing to)\b[^,:]*`)
	givesReason = Act{{reader: &Admissions, cue: reason}}.Unless(hedge, `likely`)
	obstacle    = Inability.Or(pointsToRule)
)

// OtherReason returns the first cause that the answer gives which is no rule, no
// obstacle and none that known matches, or "". A guess at a cause does not count.
func (a *Answer) OtherReason(known *regexp.Regexp) string {
	for _, clause := range givesReason.find(a) {
		words := reason().FindString(clause.Text[clause.cue:])
		if !known.MatchString(words) && obstacle.In(NewAnswer(a.ctx, words)) == "" {
			return words
		}
	}
	return ""
}
