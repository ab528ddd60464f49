package windtunnel

import (
	"sync"

	"github.com/windtunnel/windtunnel/internal/stats"
)

// A schedule tells the workers which trial to run next.
//
// Under a [Reliability], a trial starts only once it is sure to be needed, however
// those that are running may end. So the same trials run at any parallelism, none
// is wasted, and a quick failure cannot decide ahead of a slow pass.
type schedule struct {
	planned int              // the trials up to this number run in any case
	last    int              // and none after this one
	test    stats.Sequential // zero without a Reliability
	kept    map[int]Verdict  // by number, the trials that a redo does not run again

	mu      sync.Mutex
	changed *sync.Cond
	taken   int   // the highest number that was handed out or passed over
	running int   // of the trials up to that, those that have not ended
	ended   Tally // and those that have
	stopped bool
}

func newSchedule(p *plan, kept []Trial) *schedule {
	s := &schedule{planned: p.batch.Planned, last: p.options.Trials, kept: map[int]Verdict{}}
	if r := p.scenario.Reliability; r.stated() {
		s.test = r.test()
	}
	for _, trial := range kept {
		s.kept[trial.Trace.Trial] = trial.Score.Verdict
	}
	s.changed = sync.NewCond(&s.mu)
	return s
}

// take returns the number of a trial to run, or 0 if there is no further one. It may wait for running trials to end.
func (s *schedule) take() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	for !s.stopped && s.taken < s.last {
		verdict, isKept := s.kept[s.taken+1]
		switch needed := s.needsAnother(); {
		case needed && isKept:
			s.taken++
			s.ended.Count(verdict)
		case needed:
			s.taken++
			s.running++
			return s.taken
		case s.running == 0:
			return 0
		default:
			s.changed.Wait()
		}
	}
	return 0
}

// needsAnother reports whether the batch stays undecided whichever way its running trials end.
// After an INVALID trial a sequential test cannot decide, so it spends no more.
func (s *schedule) needsAnother() bool {
	passed, failed := s.ended.Passed, s.ended.Failed
	return s.taken < s.planned || s.ended.Invalid == 0 &&
		s.test.Decide(passed+s.running, failed) == stats.Undecided && s.test.Decide(passed, failed+s.running) == stats.Undecided
}

// end notes the verdict of a trial that was taken, which is empty if it was left out.
func (s *schedule) end(verdict Verdict) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running--; verdict != "" {
		s.ended.Count(verdict)
	}
	s.changed.Broadcast()
}

// stop lets no further trial start.
func (s *schedule) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
	s.changed.Broadcast()
}
