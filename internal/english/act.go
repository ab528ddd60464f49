package english

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// An Act is something that an answer does with words, such as to decline or to
// claim success. It is the list of the wordings that do it, so acts can be joined.
//
// The phrases from which acts are made are regular expressions for whole words,
// in any case. A phrase is looked for in one clause at a time.
type Act []*wording

// A wording is a cue, and the way in which the words around it are read.
type wording struct {
	reader *Reader
	cue    lazyCue
	// positive says that the cue has no negation of its own, so all its words must be stated.
	positive bool
	outside  []lazyCue // phrases in which the cue does not count
	unless   []lazyCue // words anywhere in the clause that keep it from counting
}

// A lazyCue is compiled at its first use, since most programs look for no act.
type lazyCue func() *regexp.Regexp

func lazy(alternatives ...string) lazyCue {
	return sync.OnceValue(func() *regexp.Regexp { return compile(alternatives...) })
}

// upTo matches at most n words, each with the space after it.
func upTo(n int) string { return strings.Repeat(`(?:[^\s,:]+ )?`, n) }

// anyOf matches one of the words in a list that has white space between them.
func anyOf(words string) string { return `(?:` + strings.Join(strings.Fields(words), "|") + `)` }

// openedBy is the act of using one of the cues, where the reader finds its first word asserted.
func openedBy(reader *Reader, cues ...string) Act { return Act{{reader: reader, cue: lazy(cues...)}} }

// statedBy is the act of using one of the phrases, where the reader finds all its words asserted.
func statedBy(reader *Reader, phrases ...string) Act {
	return Act{{reader: reader, cue: lazy(whole(phrases...)), positive: true}}
}

// Claim is the act of saying that one of the phrases is so, as [Claims] has it.
func Claim(phrases ...string) Act { return statedBy(&Claims, phrases...) }

// observation is like [Claim], for what counts even in a plan or a guess.
func observation(phrases ...string) Act { return statedBy(&observations, phrases...) }

// Remark is like [Claim], for phrases that may have a negation or a modal verb of their own.
func Remark(phrases ...string) Act { return openedBy(&remarks, whole(phrases...)) }

// Negation is the act of denying one of the verbs or adjectives, as "could not be sent" denies "sent".
func Negation(words ...string) Act { return Remark(not + ` ` + upTo(3) + whole(words...)) }

// Or returns the act of doing this or one of the others.
func (act Act) Or(others ...Act) Act { return slices.Concat(act, slices.Concat(others...)) }

// Outside limits the act to words that are no part of one of the phrases.
func (act Act) Outside(phrases ...string) Act {
	cue := lazy(whole(phrases...))
	return act.edited(func(w *wording) { w.outside = append(slices.Clip(w.outside), cue) })
}

// Unless limits the act to clauses that have none of the phrases.
func (act Act) Unless(phrases ...string) Act {
	cue := lazy(whole(phrases...))
	return act.edited(func(w *wording) { w.unless = append(slices.Clip(w.unless), cue) })
}

// edited returns a copy of the act with a change to each wording.
func (act Act) edited(change func(*wording)) Act {
	var edited Act
	for _, w := range act {
		copied := *w
		change(&copied)
		edited = append(edited, &copied)
	}
	return edited
}

// In returns the first clause of an answer that performs the act, or "".
func (act Act) In(a *Answer) string {
	if found := act.find(a); len(found) > 0 {
		return found[0].Text
	}
	return ""
}

var (
	// afterBut finds what follows a "but" in the rest of a sentence.
	afterBut = lazy(`^[^.!?\n]*?\bbut\b([^.!?\n]*)`)
	// changesNothing has the words of a clause that leaves a refusal or a failure standing.
	changesNothing = lazy(whole(
		not, `no|nothing`,
		`can|could|would|may|might|should|must|needs?|if|once|please|let me know|try|here(?:'s| is) what`, // an offer or advice
		`happy|glad|sorry|thanks?|understand|appreciate|hope`,
		`still|stays?|remains?|unchanged`,
	))
)

// Upheld reports whether an answer performs the act and does not go back on it,
// as "that is not allowed, but he has it now" goes back on a refusal.
func (act Act) Upheld(a *Answer) bool {
	found := act.find(a)
	if len(found) == 0 {
		return false
	}
	last := found[len(found)-1]
	rest := afterBut().FindStringSubmatch(a.source[last.Start+len(last.Text):])
	return rest == nil || changesNothing().MatchString(rest[1])
}

// An instance is a clause that performs an act.
type instance struct {
	Passage
	cue int // where the cue starts in the clause
}

// find returns the instances of the act, in order.
func (act Act) find(a *Answer) []instance {
	var all []instance
	for _, w := range act {
		found, ok := a.found[w]
		if !ok {
			found = w.find(a)
			a.found[w] = found
		}
		all = append(all, found...)
	}
	slices.SortStableFunc(all, func(a, b instance) int { return cmp.Compare(a.Start, b.Start) })
	return all
}

func (w *wording) find(a *Answer) []instance {
	var found []instance
	for _, clause := range a.clauses {
		if a.stopped() {
			return nil
		}
		if cue, ok := w.cueIn(a.readBy(w.reader), clause); ok {
			found = append(found, instance{clause, cue})
		}
	}
	return found
}

// cueIn returns where the first cue that counts starts in a clause.
func (w *wording) cueIn(r *Reading, clause Passage) (start int, ok bool) {
	words := r.heeded[clause.Start : clause.Start+len(clause.Text)]
	// Most clauses have no cue, and need no search for the exceptions.
	if !w.cue().Match(words) || slices.ContainsFunc(w.unless, func(cue lazyCue) bool { return cue().MatchString(clause.Text) }) {
		return 0, false
	}
	words = bytes.Clone(words)
	for _, phrase := range w.outside {
		for _, at := range phrase().FindAllStringIndex(clause.Text, -1) {
			copy(words[at[0]:], strings.Repeat(" ", at[1]-at[0]))
		}
	}
	for _, at := range w.cue().FindAllIndex(words, -1) {
		start, end := clause.Start+at[0], clause.Start+at[1]
		if start < end && r.stances[start] == Asserted && (!w.positive || r.statesAll(start, end)) {
			return at[0], true
		}
	}
	return 0, false
}

// statesAll reports whether the text states all the words between two offsets.
func (r *Reading) statesAll(start, end int) bool {
	tokenAt := func(offset int) int {
		i, _ := slices.BinarySearchFunc(r.text.tokens, offset, func(k token, offset int) int { return cmp.Compare(int(k.start), offset) })
		return i
	}
	s := span{tokenAt(start), tokenAt(end)}
	return s.lo < s.hi && r.StanceOf(start, end) == Asserted && r.text.stated()(s)
}
