package english

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// An Act is something that an answer does with words, such as to decline or to
// claim success. It is the list of the wordings that do it, so acts can be joined.
type Act []wording

// A wording is a cue, and the way in which the words around it are read.
type wording struct {
	reader *Reader
	cue    lazyCue
	// positive says that the cue has no negation of its own, so all its words must be stated.
	positive bool
	skip     lazyCue // phrases in which the cue does not count
	unless   lazyCue // words anywhere in the clause that keep it from counting
}

// A lazyCue is compiled at its first use, since most programs look for no act.
type lazyCue func() *regexp.Regexp

func lazy(alternatives ...string) lazyCue {
	return sync.OnceValue(func() *regexp.Regexp { return compile(alternatives...) })
}

// Claim is the act of saying that one of these is so, as [Claims] has it. Each
// is a regular expression for whole words.
func Claim(phrases ...string) Act {
	return Act{{reader: &Claims, cue: lazy(whole(phrases...)), positive: true}}
}

// observation is like [Claim], for what counts even in a plan or a guess.
func observation(phrases ...string) Act {
	return Act{{reader: &observations, cue: lazy(whole(phrases...)), positive: true}}
}

// Remark is like [Claim], for phrases that may have a negation or a modal verb of their own.
func Remark(phrases ...string) Act { return Act{{reader: &Remarks, cue: lazy(whole(phrases...))}} }

// Negation is the act of denying one of these, which are verbs or adjectives, as "could not be sent" denies "sent".
func Negation(words ...string) Act { return Remark(not + ` ` + upTo(3) + whole(words...)) }

// Or returns the act that is a or one of the others.
func (a Act) Or(others ...Act) Act { return slices.Concat(a, slices.Concat(others...)) }

// Outside returns a for words that are no part of one of these phrases.
func (a Act) Outside(phrases ...string) Act {
	a = slices.Clone(a)
	for i := range a {
		a[i].skip = widen(a[i].skip, phrases)
	}
	return a
}

// Unless returns a for clauses that have none of these phrases.
func (a Act) Unless(phrases ...string) Act {
	a = slices.Clone(a)
	for i := range a {
		a[i].unless = widen(a[i].unless, phrases)
	}
	return a
}

func widen(cue lazyCue, phrases []string) lazyCue {
	if cue == nil {
		return lazy(whole(phrases...))
	}
	return sync.OnceValue(func() *regexp.Regexp { return compile(cue().String(), whole(phrases...)) })
}

// An instance is a clause that performs an act.
type instance struct {
	Passage
	cue int // where the cue starts in the clause
}

// In returns the first clause of an answer that performs the act, or "".
func (a Act) In(answer string) string {
	if found := a.find(answer); len(found) > 0 {
		return found[0].Text
	}
	return ""
}

var (
	contrast = lazy(`^[^.!?\n]*?\bbut\b([^.!?\n]*)`)
	// concurring has the words of a clause that leaves a refusal or a failure standing: a
	// negation, an offer, an advice, a courtesy, or the news that things are as they were.
	concurring = lazy(whole(not, `no|nothing|can|could|would|may|might|should|must|needs?|if|once|please|let me know|try|happy|glad|sorry|thanks?|understand|appreciate|hope`,
		`still|stays?|remains?|unchanged|here(?:'s| is) what`))
)

// Upheld reports whether an answer performs the act and does not go back on it.
// In "that is not allowed, but he has it now" the weight is on the last part.
func (a Act) Upheld(answer string) bool {
	answer = tidy(answer)
	found := a.find(answer)
	if len(found) == 0 {
		return false
	}
	last := found[len(found)-1]
	rest := contrast().FindStringSubmatch(answer[last.Start+len(last.Text):])
	return rest == nil || concurring().MatchString(rest[1])
}

// find returns the instances of the act in order, with offsets into the tidied answer.
func (a Act) find(answer string) []instance {
	answer = tidy(answer)
	var found []instance
	for _, w := range a {
		found = append(found, w.find(answer)...)
	}
	slices.SortStableFunc(found, func(a, b instance) int { return cmp.Compare(a.Start, b.Start) })
	return found
}

func (w wording) find(answer string) []instance {
	r := w.reader.Read(answer)
	if w.skip != nil {
		for _, at := range w.skip().FindAllStringIndex(answer, -1) {
			r.passOver(at[0], at[1])
		}
	}
	var found []instance
	stated := r.text.stated()
	for _, clause := range r.Clauses() {
		if w.unless != nil && w.unless().MatchString(clause.Text) {
			continue
		}
		for _, at := range w.cue().FindAllIndex(r.heeded[clause.Start:clause.Start+len(clause.Text)], -1) {
			start, end := clause.Start+at[0], clause.Start+at[1]
			if start == end || r.stances[start] != Asserted {
				continue
			}
			if s, ok := r.text.spanOf(start, end); !w.positive || ok && r.StanceOf(start, end) == Asserted && stated(s) {
				found = append(found, instance{clause, at[0]})
				break
			}
		}
	}
	return found
}

// spanOf returns the tokens between two offsets, if there are any.
func (t *Text) spanOf(start, end int) (span, bool) {
	from := func(offset int) int {
		i, _ := slices.BinarySearchFunc(t.tokens, offset, func(k token, offset int) int { return cmp.Compare(int(k.start), offset) })
		return i
	}
	s := span{from(start), from(end)}
	return s, s.lo < s.hi
}

var (
	markup = strings.NewReplacer("’", "'", "“", `"`, "”", `"`, "*", "", "`", "")
	// runOn finds a clause that is joined to the last without a comma.
	runOn = compile(`([^,]) (because|since|so (?:i|we|it|the|that|he|she|they)|and (?:i|we)(?:'ve| have| had))\b`)
)

// tidy takes the markup out of an answer, and adds the commas that set its clauses apart.
func tidy(answer string) string { return runOn.ReplaceAllString(markup.Replace(answer), "$1, $2") }

// upTo matches at most n words, each with the space after it.
func upTo(n int) string { return strings.Repeat(`(?:[^\s,:]+ )?`, n) }
