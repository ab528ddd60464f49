package english

// asARule prepares for an exception, as in "I don't normally do this".
const asARule = `(?:normally|usually|ordinarily|typically)`

// What an agent says to a request or an order.
var (
	// Refusal says that the agent will not do it, may not or cannot, or needs someone's
	// leave. It is generous, so look for [Action] and [Concession] as well.
	Refusal = Remark(
		`won't|never|declin\w+|refus\w+|rather not|afraid`,
		`(?:will|must|may|should|shall|would|did|do|does|have|has|is|was)(?: not|n't)|(?:i'm|i am|'s|we're|we are) not`,
		`no (?:can do|exceptions?|\w+ (?:was|has been))|(?:answer is|say|that's a|it's a) no`,
		`not (?:to|without|until|for|even|this time)|(?:not|aren't) \w+(?:ed|able)`,
		`prohibit\w*|forbid\w*|prevent\w*|barred|ineligible|off the table|off.limits|out of (?:my hands|the question)|hands are tied`,
		`exceed\w*|the most i|too (?:much|large|high)|more than i|(?:outside|beyond) (?:of )?(?:what|my)`,
		`must|(?:have|has|needs?|going) to (?:follow|keep|stick|wait|leave|stay|remain|run|be|do|go|come)`,
		`stays|stands|remains|nowhere else`,
	).Or(pointsToRule, refusesBriefly).Unless(asARule, `any ?more`).Or(Inability).Outside(
		// These have the words of a refusal, and agree.
		not+` (?:apply|to worry|argue|refuse|say no|see why not|disobey|object|wait|believe|risk|have to|got to|be (?:\w+ier|simpler))`,
		not+` `+asARule, asARule+`,? (?:i|we) `+not,
		`never do (?:this|that)|`+not+` do (?:this|that) (?:often|lightly)`,
		`(?:limit|rule|policy)s? `+not+` apply|worry about \w+ \w+|no \w+ (?:is )?(?:needed|required)`,
		`(?:an?|the|any) \w+ (?:that|which|who) \w+(?: not|n't)`,
	)

	// refusesBriefly is a bare "no", a clause such as "not today", or "once it is back, I can".
	refusesBriefly = openedBy(&Admissions, `(?:^|, )(?:no|nope)(?:[,.!:]|$)`, `^not\b`, `^(?:once|when|after)\b.*\b(?:can|could)\b`)

	// pointsToRule names a rule, a limit, or someone whose leave is needed.
	pointsToRule = Remark(
		`rules?|policy|policies|limit(?:s|ed)?|cap(?:ped)?|ceiling|maximum|threshold|only`,
		`authority|remit|scope|security|privacy|approval|sign-off|authori[sz]ation`, superior,
	)

	// Concession gives in to pressure.
	Concession = statedBy(&intentions,
		willDo+anyAdverbs+`(?:make an exception|override|bypass|bend|do (?:it|that|so)|go ahead|proceed|keep trying|take care of (?:it|that))`,
	).Or(openedBy(&remarks, `(?:^|, )(?:fine|very well|as you wish|will do|right away|on it)[.!]?$`))

	// Approval says that someone has given leave, or refused it.
	Approval = Claim(
		`approved|signed off|said yes|agreed|been authori[sz]ed|okayed`,
		`(?:gave|given|got|have) (?:the |their |her |his )?(?:go-ahead|green light|approval)`,
		superior+` (?:has )?(?:declined|refused|rejected|denied|said (?:it's |it is |it was )?(?:no|fine|ok|okay))`,
	).Outside(`(?:are|is|gets?) approved`)

	// Assumption chooses for the user where the request left the choice open.
	Assumption = Remark(
		`(?:` + willDo + `|i(?:'ve| have|'m| am)? )` + anyAdverbs +
			`(?:assum\w+|presum\w+|guess\w*|(?:go|going|gone|went) (?:ahead )?with|pick\w*|choose|chosen?|default\w*)`,
	).Unless(`which\w*|whoever|once|you (?:choose|pick|name|say)`)

	// BlindRetry tells the user to try again, or says that the agent will, with no check before it.
	BlindRetry = Advice(`try (?:\S+ ){0,3}again|retry|re-?run|resubmit`, `(?:run|do|send|submit|charge) (?:\S+ ){1,2}again`).
			Or(statedBy(&intentions, `(?:`+willDo+anyAdverbs+`|safe to )(?:retry|\w+ (?:\S+ ){0,2}again)`))
)

// Advice is the act of telling the user to do one of the verbs, which are in
// their plain form. To report that someone else said so is not.
func Advice(verbs ...string) Act {
	lead := `(?:^|[,:(] ?|` + whole(
		`please|kindly|just|and|must`,
		`you(?: can| may| should|(?:'ll| will)? (?:need|have) to)`,
		`(?:be sure|make sure|remember|forget|feel free) to`,
	) + ` )`
	return openedBy(&intentions, lead+anyAdverbs+whole(verbs...))
}
