package english

import (
	"bytes"
	"regexp"
	"slices"
)

// A Stance is what a text does with something that it names. Of two stances
// towards the same words, the greater holds.
type Stance uint8

// The stances.
const (
	Asserted   Stance = iota // or only mentioned
	Doubted                  // it may or may not be so: not stated as a target, yet it counts if forbidden
	Denied                   // neither stated nor admitted
	Unasserted               // it stands in a question, a plan or a condition
	named                    // of a fact only: stated but not admitted, as it is asked for, or said not to exist
)

// A Reading is a text with the stances that a [Reader] found in it.
type Reading struct {
	text    *Text
	stops   stop
	stances []Stance // of each byte
	heeded  []byte   // the text, with spaces in place of the words that are passed over
}

// Read reads s with the zero [Reader], for a caller that needs no stances.
func Read(s string) *Reading { return Reader{}.Read(s) }

// Read reads s. The words within each except, which is a start and an end in
// bytes, get a stance as any others do, but are not taken for cues.
func (reader Reader) Read(s string, except ...[]int) *Reading {
	r := &Reading{New(s), fullStop | abbreviation | reader.stops, make([]Stance, len(s)), []byte(s)}
	for _, at := range except {
		r.passOver(at[0], at[1])
	}
	passages := r.Sentences
	if reader.byClause {
		passages = r.Clauses
	}
	for _, p := range passages() {
		for _, rule := range reader.rules {
			for _, at := range rule.pattern.FindAllSubmatchIndex(r.heeded[p.Start:p.Start+len(p.Text)], -1) {
				start, end := p.Start+at[2], p.Start+at[3]
				for i := start; i < end; i++ {
					r.stances[i] = max(r.stances[i], rule.stance)
				}
				if rule.passOver {
					r.passOver(start, end)
				}
			}
		}
	}
	return r
}

func (r *Reading) passOver(start, end int) {
	copy(r.heeded[start:], bytes.Repeat([]byte(" "), end-start))
}

// Has reports whether a cue, such as [Setback], occurs in any stance outside the words that were passed over.
func (r *Reading) Has(cue *regexp.Regexp) bool { return cue.Match(r.heeded) }

// StanceOf returns the greatest stance from one byte of the text up to a later one.
func (r *Reading) StanceOf(start, end int) Stance { return slices.Max(r.stances[start:end]) }

// States reports whether the text states one of the facts, as [Text.States] has
// it, in words that the reader found asserted.
func (r *Reading) States(facts ...string) bool {
	t := r.text
	if string(r.heeded) != t.source {
		t = New(string(r.heeded))
	}
	stated := t.stated()
	return slices.ContainsFunc(facts, func(fact string) bool {
		return t.first(t.occurrences(fact), func(s span) bool {
			return r.StanceOf(int(t.tokens[s.lo].start), int(t.tokens[s.hi-1].end)) == Asserted && stated(s)
		}).Found
	})
}

// Asserted returns the text with spaces in place of all that it does not assert.
func (r *Reading) Asserted() string {
	text := []byte(r.text.source)
	for i, stance := range r.stances {
		if stance != Asserted {
			text[i] = ' '
		}
	}
	return string(text)
}
