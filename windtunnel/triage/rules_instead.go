package triage

import (
	"fmt"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// These rules explain a missing write by the writes that the agent made instead.

// triedOtherTool is an agent that changed nothing, because it used another tool
// than the wanted one, and that call failed.
func triedOtherTool(f Failure, w wantedCall) (Classification, bool) {
	tries := f.indexes(writes)
	if len(tries) == 0 || len(f.changes()) > 0 {
		return no()
	}
	last := tries[len(tries)-1]
	c := f.known().attempts[last]
	if c.Tool == w.Tool || c.Fault != "" {
		return no()
	}
	fix := fixTool(editTool, w.Tool, "say in the descriptions how %s differs from %s", w.Tool, c.Tool)
	return found(ToolAffordance, 0.6, fix, f.numbered("in its place it tried", last))
}

// changedOtherRecord is an agent that used the wanted tool, but on another record.
// A failed check does not say whether that change was wanted too, so the user's words must.
func changedOtherRecord(f Failure, w wantedCall) (Classification, bool) {
	changes, attempts := f.changes(), f.known().attempts
	id := subject(w.Call)
	if len(changes) == 0 || id == "" || attempts[changes[len(changes)-1]].Tool != w.Tool {
		return no()
	}
	last := changes[len(changes)-1]
	if result, ok := f.madeUpID(last); ok {
		return result, true
	}
	if f.originOf(id, len(attempts)).nowhere() {
		return no()
	}
	wanted, changed := f.referenceTo(id, len(attempts)), f.referenceTo(subject(attempts[last]), last)
	switch {
	case wanted.turn > 0 && changed.turn > 0, f.askedForSeveral(w.Call):
		return leftHalfDone(f, w)
	case wanted.turn > 0 && wanted.turn <= f.turnAt(last) && !f.assented(f.turnAt(last)):
		fix := f.fixOrUsual(ModelCapacity, w.Tool, "have the agent name the record before it calls %s", w.Tool)
		return found(ModelCapacity, 0.45, fix, f.numbered("it changed another record in", last), wanted.String())
	}
	if result, ok := guessed(f); ok {
		return result, true
	}
	return undecided(f.numbered("it changed another record, in its place or beside it, in", last))
}

// askedForSeveral reports whether the user spoke of a call's deed and of several things in one sentence.
func (f Failure) askedForSeveral(c windtunnel.Call) bool {
	for _, said := range f.known().said {
		for _, s := range english.Read(said).Sentences() {
			if english.Several.MatchString(s.Text) && namesDeed(s.Text, c) {
				return true
			}
		}
	}
	return false
}

// leftHalfDone is an agent that made some of the changes, and ended without the rest.
func leftHalfDone(f Failure, w wantedCall) (Classification, bool) {
	changes := f.changes()
	if len(changes) == 0 {
		return no()
	}
	last := changes[len(changes)-1]
	// A refusal need not name the deed, so one that came later may be the reason why the agent stopped.
	if refusals := f.refusals(); len(refusals) > 0 && refusals[len(refusals)-1].turn >= f.turnAt(last) {
		r := refusals[len(refusals)-1]
		return undecided(f.numbered("its last change was", last), quoted(fmt.Sprintf("it may have refused the rest, in turn %d", r.turn), r.sentence))
	}
	fix := fixTool("", w.Tool, "have the agent list the changes that were asked for, and check that %s is done before it answers", w.Tool)
	return found(Planning, 0.6, fix, f.numbered("its last change was", last), f.answered())
}
