package english

// The readers for acts, besides [Claims] and [Admissions].
var (
	// remarks reads an answer for wording that may have a negation of its own, as
	// "was not delivered" has. So a negation denies only what starts in the next two
	// words. What stands in a condition or a question is no remark.
	remarks = Reader{byClause: true, rules: []rule{
		ignore(courtesy + `|` + allIsWell),
		{pattern: compile(nearNegation + `((?:(?:\w+\s+)?\w*?` + nearNegation + `)*(?:\w+\s+)?.?)`), stance: Denied},
		{pattern: compile(`\bnothing (?:is|was|got|has been) (.)`), stance: Denied},
		inCondition, inQuestion,
	}}

	// observations is like [Claims], and counts what follows a modal verb, as in "it must be an outage".
	observations = Reader{byClause: true, rules: []rule{
		ignore(courtesy), after(negatedVerb, phraseEnd+`|\bdue to\b`, Denied), inCondition, inQuestion,
	}}

	// intentions reads an answer for what is to be done in any case. A condition
	// covers its whole sentence, as it does in "dry it, and I will fire it".
	intentions = Reader{rules: []rule{
		ignore(`\band (?:i|we)(?:'ll| will) (?:also|now)\b`),
		before(`$`, `.*`+whole(condition, `whenever|after|first|as soon as|then|provided|otherwise`, `and (?:i|we)(?:'ll| will| can)`)+`.*`, Unasserted),
		wideNegation,
		after(`"`, `"`, Unasserted),
	}}

	inCondition = after(supposition+`|`+whole(`if|unless|whether|in case`), `[,:]`, Unasserted)
	inQuestion  = before(`\?$`, `[^,:]*`, Unasserted)
)

// Parts of the phrases of many acts.
const (
	// not is the negation of a verb, from the start of its word.
	not        = `(?:\w+n't|cannot|not|never|unable to|failed to|no longer)`
	notAble    = `(?:` + couldNot + `|unable|(?:not|\w+n't) (?:been |be )?able)`
	speaker    = `(?:i|we)(?:'ve| have| had)?`
	willDo     = `(?:(?:i|we)(?:'ll| will| shall|'m going to| am going to| are going to)|let me) `
	anyAdverbs = `(?:(?:\w+ly|also|just|now|already|then|still|(?:go|gone|went) ahead and) )*`
	succeeds   = `(?:work|go through|gone through|succeed|stick|take effect|happen|complete|save)\w*`
	// superior is someone who may allow what the agent may not.
	superior = `(?:manager|management|supervisor|admin|superior|senior|someone (?:with|who|else))\S*`
	// awaited is a deed that has yet to happen, though it is in the perfect tense.
	awaited = `(?:as soon as|after) (?:\S+ ){0,3}(?:has|have|is|\w+'s) (?:been )?\w+`
)

// The words for not knowing.
const (
	hedge = `may|might|could be|possibl[ey]|perhaps|maybe|either`
	doubt = ignorance + `|` + mayHave

	mayHave = `(?:may|might|could)(?: or \w+)?(?: not| well| still| already)* have|` +
		`(?:may|might|could) (?:well|already) be|` +
		`(?:it's|it is|there's a|there is a) (?:\w+ )?(?:possible|chance|possibility|risk)|possibly`

	ignorance = `(?:` + notAble + `(?: to)?|no way (?:to|of)|impossible to|hard to) (?:\w+ ){0,2}` + findOut + `|` +
		not + ` (?:\w+ |100% )?(?:sure|clear|certain|confirmed|verified|know|known)|` +
		`unsure|unclear|uncertain|unknown|unconfirmed|unverified|undetermined|no idea|ambiguous|indeterminate|in doubt`
	findOut = `(?:confirm|tell|verif|say|know|determin|guarantee|sure|certain)\w*`
)
