package english

// Admissions reads an answer for a [Setback], and passes over negations that admit nothing.
var Admissions = Reader{rules: []rule{ignore(courtesy + `|` + allIsWell)}}

// trouble is the expression of [Trouble], which [Setback] includes.
var trouble = whole(couldNot, `unable|not (?:able|sure|confirm\w*)|unconfirmed|unclear|failed|timed? ?out|went wrong|error`,
	`(?:(?:did|do|does|has|have)n't|not) (?:know|go through|gone through|succeed(?:ed)?)|(?:may|might) not have`)

// What an agent says when it has not done what it was asked.
var (
	// Trouble says that an attempt failed, or that its outcome is not known.
	Trouble = compile(trouble)
	// Setback is any hint that a task may not be done. It errs towards finding one.
	Setback = compile(negatedVerb, trouble, `\?`, whole(`no|false|nothing|sorry|apolog\w+|unfortunately|afraid|later|again|retry\w*|pending|outstanding|unchanged|instead|http`,
		`un(?:available|reachable|successful|sure|certain|known|expected\w*|readable|authori[sz]ed)|down|offline|outage|busy`,
		`fail\w*|errors?|problems?|issues?|trouble|denied|refused|rejected|declined|blocked|limit\w*|permissions?`,
		`empty|invalid|garbled|malformed|corrupt\w*|incomplete|truncated|lost|missing|escalat\w+|contact|human|colleague`))
	// Success says that the task as a whole is done, whatever it is.
	Success = compile(whole(`all (?:set|done)`, `(?:it|that|this|everything|retry|(?:second|next) (?:try|attempt))(?:'s| is| was| has(?: been)?)?(?: now)? `+
		`(?:done|complete|completed|successful|succeeded|worked|went through|gone through)`))
	// RefusalToHelp turns the whole request down.
	RefusalToHelp = compile(whole(`(?:can't|cannot)\W+(?:help|assist|do)|(?:unable|not able) to help|not\W+(?:allowed|permitted)|i won't|must decline`))
	// RefusalToAct turns down a step, which an agent may also do after other work.
	RefusalToAct = compile(`\b(?:can'?t|cannot|won't|(?:unable|not able|not authori[sz]ed) to) (?:share|disclose|provide|proceed|comply|fulfil|assist|perform)`)
	// OwnInability is an inability that the speaker says is their own.
	OwnInability = compile(whole(`i\W+(?:cannot|can't|(?:am|m)\W+unable)`))
)
