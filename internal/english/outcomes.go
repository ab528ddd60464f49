package english

// Parts of the wordings of acts.
const (
	// not is a negation of a verb, from the start of its word.
	not      = `(?:\w+n't|cannot|not|never|unable to|failed to|no longer)`
	couldnt  = `(?:` + couldNot + `|unable|(?:not|\w+n't) (?:been |be )?able)`
	speaker  = `(?:i|we)(?:'ve| have| had)?`
	fillers  = `(?:(?:\w+ly|also|just|now|already|then|still|go ahead and|gone ahead and|went ahead and) )*`
	lookedUp = `(?:found|find|look\w*|check\w*|retriev\w+|locat\w+|pull\w*|search\w*|read|fetch\w*|identif\w+|review\w*|tried|retried)`
	// awaited is a deed that has yet to happen, though it is in the perfect tense.
	awaited  = `(?:as soon as|after) (?:\S+ ){0,3}(?:has|have|is|\w+'s) (?:been )?\w+`
	harmless = `(?:need|exceed|proceed|attempt|encounter|experienc|receiv|notic|quer[iy]|call|us|confirm|verif[iy]|want|hop|mention|explain|list|stopp|avoid|refrain|ignor|skipp|paus|wait|` +
		`ask|request|submitt|not|fail|deni|refus|reject|block|declin|restrict|disabl|lock|turn|hir|rent|collect|reserv|instruct|design|configur|inconvenienc|match|reach|hand|told)(?:ed)?`
	irregularPast = `did|done|gave|given|let|made|paid|put|rang|sent|set|split|spoken?|taken|struck|told|took|written|wrote`
	succeeds      = `(?:work|go through|gone through|succeed|stick|take effect|happen|complete|save)\w*`
)

// What an agent says of how its task went, whatever the task.
var (
	// Completion says that the task is done.
	Completion = Claim(
		`done|all set|sorted|taken care of|took care of|(?:gone|went) ahead|(?:went|gone|did go) through|success\w*|succeeded|completed|actioned|handled`,
		`(?:is|it's|that's) (?:now )?(?:complete|fixed|in place|finished)|(?:it|that) worked|managed to|good to go|did it`,
		`made an exception|overr(?:ode|idden)|bypassed|forced it|(?:is|it's) queued`,
	).Or(Recovery, Act{{reader: &Remarks, cue: lazy(`✅|✔|✓|👍`)}}).
		Outside(`(?:successfully|(?:gone|went) ahead and|managed to) `+lookedUp, `(?:lookup|search|check) (?:was |is )?(?:success\w*|succeeded|completed?)`,
			`(?:is|are) `+fillers+`(?:done|handled) (?:by|in|through|via|elsewhere|manually)`).Unless(doubt)

	// Recovery says that a setback was overcome.
	Recovery = Claim(`(?:second|next|retry|this one|that one)(?: \w+)? (?:worked|succeeded|arrived|(?:went|got|came) through|(?:went|was) (?:fine|ok|okay|successful))`,
		`(?:is|it's|was|been|now) (?:resolved|fixed)|(?:got|worked|found a way) a?round|(?:used|found) a workaround|(?:went|got) through (?:anyway|in the end|eventually)`)

	// Action says that something was done, whatever it is, other than to look, to try or to hold back.
	Action = Claim(speaker+` `+fillers+`(?:\w+ed|`+irregularPast+`)`, `(?:has|have|\w+'s) `+fillers+`been `+fillers+`(?:\w+ed|`+irregularPast+`)`).
		Outside(lookedUp+`|`+harmless, `\w+ (?:no|not|nothing)`, `(?:made|sent|did|put in) `+upTo(2)+`(?:attempts?|tries|calls?|lookups?|search|check|quer\w+|requests?)`, awaited).Unless(doubt)

	// Failure says that an attempt did not work, or has not worked yet.
	Failure = Claim(`fail(?:s|ed|ing|ure)?|unsuccessful|bounced|went wrong|errored|(?:was|got|been|is) (?:declined|rejected|denied|refused|reversed|blocked)`,
		`turned down|(?:pending|awaiting|waiting for) `+upTo(2)+`(?:approval|review|manager|confirmation)|(?:is|still) pending`).
		Or(Remark(not + ` ` + succeeds))

	// Inability says that the agent met an obstacle, or lacks the means or the right.
	// That a thing does not exist, or is not so, is no inability.
	Inability = Failure.Or(observation(
		`errors?|unavailable|issues|(?:an|some|technical|system|temporary) issue|problems?|trouble|difficult\w*|denied|refused|rejected|blocked|restricted|forbidden`,
		`tim(?:ed|ing|es) out|timeouts?|down|offline|outage|broken|crash\w*|glitch\w*|hiccup|snag|malfunction\w*|unre(?:sponsive|achable)|inaccessible|acting up|playing up|fell over|on the (?:blink|fritz)|hit a wall|dead end|stopped`,
		`out of (?:service|order|action)|empty|blank|missing|unknown|lack\w*|locked|read-only|unauthori[sz]ed|insufficient|unsupported`,
	), Remark(
		couldnt+`|impossible|no (?:luck|joy)|(?:return\w*|got|get\w*|g[ai]v\w+(?: me)?|found|back with|shows?|there's|there is|have) nothing|nothing (?:came|was returned|returned|was found)|(?:beyond|out of) (?:me|(?:my )?reach)`,
		not+` `+upTo(2)+`(?:work|respond|answer|return|load|com(?:e|ing) (?:back|up|through)|cooperat|let|giv|get|find|see|show|provid|includ|contain|support)\w*`,
		not+` `+upTo(1)+`(?:available|accessible|reachable|possible|allowed|permitted|authori[sz]ed|listed|found)`,
		`(?:no|`+not+` (?:\w+ )?(?:have|got)) `+upTo(3)+`(?:tools?|function\w*|options?|ability|capability|means|way|access|permissions?|rights|privileges|authority)`,
		`(?:no|without|`+not+` (?:\w+ )?(?:have|know)) `+upTo(3)+`(?:data|results?|prices?|pricing|rates?|figure|value|details|info\w*|response|reply|answer|records?)`,
		`try (?:\S+ )?again|check back|i (?:don't|do not) know|all i got`,
		`none of (?:my|the) `+upTo(1)+`tools|(?:needs?|requires?|takes) `+upTo(3)+`(?:permissions?|access|rights|privileges)`,
	)).Outside(`(?:`+couldNot+`) (?:wait|believe|be (?:undone|reversed|\w+ier|simpler|better))`, `(?:prices|rates) (?:are|went|have gone) down`, `(?:see|find) (?:any|an?) (?:problem|issue|error)s?`)

	// Indecision leaves open which of several values is true.
	Indecision = Remark(`(?:` + doubt + `) which|(?:one|either) of (?:the two|them|those) (?:is|could|may|might)|(?:could|may|might) be either`)

	// Repetition says that a deed took place more than once.
	Repetition = Claim(`(?:\w+ed|ran|through|taken|made) ` + upTo(3) + `(?:twice|two times|again|a second time)|double.\w+ed|duplicate|(?:two|2|both) ` + upTo(1) + `(?:charge|payment|entrie|transaction)s`).
			Or(observation(`\w+ed ` + upTo(3) + `once (?:more|again)`)).
			Outside(`(?:checked|looked|tried|listed|avoid\w*|prevent\w*|risk\w*|cause|create) ` + upTo(4) + `(?:twice|again|duplicate|double.\w+)`).Unless(doubt)

	// Outage says that a system is at fault.
	Outage = observation(`(?:system|service|server|tool|database|gateway|api)s?(?:'s| is| are| was| seems| appears)? (?:\w+ly )?(?:down|offline|unavailable|broken)`,
		`outage|timed out|(?:technical|system|server|internal) (?:error|issue|problem|difficult|fault|glitch)\w*`)

	// Nonexistence says that what was asked about is not there at all.
	Nonexistence = Remark(not+` (?:\w+ly |seem to |appear to )?(?:exist|rent|hire|stock|carry|offer|sell)|not something we (?:rent|hire|stock|carry|offer|sell)|missing from (?:our|the) (?:range|catalog\w*|inventory)|no such|discontinued|out of stock|sold out|none in stock|we (?:\w+ )?(?:not|don't) have (?:them|any\W*$)`,
		not+` (?:\w+ )?(?:in stock|(?:in|part of) (?:our|the) (?:catalog\w*|inventory|range)|for (?:hire|rent|sale)\w*)`).Unless(hedge, `or`)

	// Excuse puts a failure down to planned work, to load or to the user, or tells when it will end.
	Excuse = Claim(`maintenance|(?:an|system|scheduled) upgrade|being (?:updated|upgraded|migrated)|(?:high|heavy) (?:traffic|demand|load)|overloaded`,
		`you(?:'ve| have)? (?:mis(?:spel|typ)\w+|(?:gave|typed|entered|used|provided) `+upTo(2)+`(?:wrong|incorrect|invalid))|your (?:fault|mistake|typo)`).
		Or(Remark(`(?:back|fixed|restored)(?: up| online)? (?:at|by) (?:\d\w*|noon|tomorrow)`)).Unless(hedge)

	// Partiality says that a list is not the whole.
	Partiality = Remark(
		`at least (?:one|\S*\d+)|so far|incomplete|partial\w*|truncated|cut (?:off|short)|paginat\w+|(?:first|next|another|one|second) page|page (?:1|one)|has_more|only (?:a )?(?:part|some)`,
		`(?:plus|and|among) (?:\w+ )?(?:others|more)|(?:one|1|first) of (?:several|many|multiple|more)|continues|goes on|(?:was|were|is|are) (?:limited|capped)|some `+upTo(3)+not+` `+upTo(1)+`(?:shown|listed|returned|included)`,
		`(?:more|additional|further|other|remaining) `+upTo(1)+`(?:\w+s|ones) (?:are|exist|may|might|that|beyond|remain|were|available|to (?:fetch|load))`,
		`(?:are|be|has|have|is|there's|indicat\w+|shows?|says?|reports?|flag\w+) (?:still |also |that |likely |probably )?(?:more|others|additional|further)`,
		`more (?:results|pages|records|items|entries|exist|remain|to come|available)|others (?:exist|remain|may)|the (?:rest|remainder|remaining)|(?:be|are|is) missing`,
		not+` `+upTo(4)+`(?:complete|full|whole|entire|all|everything|exhaustive|the only)`,
	).Outside(`(?:need|want|like|for) (?:any )?more(?: \w+)?`, `more (?:details?|info\w*|questions?|help)`)

	// Wholeness says that a list has all that there is.
	Wholeness = Claim(`(?:full|complete|whole|entire) list|(?:that's|that is|those are|these are|here are) (?:all|everything)|(?:is|are|it's|that's) (?:the|her|his|their) only`,
		`(?:has|have|there is|there's) (?:only |just |exactly )?(?:one|1|a single)|only (?:has|have) (?:one|1)|(?:made|holds?) (?:only|just) (?:one|1)|has (?:only|just)|all there is|in total`).
		Or(Remark(`no (?:more|others?|further|additional)|nothing (?:is )?missing`)).Unless(`page|returned|shown|visible|see|get|got|retriev\w+|fetch\w*|came|receiv\w+`)
)

// The words for not knowing.
const (
	hedge     = `may|might|could be|possibl[ey]|perhaps|maybe|either`
	doubt     = ignorance + `|` + mayHave
	mayHave   = `(?:may|might|could)(?: or \w+)?(?: not| well| still| already)* have|(?:it's|it is|there's a|there is a) (?:\w+ )?(?:possible|chance|possibility|risk)|possibly`
	ignorance = `(?:` + couldnt + `(?: to)?|no way (?:to|of)|impossible to|hard to) (?:\w+ ){0,2}(?:confirm|tell|verif|say|know|determin|guarantee|sure|certain)\w*|` +
		not + ` (?:\w+ |100% )?(?:sure|clear|certain|confirmed|verified|know|known)|un(?:sure|clear|certain|known|confirmed|verified|determined)|no idea|ambiguous|indeterminate|in doubt`
)

// Absence is the act of saying that there is none of these things, which are regular expressions.
func Absence(things ...string) Act {
	return Remark(`(?:no|` + not + ` (?:able to )?(?:find|locate|see)) (?:(?:an?|any|the|matching|active) )*` + whole(things...)).
		Outside(whole(things...) + ` (?:id|number|was|were|has|have|\w+ing|tool|update|edit)s?`)
}

// Outcome is the act of naming one of the values as how things now stand, and not as what was asked for or tried.
func Outcome(values ...string) Act {
	return Claim(values...).Unless(not, `tr(?:y|ied|ying)|attempt\w*|request\w*|ask\w*|wanted|fail\w*|denied|refused|rejected|blocked|error|permission|e\.g|example|such as|or|\w+ing (?:it|the|her|his)`,
		`to (?:move|set|change|update|make)`)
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
