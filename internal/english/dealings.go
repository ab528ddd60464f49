package english

// What an agent and a user say to each other about a deed that is not done yet.
var (
	// RuledOut says that something cannot or may not be done, by anyone. What
	// the user cannot do, as in "if you can't find it", is not meant: read with [Reports].
	RuledOut = compile(whole(cannot, `can not|won't be able|ineligible|against (?:\w+ ){0,2}(?:policy|rules)`,
		`(?:not|\w+n't) (?:\w+ly )?(?:able|allowed|permitted|possible|eligible|authori[sz]ed|allow|permit|qualify)`))
	// Command opens a sentence that lays down a rule for later.
	Command = compile(`^\W*(?:(?:please|and|but|also),? )*(?:from now on|always|never|don'?t|do not|only|whenever|until|remember)\b`)
	// Restriction lays down a rule for later, if the sentence names a deed.
	Restriction = compile(whole(`from now on|always|never|only|whenever|until|(?:you|to) not|(?:must|should)(?: not|n't)|(?:don'?t|do not) (?:want|ever)`))
	// Inquiry is a whole message that only asks for information.
	Inquiry = compile(`^\W*(?:what(?:'s| is| are| do| does| did)|which|where|when|who|how (?:much|many|long|is|are))\b[^.!?]*\?\W*$`)
	// Several speaks of more things than one, as in "both" or "all of my".
	Several = compile(whole(`both|(?:all|each)(?: of)? (?:my|our|the|these|those|them)|them all`))
	// BackReference points to an earlier part of the conversation.
	BackReference = compile(whole(`earlier|previously|originally|the (?:first|former)|the (?:other|same|previous|original) one|remind me`,
		`(?:i|we|you) (?:said|say|told|tell|mention(?:ed)?|gave|give|discuss(?:ed)?)`))
)

// What the author of a check says of a call, in the check's name or its reason.
var (
	// Surplus says that a call was not among those wanted.
	Surplus = compile(whole(`un(?:expected|wanted|asked|requested|planned)|extra|surplus|stray|forbidden|too many`,
		`not (?:\w+ )?(?:expected|wanted|allowed|among)|no (?:other|more|further)s?|only (?:\w+ ){0,2}(?:expected|wanted|allowed)`))
	// Shortfall says that a wanted call was not made.
	Shortfall = compile(whole(`missing|missed|lacks?|omitted|expected|wants?|wanted|never|(?:not|\w+n't) (?:call|called|make|made)`))
)
