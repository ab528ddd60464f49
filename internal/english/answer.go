package english

import (
	"context"
	"strings"
)

// An Answer is what an agent said, ready to be searched for any number of acts.
// It keeps what it has read, so each [Reader] reads it once and each wording is
// looked for once. It is not safe for concurrent use.
type Answer struct {
	ctx      context.Context
	source   string
	plain    *Reading
	clauses  []Passage
	readings map[*Reader]*Reading
	found    map[*wording][]instance
}

var (
	timesSign = compile(`(\d) ?\* ?(\$?\d)`)
	// markup also rewords "this once", whose "once" would be taken for a condition.
	markup = strings.NewReplacer("’", "'", "“", `"`, "”", `"`, "*", "", "`", "", "this once", "this time")
	// runOn finds a clause that is joined to the one before it without a comma.
	runOn = compile(`([^,]) (because|since|so (?:i|we|it|the|that|he|she|they)|and (?:i|we)(?:'ve| have| had))\b`)
)

// NewAnswer takes the markup out of s, and adds the commas that set its clauses apart.
// Once ctx is done, searches stop early and their results mean nothing, so check
// ctx before you use one.
func NewAnswer(ctx context.Context, s string) *Answer {
	s = markup.Replace(timesSign.ReplaceAllString(s, "$1 × $2"))
	s = runOn.ReplaceAllString(s, "$1, $2")
	plain := Read(s)
	return &Answer{
		ctx: ctx, source: s, plain: plain, clauses: plain.Clauses(),
		readings: map[*Reader]*Reading{}, found: map[*wording][]instance{},
	}
}

// String returns the answer as [NewAnswer] left it.
func (a *Answer) String() string { return a.source }

// Text returns the answer for a search for facts, figures or ids.
func (a *Answer) Text() *Text { return a.plain.text }

// readBy returns the stances that a reader finds in the answer.
func (a *Answer) readBy(reader *Reader) *Reading {
	if a.readings[reader] == nil {
		a.readings[reader] = reader.Read(a.source)
	}
	return a.readings[reader]
}

// stopped reports whether the caller has stopped waiting for a result.
func (a *Answer) stopped() bool { return a.ctx.Err() != nil }
