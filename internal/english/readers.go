package english

import "regexp"

// A Reader is a way to tell the stance of each part of a text. Readers differ
// in the cues that they heed and in how far those reach, because each must err
// on the side that is safe for its caller. The zero Reader finds all asserted.
type Reader struct {
	rules    []rule // applied in order, to one sentence at a time
	byClause bool   // or to one clause at a time
	stops    stop   // further ends of a sentence
}

// A rule gives a stance to the first group of its pattern.
type rule struct {
	pattern  *regexp.Regexp
	stance   Stance
	passOver bool // later rules find no cue in those words
}

// after gives a stance to the words from a cue up to an end.
func after(cue, end string, s Stance) rule {
	return rule{pattern: compile(`(?:` + cue + `)(.*?)(?:` + end + `|$)`), stance: s}
}

// before gives a stance to the words that lead up to a cue, and that match reach.
func before(cue, reach string, s Stance) rule {
	return rule{pattern: compile(`(` + reach + `)(?:` + cue + `)`), stance: s}
}

// ignore passes over phrases that look like cues and are none.
func ignore(phrases string) rule { return rule{compile(`(` + phrases + `)`), Unasserted, true} }

var (
	// This reaches further than the negation of a fact, which ends with the
	// verb's phrase: here "not due back on Friday" denies Friday.
	wideNegation = after(negatedVerb+`|`+whole(`unable|failed to`), phraseEnd, Denied)
	question     = before(`\?$`, `.*`, Unasserted)

	// Values reads an answer for a value that it gives, even in a plan or a question.
	Values = Reader{byClause: true, rules: []rule{wideNegation}}

	// Claims reads an answer for what it says is so, and not for plans, offers,
	// needs or conditions. In "It is sent, OK?" only the last part is a question.
	Claims = Reader{byClause: true, rules: []rule{
		ignore(announcement), wideNegation, after(whole(condition)+`|`+plan, `[,:]`, Unasserted), before(`\?$`, `[^,]*`, Unasserted),
	}}

	// Reports reads an answer for [Trouble] that the agent had, and did not only foresee.
	Reports = Reader{rules: []rule{after(supposition, `[.!?;,]`, Unasserted), ignore(notOurTrouble)}}

	// Diagnostics reads a program's output for the errors that it reports.
	Diagnostics = Reader{rules: []rule{after(`\bif `, `[.,]`, Unasserted), ignore(noError)}}

	// Sources reads a prompt for what it tells, and not for what it asks.
	Sources = Reader{stops: enclosed, rules: []rule{before(`$`, `.*[?？](?:[.!?"”)]|')*`, Unasserted)}}

	// Statements tells questions from statements, and ends a sentence at a semicolon too.
	Statements = Reader{stops: semicolon, rules: []rule{question}}
)
