package windtunnel

import (
	"slices"
	"sync"
)

// scoring is what a trace carries while it is being scored. It notes which tools
// a layer's checks ask about, so that a pass for want of evidence can be told
// from a real one, and it saves every check from reconciling the calls again.
type scoring struct {
	names    []string // the tools that the scenario names
	trace    *Trace   // the trace that attempts were read from
	attempts []Call

	mu      sync.Mutex
	queried []string // tools
}

// forScoring returns the copy of t that a scenario's checks are given.
func forScoring(s Scenario, t Trace) *Trace {
	t.scoring = &scoring{names: slices.Concat(s.MustCall, s.ForbiddenCalls, s.ExternalTools), trace: &t, attempts: t.reconcile()}
	return &t
}

// attemptsOf returns the calls of t. A scorer may copy its trace and change the
// copy, so the saved calls serve only the very trace that they were read from.
func (s *scoring) attemptsOf(t *Trace) []Call {
	if s != nil && s.trace == t {
		return s.attempts
	}
	return t.reconcile()
}

func (s *scoring) noteQuery(tool string) {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.queried, tool) {
		s.queried = append(s.queried, tool)
	}
}

// takeQueries returns the tools that were asked about since it was last called.
func (s *scoring) takeQueries() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	queried := s.queried
	s.queried = nil
	return queried
}
