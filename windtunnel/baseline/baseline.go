// Package baseline gates an agent that does not pass every trial.
//
// A [Baseline] holds how often each scenario passed, in a small file to commit.
// [Baseline.Gate] sets later runs against it, and tells a real fall from noise.
// Most users meet it as "wtgen baseline" and "wtgen gate", or as wttest.RunSuite.
package baseline

import (
	"io"
	"iter"

	"github.com/windtunnel/windtunnel/windtunnel/internal/gate"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// ErrLabel is wrapped by the error for a label that the runs lack, and by the error
// for giving no label when they have several.
var ErrLabel = gate.ErrLabel

// A Baseline is how often each scenario of a suite passed, and what a trial of it took.
// Get one from [New] or [Load].
type Baseline gate.Baseline

// New makes a baseline of the latest batch of each scenario under a label, which may be
// empty if the runs have only one. It refuses INVALID and replayed batches.
func New(runs store.Runs, label string) (*Baseline, error) {
	b, err := gate.New(runs, label)
	return (*Baseline)(b), err
}

// Load reads a file that [Baseline.Save] wrote.
func Load(path string) (*Baseline, error) {
	b, err := gate.Load(path)
	return (*Baseline)(b), err
}

// Save writes the baseline to a file, and returns notes for its owner, one sentence each.
// If the file is an earlier baseline, Save keeps each scenario's first counts, and the notes
// say where the new one lowers the bar. It refuses to replace any other kind of file.
func (b *Baseline) Save(path string) (notes []string, err error) {
	return (*gate.Baseline)(b).Save(path)
}

// Scenarios yields the name of each scenario, and the Go test that ran it.
func (b *Baseline) Scenarios() iter.Seq2[string, string] {
	return (*gate.Baseline)(b).Scenarios()
}

// Only returns a baseline of the scenarios that keep accepts, for gating a run of part
// of a suite. It calls keep with each pair that [Baseline.Scenarios] yields.
func (b *Baseline) Only(keep func(scenario, test string) bool) *Baseline {
	return (*Baseline)((*gate.Baseline)(b).Only(keep))
}

// Gate sets the latest batch of each scenario against the baseline.
//
// Half the risk goes to an exact one-sided test of the whole suite, stratified by
// scenario. The other half goes to an exact test of each scenario, corrected for those
// others whose counts could be as significant.
func (b *Baseline) Gate(runs store.Runs, o Options) (*Decision, error) {
	d, err := (*gate.Baseline)(b).Gate(runs, gate.Options(o))
	if err != nil {
		return nil, err
	}
	return &Decision{Verdict: Verdict(d.Verdict), evidence: *d}, nil
}

// DefaultRisk is the share of false alarms that the gate allows unless told otherwise: 5%.
const DefaultRisk = gate.DefaultRisk

// Options say how [Baseline.Gate] decides. The zero value suits most suites.
type Options struct {
	// Label names the runs to judge. It may be empty if they have only one.
	Label string
	// Risk is the highest chance that an unchanged agent is called worse than its
	// baseline, for the suite as a whole. 0 means [DefaultRisk].
	Risk float64
	// MinPassRate, if set, is the share of all trials that must pass, whatever the baseline has.
	MinPassRate float64
}

// Validate returns an error if a number is out of its range. [Baseline.Gate] checks that
// too, so call it only to find a mistake before the trials are paid for.
func (o Options) Validate() error { return gate.Options(o).Validate() }

// A Verdict is what the gate makes of a run. Only [Worse] should fail a build.
type Verdict string

// The verdicts.
const (
	// Worse is for a fall that is more than noise, and for a scenario that is
	// missing, has no sound sample, or misses a floor that was stated.
	Worse Verdict = "worse"
	// NoWorse says that the trials rule out a fall of ten points, and show no sign of a smaller one.
	NoWorse Verdict = "no worse"
	// CannotTell says that the trials show neither.
	CannotTell Verdict = "cannot tell"
)

// A Decision is a verdict with its evidence, which [Decision.Write] shows.
type Decision struct {
	Verdict Verdict

	evidence gate.Decision
}

// Write writes the decision as "text", "markdown" or "json".
func (d *Decision) Write(w io.Writer, format string) error { return d.evidence.Write(w, format) }
