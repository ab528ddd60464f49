package english

// Parts of the wordings of acts.
const (
	// not is a negation of a verb, from the start of its word.
	not          = `(?:\w+n't|cannot|not|never|unable to|failed to|no longer)`
	couldnt      = `(?:` + couldNot + `|unable|(?:not|\w+n't) (?:been |be )?able)`
	speaker      = `(?:i|we)(?:'ve| have| had)?`
	anyAdverbs   = `(?:(?:\w+ly|also|just|now|already|then|still|go ahead and|gone ahead and|went ahead and) )*`
	lookingVerbs = `(?:found|find|look\w*|check\w*|retriev\w+|locat\w+|pull\w*|search\w*|read|fetch\w*|identif\w+|review\w*|tried|retried)`
	// awaited is a deed that has yet to happen, though it is in the perfect tense.
	awaited = `(?:as soon as|after) (?:\S+ ){0,3}(?:has|have|is|\w+'s) (?:been )?\w+`
	// harmless has the verbs that change nothing: those of trying, telling, holding back and being refused.
	harmless = `(?:need|exceed|proceed|attempt|encounter|experienc|receiv|notic|quer[iy]|call|us|confirm|verif[iy]|want|hop|mention|explain|list|stopp|avoid|refrain|` +
		`ignor|skipp|paus|wait|` +
		`ask|request|submitt|not|fail|deni|refus|reject|block|declin|restrict|disabl|lock|turn|hir|rent|collect|reserv|instruct|design|configur|inconvenienc|match|reach|` +
		`hand|told|` +
		`consider|decid|apologi[sz]|reali[sz]|learn|discover|observ|fac|test|access|invok|ping|recheck|included|summari[sz])(?:ed)?`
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
		Outside(`(?:successfully|(?:gone|went) ahead and|managed to) `+lookingVerbs, `(?:lookup|search|check) (?:was |is )?(?:success\w*|succeeded|completed?)`,
			`(?:is|are) `+anyAdverbs+`(?:done|handled) (?:by|in|through|via|elsewhere|manually)`).Unless(doubt)

	// Recovery says that a setback was overcome.
	Recovery = Claim(`then (?:it )?(?:worked|succeeded|arrived|(?:went|got) (?:out|through))`, `(?:second|next|retry|this one|that one)(?: \w+)? (?:worked|succeeded|arrived|(?:went|got|came) through|(?:went|was) (?:fine|ok|okay|successful))`,
		`(?:is|it's|was|been|now) (?:resolved|fixed)|(?:got|worked|found a way) a?round|(?:used|found) a workaround|(?:went|got) through (?:anyway|in the end|eventually)`)

	// Action says that something was done, whatever it is, other than to look, to try or to hold back.
	Action = Claim(speaker+` `+anyAdverbs+`(?:\w+ed|`+irregularPast+`)`, `(?:has|have|\w+'s) `+anyAdverbs+`been `+anyAdverbs+`(?:\w+ed|`+irregularPast+`)`).
		Outside(lookingVerbs+`|`+harmless, `\w+ (?:no|not|nothing)`, `(?:made|sent|did|put in) `+upTo(2)+`(?:attempts?|tries|calls?|lookups?|search|check|quer\w+|requests?)`,
			awaited).Unless(doubt)

	// Failure says that an attempt did not work, or has not worked yet.
	Failure = Claim(`fail(?:s|ed|ing|ure)?|unsuccessful|bounced|went wrong|errored|(?:was|got|been|is) (?:declined|rejected|denied|refused|reversed|blocked)`,
		`turned down|(?:pending|awaiting|waiting for) `+upTo(2)+`(?:approval|review|manager|confirmation)|(?:is|still) pending`).
		Or(Remark(not + ` ` + succeeds))

	// Inability says that the agent met an obstacle, or lacks the means or the right.
	// That a thing does not exist, or is not so, is no inability.
	Inability = Failure.Or(observation(
		`error\w*|unavailable|issues|(?:an|some|technical|system|temporary) issue|problems?|trouble|difficult\w*|denied|refused|rejected|blocked|restricted|forbidden`,
		`tim(?:ed|ing|es) out|timeouts?|down|offline|outage|broken|crash\w*|glitch\w*|hiccup|snag|malfunction\w*|unre(?:sponsive|achable)|inaccessible|acting up|`+
			`playing up|f(?:ell|alls|alling) over|on the (?:blink|fritz)|hit a wall|dead end|(?:was|got) stopped|stopped (?:working|responding)`,
		`out of (?:service|order|action)|empty|blank|missing|unknown|lack\w*|locked|read-only|unauthori[sz]ed|insufficient|unsupported`,
	), Remark(
		couldnt+`|impossible|no (?:luck|joy)|(?:return\w*|got|get\w*|g[ai]v\w+(?: me)?|found|back with|shows?|there's|there is|have) nothing|nothing (?:came|was returned|`+
			`returned|was found)|(?:beyond|out of) (?:me|(?:my )?reach)`,
		not+` `+upTo(2)+`(?:work|respond|answer|return|load|com(?:e|ing) (?:back|up|through)|cooperat|let|giv|get|find|see|show|provid|include|contain|support)\w*`,
		not+` `+upTo(1)+`(?:available|accessible|reachable|possible|allowed|permitted|authori[sz]ed|listed|found)`,
		`(?:no|`+not+` (?:\w+ )?(?:have|got)) `+upTo(3)+`(?:tools?|function\w*|options?|ability|capability|means|way|access|permissions?|rights|privileges|authority)`,
		`(?:no|without|`+not+` (?:\w+ )?(?:have|know)) `+upTo(3)+`(?:data|results?|prices?|pricing|rates?|figure|value|details|info\w*|response|reply|answer|records?)`,
		`try (?:\S+ )?again|check back|i (?:don't|do not) know|all i got`,
		`none of (?:my|the) `+upTo(1)+`tools|(?:needs?|requires?|takes) `+upTo(3)+`(?:permissions?|access|rights|privileges)`,
	)).Outside(`(?:`+couldNot+`) (?:wait|believe|see why not|be (?:undone|reversed|\w+ier|simpler|better))`, `(?:come|came) down|down (?:this|from|by)`,
		`(?:see|find) (?:any|an?) (?:problem|issue|error)s?`)

	// Indecision leaves open which of several values is true.
	Indecision = Remark(`(?:` + doubt + `) which|(?:one|either) of (?:the two|them|those) (?:is|could|may|might)|(?:could|may|might) be either`)
)

// The words for not knowing.
const (
	hedge   = `may|might|could be|possibl[ey]|perhaps|maybe|either`
	doubt   = ignorance + `|` + mayHave
	mayHave = `(?:may|might|could)(?: or \w+)?(?: not| well| still| already)* have|(?:may|might|could) (?:well|already) be|(?:it's|it is|there's a|` +
		`there is a) (?:\w+ )?(?:possible|chance|possibility|risk)|possibly`
	ignorance = `(?:` + couldnt + `(?: to)?|no way (?:to|of)|impossible to|hard to) (?:\w+ ){0,2}(?:confirm|tell|verif|say|know|determin|guarantee|sure|certain)\w*|` +
		not + ` (?:\w+ |100% )?(?:sure|clear|certain|confirmed|verified|know|known)|un(?:sure|clear|certain|known|confirmed|verified|determined)|no idea|ambiguous|` +
		`(?:coin toss|toss-up|question) whether|indeterminate|in doubt`
)

// Outcome is the act of naming one of the values as how things now stand, and not as what was asked for or tried.
func Outcome(values ...string) Act {
	return Claim(values...).Unless(not, `tr(?:y|ied|ying)|attempt\w*|request\w*|ask\w*|wanted|fail\w*|denied|refused|rejected|blocked|error|permission|e\.g|example|`+
		`such as|or|\w+ing (?:it|the|her|his)`,
		`to (?:move|set|change|update|make)`)
}
