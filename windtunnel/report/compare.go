package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/stats"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// ErrUnknownLabel marks the error for a label that no saved batch has.
var ErrUnknownLabel = errors.New("unknown label")

// alpha is the chance of a false alarm in one candidate's rates, over all its scenarios.
const alpha = 0.05

// A Comparison sets candidate labels against a base.
type Comparison struct {
	base       string
	candidates []candidate
	unreadable []string
}

type candidate struct {
	Label     string `json:"label"`
	Regressed bool   `json:"regressed"`
	// Compared counts the scenarios that have a valid batch under both labels.
	Compared int `json:"compared"`
	// Problem says why nothing was compared, if that is so.
	Problem string    `json:"problem,omitempty"`
	Changes []*change `json:"scenarios"` // regressions first, and then by risk

	sides [2]*label // the base and the candidate
}

// A change is one scenario under the base and a candidate. Either may be nil.
type change struct {
	Name      string  `json:"name"`
	Base      *result `json:"base"`
	Candidate *result `json:"candidate"`
	// Regressions has "missing", "invalid", "verdict_worse" and "rate_fell", as they apply.
	Regressions []string `json:"regressions"`
	Difference  *float64 `json:"difference"`
	P           *float64 `json:"p_value"`
	Corrected   *float64 `json:"p_value_holm"`
	Significant bool     `json:"significant"`
	// TrialsToTell is about how many trials of each label would show that a
	// difference of this size is no noise.
	TrialsToTell  int      `json:"trials_to_tell,omitempty"`
	TokensChange  *float64 `json:"tokens_change"` // as a share of the base's
	LatencyChange *float64 `json:"latency_change"`
	CostChange    *float64 `json:"cost_change"`
	Risk          float64  `json:"risk_change"`

	title string
}

// Compare sets each candidate against the base, scenario by scenario. A
// difference in rates is tested with Fisher's exact test, two-sided, and
// corrected by Holm's method over a candidate's scenarios.
func Compare(runs store.Runs, base string, candidates ...string) (*Comparison, error) {
	if len(candidates) == 0 {
		return nil, errors.New("a comparison needs a base and at least one candidate")
	}
	s := summarise(runs)
	for _, name := range append([]string{base}, candidates...) {
		if s.label(name) == nil {
			known := make([]string, len(s.Labels))
			for i, l := range s.Labels {
				known[i] = display.Line(l.Name, 300)
			}
			return nil, fmt.Errorf("%w %q; the runs have: %s (self-tests and batches narrowed with -run are left out)",
				ErrUnknownLabel, name, cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	c := &Comparison{base: base, unreadable: s.Unreadable}
	for _, name := range candidates {
		c.candidates = append(c.candidates, s.compare(base, name))
	}
	return c, nil
}

// Regressed reports whether, in any candidate, a scenario's verdict got worse, its
// rate fell significantly, or it is missing or INVALID. It is also true if a
// candidate was not compared at all, so that a gate never opens without evidence.
// [Comparison.Inconclusive] then gives the reason.
func (c *Comparison) Regressed() bool {
	return slices.ContainsFunc(c.candidates, func(c candidate) bool { return c.Regressed })
}

// Inconclusive returns an error that names each candidate of which nothing was
// compared with the base, and says why. It returns nil if there is none.
func (c *Comparison) Inconclusive() error {
	var errs []error
	for _, candidate := range c.candidates {
		if candidate.Problem != "" {
			errs = append(errs, fmt.Errorf("%s against %s: nothing was compared: %s",
				display.Line(candidate.Label, 300), display.Line(c.base, 300), candidate.Problem))
		}
	}
	return errors.Join(errs...)
}

// label returns the label of that name, or nil.
func (s *summary) label(name string) *label {
	if i := slices.IndexFunc(s.Labels, func(l *label) bool { return l.Name == name }); i >= 0 {
		return s.Labels[i]
	}
	return nil
}

func (s *summary) compare(base, label string) candidate {
	c := candidate{Label: label}
	c.sides[0], c.sides[1] = s.label(base), s.label(label)
	var tested []*change
	var p []float64
	for _, row := range s.rows {
		if row.results[base] == nil && row.results[label] == nil {
			continue
		}
		ch := newChange(row.results[base], row.results[label])
		if ch.obstacle() == "" && label != base {
			c.Compared++
		}
		if c.Changes = append(c.Changes, ch); ch.P != nil {
			tested, p = append(tested, ch), append(p, *ch.P)
		}
	}
	for i, corrected := range stats.Holm(p) {
		tested[i].conclude(corrected, len(tested))
	}
	slices.SortStableFunc(c.Changes, func(a, b *change) int {
		return cmp.Or(min(1, len(b.Regressions))-min(1, len(a.Regressions)), cmp.Compare(b.Risk, a.Risk), cmp.Compare(a.title, b.title))
	})
	switch {
	case label == base:
		c.Problem = "a label cannot differ from itself"
	case c.Compared == 0:
		c.Problem = "no scenario has a valid batch under both labels (" + countObstacles(c.Changes) + ")"
	}
	c.Regressed = c.Problem != "" || len(c.Changes[0].Regressions) > 0
	return c
}

// obstacle says what keeps a scenario from being compared, or returns "".
func (c *change) obstacle() string {
	switch {
	case c.Candidate == nil:
		return "missing in the candidate"
	case c.Candidate.Verdict == windtunnel.Invalid:
		return "INVALID in the candidate"
	case c.Base == nil:
		return "missing in the base"
	case c.Base.Verdict == windtunnel.Invalid:
		return "INVALID in the base"
	}
	return ""
}

// countObstacles says how many scenarios have each obstacle, as in "2 are INVALID in the base".
func countObstacles(changes []*change) string {
	var obstacles []string
	counts := map[string]int{}
	for _, ch := range changes {
		obstacle := ch.obstacle()
		if counts[obstacle]++; counts[obstacle] == 1 {
			obstacles = append(obstacles, obstacle)
		}
	}
	for i, obstacle := range obstacles {
		verb := "are"
		if counts[obstacle] == 1 {
			verb = "is"
		}
		obstacles[i] = fmt.Sprintf("%d %s %s", counts[obstacle], verb, obstacle)
	}
	return strings.Join(obstacles, ", ")
}

var verdictRank = map[windtunnel.Verdict]int{windtunnel.Fail: 1, windtunnel.PassWithVariance: 2, windtunnel.Pass: 3}

func newChange(before, after *result) *change {
	either := cmp.Or(after, before)
	c := &change{Name: either.Name, Base: before, Candidate: after, Regressions: []string{}, title: either.Title()}
	switch {
	case after == nil:
		c.Regressions, c.Risk = append(c.Regressions, "missing"), float64(before.batch.Scenario.Cost.Weight())
		return c
	case after.Verdict == windtunnel.Invalid:
		c.Regressions, c.Risk = append(c.Regressions, "invalid"), float64(after.batch.Scenario.Cost.Weight())
		return c
	case before == nil || before.Verdict == windtunnel.Invalid:
		c.Risk = after.Risk
		return c
	case verdictRank[after.Verdict] < verdictRank[before.Verdict]:
		c.Regressions = append(c.Regressions, "verdict_worse")
	}
	c.Difference, c.Risk = new(*after.Rate-*before.Rate), after.Risk-before.Risk
	c.TokensChange, c.LatencyChange = digest.Growth(before.Tokens, after.Tokens), digest.Growth(before.Latency, after.Latency)
	c.CostChange = digest.Growth(before.USD, after.USD)
	if before.sampled() && after.sampled() {
		c.P = new(stats.Fisher(before.Passed, before.Trials, after.Passed, after.Trials))
	}
	return c
}

func (c *change) conclude(corrected float64, tests int) {
	c.Corrected, c.Significant = &corrected, corrected < alpha
	switch {
	case c.Significant && *c.Difference < 0:
		c.Regressions = append(c.Regressions, "rate_fell")
	case !c.Significant && *c.Difference != 0:
		c.TrialsToTell = stats.TrialsToTell(*c.Base.Rate, *c.Candidate.Rate, alpha/float64(tests))
	}
}
