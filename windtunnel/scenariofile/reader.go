package scenariofile

import (
	"fmt"
	"slices"
)

// A reader builds one scenario: a document, with the values of one case and one draw.
type reader struct {
	*source
	row     row
	drawn   draw // nil if nothing is generated
	remarks []remark
	faulty  int // how many faults were found, repeats too

	servers   []server
	mocks     []mock
	tools     map[string]knownTool
	unstarted bool // some server is not started now, so its tools are not known
	turns     int  // the most user turns
	hasFiles  bool

	line    int  // of the key whose kind is being built
	negated bool // the check that is being built stands under a not

	// These are gathered for [reader.review].
	mentioned    []string // the tools that patterns and perturbations name
	lastTurn     int      // the latest that a pattern names
	patternsRead int
	rehearsals   []rehearsal
	// caseNames has each case that a reference is for, with its line. The readers of a document share it.
	caseNames map[string]int
}

func (r *reader) remark(m remark) {
	if m.kind == fault {
		r.faulty++
	}
	if len(r.remarks) <= maxListed && !slices.Contains(r.remarks, m) {
		r.remarks = append(r.remarks, m)
	} else if m.kind == fault && r.faulty == 1 { // warnings must not crowd out the only fault
		r.remarks[0] = m
	}
}

func (r *reader) fault(line int, format string, args ...any) {
	r.remark(*faultAt(line, format, args...))
}

func (r *reader) say(kind remarkKind, line int, format string, args ...any) {
	r.remark(remark{kind: kind, line: line, text: fmt.Sprintf(format, args...)})
}

func (r *reader) failed() bool { return r.faulty > 0 }
