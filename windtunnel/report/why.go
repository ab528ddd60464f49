package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/internal/page"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A forkedTrial is a failed trial with what WT_WHY has saved beside it.
type forkedTrial struct {
	Scenario string     `json:"scenario"`
	Test     string     `json:"test,omitempty"`
	Label    string     `json:"label"`
	Number   int        `json:"trial"`
	Path     string     `json:"trace"`
	Why      *store.Why `json:"why"`

	batch, index int // the batch's place among those that were read, and the trial's in the batch
	result       *result
}

// readWhys looks beside each failed trial. A trial that passes since a re-score has no failure left to explain.
func readWhys(batches []store.Batch) (forked []*forkedTrial, unreadable []error) {
	found, errs := make([][]*forkedTrial, len(batches)), make([][]error, len(batches))
	routine.ForEach(len(batches), func(n int) {
		b := &batches[n]
		for i, t := range b.Trials {
			if t.Verdict != windtunnel.Fail {
				continue
			}
			if why, err := digest.Why(t.Path, t.RunID); err != nil {
				errs[n] = append(errs[n], err)
			} else if why != nil {
				found[n] = append(found[n], &forkedTrial{Scenario: b.Scenario.Name, Test: b.Test, Label: b.Label, Path: t.Path, Why: why, batch: n, index: i})
			}
		}
	})
	return slices.Concat(found...), slices.Concat(errs...)
}

// readWhys gives the summary its forked trials. They change no figure and no verdict.
func (s *summary) readWhys() {
	var results []*result
	var batches []store.Batch
	for _, row := range s.rows {
		for _, l := range s.Labels {
			if r := row.results[l.Name]; r != nil && r.Failed > 0 {
				results, batches = append(results, r), append(batches, r.batch)
			}
		}
	}
	forked, unreadable := readWhys(batches)
	for _, f := range forked {
		r := results[f.batch]
		f.result, f.Number, r.forked = r, r.number(f.index), append(r.forked, f)
	}
	s.Forked, s.Unreadable = append([]*forkedTrial{}, forked...), append(s.Unreadable, page.Errors(unreadable)...)
}

// Title names the trial.
func (f *forkedTrial) Title() string {
	return fmt.Sprintf("%s (%s), trial %d", f.result.Title(), f.Label, f.Number)
}

// Address opens the trial in the page.
func (f *forkedTrial) Address() string { return trialAddress(f.Why.RunID) }

// Short gives the answer without its evidence.
func (f *forkedTrial) Short() string {
	short := strings.ReplaceAll(string(f.Why.Answer), "_", " ")
	if f.Why.Answer == store.DecisiveStep {
		short = fmt.Sprintf("response %d of %d is decisive", f.Why.Step, f.Why.Responses)
	}
	if digest.OtherVariant(f.Why, f.Label) != "" {
		short += ", with forks on " + shownName(f.Why.Label)
	}
	return short
}

// Counts gives the evidence for the answer, in a few words.
func (f *forkedTrial) Counts() string {
	switch w := f.Why; w.Answer {
	case store.DecisiveStep:
		return fmt.Sprintf("before it %s, after it %s", w.After(w.Step-1), w.After(w.Step))
	case store.DoesNotFailAgain:
		return fmt.Sprintf("with every saved response %s", w.After(w.Responses))
	case store.Undecided:
		return w.Reason
	default:
		return fmt.Sprintf("with no saved response %s", w.After(0))
	}
}

// A whyView is a [store.Why] as the page's script reads it.
type whyView struct {
	ID        string            `json:"id"`
	Short     string            `json:"short"`
	Headline  string            `json:"headline"`
	Variant   string            `json:"variant,omitempty"`
	Step      int               `json:"step"`
	Responses int               `json:"responses"`
	Response  string            `json:"response"`
	Instead   []alternativeView `json:"instead"`
	Forks     []tallyView       `json:"forks"`
}

type alternativeView struct {
	Response string `json:"response"`
	Forks    int    `json:"forks"`
}

type tallyView struct {
	Served int      `json:"served"`
	Rate   *float64 `json:"rate"` // nil if no fork was judged
	Counts string   `json:"counts"`
}

func (f *forkedTrial) view() whyView {
	w := f.Why
	headline, _, _ := strings.Cut(w.String(), "\n")
	v := whyView{
		ID: w.RunID, Short: f.Short(), Headline: sentence(headline), Variant: sentence(digest.OtherVariant(w, f.Label)),
		Step: w.Step, Responses: w.Responses, Response: shown(w.Response), Instead: []alternativeView{}, Forks: []tallyView{},
	}
	for _, a := range w.Instead {
		v.Instead = append(v.Instead, alternativeView{shown(a.Response), a.Forks})
	}
	for _, t := range w.Forks {
		v.Forks = append(v.Forks, tallyView{t.Served, share(t.Passed, t.Passed+t.Failed), t.String()})
	}
	return v
}

// sentence makes one of a clause that begins with a word of ours. It leaves "" as it is.
func sentence(clause string) string {
	if clause == "" {
		return ""
	}
	return strings.ToUpper(clause[:1]) + strings.TrimSuffix(clause[1:], ".") + "."
}

// markDecisive marks the text and the calls of a response. Step 0 is none.
func markDecisive(events []event, step int) {
	for i, e := range events {
		events[i].Decisive = step > 0 && e.step == step
	}
}
