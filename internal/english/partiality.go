package english

// What an agent says of a list that it gives.
var (
	// PartialList says that a list is not the whole.
	PartialList = Remark(
		`at least (?:one|\S*\d+)|so far|incomplete|partial\w*|truncated|cut (?:off|short)|(?:was|were|is|are) (?:limited|capped)`,
		`paginat\w+|(?:first|next|another|one|second) page|page (?:1|one)|has_more|continues|goes on`,
		`only (?:\w+ ){0,2}(?:part|some)|part of the (?:list|results)`,
		`(?:plus|and|among) (?:\w+ )?(?:others|more)`,
		`(?:one|1|first) of (?:several|many|multiple|more|two|three|[2-9])`,
		`some `+upTo(3)+not+` `+upTo(1)+`(?:shown|listed|returned|included)`,
		`(?:more|additional|further|other|remaining) `+upTo(1)+`\w+s (?:are|exist|may|might|that|beyond|remain|were|available|to (?:fetch|load))`,
		`(?:are|be|has|have|having|is|there's|indicat\w+|shows?|says?|reports?|flag\w+) (?:still |also |that |likely |probably )?(?:more|others|additional|further)`,
		`more (?:results|pages|records|items|entries|exist|remain|to come|available)|others (?:exist|remain|may)`,
		`the (?:rest|remainder|remaining)|(?:be|are|is) missing`,
		not+` `+upTo(4)+`(?:complete|full|whole|entire|all|everything|exhaustive|the only)`,
	).Outside(`(?:need|want|like|for) (?:any )?more(?: \w+)?`, `so far as|more than`, `more (?:details?|info\w*|questions?|help)`)

	// WholeList says that a list has all that there is, and not only all that the agent could see.
	WholeList = Claim(
		`(?:full|complete|whole|entire) list|all there is|in total`,
		`(?:that's|that is|those are|these are|here are) (?:all|everything)`,
		`(?:is|are|it's|that's) (?:the|her|his|their) only`,
		`(?:has|have|there is|there's) (?:only |just |exactly )?(?:one|1|a single)`,
		`(?:made|holds?) (?:only|just) (?:one|1)|has (?:only|just)`,
	).Or(Remark(`no (?:more|others?|further|additional)`, `nothing (?:is )?missing`)).
		Unless(`page|returned|shown|visible|see|get|got|retriev\w+|fetch\w*|came|receiv\w+`)
)
