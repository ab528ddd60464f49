package gate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/windtunnel/windtunnel/internal/stats"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/internal/page"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// DefaultRisk is the share of false alarms that the gate allows unless told otherwise.
const DefaultRisk = 0.05

const (
	// margin is the fall in the pass rate that the trials must rule out for [NoWorse].
	margin = 0.10
	// tie allows for rates that are equal, and differ by rounding.
	tie = 1e-9
)

// Options say how [Baseline.Gate] decides. Package baseline documents the fields.
type Options struct {
	Label       string
	Risk        float64
	MinPassRate float64
}

// Validate returns an error if a number is out of its range.
func (o Options) Validate() error {
	switch {
	case !(o.Risk >= 0 && o.Risk <= 0.5):
		return fmt.Errorf("the risk is %v; it must be a share of at most 0.5, such as 0.05", o.Risk)
	case !(o.MinPassRate >= 0 && o.MinPassRate <= 1):
		return fmt.Errorf("the least pass rate is %v; it must be a share from 0 to 1, such as 0.8", o.MinPassRate)
	}
	return nil
}

// A Verdict is what the gate makes of a run. Only [Worse] should fail a build.
type Verdict string

// The verdicts, which package baseline documents.
const (
	Worse      Verdict = "worse"
	NoWorse    Verdict = "no worse"
	CannotTell Verdict = "cannot tell"
)

// A Decision is a verdict with its evidence, which [Decision.Write] shows.
type Decision struct {
	Verdict Verdict

	label      string
	options    Options
	reasons    []string  // why it is worse, or else why it cannot be told
	suite      *overall  // nil if no scenario could be compared
	changes    []*change // by the risk that they add
	total      count     // of all sound samples, the new scenarios' too
	spent      digest.Cost
	notes      []string
	unreadable []string
}

// An overall is the scenarios that were compared, taken together.
type overall struct {
	Scenarios int        `json:"scenarios"`
	Before    float64    `json:"baseline_pass_rate"`
	After     float64    `json:"pass_rate"`
	Change    float64    `json:"difference"`
	Interval  [2]float64 `json:"interval"`
	P         float64    `json:"p_value"`
	// Detectable is the fall that would be found four times in five, or nil if none would.
	Detectable *float64 `json:"detectable_fall"`
	// Unguarded counts the scenarios that could lose all their passes without their own test finding it.
	Unguarded int          `json:"unguarded_scenarios"`
	Effort    effortChange `json:"trial"`

	level float64 // the share of the risk that each of the two kinds of test has
}

// Gate sets the latest batch of each scenario against the baseline.
//
// Half the risk goes to an exact one-sided test of the whole suite, stratified by
// scenario. The other half goes to an exact test of each scenario, corrected for those
// others whose counts could be as significant.
func (b *Baseline) Gate(runs store.Runs, o Options) (*Decision, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	batches, label, err := batchesOf(runs, o.Label)
	if err != nil {
		return nil, err
	}
	o.Risk = cmp.Or(o.Risk, DefaultRisk)
	d := &Decision{label: label, options: o, changes: b.changesOf(batches), unreadable: page.Errors(runs.Unreadable)}
	var compared []*change
	for _, c := range d.changes {
		d.spent.AddSpent(c.batch)
		if c.Status == statusCompared {
			compared = append(compared, c)
		}
		if c.Status == statusCompared || c.Status == statusNew {
			d.total = count{d.total.Passed + c.After.Passed, d.total.Trials + c.After.Trials}
		}
	}
	if len(compared) > 0 {
		d.suite = test(compared, o.Risk)
	}
	slices.SortStableFunc(d.changes, func(x, y *change) int { return cmp.Compare(y.Risk, x.Risk) })
	d.notes = caveats(compared, batches, o.Risk)
	if d.Verdict, d.reasons = Worse, d.faults(); len(d.reasons) == 0 {
		if d.Verdict, d.reasons = CannotTell, slices.Concat(b.uncompared(d.changes), d.doubts(), mixedCommits(runs, batches)); len(d.reasons) == 0 {
			d.Verdict = NoWorse
		}
	}
	return d, nil
}

// test runs both kinds of test, and gives each scenario the result of its own.
func test(compared []*change, risk float64) *overall {
	pairs := make([]stats.Pair, len(compared))
	for i, c := range compared {
		pairs[i] = pairOf(c.Before.count, c.After.count)
	}
	s := &overall{Scenarios: len(pairs), P: stats.BroadFall(pairs...), Effort: compareEffort(compared), level: risk / 2}
	if len(pairs) == 1 { // the two tests are then one
		s.level = risk
	}
	s.Before, s.After = stats.Rates(pairs)
	s.Change = s.After - s.Before
	s.Interval[0], s.Interval[1] = stats.DifferenceInterval(pairs, risk)
	if fall, ok := stats.DetectableFall(pairs, s.level); ok {
		s.Detectable = &fall
	}
	family := stats.NewFamily(pairs)
	for i, c := range compared {
		c.P, c.Corrected = new(stats.BroadFall(pairs[i])), new(family.Fall(i, pairs[i]))
		c.Collapsed = stats.Significant(*c.Corrected, s.level)
		if !stats.Significant(family.Fall(i, pairOf(c.Before.count, count{0, c.After.Trials})), s.level) {
			s.Unguarded++
		}
	}
	return s
}

// faults gives each reason for [Worse].
func (d *Decision) faults() (reasons []string) {
	if s := d.suite; s != nil && s.Scenarios > 1 && stats.Significant(s.P, s.level) {
		reasons = append(reasons, fmt.Sprintf("The pass rate fell across the suite, by more than noise (p = %.2g).", s.P))
	}
	if least := d.options.MinPassRate; d.total.Trials > 0 && d.total.rate() < least {
		reasons = append(reasons, fmt.Sprintf("%s of all trials passed (%s), and %.4g%% must.", percent(d.total.rate()), d.total, 100*least))
	}
	for _, c := range d.changes {
		switch {
		case c.Problem != "":
			reasons = append(reasons, c.title+" "+c.Problem+".")
		case c.Collapsed:
			reasons = append(reasons, fmt.Sprintf("%s fell from %s to %s, by more than noise (p = %.2g).", c.title, c.Before.count, c.After.count, *c.Corrected))
		}
	}
	return reasons
}

// doubts says what keeps a run that is not worse from being [NoWorse].
func (d *Decision) doubts() (reasons []string) {
	switch s := d.suite; {
	case s == nil:
		return []string{"The baseline has none of these scenarios."}
	case stats.Significant(s.P, d.options.Risk):
		reasons = append(reasons, fmt.Sprintf("The pass rate may have fallen (p = %.2g, and %.2g would be worse).", s.P, s.level))
	case s.Interval[0] <= -margin:
		reasons = append(reasons, fmt.Sprintf("These trials do not rule out a fall of %.0f points.", 100*margin))
	}
	for _, c := range d.changes {
		if c.P != nil && stats.Significant(*c.P, d.options.Risk) {
			reasons = append(reasons, fmt.Sprintf("%s fell from %s to %s, which can be noise in a suite of this size; more trials of it would tell.",
				c.title, c.Before.count, c.After.count))
		}
	}
	return reasons
}

// caveats returns what a reader must know, whatever the verdict.
func caveats(compared []*change, batches []store.Batch, risk float64) (notes []string) {
	var sinceAnchor []stats.Pair
	for _, c := range compared {
		sinceAnchor = append(sinceAnchor, pairOf(c.Before.anchor(), c.After.count))
	}
	if slices.ContainsFunc(compared, func(c *change) bool { return c.Before.Anchor != nil }) {
		notes = slide(sinceAnchor, risk)
	}
	if slices.ContainsFunc(batches, func(b store.Batch) bool { return b.Source == windtunnel.Scripted }) {
		notes = append(notes, "The model is scripted, so this measures no real model.")
	}
	if slices.ContainsFunc(compared, func(c *change) bool { return c.Before.Scripted && !c.After.Scripted }) {
		notes = append(notes, "The baseline's model was scripted, so it is no measure of a real one.")
	}
	return notes
}

// mixedCommits says so if the batches ran at different commits, as when a
// package failed to build and an older run stands in for its scenarios.
func mixedCommits(runs store.Runs, batches []store.Batch) []string {
	commitOf := map[string]string{}
	for _, row := range runs.Ledger {
		commitOf[row.BatchID] = row.GitSHA
	}
	var commits []string
	for _, b := range batches {
		if commit := commitOf[b.ID]; b.ID != "" && commit != "" && !slices.Contains(commits, commit) {
			commits = append(commits, commit)
		}
	}
	if len(commits) < 2 {
		return nil
	}
	return listing("Some runs may be stale, so start from an empty runs folder. These are from several commits", commits)
}
