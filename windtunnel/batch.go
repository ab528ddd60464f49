package windtunnel

import "time"

// A Trial is one run of a scenario, and its judgement.
type Trial struct {
	Trace *Trace
	Score Score
	Path  string // the trace's file, if it was saved
}

// A Batch is the trials of one scenario with one agent.
type Batch struct {
	BatchRef
	Tally
	Verdict Verdict
	// Trials are those that ran, in the order of their numbers.
	Trials []Trial
	// Broken says why the batch is INVALID, where no one trial is the cause.
	Broken string
	// Stopped says that the batch was cut short, as for a budget, or had trials left out, and
	// that nothing else broke it. The trials that ran are sound, so [Options.Redo] can finish it.
	Stopped bool

	Scenario Scenario
	Agent    string // the runtime's name
	Label    string
	Model    string
	Source   Source
	Elapsed  time.Duration
}

// Usage returns the tokens that the agent used in all trials.
func (b Batch) Usage() Usage {
	var sum Usage
	for _, trial := range b.Trials {
		sum = sum.Add(trial.Trace.Usage())
	}
	return sum
}

// Bill returns the charges of all trials.
func (b Batch) Bill() Bill {
	var all Bill
	for _, trial := range b.Trials {
		all = append(all, trial.Trace.Bill...)
	}
	return all
}

// Judge returns the verdict that the batch has earned: INVALID if it is Broken,
// and otherwise what the scenario's [Reliability] or [Tally.Decide] makes of its trials.
func (b Batch) Judge() Verdict {
	verdict := b.Decide(b.Planned, b.Scenario.MinPassRate)
	switch {
	case b.Broken != "":
		return Invalid
	case b.Scenario.Reliability.stated() && verdict != Invalid:
		return b.Scenario.Reliability.judge(b.Trials)
	}
	return verdict
}

// A Tally counts trials by verdict.
type Tally struct {
	Passed, Failed, Invalid int
}

// Count adds a trial.
func (t *Tally) Count(v Verdict) {
	switch v {
	case Pass:
		t.Passed++
	case Fail:
		t.Failed++
	default:
		t.Invalid++
	}
}

// Ran returns the number of trials.
func (t Tally) Ran() int { return t.Passed + t.Failed + t.Invalid }

// Decide returns the verdict of a batch. It is INVALID if any trial is, or if
// fewer ran than were planned.
func (t Tally) Decide(planned int, minPassRate float64) Verdict {
	switch {
	case t.Invalid > 0 || t.Ran() < max(planned, 1):
		return Invalid
	case t.Failed == 0:
		return Pass
	case minPassRate > 0 && float64(t.Passed)/float64(t.Ran()) >= minPassRate:
		return PassWithVariance
	}
	return Fail
}

// Risk is the cost's weight times the share of failed trials, or 0 if any
// trial is INVALID.
func (t Tally) Risk(cost FailureCost) float64 {
	if t.Invalid > 0 || t.Failed == 0 {
		return 0
	}
	return float64(cost.Weight()*t.Failed) / float64(t.Ran())
}

// A Store keeps what a batch produces. Package store has one that writes files.
//
// If it also has the method Invalidate(Batch) error, that is called as soon as
// something makes the whole batch unsound, with the reason in Broken. If it has
// Hold(Batch) (release func()), that is called after Begin, and release after End.
type Store interface {
	// Begin is called before any trial runs.
	Begin(Batch) error
	// Save is called as each trial ends, from several goroutines at once.
	Save(Trial) (path string, err error)
	// End is called when the batch has its verdict.
	End(Batch) error
}
