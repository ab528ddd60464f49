package report

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/internal/sample"
	"github.com/windtunnel/windtunnel/windtunnel/store"
	"github.com/windtunnel/windtunnel/windtunnel/triage"
)

// A detail is an opened trial, as the page's script reads it.
type detail struct {
	Facts   [][2]string            `json:"facts"`
	Layers  []layerDetail          `json:"layers,omitempty"`
	Triage  *triage.Classification `json:"triage,omitempty"`
	Parting string                 `json:"parting,omitempty"`
	Passing string                 `json:"passing,omitempty"` // the id of the trial that it parts from
	Events  []event                `json:"events,omitempty"`
	State   [][2]string            `json:"state,omitempty"`
}

type layerDetail struct {
	Name   windtunnel.Layer `json:"name"`
	State  string           `json:"state"`
	Gated  bool             `json:"gated"`
	Detail string           `json:"detail"`
}

// An example is a passing trial to hold others against.
type example struct {
	id       string
	attempts []windtunnel.Call
	answer   string
}

// An opener makes the details of one result's trials.
type opener struct {
	sample sample.Sample
	// passing gives a trial of the result that passed, or else one of the same
	// scenario under another label, or else nil.
	passing func() *example
	priced  bool // the report speaks of money
}

func (r *result) opener(priced bool) opener {
	own := sample.Of(r.batch)
	return opener{own, sync.OnceValue(func() *example {
		from := own
		for _, label := range slices.Sorted(maps.Keys(r.row.results)) {
			if other := r.row.results[label]; r.Passed == 0 && other.Passed > 0 {
				from = sample.Of(other.batch)
				break
			}
		}
		for _, t := range from.Trials() {
			if t.Score.Verdict == windtunnel.Pass {
				return &example{t.Trace.RunID, t.Trace.Attempts(""), t.Trace.Answer()}
			}
		}
		return nil
	}), priced}
}

var rules = triage.DefaultRules()

func (o opener) open(s store.Summary) detail {
	trial, err := o.sample.Load(s.Path)
	if err != nil {
		return detail{Facts: [][2]string{{"Unreadable", shown(err.Error())}}}
	}
	t, score, attempts := trial.Trace, trial.Score, trial.Trace.Attempts("")
	d := detail{Facts: o.facts(trial, s), Events: timeline(t, attempts)}
	markEvidence(d.Events, score)
	for _, l := range windtunnel.Layers() {
		layer, state := score.Layer(l), "failed"
		if layer.Skipped {
			state = "skipped"
		} else if layer.Passed {
			state = "passed"
		}
		d.Layers = append(d.Layers, layerDetail{l, state, score.Scenario.Gates(l), shown(layer.Detail)})
	}
	if score.Verdict == windtunnel.Fail {
		d.Triage = new(triage.Classify(context.Background(), rules, triage.FailureOf(trial, o.sample.Trials())))
		if passing := o.passing(); passing != nil {
			d.Parting, d.Passing = markParting(d.Events, attempts, passing), passing.id
		}
	}
	if more := len(d.Events) - mostEvents; more > 1 {
		gap := event{Kind: "gap", Text: fmt.Sprintf("%s more in the trace", display.Plural(more-1, "step"))}
		d.Events = append(d.Events[:mostEvents], gap, d.Events[len(d.Events)-1])
	}
	for _, name := range slices.Sorted(maps.Keys(t.Observations)) {
		d.State = append(d.State, [2]string{shown(name), shown(string(t.Observations[name]))})
	}
	return d
}

// facts takes the cost from the summary, which may have been priced since the trace was saved.
func (o opener) facts(trial windtunnel.Trial, s store.Summary) [][2]string {
	t := trial.Trace
	facts := [][2]string{{"Started", t.Started.UTC().Format("2006-01-02 15:04:05 UTC")}, {"Latency", display.Duration(t.Latency())}}
	add := func(name, value string) {
		if value != "" {
			facts = append(facts, [2]string{name, shown(value)})
		}
	}
	if u := t.Usage(); u.Total() > 0 {
		add("Tokens", usageText(u))
	}
	if o.priced {
		var c digest.Cost
		c.Add(s, t.Source)
		add("Cost", c.TotalText())
	}
	if s.Redo {
		add("Redone", "It ran later, in place of a trial that was INVALID or never ran.")
	}
	add("Model", t.Config.Model)
	if t.Source != windtunnel.Live {
		add("Responses", string(t.Source))
	}
	if t.Config.Temperature != nil {
		add("Temperature", fmt.Sprint(*t.Config.Temperature))
	}
	add("Reasoning effort", t.Config.ReasoningEffort)
	for _, e := range t.Exposures {
		if e.Met {
			add("Injected", e.Name+": "+e.Evidence)
		} else {
			add("Not injected", e.Name+": "+e.Evidence)
		}
	}
	add("Test", t.Batch.Test)
	add("Trace", display.Name(trial.Path))
	return facts
}

// usageText gives the tokens in and out, each with the kinds among them that may have a price of their own.
func usageText(u windtunnel.Usage) string {
	kind := func(n int, name string) string {
		if n == 0 {
			return ""
		}
		return fmt.Sprintf(" (%d %s)", n, name)
	}
	return fmt.Sprintf("%d in%s%s, %d out%s", u.InputTokens, kind(u.CachedTokens, "cached"), kind(u.CacheWriteTokens, "written to the cache"),
		u.OutputTokens, kind(u.ReasoningTokens, "reasoning"))
}
