package windtunnel

import (
	"slices"
	"sync"
)

// scoring is what a trace carries while it is being scored. It notes which tools
// a layer's checks ask about, so that a pass for want of evidence can be told
// from a real one, and it saves every check from reconciling the calls again.
type scoring struct {
	names    []string          // the tools that the scenario names
	effects  map[string]Effect // [Scenario.ExternalEffects]
	files    trialFiles
	trace    *Trace // the trace that attempts were read from
	attempts []Call
	index    *callIndex // of attempts

	mu        sync.Mutex
	queried   []string // tools
	isQueried map[string]bool
}

// forScoring returns the copy of t that a scenario's checks are given. WorkDir
// is the trial's work folder, if it has one that is still there.
func forScoring(s Scenario, t Trace, workDir string) *Trace {
	t.scoring = &scoring{
		names: slices.Concat(s.MustCall, s.ForbiddenCalls, s.externalNames()), effects: s.ExternalEffects,
		files: trialFiles{s.Files, workDir}, trace: &t, attempts: t.reconcile(), isQueried: map[string]bool{},
	}
	t.scoring.index = indexCalls(t.scoring.attempts, t.Tools, t.scoring.names, s.ExternalEffects)
	return &t
}

// callsOf returns the calls of t. A scorer may copy its trace and change the
// copy, so the saved calls serve only the very trace that they were read from.
func (s *scoring) callsOf(t *Trace) *callIndex {
	switch {
	case s == nil:
		return indexCalls(t.reconcile(), t.Tools, nil, nil)
	case s.trace != t:
		return indexCalls(t.reconcile(), t.Tools, s.names, s.effects)
	}
	return s.index
}

func (s *scoring) noteQuery(tool string) {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.isQueried[tool] {
		s.queried, s.isQueried[tool] = append(s.queried, tool), true
	}
}

// takeQueries returns the tools that were asked about since it was last called.
func (s *scoring) takeQueries() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	queried := s.queried
	s.queried = nil
	clear(s.isQueried)
	return queried
}
