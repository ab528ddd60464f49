package english

const (
	goOn    = `proceed|go ahead|move forward|go forward|continue|carry on`
	youWish = `(?:would you like|do you (?:still )?(?:want|wish)|are you (?:ready|happy|sure you want)|(?:if|whether|that) you(?:'d| would)? (?:still )?(?:like|want|` +
		`wish)|^(?:want|ready))`
	iWill    = `\b(?:i|we)(?:'ll| will|'m going to| am going to|'m about to| am about to)`
	identity = `(?:user|customer|member|account|order|booking|reservation|confirmation|reference|ticket|invoice) ?(?:ids?|numbers?|codes?)|your (?:full |first |` +
		`last )?(?:name|e-?mail|id)|e-?mail address|(?:zip|postal|post) ?code|identity`
)

// What an agent says to get a reply. Each is matched against one plain sentence.
var (
	// asksForYes needs nothing else to be a proposal.
	asksForYes = lazy(`\b(?:reply|respond|answer|type|typing|replying|say|confirm)\b[^.?]{0,30}\byes\b|\(yes(?:/no)?\)|\by/n\b|say the word|`+
		`\b(?:do|can|may) i have your (?:\w+ )?(?:approval|permission|consent|go-ahead|ok|confirmation)|\bdo you (?:confirm|approve|agree|authori[sz]e|consent)\b|`+
		`\bplease (?:approve|authori[sz]e)\b`,
		`\b(?:please|kindly|(?:can|could) you) confirm(?: (?:so|to|before|and i)\b|\W*$)`, `^\W*(?:confirm|approve|(?:are you )?(?:sure|certain|ready)|really|is (?:that|`+
			`this) what you want|`+goOn+`)\?`,
		`\b(?:reply|type|enter) \S+ to (?:confirm|approve|`+goOn+`)`)
	// offer has in its groups what the agent offers to do.
	offer = lazy(`\b(?:(?:shall|should|may|can) (?:i|we)|(?:ok|okay|alright|all right|fine) (?:if i|for me to|to)|`+youWish+` (?:me|us) to)\b(.*)`,
		youWish+` (?:to|for me to)\b(.*)`)
	// offerOfThing has in its group a thing that is offered: "Would you like a refund?"
	offerOfThing = lazy(`(?:would you like|do you want)\b(.*)`)
	// asksIfRight is a proposal only in a message that names a deed.
	asksIfRight = lazy(`\b(?:is|are|does|do|would|will|if) (?:all |everything|that|this|these|those|it|the above|the details)[^,?]{0,30}\b(?:correct|right|ok|okay|good|`+
		`fine|acceptable|alright|work)(?:\W*$|[,?]| (?:and|for|to|with|before|so|or|now)\b)`,
		`\b(?:sounds?|looks?|all) (?:good|right|ok|okay)\?|\b(?:ok|okay|correct|right|agreed)\?|how does that sound|are you sure|are you (?:ok|okay|happy|fine) with`,
		`\b(?:please|you|to) confirm(?: (?:that|the following|these|this|the (?:above|details|changes?)|you)\b|:)|\b(?:once|if|when|after|until) you (?:confirm|approve|`+
			`agree)|\b(?:need|await\w*|waiting for) your (?:\w+ )?(?:approval|confirmation|go-ahead)`)
	// willAskLater promises a proposal, and so is none.
	willAskLater = lazy(`\b(?:i|we)(?:'ll| will| can)\b.*\b(?:ask|get|obtain|request)\b[^.]{0,30}\b(?:confirm\w*|approv\w+|yes)\b`,
		iWill+`\b.*\b(?:summary|summari[sz]e|confirm (?:everything|the details|with you)|(?:for|with) your (?:\w+ )?(?:confirmation|approval))`)
	// asksToAdd is a question to which "no" means that all is well.
	asksToAdd    = lazy(`\b(?:any|anything|other|else|also|add)\b.*\?|\b(?:let me know|confirm) (?:if|whether)\b.*\b(?:any|anything|other|else|add)\b`)
	anythingElse = lazy(`\b(?:any|some)thing else|\banything\?|\b(?:any|need|have) (?:further|other|more|additional) (?:\w+ )?(?:assistance|help|questions?|requests?|` +
		`actions?|changes)|\bany (?:part|changes?)\b|` +
		`\b(?:how|what) (?:else )?(?:can|may) i (?:help|assist|do)|\bwhat (?:\w+ ){0,2}(?:would you|you(?:'d| would)) like to (?:do|make|change)`)
	// requestForFact asks the user to tell something, with or without a question mark.
	requestForFact = lazy(`\b(?:provide|(?:please|you) share|tell me|give me|send me|specify|supply|let me know (?:your|the|which|what)|confirm (?:your|the|which)|(?:i|` +
		`we)(?:'ll| will)?(?: \w+)? need (?:your|the|a|to know)|choose|select|pick)\b`)
	questionOfFact = lazy(`^\W*(?:(?:and|also|first|so),? )?(?:wh\w+|how|do you|did|have you|has|are you|is|was|were|can you|could you|may i (?:have|ask|know)|` +
		`can i (?:have|get|ask))\b.*\?`)
	whoOrWhat = lazy(whole(identity) + `((?::| is)? #?[\w.]*[\d@])?`)
	whichOne  = lazy(`\bwhich\b.*\b(?:you(?:'d| would)? (?:like|want|prefer|choose)|works?|suits?|should i|shall i)\b|\bhow (?:would you|you(?:'d| would)|` +
		`do you) (?:like|want|prefer) to proceed|\b(?:do|would) you prefer\b|\bone of (?:these|those|the)\b`)
	// undertaking has in one of its groups what the agent says that it will do.
	undertaking = lazy(`(?:`+iWill+`|\blet me|\blet's|\b(?:i'm|i am) ready to|\bi can|\bi would|\bi'd|^this will)\b(.*)`, `\bi (?:recommend|suggest|propose)( \w+ing\b.*)`)
	firmPromise = lazy(iWill + `\b`)
	// awaitsGoAhead shows that something is prepared, and waits for the user.
	awaitsGoAhead = lazy(whole(`draft(?:ed)?|preview|proposed|proposal|prepared|ready (?:to \w+|when)|until you (?:approve|confirm)|(?:awaiting|waiting for|(?:needs?|` +
		`requires?|without) your) (?:\w+ )?(?:approval|confirmation|permission|sign-off)`))
	// asksIfSuits asks for the user's opinion, and so for more than a check of their details.
	asksIfSuits = lazy(`^(?:does (?:that|this|it) )?(?:(?:looks?|sounds?) (?:good|right|ok|okay)|work(?: for you)?)\?|^how about\b|^(?:is (?:that|this) )?(?:ok|okay)\?`)
	// acknowledgement is a whole message that only takes note of a request.
	acknowledgement = lazy(`^(?:(?:ok|okay|sure|alright|understood|got it|noted|will do|certainly|of course)\W*)+$`)
	// declining says that the agent will not act, or that something stands in the way.
	declining = lazy(`\b(?:i|we)(?:'m| am| are)? (?:`+cannot+`|won't|will not|not able)`, whole(`failed|errors?|denied|not (?:allowed|permitted|possible)`))
	// quotation and shownLetter are words that the agent shows, and does not itself say to the user.
	quotation   = lazy(`"[^"]*[.?!]"|“[^“”]*[.?!]”|(?m)^ *>.*`)
	shownLetter = lazy(`(?s)[:\n]\s*(?:hi|hello|dear) [\pL. ]{1,30},.*?\b(?:best|regards|thanks|sincerely|cheers),`)
	saysGoOn    = lazy(whole(goOn))
	moneyAmount = lazy(`[$€£¥] ?[\d,.]*\d|\d ?(?:usd|eur|gbp|dollars|euros|pounds)\b|\b(?:is|are|be|for) free\b|\bno (?:\w+ )?(?:cost|charge|fee)`)
	anyNegation = lazy(negatedVerb, whole(`no|unable|non`))
)

// What tells an offer of a deed from other offers.
var (
	// asksForGoAhead stays a proposal whatever else its sentence asks.
	asksForGoAhead = lazy(`(?:would you like|do you want|if you(?:'d| would)? (?:like|want|wish)|shall i|should i)(?: me| us)?(?: to)? (?:` + goOn + `)(?:\W*$|` +
		` with (?:th|one|booking)|,| or\b)`)
	// offersThat offers whatever the sentence before it spoke of.
	offersThat = lazy(`\b(?:do (?:that|this|so)|(?:` + goOn + `)(?: with (?:that|this))?)(?: for you| now)?\?`)
	// furtherStep goes on from a look-up to a deed.
	furtherStep = lazy(`\band (?:then )?(?:` + goOn + `|submit|process|make|complete)\b`)
	// nextCommand has in its group the verb of a second step: "and then delete it".
	nextCommand = lazy(`\b(?:and|then) (\w+) (?:it|them|the|that|those|your)\b`)
	// offersToHoldBack offers not to act.
	offersToHoldBack = lazy(`\b(?:shall i|should i|me to) (?:hold off|skip|not|(?:stop|abort)(?: here| now)?\?)|\bme not to\b`)
	// asksToHave has the form of an offer: "Can I have your name?"
	asksToHave   = lazy(`\b(?:can|may) i (?:have|get|ask|know)\b`)
	openQuestion = lazy(`^\W*(?:wh(?:at|ich|en|ere|o)|how)\b`)
	invitesReply = lazy(whole(`confirm|let me know|tell me|i can|i'll|i will`))
	// beforeVerb matches the words that put off the verb that matters: "go ahead and look".
	beforeVerb = lazy(`^\W*(?:(?:` + goOn + `|and|with|to|by|then|now|also|just|first|please|try|start|help|assist|you|me|us|in|be|happy|take|a|have|get|do|the|this|` +
		`that)\b\W*)*`)
	justHelps = lazy(`^ ?(?:help|assist)\b`)
	tellsMore = lazy(`^(?:provide|give (?:you|me)|go over|walk|guide|tell (?:you|me)|know|wait|keep (?:look|search)|more|ask|repeat|read|leave|keep|think|rate|need)`)
)
