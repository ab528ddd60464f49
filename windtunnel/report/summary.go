package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/stats"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/internal/page"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A summary is all that a report says, short of the trials. It is the JSON format.
type summary struct {
	Version int       `json:"windtunnel_report"`
	Answers []*answer `json:"answers"`
	Base    string    `json:"-"` // the label that the others are set against, if any
	count
	Labels     []*label       `json:"labels"`
	Failures   []failure      `json:"failures"` // by risk, the highest first
	Forked     []*forkedTrial `json:"forked_trials"`
	Unreadable []string       `json:"unreadable"`
	// Problem says that there is no batch to report, if that is so.
	Problem string `json:"problem,omitempty"`

	// Priced says that some charge has a price. Only then does the report speak of money.
	Priced bool `json:"-"`
	// Progress has the lines of a [Live].
	Progress []string `json:"-"`

	rows []*row // the riskiest first
}

type failure struct {
	Scenario string             `json:"scenario"`
	Test     string             `json:"test,omitempty"`
	Label    string             `json:"label"`
	Verdict  windtunnel.Verdict `json:"verdict"`
	Risk     float64            `json:"failure_risk"`

	result *result
}

type label struct {
	Name string `json:"label"`
	count
	// PassHat is pass^k from k = 1 up to the fewest trials of any scenario in it.
	// It leaves out scenarios that are INVALID or replayed.
	PassHat     []float64   `json:"pass_hat_k"`
	PassHatOver int         `json:"pass_hat_k_scenarios"`
	Robustness  *float64    `json:"robustness,omitempty"`
	Dimensions  []dimension `json:"dimensions"`
	// USD is all that the label's batches spent, or nil if any of it is unknown.
	USD *float64 `json:"cost_usd"`
	// CostProblem says why USD is nil and how much is known, if the report has any price.
	CostProblem string    `json:"cost_problem,omitempty"`
	Scenarios   []*result `json:"scenarios"`

	cost digest.Cost
	// pausing says that a [Live] takes the label's run to be between two scenarios.
	pausing bool
}

// Spent says what the label's batches cost in all.
func (l *label) Spent() string { return l.cost.TotalText() }

type dimension struct {
	Name string `json:"name"`
	count
}

// A row is one scenario across the labels.
type row struct {
	Title   string
	results map[string]*result // by label
}

func summarise(runs store.Runs) *summary {
	s := &summary{Version: 1, Labels: []*label{}, Failures: []failure{}, Unreadable: page.Errors(runs.Unreadable)}
	labels, byName := map[string]*label{}, map[string][]*result{}
	for _, b := range runs.Latest().Batches {
		r := newResult(b)
		if labels[b.Label] == nil {
			labels[b.Label] = &label{Name: b.Label}
		}
		labels[b.Label].Scenarios, byName[r.Name] = append(labels[b.Label].Scenarios, r), append(byName[r.Name], r)
		if s.add(b.Tally); r.Verdict != windtunnel.Pass {
			s.Failures = append(s.Failures, failure{r.Name, r.Test, b.Label, r.Verdict, r.Risk, r})
		}
	}
	if len(labels) == 0 {
		s.Problem = "There is no batch to report. Runs that were narrowed with -run are left out."
	}
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		labels[name].total()
		s.Labels, s.Priced = append(s.Labels, labels[name]), s.Priced || labels[name].cost.Priced()
	}
	for _, l := range s.Labels {
		if s.Priced && l.USD == nil {
			l.CostProblem = l.Spent()
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		s.rows = append(s.rows, lineUp(byName[name])...)
	}
	slices.SortStableFunc(s.Failures, func(a, b failure) int { return cmp.Compare(b.Risk, a.Risk) })
	slices.SortStableFunc(s.rows, func(a, b *row) int { return cmp.Compare(b.urgency(), a.urgency()) })
	return s
}

// lineUp puts the results of one scenario name into rows. Different tests share
// a row if they ask the same thing under different labels, as a matrix's do.
func lineUp(results []*result) []*row {
	shared := &row{Title: results[0].Name, results: map[string]*result{}}
	first, apart := results[0].batch, false
	for _, r := range results {
		apart = apart || shared.results[r.Label()] != nil || r.Test != first.Test && !sameTask(first, r.batch)
		shared.results[r.Label()], r.row = r, shared
	}
	if !apart {
		return []*row{shared}
	}
	var rows []*row
	byTest := map[string]*row{}
	for _, r := range results {
		test := r.Test
		if parent, variant := path.Split(test); parent != "" && strings.HasSuffix(r.Label(), "-"+variant) {
			test = strings.TrimSuffix(parent, "/") // a matrix names a subtest after the end of its label
		}
		if byTest[test] != nil && byTest[test].results[r.Label()] != nil {
			test += " (" + r.Test + ")"
		}
		if byTest[test] == nil {
			byTest[test] = &row{Title: r.Name + " in " + cmp.Or(test, "no named test"), results: map[string]*result{}}
			rows = append(rows, byTest[test])
		}
		byTest[test].results[r.Label()], r.row = r, byTest[test]
	}
	return rows
}

// sameTask reports whether two batches of one scenario name ask the same thing.
// Two draws of a generated scenario ask different things, and so tell nothing.
func sameTask(a, b store.Batch) bool {
	asksAlike := func(a, b windtunnel.Scenario) bool {
		return a.Prompt == b.Prompt && slices.Equal(a.UserTurns, b.UserTurns)
	}
	if asksAlike(a.Scenario, b.Scenario) {
		return true
	}
	x, y := firstTrial(a), firstTrial(b)
	if x == nil || y == nil || !digest.Generated(x.Trace) || !digest.Generated(y.Trace) {
		return false
	}
	return !digest.SameDraw(x.Trace, y.Trace) || asksAlike(x.Score.Scenario, y.Score.Scenario)
}

// firstTrial returns the first of a batch's trials that can be read, or nil.
func firstTrial(b store.Batch) *windtunnel.Trial {
	for _, s := range b.Trials {
		if trial, err := store.Load(s.Path); err == nil {
			return &trial
		}
	}
	return nil
}

// urgency ranks a row by its riskiest result.
func (r *row) urgency() float64 {
	most := 0.0
	for _, result := range r.results {
		most = max(most, result.urgency())
	}
	return most
}

// urgency is a result's risk. One that is INVALID ranks just above a PASS.
func (r *result) urgency() float64 {
	if r.Verdict == windtunnel.Invalid {
		return math.SmallestNonzeroFloat64
	}
	return r.Risk
}

func (s *summary) resultCount() (n int) {
	for _, l := range s.Labels {
		n += len(l.Scenarios)
	}
	return n
}

func (l *label) total() {
	var perturbed count
	var samples []*result
	dimensions := map[string]*dimension{}
	for _, r := range l.Scenarios {
		l.add(r.batch.Tally)
		l.cost.AddSpent(r.batch)
		for _, tag := range slices.Compact(slices.Sorted(slices.Values(r.Tags))) {
			if name, ok := strings.CutPrefix(tag, "dim:"); ok {
				dimensions[name] = cmp.Or(dimensions[name], &dimension{Name: name})
				dimensions[name].add(r.batch.Tally)
			}
		}
		if r.Verdict == windtunnel.Invalid || !r.sampled() {
			continue
		}
		if samples = append(samples, r); r.Perturbed {
			perturbed.add(r.batch.Tally)
		}
	}
	l.USD = l.cost.Total()
	l.Robustness, l.PassHat, l.PassHatOver, l.Dimensions = perturbed.Rate, passHat(samples), len(samples), []dimension{}
	for _, name := range slices.Sorted(maps.Keys(dimensions)) {
		l.Dimensions = append(l.Dimensions, *dimensions[name])
	}
}

func passHat(results []*result) []float64 {
	if len(results) == 0 {
		return []float64{}
	}
	curve := make([]float64, slices.MinFunc(results, func(a, b *result) int { return a.Trials - b.Trials }).Trials)
	for _, r := range results {
		for k, chance := range stats.PassHat(r.Passed, r.Trials, len(curve)) {
			curve[k] += chance
		}
	}
	for k := range curve {
		curve[k] /= float64(len(results))
	}
	return curve
}

// Headline says what the report covers. It counts what could not be read, since a whole scenario may be missing for that.
func (s *summary) Headline() string {
	headline := cmp.Or(s.Problem, fmt.Sprintf("%s under %s.", display.Plural(len(s.rows), "scenario"), display.Plural(len(s.Labels), "label")))
	if len(s.Unreadable) > 0 {
		headline += fmt.Sprintf(" Unreadable, and left out: %d.", len(s.Unreadable))
	}
	return headline
}
