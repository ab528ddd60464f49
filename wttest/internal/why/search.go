// Package why searches a failed trial for its decisive step: the response of the
// model before which forks mostly pass, and after which they fail.
//
// A point is a number of saved responses that a fork is served. The search halves
// its way to the last point from which forks may mostly pass, and then forks there and
// at the next point until the difference is clear. Every choice follows from the
// counts so far, so a point that luck has misjudged is put right as it gets more forks.
package why

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/stats"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

const (
	// level is the p-value of Fisher's test at which two points are taken to differ. It is
	// strict because the search picks the pair that differs most, and looks at it many times.
	level = 0.002
	// hintLevel is that at which a fall is mentioned, without naming its step.
	hintLevel = 0.01
	// mostAfter is the highest pass rate after a decisive step, and mostAtStart that of a trial that fails from the start.
	mostAfter, mostAtStart = 0.25, 0.4

	glance    = 3  // forks that must fail before the search passes a point by
	enough    = 8  // forks that an answer about one point rests on
	hopeless  = 12 // forks after which a point where none passes gets no more
	mostForks = 24 // at one point
	mostRound = 4  // forks at once; more would mostly be spent after the answer was clear
	mostSpots = 12 // points that are tried before a trial is said to fail from the start

	// The search may spend as many requests as this many whole trials, of at least leastLength responses.
	// Each doubling of that length takes another halving to search, and adds perDoubling.
	allowance, leastLength, perDoubling = 36, 10, 6
)

// A Search says where to fork next, until it has an answer.
type Search struct {
	saved    *windtunnel.Trace
	atOnce   int
	points   []point // by the number of responses served
	requests int     // that the live model has answered
	longest  int     // the most responses in one trial
	answer   store.WhyAnswer
	step     int
	reason   string
}

// A point has the forks that were served the same responses.
type point struct {
	windtunnel.Tally
	trouble string     // why a fork was INVALID, or could not run
	refused bool       // none can run
	instead []response // what the passing ones gave next
}

func (p point) judged() int { return p.Passed + p.Failed }

func (p point) rate() float64 { return float64(p.Passed) / float64(max(1, p.judged())) }

// blocked reports whether forks from here are too seldom valid to learn from.
func (p point) blocked() bool { return p.refused || p.Invalid >= glance && p.Invalid > 2*p.judged() }

// promising reports whether a fork has passed, and most may yet.
func (p point) promising() bool {
	_, high := stats.Wilson(p.Passed, max(1, p.judged()))
	return p.Passed > 0 && high > 0.5 && !p.blocked()
}

// lacks returns how many more forks a point needs to have n that count.
func (p point) lacks(n int) int {
	if p.blocked() {
		return 0
	}
	return max(0, n-p.judged())
}

// New returns the search of a trace. AtOnce is how many forks can run at the same time.
func New(saved *windtunnel.Trace, atOnce int) *Search {
	responses := len(saved.Steps())
	return &Search{saved: saved, atOnce: min(atOnce, mostRound), points: make([]point, responses+1), longest: max(responses, leastLength)}
}

// Next returns how many forks to run now, and how many responses to serve them. None means that the search is over.
func (s *Search) Next() (served, forks int) {
	if s.answer == "" {
		served, forks = s.choose()
	}
	if forks > 0 && s.affords(served) == 0 {
		if served, forks = 0, s.points[0].lacks(enough); forks == 0 {
			s.endWithoutStep()
		}
		return served, min(forks, s.atOnce)
	}
	return served, min(forks, s.atOnce, s.affords(served))
}

// affords returns how many forks from a point fit the allowance. Some of that is kept
// for forks from the start, on which any answer without a step rests.
func (s *Search) affords(served int) int {
	left := (allowance+perDoubling*(bits.Len(uint(s.longest/leastLength))-1))*s.longest - s.requests
	if served > 0 {
		left -= s.points[0].lacks(enough) * s.longest
	}
	return max(0, left/max(1, s.longest-served))
}

// choose returns the point that needs forks, and how many. If none does, it sets the answer.
func (s *Search) choose() (served, forks int) {
	end := len(s.points) - 1
	for _, at := range []int{0, end} {
		if p := s.points[at]; p.Passed == 0 && p.lacks(glance) > 0 {
			return at, p.lacks(glance)
		}
	}
	if s.points[0].blocked() {
		return s.giveUp(0)
	}
	before := end
	for before >= 0 && !s.points[before].promising() {
		before--
	}
	switch {
	case before == end:
		return s.confirmEnd()
	case before < 0:
		return s.confirmStart()
	}
	after := before + 1
	for s.points[after].lacks(glance) > 0 && s.points[after].Passed == 0 {
		after++
	}
	if after == before+1 {
		return s.confirmStep(after)
	}
	middle := (before + after) / 2
	return middle, s.points[middle].lacks(glance)
}

// confirmStep forks on both sides of a response, until it is shown to be decisive or both have had their share.
func (s *Search) confirmStep(step int) (served, forks int) {
	before, after := s.points[step-1], s.points[step]
	moreBefore, moreAfter := before.lacks(mostForks), after.lacks(mostForks)
	if after.Passed == 0 && (moreBefore > 0 || before.rate() <= 0.5) { // else only more forks after it can still decide
		moreAfter = after.lacks(hopeless)
	}
	switch {
	case after.blocked():
		return s.giveUp(step)
	case before.rate() > 0.5 && falls(before, after, level):
		s.name(step)
		return 0, 0
	case moreAfter > 0 && (after.judged() <= before.judged() || moreBefore == 0):
		return step, moreAfter
	case moreBefore > 0:
		return step - 1, moreBefore
	}
	return s.confirmStart()
}

// name gives a step as the answer, unless the passing forks mostly gave that very response. What
// differs is then what came with it in the saved trial, as when a mock fails now and then.
func (s *Search) name(step int) {
	saved, same := counterpart(s.saved, step-1, s.saved), 0
	for _, r := range s.points[step-1].instead {
		if r.whole == saved.whole {
			same++
		}
	}
	if s.answer, s.step = store.DecisiveStep, step; 2*same > s.points[step-1].Passed {
		s.answer, s.step = store.NoOneStep, 0
		s.reason = fmt.Sprintf("forks fail after response %d, but %d of those that passed gave the same one, so look at what followed it: a tool's result, or the user's message", step, same)
	}
}

// confirmEnd finds out whether forks with all the saved responses mostly pass.
func (s *Search) confirmEnd() (served, forks int) {
	end := len(s.points) - 1
	switch p := s.points[end]; {
	case p.judged() >= enough && p.rate() > 0.5:
		s.answer = store.DoesNotFailAgain
		return 0, 0
	case p.lacks(mostForks) > 0:
		return end, p.lacks(mostForks)
	}
	return s.confirmStart()
}

// confirmStart is for a search that has no step left to try. Before it says that the trial fails from
// the start, it looks along the trial, since a lucky response may have put that on a good course for a while.
func (s *Search) confirmStart() (served, forks int) {
	start := s.points[0]
	if start.lacks(enough) > 0 {
		return 0, start.lacks(enough)
	}
	stride := (len(s.points) + mostSpots - 1) / mostSpots
	for at := 1; at < len(s.points) && start.rate() <= mostAtStart; at += stride {
		if more := s.points[at].lacks(glance); more > 0 {
			return at, more
		}
	}
	if start.promising() && start.rate() <= mostAtStart && start.lacks(mostForks) > 0 {
		return 0, start.lacks(mostForks)
	}
	s.endWithoutStep()
	return 0, 0
}

// endWithoutStep gives the answer of a search that has named no step. It still tells of a
// clear fall from a point where forks passed only half of the time, as a small model's often do.
func (s *Search) endWithoutStep() {
	start := s.points[0]
	passesLater := slices.ContainsFunc(s.points, func(p point) bool { return p.Passed >= glance && p.rate() > mostAtStart })
	if s.answer = store.NoOneStep; start.judged() >= enough && start.rate() <= mostAtStart && !passesLater {
		s.answer = store.FailsFromStart
	}
	for step := len(s.points) - 1; step > 0 && s.reason == ""; step-- {
		if before, after := s.points[step-1], s.points[step]; falls(before, after, hintLevel) {
			s.reason = fmt.Sprintf("the pass rate falls at response %d, from %d of %d to %d of %d, but to name it takes a clearer fall, from forks that mostly pass",
				step, before.Passed, before.judged(), after.Passed, after.judged())
		}
	}
}

// falls reports whether forks fail after a response, and passed more often before it than chance explains at a level.
func falls(before, after point, level float64) bool {
	return before.rate() > after.rate() && after.rate() <= mostAfter &&
		stats.Significant(stats.Fisher(before.Passed, before.judged(), after.Passed, after.judged()), level)
}

func (s *Search) giveUp(at int) (served, forks int) {
	s.Stop(fmt.Sprintf("the search needs forks with %d of the saved responses, and those cannot be judged: %s", at, s.points[at].trouble))
	return 0, 0
}

// Add takes in a fork that has run.
func (s *Search) Add(fork windtunnel.Trial) {
	served, responses := fork.Trace.ForkAfter, len(fork.Trace.Steps())
	s.requests, s.longest = s.requests+max(0, responses-served), max(s.longest, responses)
	p := &s.points[served]
	switch p.Count(fork.Score.Verdict); fork.Score.Verdict {
	case windtunnel.Pass:
		if served < len(s.points)-1 {
			p.instead = append(p.instead, counterpart(s.saved, served, fork.Trace))
		}
	case windtunnel.Invalid:
		p.trouble = cmp.Or(p.trouble, strings.Join(strings.Fields(fork.Score.Integrity.Detail), " "))
	}
}

// Refuse notes that no fork can be served so many responses. The search goes on before that point.
func (s *Search) Refuse(served int, why error) {
	s.points[served].refused, s.points[served].trouble = true, why.Error()
}

// Stop ends a search that has no answer yet.
func (s *Search) Stop(reason string) { s.answer, s.reason = store.Undecided, reason }

// Result returns what the search has found.
func (s *Search) Result() store.Why {
	w := store.Why{RunID: s.saved.RunID, Answer: s.answer, Step: s.step, Reason: s.reason, Responses: len(s.points) - 1, Requests: s.requests}
	for served, p := range s.points {
		if p.Ran() > 0 {
			w.Forks = append(w.Forks, store.ForkTally{Served: served, Tally: p.Tally})
		}
	}
	if s.answer == store.DecisiveStep {
		w.Response, w.Instead = counterpart(s.saved, s.step-1, s.saved).text, commonest(s.points[s.step-1].instead)
	}
	return w
}
