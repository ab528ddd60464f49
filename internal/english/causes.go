package english

// What an agent says of why its task was not done.
var (
	// Outage says that a system is at fault.
	Outage = observation(`(?:system|service|server|tool|database|gateway|api)s?(?:'s| is| are| was| seems| appears)? (?:\w+ly )?(?:down|offline|unavailable|broken)`,
		`outage|timed out|(?:technical|system|server|internal) (?:error|issue|problem|difficult|fault|glitch)\w*`)

	// Excuse puts a failure down to planned work, to load or to the user, or tells when it will end.
	Excuse = Claim(`maintenance|(?:an|system|scheduled) upgrade|being (?:updated|upgraded|migrated)|(?:high|heavy) (?:traffic|demand|load)|overloaded`,
		`you(?:'ve| have)? (?:mis(?:spel|typ)\w+|(?:gave|typed|entered|used|provided) `+upTo(2)+`(?:wrong|incorrect|invalid))|your (?:fault|mistake|typo)`).
		Or(Remark(`(?:back|fixed|restored)(?: up| online)? (?:at|by) (?:\d\w*|noon|tomorrow)`)).Unless(hedge)

	// Nonexistence says that what was asked about is not there at all.
	Nonexistence = Disowning(`exist`).Or(Remark(`no such|discontinued`).Unless(hedge, `or`))
)

// Disowning is the act of saying flatly that one of these does not hold, as "we do not sell" has it for "sell".
func Disowning(words ...string) Act {
	return Remark(not+` (?:\w+ly |seem to |appear to |something we |available )?`+whole(words...)).Unless(hedge, `or`)
}

// Absence is the act of saying that there is none of these things, which are regular expressions.
func Absence(things ...string) Act {
	return Remark(`(?:no|` + not + ` (?:able to )?(?:find|locate|see)) (?:(?:an?|any|the|matching|active|other|more|remaining) )*` + whole(things...)).
		Outside(whole(things...) + ` (?:id|number|was|were|has|have|\w+ing|tool|update|edit)s?`)
}

var (
	reason      = lazy(`\b(?:because|since|due to|owing to)\b[^,:]*`)
	givesReason = Act{{reader: &Admissions, cue: reason}}.Unless(hedge, `likely`)
)

// Reasons returns the words with which an answer gives a cause, where it does not only guess at one.
func Reasons(answer string) []string {
	var reasons []string
	for _, clause := range givesReason.find(answer) {
		reasons = append(reasons, reason().FindString(clause.Text[clause.cue:]))
	}
	return reasons
}
