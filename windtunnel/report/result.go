package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/stats"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A count is trials by verdict. Its rate is over those that could be judged, so
// that a broken experiment is never held against the agent.
type count struct {
	Trials  int      `json:"trials"`
	Passed  int      `json:"passed"`
	Failed  int      `json:"failed"`
	Invalid int      `json:"invalid"`
	Rate    *float64 `json:"pass_rate"`
}

func (c *count) add(t windtunnel.Tally) {
	c.Trials, c.Passed, c.Failed, c.Invalid = c.Trials+t.Ran(), c.Passed+t.Passed, c.Failed+t.Failed, c.Invalid+t.Invalid
	c.Rate = share(c.Passed, c.judged())
}

func (c count) judged() int { return c.Passed + c.Failed }

// Score shows the passes out of the trials that could be judged.
func (c count) Score() string {
	s := "none judged"
	if c.Rate != nil {
		s = fmt.Sprintf("%d/%d (%s)", c.Passed, c.judged(), display.Percent(*c.Rate))
	}
	if c.Invalid > 0 {
		s += fmt.Sprintf(", %d INVALID", c.Invalid)
	}
	return s
}

func share(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}

// orDash makes a formatter of a figure that may be missing.
func orDash(format func(float64) string) func(*float64) string {
	return func(v *float64) string {
		if v == nil {
			return "-"
		}
		return format(*v)
	}
}

var (
	percent = orDash(display.Percent)
	signed  = orDash(digest.Signed)
	points  = orDash(func(share float64) string { return fmt.Sprintf("%+.0f points", 100*share) })
	pValue  = orDash(func(p float64) string { return fmt.Sprintf("%.2g", p) })
	tokens  = orDash(func(mean float64) string { return fmt.Sprintf("%.0f", mean) })
	latency = orDash(func(millis float64) string {
		return display.Duration(time.Duration(millis * float64(time.Millisecond)))
	})
)

// A result is one scenario under one label.
type result struct {
	Name    string             `json:"name"`
	Test    string             `json:"test,omitempty"`
	Verdict windtunnel.Verdict `json:"verdict"`
	// Running says that the batch is INVALID only because it has not ended yet.
	Running bool `json:"running,omitempty"`
	count
	Planned int    `json:"planned"`
	Problem string `json:"problem,omitempty"`
	course
	// Interval is Wilson's, at 95%. Replayed trials are no samples, and have none.
	Interval *[2]float64                   `json:"interval"`
	Layers   map[windtunnel.Layer]*float64 `json:"layer_pass_rates"`
	// Tokens and Latency are means over the judged trials that report them.
	Tokens    *float64          `json:"mean_tokens"`
	Latency   *float64          `json:"mean_latency_ms"`
	USD       *float64          `json:"mean_cost_usd"` // of a judged trial, and nil unless it is known of each
	Risk      float64           `json:"failure_risk"`
	Model     string            `json:"model,omitempty"`
	Source    windtunnel.Source `json:"model_source"`
	Perturbed bool              `json:"perturbed"`
	Tags      []string          `json:"tags"`
	Pack      string            `json:"pack,omitempty"`
	Owner     string            `json:"owner,omitempty"`
	Started   time.Time         `json:"started_at"`

	batch  store.Batch
	cost   digest.Cost // of the judged trials
	row    *row
	forked []*forkedTrial
	fell   bool // the gate found it below its base
}

func newResult(b store.Batch) *result {
	s := b.Scenario
	r := &result{
		Name: s.Name, Test: b.Test, Verdict: b.Verdict, Running: b.Running && b.Stopped, Planned: b.Planned, Problem: b.Incomplete(), Layers: map[windtunnel.Layer]*float64{},
		Model: b.Model, Source: b.Source, Perturbed: b.Perturbed, Tags: append([]string{}, s.Tags...), Pack: s.Pack, Owner: s.Owner,
		Started: b.Started, batch: b, cost: digest.JudgedCost(b),
	}
	r.add(b.Tally)
	r.course, r.USD = r.readCourse(), r.cost.Mean()
	if r.Verdict != windtunnel.Invalid {
		r.Risk = b.Risk(s.Cost)
	}
	if r.sampled() {
		low, high := stats.Wilson(r.Passed, r.judged())
		r.Interval = &[2]float64{low, high}
	}
	for _, l := range windtunnel.Layers() {
		r.Layers[l] = digest.Mean(b.Trials, func(t store.Summary) (float64, bool) {
			passed, judged := t.Layer(l)
			if judged = judged && (t.Verdict != windtunnel.Invalid || l == windtunnel.Integrity); passed {
				return 1, judged
			}
			return 0, judged
		})
	}
	r.Tokens, r.Latency = digest.Tokens(b), digest.Millis(b)
	return r
}

// sampled reports whether the trials are samples to draw conclusions from.
func (r *result) sampled() bool { return r.judged() > 0 && r.Source != windtunnel.Replayed }

// Title is the scenario's name, with its test where the name alone is ambiguous.
func (r *result) Title() string { return r.row.Title }

// Label is the variant's name.
func (r *result) Label() string { return r.batch.Label }

// State is the verdict, or says that the batch is still running.
func (r *result) State() string {
	if r.Running {
		return running
	}
	return string(r.Verdict)
}

// Cause says why the result is no pass.
func (r *result) Cause() string { return digest.Finding(r.batch) }

// Range shows the interval.
func (r *result) Range() string {
	if r.Interval == nil {
		return "-"
	}
	return fmt.Sprintf("%.0f-%.0f%%", 100*r.Interval[0], 100*r.Interval[1])
}

// Note says what a reader must know to trust the figures, if anything.
func (r *result) Note() string {
	if r.Running {
		return fmt.Sprintf("still running: %d of %s done", r.Trials, display.Plural(r.Planned, "trial"))
	}
	if r.Source != windtunnel.Live {
		return cmp.Or(r.Problem, string(r.Source)+" model")
	}
	return r.Problem
}

// notes puts the note and the remarks on one line.
func (r *result) notes() string {
	return strings.Join(slices.DeleteFunc(append([]string{r.Note()}, r.Remarks()...), func(s string) bool { return s == "" }), "; ")
}
