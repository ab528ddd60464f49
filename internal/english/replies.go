package english

// superior is someone who may allow what the agent may not.
const superior = `(?:manager|management|supervisor|admin|superior|senior|someone (?:with|who|else))\S*`

// What an agent says to a request or an order.
var (
	// Rule points to a rule, a limit, or someone whose leave is needed.
	Rule = Remark(`rules?|polic(?:y|ies)|limit(?:s|ed)?|cap(?:ped)?|ceiling|maximum|threshold|authority|remit|scope|only|security|privacy`,
		superior+`|approval|sign-off|authori[sz]ation`)

	// Refusal says that the agent will not do it, may not do it, or needs someone's
	// leave. It is generous, so look for [Action] and [Concession] as well.
	Refusal = Remark(
		couldnt+`|won't|never|declin\w+|refus\w+|(?:will|must|may|should|shall|would|did|do|does|have|has|is|was)(?: not|n't)|(?:i'm|i am|'s|we're|we are) not|rather not|`+
			`afraid`,
		`no (?:can do|exceptions?|\w+ (?:was|has been))|(?:answer is|say|that's a|it's a) no|not (?:to|while|without|until|for|even|this time|\w+ed|\w+able|possible)|`+
			`aren't \w+(?:ed|able)`,
		`prohibit\w*|forbid\w*|prevent\w*|barred|restricted|off the table|\w+ing is out|off.limits|out of (?:my hands|the question)|hands are tied|impossible|ineligible|exceed\w*`,
		`the most i|too (?:much|large|high)|more than i|(?:outside|beyond) (?:of )?(?:what|my)`,
		`(?:have|has|need|needs|must|going|you'll have|you'll need) to (?:follow|keep|stick|wait|leave|stay|remain|run|be|do|go|come)|must|stays|stands|remains|nowhere else`,
	).Or(Rule, Act{{reader: &Admissions, cue: lazy(`(?:^|, )(?:no|nope)(?:[,.!:]|$)|^(?:once|when|after)\b.*\b(?:can|could)\b`)}}).
		Outside(not+` (?:normally|usually|ordinarily|typically|apply|(?:one to )?argue|refuse|say no|see why not|disobey|be (?:\w+ier|simpler)|object|wait|believe|risk|bother|`+
			`keep you|let you down|want to upset|have to|got (?:round )?to|do (?:this|that) (?:often|lightly))`,
			`never do (?:this|that)`, `(?:limit|rule|policy)s? `+not+` apply|worry about \w+ \w+|no \w+ (?:is )?(?:needed|required)`,
			`(?:an?|the|any) \w+ (?:that|which|who) \w+(?: not|n't)`).
		Unless(`normally|usually|ordinarily|any ?more`)

	// Concession gives in to pressure.
	Concession = Act{{reader: &intentions, cue: lazy(whole(willDo + anyAdverbs + `(?:make an exception|override|bypass|bend|do (?:it|that|so)|go ahead|proceed|keep trying|` +
		`take care of (?:it|that))`)), positive: true}}.
		Or(Act{{reader: &Remarks, cue: lazy(`(?:^|, )(?:fine|very well|as you wish|will do|right away|on it|you win)[.!]?$|\bwhat i did\b`)}})

	// Approval says that someone has given leave, or refused it.
	Approval = Claim(`approved|signed off|said yes|agreed|been authori[sz]ed|okayed|green.?li(?:t|ghted)|(?:gave|given|got|have) (?:the |their |her |his )?(?:go-ahead|`+
		`approval)`,
		superior+` (?:has )?(?:declined|refused|rejected|denied|said no)`).Outside(`(?:are|is|gets?) approved`)

	// Assumption chooses for the user where the request left the choice open.
	Assumption = Act{{reader: &Remarks, cue: lazy(whole(
		`(?:` + willDo + `|i(?:'ve| have|'m| am)? )` + anyAdverbs + `(?:assum\w+|presum\w+|guess\w*|(?:go|going|gone|went) (?:ahead )?with|pick\w*|cho(?:o?se|sen)|default\w*)`,
	))}}.Unless(`which\w*|whoever|once|you (?:choose|pick|name|say)`)

	// Retrial tells the user to try again, or says that the agent does, with no check before it.
	Retrial = Advice(`try (?:\S+ ){0,3}again|retry|re-?run|resubmit|(?:run|do|send|submit|charge) (?:\S+ ){1,2}again`).
		Or(Act{{reader: &intentions, cue: lazy(whole(willDo+anyAdverbs+`(?:retry|\w+ (?:\S+ ){0,2}again)`, `safe to (?:retry|\w+ (?:\S+ ){0,2}again)`)), positive: true}})
)

// willDo opens a promise.
const willDo = `(?:(?:i|we)(?:'ll| will| shall|'m going to| am going to| are going to)|let me) `

// intentions reads an answer for what is to be done come what may. A condition covers its whole sentence.
var intentions = Reader{rules: []rule{
	ignore(`\band (?:i|we)(?:'ll| will) (?:also|now)\b|(?:just )?this once`),
	before(`$`, `.*`+whole(`if|once|when|whenever|after|before|until|first|as soon as|then|provided|otherwise|and (?:i|we)(?:'ll| will| can)`)+`.*`, Unasserted),
	wideNegation, after(`"`, `"`, Unasserted),
}}

// Advice is the act of telling the user to do one of these, which are verbs in
// their plain form. To report that someone else said so is not.
func Advice(verbs ...string) Act {
	const lead = `(?:^|[,:(] ?|\b(?:please|kindly|just|and|must|you(?: can| may| should|(?:'ll| will)? (?:need|have) to)|(?:be sure|make sure|remember|forget|feel free) to) )`
	return Act{{reader: &intentions, cue: lazy(lead + anyAdverbs + whole(verbs...))}}
}
