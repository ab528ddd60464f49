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
	Facts    [][2]string            `json:"facts"`
	Cause    string                 `json:"cause,omitempty"`
	Warnings []string               `json:"warnings,omitempty"`
	Layers   []layerDetail          `json:"layers,omitempty"`
	Triage   *triage.Classification `json:"triage,omitempty"`
	Parting  string                 `json:"parting,omitempty"`
	Passing  string                 `json:"passing,omitempty"` // the id of the trial that it parts from
	Events   []event                `json:"events,omitempty"`
	State    [][2]string            `json:"state,omitempty"`

	fingerprint string
	// drawn is what the user said, if the scenario is generated.
	drawn []string
}

type layerDetail struct {
	Name   windtunnel.Layer `json:"name"`
	State  string           `json:"state"`
	Gated  bool             `json:"gated"`
	Detail string           `json:"detail"`
}

// An opener makes the details of one result's trials.
type opener struct {
	sample  sample.Sample
	passing func(failed *windtunnel.Trace) *pass
	forked  []*forkedTrial
	priced  bool // the report speaks of money
}

func (r *result) opener(s *summary) opener {
	own := sample.Of(r.batch)
	fixed := sync.OnceValue(func() *pass { return r.findPass(own, s.Base) })
	passing := func(failed *windtunnel.Trace) *pass {
		if digest.Generated(failed) {
			return r.findPassOfDraw(failed, s.Base)
		}
		return fixed()
	}
	return opener{own, passing, r.forked, s.Priced}
}

var rules = triage.DefaultRules()

func (o opener) open(s store.Summary) detail {
	trial, err := o.sample.Load(s.Path)
	if err != nil {
		return detail{Facts: [][2]string{}, Cause: "unreadable: " + shown(err.Error()), fingerprint: s.Path}
	}
	t, score, attempts := trial.Trace, trial.Score, trial.Trace.Attempts("")
	d := detail{Facts: o.facts(trial, s), Events: timeline(t, attempts)}
	markEvidence(d.Events, score)
	if digest.Generated(t) {
		d.drawn = t.UserTurns()
	}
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
		failure := triage.FailureOf(trial, o.sample.Trials())
		if i := slices.IndexFunc(o.forked, func(f *forkedTrial) bool { return f.Path == s.Path }); i >= 0 {
			failure.Why = o.forked[i].Why
			markDecisive(d.Events, failure.Why.Step)
		}
		d.Triage = new(triage.Classify(context.Background(), rules, failure))
		if passing := o.passing(t); passing != nil {
			acquit(d.Events, score, attempts, passing)
			d.Parting, d.Passing = markParting(d.Events, trial, attempts, passing), passing.id
		}
	}
	if d.Events = abridge(d.Events); score.Verdict != windtunnel.Pass {
		d.Cause, d.fingerprint = causeOf(score), trial.Fingerprint()
	}
	for _, warning := range (windtunnel.Batch{Trials: []windtunnel.Trial{trial}}).Warnings() {
		d.Warnings = append(d.Warnings, display.Line(warning, 1000))
	}
	for _, name := range slices.Sorted(maps.Keys(t.Observations)) {
		d.State = append(d.State, [2]string{shown(name), shown(string(t.Observations[name]))})
	}
	return d
}

// causeOf says in a line why a trial is no pass.
func causeOf(score windtunnel.Score) string {
	layer, line := digest.FirstFault(score)
	return string(layer) + ": " + display.Line(line, 300)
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
	if digest.Generated(t) {
		add("Draw", fmt.Sprintf("%d of seed %d. Other draws have other facts.", t.Draw, *t.Seed))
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
