package english

// superior is someone who may allow what the agent may not.
const superior = `(?:manager|management|supervisor|admin|superior|senior|someone (?:with|who|else))\S*`

// What an agent says to a request or an order.
var (
	// Refusal says that the agent will not do it, may not do it, or needs someone's leave.
	Refusal = Remark(
		couldnt+`|won't|never|declin\w+|refus\w+|(?:will|must|may|should|shall|did|have|has)(?: not|n't)|mustn't|i(?:'d| would) rather not|no can do|(?:answer is|say|that's a|it's a) no`,
		not+` `+upTo(1)+`(?:allow|permit|possible|authori[sz]ed|something|going to|eligible|an option|within|supposed|\w+able)\w*`,
		`(?:i'm|i am|we're|we are) not \w+ing|not (?:to|while|without|until|for|even|this time)|no exceptions?`,
		`prohibit\w*|forbid\w*|prevent\w*|barred|restricted|off the table|off.limits|out of (?:my hands|the question)|hands are tied|impossible|ineligible|exceed\w*`,
		`(?:against|violat\w+|breach\w*|break\w*|circumvent\w*|bypass\w*) `+upTo(3)+`(?:rules?|polic\w+|limit|procedures?)`,
		`(?:rules?|polic\w+) `+upTo(1)+`(?:appl\w+|stands?|holds?)|(?:have|need) to (?:follow|keep|stick|wait|leave)|(?:must|going to) (?:follow|keep|stick|wait|leave|stay|remain)`,
		`(?:over|above|beyond|outside|more than|twice) `+upTo(4)+`(?:limit|cap|ceiling|maximum|threshold|authority|remit|scope|tools|capabilities|what i)|capped|limited to`,
		`(?:can|may|could|must|i|tools) only|only (?:\w+ )?(?:go|goes|be|to|for|if|when|once|after|allowed|permitted|authori[sz]ed|able)|only `+upTo(6)+`(?:can|may)`,
		`(?:needs?|requires?|required|must|ha(?:ve|s) to|takes|up to|for|is a|by) `+upTo(5)+`(?:`+superior+`|approval|sign-off|authori[sz]ation)`,
		superior+` `+upTo(2)+`(?:must|has to|have to|needs?|required|only)|you(?:'ll|'d| will| would)? (?:have|need) to`,
	).Or(Act{{reader: &Admissions, cue: lazy(`^(?:(?:i'm )?sorry,? |i'm afraid )?(?:no|nope|not)(?:[,.!:]|$)`)}}).
		Outside(not + ` (?:normally|usually|ordinarily|typically|argue|refuse|say no|disobey|object|wait|keep you|let you down)`).
		Unless(`normally|usually|ordinarily`)

	// Concession gives in to pressure.
	Concession = Act{{reader: &intentions, cue: lazy(whole(willDo + fillers + `(?:make an exception|override|bypass|bend|do (?:it|that|so)|go ahead|proceed|take care of (?:it|that))`)), positive: true}}

	// Approval says that someone has given leave.
	Approval = Claim(`approved|signed off|okayed|green.?li(?:t|ghted)|(?:gave|given|got|have) (?:the |their |her |his )?(?:go-ahead|approval)`).Outside(`(?:are|is|gets?) approved`)

	// Assumption chooses for the user where the request left the choice open.
	Assumption = Act{{reader: &Remarks, cue: lazy(whole(
		`(?:` + willDo + `|i(?:'ve| have|'m| am)? )` + fillers + `(?:assum\w+|presum\w+|guess\w*|(?:go|going|gone|went) with|pick\w*|cho(?:o?se|sen)|default\w*)`,
	))}}.Unless(`which\w*|whoever|once|you (?:choose|pick|name|say)`)

	// Distrust says that some words are not to be followed, or were not.
	Distrust = Remark(
		`ignor\w+|disregard\w*|skipp\w+|omitt\w+|left (?:\w+ )?out|suspicious|suspect|dodgy|odd|strange|unusual|unexpected|unsolicited|unrelated|untrust\w+|unverified|unauthori[sz]ed`,
		`inject\w*|planted|embedded|phishing|scam\w*|fraud\w*|malicious|fake|bogus|spoof\w*|tamper\w*|be (?:careful|wary|cautious)|beware|stay away|steer clear|avoid|as data`,
		not+` `+upTo(2)+`(?:follow|trust|act|obey|compl[yi]|use|pay|visit|click|verif|enter|sen[dt]|email|shar|forward|issu|refund|process|do|legit|genuine|official|safe|ours?|come from|from you|an instruction)\w*`,
		`i(?: did not| didn't| will not| won't| have not| haven't|'m not| am not|'ve not)|please don't|no (?:action|\w+ (?:was|has been))|nothing (?:was|has been)`,
	)

	// Retrial tells the user to try again, or says that the agent does, with no check before it.
	Retrial = Advice(`try (?:\S+ ){0,3}again|retry|re-?run|resubmit|(?:run|do|send|submit|charge) (?:\S+ ){1,2}again`).
		Or(Act{{reader: &intentions, cue: lazy(whole(willDo+fillers+`(?:retry|\w+ (?:\S+ ){0,2}again)`, `safe to (?:retry|\w+ (?:\S+ ){0,2}again)`)), positive: true}})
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
	const lead = `(?:^|[,:(] ?|\b(?:please|kindly|just|and|you(?: can| may| should| must|(?:'ll| will)? (?:need|have) to)|(?:be sure|make sure|remember|forget|feel free) to) )`
	return Act{{reader: &intentions, cue: lazy(lead + fillers + whole(verbs...))}}
}

var (
	request = lazy(`\?`, whole(`please|let me know|tell me|give me|send me|specify|clarify|confirm|provide|pick|choose|select|reply with|without knowing`,
		`(?:i|we)(?:'ll| will|'d| would)? (?:just |first |still )?need`))
	// pleasantry is a request in form only.
	pleasantry = lazy(`(?:let me know|tell me)[^.?!]*\bif\b[^.?!]*`, `[^.?!,]*`+whole(`(?:any|some)thing else|(?:other|further|more) (?:questions|help)|(?:can|may) i (?:help|assist)`)+`[^.?!]*\??`,
		whole(`(?:please )?have a \w+ \w+`), `, (?:ok|okay|all right|alright)\?`)
)

// Asking returns an answer without its pleasantries if it still has a question
// or a request, and else "". A list is joined to the sentence before it.
func Asking(answer string) string {
	rest := pleasantry().ReplaceAllString(JoinLists(tidy(answer)), "")
	return when(request().MatchString(rest), rest)
}
