package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/internal/sample"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A pass is a passing trial to hold failed ones against.
type pass struct {
	id, label string
	attempts  []windtunnel.Call
	answers   []string
}

func newPass(t *windtunnel.Trace, label string) *pass {
	return &pass{t.RunID, label, t.Attempts(""), t.Answers()}
}

// nearestLabels returns where to look for a passing trial: under the result's own label,
// then under the base, and then under any other.
func (r *result) nearestLabels(base string) []string {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(r.row.results)), func(l string) bool { return l == r.Label() || l == base })
	return slices.Compact(append([]string{r.Label(), base}, others...))
}

// findPassOfDraw returns a passing trial with the facts of a generated one, or nil. On
// other facts, other arguments and even other calls may be the right ones.
func (r *result) findPassOfDraw(t *windtunnel.Trace, base string) *pass {
	for _, label := range r.nearestLabels(base) {
		other := r.row.results[label]
		if other == nil {
			continue
		}
		for _, s := range other.batch.Trials {
			if s.Verdict != windtunnel.Pass || s.Trial != t.Draw && s.Trial != t.Trial {
				continue
			}
			if passed, err := store.LoadTrace(s.Path); err == nil && digest.SameDraw(passed, t) {
				return newPass(passed, label)
			}
		}
	}
	return nil
}

// findPass returns a passing trial of a scenario that is not generated, or nil.
func (r *result) findPass(own sample.Sample, base string) *pass {
	for _, label := range r.nearestLabels(base) {
		other, from := r.row.results[label], own
		if other == nil || other.Passed == 0 {
			continue
		}
		if other != r {
			from = sample.Of(other.batch)
		}
		for _, t := range from.Trials() {
			if t.Score.Verdict == windtunnel.Pass && !digest.Generated(t.Trace) {
				return newPass(t.Trace, label)
			}
		}
	}
	return nil
}

// markParting marks the first step at which a trial parts from one that passed,
// and says what that one did instead.
func markParting(events []event, trial windtunnel.Trial, attempts []windtunnel.Call, p *pass) string {
	at := 0
	for at < min(len(attempts), len(p.attempts)) && sameCall(attempts[at], p.attempts[at]) {
		at++
	}
	who := "a passing trial of " + display.Line(display.Name(p.label), 200)
	markAt := func(e *event) {
		if e != nil {
			e.Parts = true
		}
	}
	switch own, other := turnAt(attempts, at), turnAt(p.attempts, at); {
	case own == noMoreCalls && other == noMoreCalls:
		turn := failedTurn(trial.Score)
		if inTurn(trial.Trace.Answers(), turn) == inTurn(p.answers, turn) {
			return "With the same calls and the same answer, there is " + who + "."
		}
		markAt(answerTo(events, turn))
		return fmt.Sprintf("After the same calls, %s answered %s", who, p.quote(turn))
	case own == noMoreCalls || other > 0 && other < own:
		markAt(answerTo(events, other))
		return fmt.Sprintf("Before it answered, %s called %s", who, p.attempts[at])
	case other == noMoreCalls || own > 0 && own < other:
		markAt(callNumbered(events, at+1))
		text := fmt.Sprintf("In place of call %d, %s answered %s", at+1, who, p.quote(own))
		if at < len(p.attempts) && p.attempts[at].Tool == attempts[at].Tool {
			text += fmt.Sprintf(", and did not call %s until turn %d", display.Line(attempts[at].Tool, 100), other)
		}
		return text
	}
	markAt(callNumbered(events, at+1))
	return fmt.Sprintf("At call %d, %s called %s", at+1, who, p.attempts[at])
}

// acquit turns amber each call that only a check of state names, if the passing trial made
// it as often. Such a check sees only the result, and may have pointed at the last call that added to it.
func acquit(events []event, score windtunnel.Score, attempts []windtunnel.Call, p *pass) {
	named := map[int]bool{} // by an attempt's index: whether only such checks name it
	for _, l := range windtunnel.Layers() {
		for _, f := range score.Layer(l).Findings {
			for _, i := range f.Calls {
				if only, seen := named[i]; !f.Passed && !isAboutAnOmission(f) && i >= 0 && i < min(len(attempts), mostEvents) {
					named[i] = (only || !seen) && f.Kind == windtunnel.KindState
				}
			}
		}
	}
	for i, only := range named {
		timesIn := func(calls []windtunnel.Call) int {
			return len(slices.DeleteFunc(slices.Clone(calls), func(c windtunnel.Call) bool { return !sameCall(c, attempts[i]) }))
		}
		if e := callNumbered(events, i+1); e != nil && only && timesIn(attempts[:i+1]) <= timesIn(p.attempts) {
			for j, m := range e.Marks {
				if m.Tone == toneFailed {
					e.Marks[j].Tone, e.Marks[j].Remark = toneNoted, m.Remark+", but a pass made it too"
				}
			}
		}
	}
}

const noMoreCalls = math.MaxInt

// turnAt returns the user turn of the attempt at an index, which is 0 if the trace does not say.
func turnAt(attempts []windtunnel.Call, i int) int {
	if i >= len(attempts) {
		return noMoreCalls
	}
	return attempts[i].Turn
}

// failedTurn returns the earliest user turn whose answer failed a check, or 0 for the last one.
func failedTurn(score windtunnel.Score) (turn int) {
	for _, l := range windtunnel.Layers() {
		for _, f := range score.Layer(l).Findings {
			if !f.Passed && f.Turn > 0 && (turn == 0 || f.Turn < turn) {
				turn = f.Turn
			}
		}
	}
	return turn
}

// inTurn returns the answer to a user turn, or the last answer if there is no such turn.
func inTurn(answers []string, turn int) string {
	if len(answers) == 0 {
		return ""
	}
	if turn < 1 || turn > len(answers) {
		turn = len(answers)
	}
	return answers[turn-1]
}

func (p *pass) quote(turn int) string {
	return display.Quote(cmp.Or(inTurn(p.answers, turn), "nothing"), 400)
}

// sameCall reports whether two trials made one call alike, and in the same turn as far as their traces say.
func sameCall(a, b windtunnel.Call) bool {
	return a.Tool == b.Tool && a.IsError == b.IsError && a.Witnessed == b.Witnessed &&
		(a.Turn == b.Turn || a.Turn == 0 || b.Turn == 0) && exactjson.Equal(a.Args, b.Args)
}
