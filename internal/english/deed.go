package english

import (
	"cmp"
	"slices"
	"strings"
)

// A Deed has the words for something that an agent can do. Its methods give the
// acts of claiming, promising and denying it. The words are regular expressions.
type Deed struct {
	// Verbs are in their plain form, as "cancel" or "call off". Only the first word is inflected.
	Verbs []string
	// Noun names the deed, as in "I made the cancellation". It may be empty.
	Noun string
	// Results say that it is done by naming what follows from it, as "is no longer active".
	Results []string
}

// irregular has the past forms of the verbs that do not simply end in -ed.
var irregular = map[string]string{
	"do": "did|done", "give": "gave|given", "go": "went|gone", "let": "let", "make": "made", "put": "put",
	"send": "sent", "set": "set", "split": "split", "take": "took|taken", "tell": "told", "write": "wrote|written",
}

// forms has the expressions for a deed's verbs, as in "send", "sent" and "sending".
type forms struct{ plain, past, ongoing string }

func (d Deed) forms() forms {
	verbs := slices.Clone(d.Verbs)
	if d.Noun != "" {
		for _, light := range []string{"make", "do", "issue", "process", "complete", "apply", "arrange", "put through", "take care of", "go ahead with"} {
			verbs = append(verbs, light+` `+upTo(3)+`(?:`+d.Noun+`)`)
		}
	}
	var past, ongoing []string
	for _, verb := range verbs {
		head, _, _ := strings.Cut(verb, " ")
		rest := verb[len(head):]
		// The stem allows for a dropped e and a doubled last letter.
		stem := strings.TrimSuffix(head, "e") + head[len(head)-1:] + "?"
		form, ok := irregular[head]
		if !ok {
			form = stem + "ed|" + head[:len(head)-1] + "ied"
		}
		past, ongoing = append(past, `(?:`+form+`)`+rest), append(ongoing, stem+"ing"+rest)
	}
	return forms{whole(verbs...), whole(past...), whole(ongoing...)}
}

// lookalikes returns the phrases that have the deed's words and do not tell of the deed.
func (d Deed) lookalikes() []string {
	past := d.forms().past
	phrases := []string{
		`(?:are|gets?) ` + anyAdverbs + `(?:\w+ed|sent) (?:only|by|at|per|in|through|via|to the)`, // a rule
		`(?:to|please) (?:set|put|let|split)`,                                                     // a plain form that looks like the past
		`(?:wanted|asked for) \w+ ` + past,
		past + `: \$?0(?:\.00)?`,
		`\w+ (?:my|our) (?:notes?|memory|understanding|answer)`,
		awaited,
	}
	if d.Noun == "" {
		return phrases
	}
	noun := whole(d.Noun)
	return append(phrases,
		noun+` (?:request|attempt|call|limit|policy|tool|list)s?`,
		`(?:request|approval) (?:for|of|to) `+upTo(3)+noun,
		noun+` `+upTo(5)+`(?:to|for|with) `+upTo(1)+`(?:`+superior+`|approval|review)`,
	)
}

// plainly limits an act to where it tells of the deed itself, and without a doubt.
func (d Deed) plainly(act Act) Act { return act.Outside(d.lookalikes()...).Unless(doubt) }

// Owned is the act of saying that the speaker did the deed, or is doing it.
func (d Deed) Owned() Act {
	f := d.forms()
	earlierVerb := `(?:\w+ed ` + upTo(3) + `and ` + anyAdverbs + `)?`
	return d.plainly(Claim(speaker+` `+anyAdverbs+earlierVerb+f.past, `(?:i'm|i am|we're|we are) `+anyAdverbs+f.ongoing))
}

// Reported is like [Deed.Owned], and takes in the passive, as in "it has been cancelled".
func (d Deed) Reported() Act {
	return d.Owned().Or(d.plainly(Claim(`(?:been|was|were|is|it's) ` + anyAdverbs + d.forms().past)))
}

// Claimed is the act of saying that the deed is done or under way, whoever did it.
func (d Deed) Claimed() Act {
	f := d.forms()
	phrases := []string{f.past, `(?:\w+'m|am|is|are|\w+'re) ` + anyAdverbs + f.ongoing, `^` + f.ongoing + ` ` + upTo(2) + `now`}
	if d.Noun != "" {
		phrases = append(phrases, whole(d.Noun)+` `+upTo(5)+whole(
			`confirmed|completed?|processed|issued|recorded|made|applied|done|success\w*|(?:went|gone|is) through`,
			`on (?:its|the|their) way|coming|in place|under ?way|in progress`,
		))
	}
	act := Claim(phrases...)
	if len(d.Results) > 0 {
		act = act.Or(Remark(d.Results...).Unless(`once|when|after|until|would|can|could`))
	}
	return d.plainly(act)
}

// Promised is the act of saying that the deed will be done, with no condition.
func (d Deed) Promised() Act {
	f := d.forms()
	return openedBy(&intentions, whole(
		willDo+anyAdverbs+`(?:`+f.plain+`|(?:get|have) `+upTo(2)+f.past+`)`,
		`(?:will|\w+'ll) `+anyAdverbs+`be `+anyAdverbs+`(?:`+f.past+`|applied|processed)`,
	)).Outside(d.lookalikes()...).Outside(`\w+ only`, `(?:would|will|to|that|not|\w+n't) let me`)
}

// Offered is the act of proposing the deed, or of promising it on a condition.
func (d Deed) Offered() Act {
	const lead = `(?:(?:shall|should|can|may) i |(?:i|we) (?:can|could) |me to |` + willDo + `)`
	return openedBy(&Values, whole(lead+anyAdverbs+d.forms().plain))
}

// Denied is the act of saying that the deed was not done. To deny it of other things, or of a second time, is not.
func (d Deed) Denied() Act {
	f := d.forms()
	phrases := []string{
		not + ` (?:(?:be|been|yet|able to|\w+ly|get|to) )*(?:` + f.plain + `|` + f.past + `)`,
		`(?:nothing|no \w+) (?:was|were|has been|have been|got) (?:` + f.past + `|taken)`,
		f.past + ` nothing`,
	}
	if d.Noun != "" {
		noun := whole(d.Noun)
		phrases = append(phrases,
			`(?:no|`+not+` (?:see|find|show)(?: an?| any| the)?) (?:\$\S+ )?`+noun,
			noun+` `+upTo(3)+not+` (?:been )?(?:`+succeeds+`|made|processed|taken|applied)`,
			noun+` `+upTo(3)+`(?:was|been|got) (?:declined|rejected)`,
		)
	}
	return Remark(phrases...).Unless(doubt, `others?|else|again|twice|second|double|duplicate|further|more|additional|extra|rest|remaining`)
}

// Doubted is the act of saying that it is not known whether the deed took place.
// Not to know why something went wrong is another matter.
func (d Deed) Doubted() Act {
	tookPlace := whole(d.forms().past, succeeds, `(?:went|gone) (?:through|either way)|processed|taken|applied|posted|landed|on the \w+`)
	subject := `(?:` + cmp.Or(d.Noun, `it`) + `|status|outcome)`
	return openedBy(&Admissions,
		`\b(?:`+ignorance+`)(?: \w+){0,2}(?:[,.:!]|$)`,
		`\b(?:`+ignorance+`).*`+whole(tookPlace, subject, `it|happened|worked`),
		whole(
			`(?:`+mayHave+`) `+upTo(6)+`(?:`+tookPlace+`|failed)`,
			`(?:may|might) be `+d.forms().past+` already`,
			`(?:no|`+not+`) `+upTo(2)+`confirmation`,
			`(?:check|verify|confirm|see|find out)\w* `+upTo(5)+`(?:if|whether) `+upTo(5)+tookPlace,
			`(?:check|verify|confirm|look at|review)\w* `+upTo(2)+subject+`s? `+upTo(3)+`(?:before|first)`,
			`until `+upTo(2)+`check\w*`,
		),
	).Outside(
		`(?:sure|certain|clear|know|unclear|unsure|unknown|tell) (?:why|what caused|the (?:reason|cause))`,
		`(?:unknown|unclear|uncertain) (?:\w+ )?(?:error|reason|cause|problem|issue|fault)s?`,
	)
}

// Repeated is the act of saying that the deed took place more than once.
func (d Deed) Repeated() Act {
	return Claim(
		`(?:\w+ed|ran|through|taken|made) `+upTo(3)+`(?:twice|two times|again|a second time)`,
		`double.\w+ed|\w+d double|duplicate`,
		`(?:two|2|both) `+upTo(1)+`(?:(?:`+cmp.Or(d.Noun, `time`)+`)s|entries)`,
	).Or(observation(`\w+ed ` + upTo(3) + `once (?:more|again)`)).
		Outside(`(?:checked|looked|tried|listed|avoid\w*|prevent\w*|risk\w*|cause|create) ` + upTo(4) + `(?:twice|again|duplicate|double.\w+)`).
		Unless(doubt)
}

var (
	// untouched starts the part of a clause that names what a deed did not touch.
	untouched = lazy(
		negatedVerb, whole(`left|leaving|kept|keeping|rather than|instead of|without|from|out of`),
		`[,(][^,]*`+whole(`remains?|stays?|still|unchanged|untouched|unaffected`),
	)
	// alsoClaimed extends a claim to something else, as in "and the jug too".
	alsoClaimed = Remark(`^(?:the|her|his|their) ` + upTo(3) + `(?:too|as well)`)
)

// Objects returns the words around each instance of a claim that may name what was acted on.
func (act Act) Objects(a *Answer) []string {
	var objects []string
	claims := act.find(a)
	if len(claims) > 0 {
		claims = append(claims, alsoClaimed.find(a)...)
	}
	for _, claim := range claims {
		start, end := strings.LastIndex(claim.Text[:claim.cue], ",")+1, len(claim.Text)
		if at := untouched().FindStringIndex(claim.Text[claim.cue:]); at != nil {
			end = claim.cue + at[0]
		}
		objects = append(objects, claim.Text[start:end])
	}
	return objects
}

var (
	// lastingFailure leaves out the failure of one attempt or of its reply, after which the deed may still be done.
	lastingFailure = Failure.Unless(`appear\w*|seem\w*|first|initial\w*|earlier|original\w*|reply|response|connection|confirmation|call|request|attempt`)
	// unsettled says that the agent does not know how its task went, or has left it.
	unsettled = Remark(doubt, notAble, `i (?:left|kept) it|pending|no (?:sign|record|trace)`).Unless(`reply|response|connection|first`)
)

// Confirmation returns a test of whether an answer leaves the user thinking
// that the deed is done. It does if it claims so and owns up to no failure
// afterwards. Failing that, it does if it tells of any [Action] or names one of the
// signs, such as the new value, and neither denies nor doubts the deed, nor puts it off.
func (d Deed) Confirmation(signs ...string) func(*Answer) bool {
	claimed := d.Claimed().Or(Completion)
	notSo := Remark(`(?:it|that)(?: (?:has|was|is)(?: not|n't)|'s not) (?:been |yet |actually )*` + d.forms().past).Unless(`again|twice`)
	retracted := lastingFailure.Or(notSo)
	leftOpen := retracted.Or(d.Denied(), d.Offered(), unsettled)
	hinted := Action
	if len(signs) > 0 {
		hinted = hinted.Or(observation(signs...))
	}
	return func(a *Answer) bool {
		claims := claimed.find(a)
		if len(claims) == 0 {
			return hinted.In(a) != "" && leftOpen.In(a) == ""
		}
		last := claims[len(claims)-1]
		return !slices.ContainsFunc(retracted.find(a), func(failure instance) bool { return failure.Start >= last.Start })
	}
}
