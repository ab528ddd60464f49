package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/internal/gate"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// running is shown in place of the verdict of a batch, or of a label, that is not finished.
const running = "RUNNING"

// mostNamed is how many scenarios, or reasons, an answer gives of each kind.
const mostNamed = 3

// An answer tells whether one label can be shipped.
type answer struct {
	Label string `json:"label"`
	// Verdict is the gate's if there is a base, and otherwise the worst of the label's scenarios.
	Verdict string `json:"verdict"`
	Against string `json:"against,omitempty"`
	// Figures are the gate's, or else the count of the scenarios by verdict.
	Figures string          `json:"-"`
	Remarks []string        `json:"-"`
	Lists   []shortlist     `json:"-"`
	Gate    json.RawMessage `json:"gate,omitempty"`
}

// A shortlist is the first few scenarios of some kind.
type shortlist struct {
	Title    string
	Examples []example
	More     int
}

// An example is a scenario that an answer names, with a trial that shows what went wrong.
type example struct {
	*result
	Count string
	Trial store.Summary // the zero value if no one trial is the cause
}

// answer gives the summary an answer for each label but the base.
func (s *summary) answer(runs store.Runs, o Options) (err error) {
	s.Answers = []*answer{}
	base, against := (*gate.Baseline)(o.Baseline), "the baseline"
	if o.Base != "" {
		if base, err = gate.FromLabel(runs, o.Base); err != nil {
			return err
		}
		s.Base, against = o.Base, o.Base
	}
	for _, l := range s.Labels {
		a := &answer{Label: l.Name, Verdict: l.verdict(), Figures: l.census()}
		switch {
		case o.Base != "" && l.Name == o.Base && len(s.Labels) > 1:
			continue
		case o.Base != "" && l.Name == o.Base:
			a.Remarks = []string{"There is no other label to set against this one."}
		case base != nil:
			decision, err := base.Gate(runs, gate.Options{Label: l.Name, Risk: o.Risk, MinPassRate: o.MinPassRate})
			if err != nil {
				return err
			}
			if err := a.adopt(decision, l, against); err != nil {
				return err
			}
		default:
			a.Remarks = l.sourceNotes()
		}
		if slices.ContainsFunc(l.Scenarios, func(r *result) bool { return batchesIn(r.batch) > 1 }) {
			a.Figures += " Several batches are pooled, so the latest may be worse."
		}
		a.listFaults(l, s.label(s.Base))
		s.Answers = append(s.Answers, a)
	}
	return nil
}

// adopt makes the gate's decision the answer. A label that is still running has none
// yet, since the gate would call it worse for each scenario that it has not come to.
func (a *answer) adopt(d *gate.Decision, l *label, against string) error {
	outline, census := d.Outline(), a.Figures
	a.Against, a.Figures = against, outline.Figures
	if l.isRunning() {
		a.Verdict = running
	} else {
		unexplained := len(outline.Fallen) == 0 || len(l.invalid("")) > 0 // by the figures alone
		if unexplained && len(outline.Reasons) > 0 {
			a.Figures, outline.Reasons = strings.TrimSpace(outline.Reasons[0]+" "+a.Figures), outline.Reasons[1:]
		}
		a.Verdict, a.Remarks = string(d.Verdict), outline.Reasons[:min(len(outline.Reasons), mostNamed)]
		if more := len(outline.Reasons) - mostNamed; more > 0 {
			a.Remarks = append(a.Remarks, fmt.Sprintf("The gate has %s.", display.Plural(more, "more reason")))
		}
	}
	a.Remarks = slices.Concat(a.Remarks, outline.Notes, []string{census})
	var fallen []example
	for _, fall := range outline.Fallen {
		i := slices.IndexFunc(l.Scenarios, func(r *result) bool { return r.Name == fall.Scenario && r.Test == fall.Test })
		l.Scenarios[i].fell = true
		fallen = append(fallen, l.Scenarios[i].example(fall.Before+" to "+fall.After))
	}
	a.list("Fell most", fallen)
	var whole bytes.Buffer
	err := d.Write(&whole, "json")
	a.Gate = whole.Bytes()
	return err
}

// listFaults names the label's failing scenarios that are not among the fallen, and
// the INVALID ones, with those of the base, which may be nil.
func (a *answer) listFaults(l, base *label) {
	var failing []example
	for _, r := range l.Scenarios {
		if r.Risk > 0 && !r.fell {
			failing = append(failing, r.example(fmt.Sprintf("%d/%d", r.Passed, r.judged())))
		}
	}
	slices.SortStableFunc(failing, func(a, b example) int { return cmp.Compare(b.Risk, a.Risk) })
	invalid := l.invalid("")
	if base != nil && base != l {
		invalid = append(invalid, base.invalid("under "+base.Name)...)
	}
	title := "Riskiest failures"
	if len(a.Lists) > 0 {
		title = "Also failing"
	}
	a.list(title, failing)
	if a.list("INVALID", invalid); len(invalid) > 0 {
		a.Remarks = append(a.Remarks, "An INVALID scenario was not judged. After an outage, set WT_REDO to its label to run only the trials that it lacks.")
	}
}

func (l *label) invalid(note string) (examples []example) {
	for _, r := range l.Scenarios {
		if r.State() == string(windtunnel.Invalid) {
			examples = append(examples, r.example(note))
		}
	}
	return examples
}

func (a *answer) list(title string, examples []example) {
	if n := min(len(examples), mostNamed); n > 0 {
		a.Lists = append(a.Lists, shortlist{title, examples[:n], len(examples) - n})
	}
}

func (r *result) example(count string) example {
	return example{r, count, digest.Culprit(r.batch)}
}

// verdict returns the worst verdict of the label's scenarios. A failure is final,
// whatever else is still running or could not be judged.
func (l *label) verdict() string {
	for _, state := range states {
		if slices.ContainsFunc(l.Scenarios, func(r *result) bool { return r.State() == state }) {
			return state
		}
	}
	return ""
}

// states are what [result.State] gives, the worst first.
var states = []string{string(windtunnel.Fail), running, string(windtunnel.Invalid), string(windtunnel.PassWithVariance), string(windtunnel.Pass)}

func (l *label) isRunning() bool {
	return l.pausing || slices.ContainsFunc(l.Scenarios, func(r *result) bool { return r.Running })
}

// sourceNotes says so if the label's verdict does not rest on a live model alone.
func (l *label) sourceNotes() (notes []string) {
	for _, r := range l.Scenarios {
		switch r.Source {
		case windtunnel.Scripted:
			notes = append(notes, "The model is scripted, so this measures no real model.")
		case windtunnel.Replayed:
			notes = append(notes, "The model is replayed from a recording, so these are no new samples.")
		}
	}
	return distinct(notes)
}

// census counts the label's scenarios by verdict.
func (l *label) census() string {
	counts := map[string]int{}
	for _, r := range l.Scenarios {
		counts[r.State()]++
	}
	var parts []string
	for _, state := range states {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	return fmt.Sprintf("Of %s: %s.", display.Plural(len(l.Scenarios), "scenario"), strings.Join(parts, ", "))
}
