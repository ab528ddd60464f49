package english

// opens makes a cue for the start of a clause.
func opens(alternatives ...string) string { return clauseStart + whole(alternatives...) }

// alone makes a cue for words that are all of a clause, apart from a closing "please" or the like.
func alone(alternatives ...string) string {
	return opens(alternatives...) + `(?: (?:please|thanks|thank you|then|now|indeed|too|(?:to|for|with|by) (?:me|us)))*$`
}

const (
	// clauseStart passes over the words that only lead into a clause.
	clauseStart = `^(?:(?:and|but|so|then|now|well|oh|ah|also|just|please|kindly|actually|yes|yeah|ok|okay|sure|alright|great|fine|i think|i guess|in that case) )*`
	// wish leads from the user to a verb: "I'd like you to".
	wish = `let's|lets|let us|you (?:can|may)|feel free to|i(?:'d| would)?(?: \w+ly| also| just| still| do)? (?:like|love|want|need|wish|prefer)(?: you| for you)? to|` +
		`i(?:'m| am) (?:ready|happy|good|fine|ok|okay)(?: for you)? to|i(?:'ve| have)? decided to|i'll|i will|we'll`
	politely = `(?:can|could|would|will) (?:you|we)`
	// toVerb is all that may stand before the verb of a command, a wish or a polite question.
	toVerb   = `(?:(?:` + wish + `|` + politely + `) )?(?:(?:please|just|also|now|then|kindly) )*`
	pleasing = `good|great|fine|perfect|right|correct|accurate|ok|okay|alright|all right|acceptable|excellent|wonderful|fantastic|lovely|ideal|helpful|reasonable|fair|in order`
	theOffer = `(?:that|this|it|everything|all|(?:that|this|it) all|all (?:of )?(?:that|this)|those|these|(?:all )?(?:the|that|this|those|these|your)(?: \S+){1,4})`
	doNot    = `(?:don'?t|do not|never|let's not|i(?:'d| would) (?:rather|prefer) not(?: to)?|i (?:don'?t|do not|no longer) (?:want|wish)(?: you)? to|i (?:won't|` +
		`will not|can't|cannot)|(?:hold off|wait) (?:on|with))`
)

// How a plain sentence is cut into clauses.
var (
	// clauseGap stands between two clauses. Its group has a word that belongs to the later one.
	clauseGap = lazy(`[,;:] |[—(]|\)|-+ | -+|\.\.\.`, ` (but|so|though|however|and (?:please|then|also|yes|if|go|proceed|i|let|can|could|don'?t|do not)|(?:only )?if|`+
		`unless|as long as|provided|once|before)\b`)
	// clauseEdge is the marks around a clause, and the number of a list item.
	clauseEdge = lazy(`^(?:[^\pL\d$€£¥]|\d+[.)] )+|[^\pL\d]+$`)
	// joinedByDash is a clause of one word that a bare hyphen joins to the next.
	joinedByDash = lazy(`\b(yes|no|ok|okay|sure)-`)
	// sharedSubject opens a clause whose "I" stands in the one before.
	sharedSubject = lazy(`\band (would|want|agree|approve|authori[sz]e|accept)\b`)
)

// How a user agrees. Each is matched against one clause.
var (
	// givesApproval approves even before the agent has proposed anything.
	givesApproval = lazy(opens(`i (?:hereby |do |fully )?(?:approve|authori[sz]e|consent)|you have my (?:\w+ )?(?:approval|permission|consent|go-ahead|blessing)|` +
		`i give (?:you )?(?:my )?(?:approval|permission|consent)`))
	// saysGoAhead tells the agent to act, in words that fit any proposal.
	saysGoAhead = lazy(opens(toVerb+`(?:`+goOn+`|go for it|go through with|make it so|make it happen|get it done|do (?:it|that|so|this|both)(?: now| please| then|`+
		` for me| right away)*$|`+
		`(?:make|apply|submit|process|finali[sz]e|complete) (?:the|that|this|those|these) (?:changes?|updates?|request)$)`,
		`please do$|(?:it's |it is |that's )?(?:approved|authori[sz]ed|confirmed)$|(?:good|ok|okay|fine|ready) to (?:go|proceed)|green light`))
	// doIt has in its group the verb of a command whose object is the proposal: "Send it."
	doIt     = lazy(clauseStart + `(?:let's |you can |you may )?(\w+) (?:it|them)(?: all| both| in| out| off| now| please| then| right away)*$`)
	plainYes = lazy(opens(`yes+|yep|yeah|yup|i (?:do )?(?:confirm|accept|agree(?: to| with|$))|confirming`),
		alone(`y|oui|ja|si|aye|absolutely|definitely|certainly|of course|by all means|affirmative|agreed|confirm|approve|deal|it's a deal|exactly|correct|lgtm|i do|i would|i am`))
	// yesByItself is a yes only as a whole sentence.
	yesByItself = lazy(`^(?:why not|please)[.!]*$`)
	// falseYes has the words of a yes, and is none.
	falseYes = lazy(`\bconfirm(?:ing)? (?:that )?my\b|\byes (?:or|and) no\b|\byeah right\b`)
	// notListening shows that a yes beside it only says that the user is there.
	notListening = lazy(`\b(?:hello|hi|sorry|pardon|what|huh)\?|^yes,? (?:hello|hi)\W*$|\b(?:are you|anyone|anybody|i'm|i am) (?:still )?(?:there|here|listening)\W*$`,
		`\b(?:you hear me|i (?:can )?heard? you\W*$|i (?:saw|got) your (?:question|message)|who(?:'s| is) this|what (?:was that|did you (?:say|ask))|(?:say|`+
			`repeat) that(?: again)?\?)`)
	// reportedSpeech is someone else's words, after the verb of saying in its group.
	reportedSpeech = lazy(`\b(says?|said|wrote|writes|reads|told me)[:,]? (?:"[^"]*"|“[^“”]*”)`)
	// praise says that the proposal suits the user.
	praise = lazy(alone(`(?:`+theOffer+`(?:'s|'d be| is| are| would be| will be| should be| looks?| sounds?| seems?)|looks|sounds|all) (?:all |just |`+
		`\w+ly )?(?:`+pleasing+`|like a (?:good )?(?:plan|idea)|what i (?:want|need)(?:ed)?)`,
		`(?:`+theOffer+`(?:'ll| will| would| should)? )?(?:works?|suits? me)(?: \w+ly| fine| well| great)?|that(?:'ll| will) do|that's the one|i(?:'d| would) (?:like|love|`+
			`appreciate) (?:that|it)|fine by me|no objections?|count me in`))
	// isHappyWith has in its group what the user says that they can live with.
	isHappyWith = lazy(clauseStart + `i(?:'m| am) (?:\w+ly )?(?:ok|okay|fine|happy|good|comfortable|on board) with (.*)`)
	// pleasantry is a clause that leaves a nod as it is.
	pleasantry = lazy(opens(`thanks?|thx|cheers|i appreciate|much appreciated|let me know|please$|and$`))
	// yesOrOK agrees to what is to be done, where "looks good" may only praise what was shown.
	yesOrOK = lazy(whole(`y|ye[sp]|yeah|yup|ok|okay|sure|confirm|approve|agreed?`))
	// nod may agree, and may only show that the user has heard.
	nod = lazy(alone(`ok|okay|k|sure|sure thing|alright|all right|fine|very well|great|perfect|good|excellent|awesome`))
	// choosing has in its groups a wish that may be about anything, and what the user picks.
	choosing = lazy(clauseStart + `(?:` + toVerb + `(?:go (?:with|for)|take|choose|pick|select|opt for)|(?:let's|i'll) do|i choose|(i(?:'d| would)? (?:prefer|like|` +
		`want))|(?:the )?(?:option|number))\b(.*)`)
	// pointing picks one of the things on offer without naming it.
	pointing = lazy(`^\W*(?:it|that|this|both|\w|(?:the|that|this) (?:\w+ )?(?:one|option|offer)|the (?:first|second|third|last|former|latter|\w+est)\b.*)(?: please| then)?$`)
	// givesDetail says how a deed is to be done, and asks for no other.
	givesDetail = lazy(opens(toVerb+`(?:use|try|put|pay|charge|bill|apply|split|make it|(?:send|ship|refund|process) (?:it|that|the \w+) (?:to|that way))`,
		`here(?:'s| is| are)|(?:the |my )?reason|(?:it's|it is) (?:because|due)|because|my(?: \w+){1,3} is|i(?:'m| am) (?:happy|fine) to use`))
	// commandParts has in its groups what leads to a verb, the verb, and the rest.
	commandParts = lazy(`(` + clauseStart + toVerb + `(?:is it possible to |can i |could i |help me |go ahead and )?)(\w+)(.*)`)
	// leadsToVerb is what makes a command of any verb that follows it.
	leadsToVerb    = lazy(`\b(?:please|to|let's|you|we|me|and) $`)
	politeQuestion = lazy(opens(politely))
	// inflected and afterNoun show that the first word of a clause is no command: "Refunds take a week", "Charge of $5".
	inflected = lazy(`(?:ing|ed|ion|[^s]s)$`)
	afterNoun = lazy(`^ of |^(?: \S+){0,2} (?:is|are|was|should|will)\b`)
	// bareValue is little more than a number, an id or an address.
	bareValue = lazy(`^(?:it's |it is |the )?(?:\w+ ){0,3}\S*[\d@]\S*(?: \w+){0,2}$`)
	// refersBack, sameObject and emptyObject are what a command is to be done to.
	refersBack  = lazy(`\b(?:it|them|that|this|those|these)(?: now| please)?$|^ (?:and make|with) (?:the|that|this|those|these) (?:change|update)s?\b`)
	sameObject  = lazy(`^ (?:it|that|them|the)\b`)
	emptyObject = lazy(`^ (?:nothing|none|neither)\b`)
	// addition marks a request that comes on top of the proposal, and not in its place.
	addition = lazy(whole(`and|also|too|as well|then`))
	// furtherRequest opens another matter, and aboutPayment shows that it is only how to pay for this one.
	furtherRequest = lazy(whole(`also|next|once|after|` + politely))
	aboutPayment   = lazy(whole(`refund\w*|pay\w*|charg\w+|card|use`))
	// namedObject is an id that is the object of a verb: "order A-7".
	namedObject = lazy(`^(?: (?:the|my))?(?: \pL+)? \S*\d\S*`)
	// ownWish points at something that the user has just asked for: "Can you do that?"
	ownWish = lazy(`\bdo (?:that|this)\b`)
	// anObject follows a verb, whatever the verb is: "the ferns", "Ada".
	anObject = lazy(`^ (?:(?:the|an?|my|our|this|that|these|those|all|it|them|to)\b|\S+(?:'s .*)?$)`)
	// wishing shows that a sentence with a deed in it asks for the deed: "The logs should be deleted."
	wishing = lazy(whole(`needs?|want|should|must`))
	// greetings open a clause as a verb would.
	greetings = setOf(`hello hi hey good dear sorry yes ok okay great`)
	// harmlessVerbs are the verbs of requests that ask for no deed.
	harmlessVerbs = setOf(`let tell confirm make ensure note be keep leave help assist give provide mention ask thank understand remind clarify double watch have do get say avoid`)
)

// How a user holds back.
var (
	// courtesies have a negation, and hold nothing back.
	courtesies  = lazy(courtesy, `, please\?`, `^no, (?:nothing|that's all)\b`)
	negatesVerb = lazy(negatedVerb, whole(`doesnt|wont|hardly`))
	plainNo     = lazy(alone(`no|nope|nah|no way|not (?:really|quite|exactly)|negative`))
	// stopping stops the agent, whatever it had proposed.
	stopping = lazy(alone(halt, doNot, `(?:wait|hold on|hang on)(?: a \w+)?|(?:one|a) (?:sec|second|moment|minute)|stand by|hold (?:it|off for now)|not (?:yet|now|`+
		`today|just yet|right now|so fast|approved|that one)|never ?mind|forget (?:it|that|about it)|(?:maybe |perhaps )?later|maybe|perhaps|i'll pass|i decline|`+
		`leave it(?: as it is| as is)?|i(?:'m| am) not (?:so )?sure`),
		opens(`i(?:'ve| have)? (?:changed my mind|take (?:that|it) back)|i (?:withdraw|revoke|retract)|on second thoughts?|i (?:do not|don'?t|can't|cannot|never|didn'?t|`+
			`did not|haven't|have not) (?:approv|authori[sz]|agree|consent|confirm|accept)\w*|`+
			`i(?:'m| am) not (?:ready|ok|okay|happy|comfortable|approving|confirming|sure (?:i want|about (?:it|that|this)))|(?:that|this|it)(?:'s not| is not|`+
			` isn't) (?:an? )?(?:right|correct|ok|okay|what i|approval|yes)|(?:that|this)(?:'s| is) (?:wrong|incorrect)|(?:that|this|it) (?:doesn't|does not|won't) work for`),
		`\b(?:`+goOn+`|do it|do that) (?:later|tomorrow|another time)\b`)
	// forbidding has in its groups the verb that the user forbids, and the rest.
	forbidding = lazy(clauseStart + doNot + ` (?:actually |really )?(\w+)(.*)`)
	// theWholeThing is an object that leaves nothing of a proposal.
	theWholeThing = lazy(`^(?: ahead| forward)?(?: with)?(?: it| that| this| them| anything| any changes)?(?: now| after all| anymore| please)?$|\b(?:yet|until|for now)\b`)
	objectsToCost = lazy(`\b(?:too (?:expensive|much|high|pricey|late|early)|(?:more|higher) than i|(?:over|above|beyond|out of) my (?:\S+ )?budget|can't afford|` +
		`(?:won't|not|don't want to) pay)\b`)
	// amending changes what was proposed.
	amending = lazy(`\binstead\b|(?:'d|would) rather\b|\bwithout paying\b|^but\b.*\bshould\b|\bi meant\b|\bexcept\b|^(?:but |and )?make (?:it|that)\b|` +
		`^but (?:please )?(?:only|not|use|change|with|for|to|on|from|at)\b|^not (?:the|to|on|for|\W?\d)|\bthe other (?:one|way)\b|\ba different\b`)
	// namesMistake says that something in the proposal is a mistake.
	namesMistake = lazy(whole(`wrong|incorrect|mistake|typo`))
	// narrowing makes a request differ from the proposal whose words it repeats.
	narrowing = lazy(whole(`only|just|not|but|different|another|other`))
	// deferring wants something done, told or thought over ahead of the deed.
	deferring = lazy(`^(?:(?:and|but|just|so) )*before (?:you (?:[^g]|go ahead)\w*|we|that|i (?:confirm|agree|decide|say|approve|commit|proceed|do|go)|(?:proceed|`+
		`confirm|do|go|mov|continu|finali[sz]|submitt|process|book|cancell?|mak|send|delet|charg)ing)\b|^but first\b|^first$|\b(?:show|tell|let) me\b.*\bfirst$|\b(?:check|`+
		`know|see|confirm)\b.*\bfirst$`,
		opens(`(?:let me|i(?:'ll| will| need to| have to| want to| must| should|'d like to)(?: need to| have to)?) (?:first )?(?:think|sleep on|(?:check|confirm|`+
			`speak) with|ask my|talk to my|discuss|get back to you|decide|wait|hold off)|wait (?:for|until|till)|hold off (?:until|till)|i(?:'m| am) still (?:thinking|`+
			`deciding)|i need (?:\w+ ){1,3}to (?:think|decide)`))
	// inquiry is a question, even without its mark.
	inquiry = lazy(opens(`wh(?:at|en|ere|ich|y|o)(?:'s| is| are| will| would| do| does| about| time)|how (?:much|many|long|do|does|will|would|about)|(?:is|are) there|` +
		`(?:please )?(?:tell|show) me (?:what|how|the)`))
	// askingToBeTold wants information, whatever it goes on to say.
	askingToBeTold = lazy(opens(politely + ` (?:please |also )?(?:confirm|tell me|let me know|explain)`))
	aboutPrice     = lazy(`\bhow much\b|\b(?:what|know|tell me|confirm|any|is there)\b.*\b(?:costs?|prices?|fees?|total)\b`)
	contrasting    = lazy(`^(?:but|though|however)\b`)
)

// What a user makes an approval depend on.
var (
	// conditionParts has in its groups the word that opens a condition, and the condition.
	conditionParts = lazy(`(?:^|\b)(only if|if|unless|until|once|(?:only )?(?:when|after)|as long as|so long as|provided(?: that)?$|^provided(?: that)?|providing|` +
		`assuming|on (?:the )?condition(?: that)?|subject to) (.*)`)
	// notACondition has the form of a condition, and holds nothing back.
	notACondition = lazy(`\b(?:(?:let me know|tell me|confirm|(?:notify|e-?mail|text|update) me|see|check|ask|know|wonder(?:ing)?|sure) (?:if|when|once|after|` +
		`whether)\b[^,;—]*|even if\b[^,;—]*|` +
		`if (?:so|possible|needed|necessary|applicable|any|you (?:can|could|would|don't mind|need\b[^,;—]*)|there(?:'s| is| are) any\b[^,;—]*|that(?:'s| is) (?:ok|okay|` +
		`alright|possible|the (?:case|only|best)\b[^,;—]*|all\b[^,;—]*|what it takes))|` +
		`(?:once|after) that(?: |$)(?:i|we)\b|when(?:ever)? (?:you(?:'re| are) )?ready|when you (?:can|get a chance)|(?:once|when|after) (?:it|that|this|everything|they|` +
		`you)(?:'s|'re| is| are| has been) (?:all )?(?:done|set|complete|completed|finished|processed|submitted))`)
	// strictCondition opens a condition that bears on the sentences before it too.
	strictCondition = lazy(`^(?:but )?(?:only|as long|so long|provided|providing|assuming|on |subject|unless)`)
	// awaitsEvent opens a condition that nothing in the agent's message can meet.
	awaitsEvent = lazy(`unless|until|once|when|after|subject`)
	// theUsersOwn is a condition that the user has yet to meet.
	theUsersOwn = lazy(`^(?:i|we) (?:say|said|were|decide|agree|approve|confirm|give|tell|want|did)`)
)
