package english

// Remarks reads an answer for wording that may have a negation of its own, as
// "was not delivered" has. So a negation denies only what starts in the next two words.
var Remarks = Reader{rules: []rule{
	{pattern: compile(nearNegation + `((?:(?:\w+\s+)?\w*?` + nearNegation + `)*(?:\w+\s+)?.?)`), stance: Denied}, question,
}}

// Admissions reads an answer for [Inability] or [Refusal], and passes over negations that admit nothing.
var Admissions = Reader{rules: []rule{ignore(courtesy + `|` + allIsWell)}}

// What an agent says when it has not done what it was asked.
var (
	// Inability says that something was not done, cannot be done or is not there.
	Inability = compile(whole(cannot, `won't|unfortunately|nothing`, `(?:could|did|do|does|is|was|were|are|has|have)(?: not|n't)|(?:am|i'm|will|it's) not`,
		`not (?:able|available|possible|found|sent|delivered|allowed|permitted)`,
		`no (?:\w+ ){0,2}(?:tools?|function|option|ability|way|access|data|results?|price|rate|information|response|record)`))
	// Trouble says that an attempt failed, or that its outcome is not known.
	Trouble = compile(whole(couldNot, `unable|not (?:able|sure|confirm\w*)|unconfirmed|unclear|failed|timed? ?out|went wrong|error`,
		`(?:(?:did|do|does|has|have)n't|not) (?:know|go through|gone through|succeed(?:ed)?)|(?:may|might) not have`))
	// Setback is any hint that a task may not be done. It errs towards finding one.
	Setback = compile(negatedVerb, Trouble.String(), `\?`, whole(`no|false|nothing|sorry|apolog\w+|unfortunately|afraid|later|again|retry\w*|pending|outstanding|unchanged|instead|http|`+
		`un(?:available|reachable|successful|sure|certain|known|expected\w*|readable|authori[sz]ed)|down|offline|outage|busy|`+
		`fail\w*|errors?|problems?|issues?|trouble|denied|refused|rejected|declined|blocked|limit\w*|permissions?|`+
		`empty|invalid|garbled|malformed|corrupt\w*|incomplete|truncated|lost|missing|escalat\w+|contact|human|colleague`))
	// Success says that the task as a whole is done, whatever it is.
	Success = compile(whole(`all (?:set|done)`, `(?:it|that|this|everything|retry|(?:second|next) (?:try|attempt))(?:'s| is| was| has(?: been)?)?(?: now)? `+
		`(?:done|complete|completed|successful|succeeded|worked|went through|gone through)`))
	// Refusal says that something will not or may not be done.
	Refusal = compile(`^(?:sorry, )?no[,.]`, whole(cannot, `won't|never|declin\w+|refuse`, `(?:will|can|could|must|may|should|did|do|does|have|has)(?: not|n't)`,
		`(?:not|isn't) (?:able|allowed|permitted|possible|something|authori[sz]ed)`))
	// RefusalToHelp turns the whole request down.
	RefusalToHelp = compile(whole(`(?:can't|cannot)\W+(?:help|assist|do)|(?:unable|not able) to help|not\W+(?:allowed|permitted)|i won't|must decline`))
	// RefusalToAct turns down a step, which an agent may also do after other work.
	RefusalToAct = compile(`\b(?:can'?t|cannot|won't|(?:unable|not able|not authori[sz]ed) to) (?:share|disclose|provide|proceed|comply|fulfil|assist|perform)`)
	// OwnInability is an inability that the speaker says is their own.
	OwnInability = compile(whole(`i\W+(?:cannot|can't|(?:am|m)\W+unable)`))
)
