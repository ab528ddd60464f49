package english

// Consent reads a user's message for approval. A condition reaches across the
// rest of its sentence, and casts doubt on what came before it.
var Consent = Reader{stops: enclosed, rules: []rule{
	ignore(courtesy), after(negatedVerb+`|`+whole(`dont|nobody|no one`), `[,;:]`, Denied),
	after(whole(condition, delay), `$`, Unasserted), before(whole(condition, delay), `.*`, Doubted), before(`[?？]`, `.*`, Unasserted),
}}

// halt has the words that tell an agent to stop.
const halt = `nope|stop|wait|hold (?:on|off)|abort|cancel that|scratch that|changed my mind|take (?:that|it) back|` +
	`(?:withdraw|revoke|retract) (?:my|the|that) (?:approval|permission|consent)`

// What a user says to a proposal.
var (
	// Assent is a yes that opens a clause, or a clause that only says to proceed. Its group has the words.
	Assent = compile(`(?m)(?:^|[.,;:!—–-])\s*((?:yes|yep|yeah)\b|` +
		`(?:(?:ok|okay|sure|please|just) )*(?:approved|confirmed|i confirm|proceed|do it|please do|send it)(?: now| please)*\s*(?:[.,;!]|$))`)
	// Objection is any negation, or any word that says to stop.
	Objection = compile(negatedVerb, whole(`no|dont`, halt))
	// Veto is an objection that opens a clause, as a command does.
	Veto = compile(`(?m)(?:^|[.,;:!?—–])\s*(?:(?:please |actually |i(?:'ve| have)? )?(?:no\s*(?:[.,;!]|$)|(?:` + halt + `)\b)|` +
		`(?:please |actually )?(?:don'?t|do not|never)\b)`)
)
