package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/internal/page"
)

func (s *summary) page(markdown bool) *page.Page {
	p := &page.Page{Markdown: markdown}
	p.Heading(1, "Wind Tunnel report")
	for _, a := range s.Answers {
		p.LinkedItem(a.line())
	}
	p.Line("%s", s.Headline())
	for _, a := range s.Answers {
		a.explain(p)
	}
	if len(s.Failures) > 0 {
		p.Heading(2, "Not passed, by risk")
		rows := [][]string{{"Scenario", "Label", "Verdict", "Passed", "Risk", "First finding"}}
		for _, f := range s.Failures {
			rows = append(rows, []string{display.Name(f.result.Title()), display.Name(f.Label), f.result.State(), f.result.Score(), fmt.Sprintf("%.3g", f.Risk), f.result.Cause()})
		}
		p.Table(rows)
	}
	if len(s.Forked) > 0 {
		p.Heading(2, "Shown by forks")
	}
	for _, f := range s.Forked {
		digest.ListWhy(p, f.Why, display.Name(f.Title()), f.Label, f.Path)
	}
	for _, l := range s.Labels {
		l.describe(p, s.Priced)
	}
	p.Unreadable(s.Unreadable)
	return p
}

// line gives an answer in one line, in which each scenario leads to a trace.
func (a *answer) line() []page.Span {
	subject := display.Name(a.Label)
	if a.Against != "" {
		subject += " against " + display.Name(a.Against)
	}
	spans := []page.Span{{Text: strings.TrimSpace(fmt.Sprintf("%s: %s. %s", subject, a.Verdict, a.Figures))}}
	for _, list := range a.Lists {
		before := " " + list.Title + ": "
		for _, e := range list.Examples {
			spans = append(spans, page.Span{Text: before}, page.Span{Text: display.Name(e.Title()), Path: e.Trial.Path})
			if before = ", "; e.Count != "" {
				spans = append(spans, page.Span{Text: " (" + e.Count + ")"})
			}
		}
		if list.More > 0 {
			spans = append(spans, page.Span{Text: fmt.Sprintf(" and %d more", list.More)})
		}
		spans = append(spans, page.Span{Text: "."})
	}
	return spans
}

// explain gives what is behind an answer's line.
func (a *answer) explain(p *page.Page) {
	if len(a.Remarks)+len(a.Lists) == 0 {
		return
	}
	p.Heading(2, "Evidence for %s", display.Name(a.Label))
	for _, remark := range a.Remarks {
		p.Item(0, "%s", remark)
	}
	for _, list := range a.Lists {
		for _, e := range list.Examples {
			if p.Item(0, "%s: %s", display.Name(e.Title()), e.Cause()); e.Trial.Path != "" {
				p.Item(1, "trace: %s", display.Name(e.Trial.Path))
			}
		}
	}
}

func (l *label) describe(p *page.Page, priced bool) {
	p.Heading(2, "%s", display.Name(l.Name))
	p.Item(0, "Trials passed: %s", l.Score())
	if l.PassHatOver > 0 {
		p.Item(0, "pass^k over %s: %s", display.Plural(l.PassHatOver, "scenario"), l.Curve())
	}
	if l.Robustness != nil {
		p.Item(0, "Robustness (passed under perturbations): %s", percent(l.Robustness))
	}
	rows := [][]string{{"Scenario", "Verdict", "Passed", "95% interval", "Outcome", "Trajectory", "Constraint", "Integrity", "Tokens", "Latency"}}
	if priced {
		p.Item(0, "Total cost: %s", l.Spent())
		rows[0] = append(rows[0], "Cost per trial")
	}
	noted := slices.ContainsFunc(l.Scenarios, func(r *result) bool { return r.notes() != "" })
	if noted {
		rows[0] = append(rows[0], "Note")
	}
	for _, r := range l.Scenarios {
		row := []string{display.Name(r.Title()), r.State(), r.Score(), r.Range()}
		for _, layer := range windtunnel.Layers() {
			row = append(row, percent(r.Layers[layer]))
		}
		if row = append(row, tokens(r.Tokens), latency(r.Latency)); priced {
			row = append(row, r.cost.MeanText())
		}
		rows = append(rows, append(row, r.notes())[:len(rows[0])])
	}
	if p.Table(rows); len(l.Dimensions) > 0 {
		rows := [][]string{{"Dimension", "Passed"}}
		for _, d := range l.Dimensions {
			rows = append(rows, []string{d.Name, d.Score()})
		}
		p.Table(rows)
	}
}

// Curve shows pass^k for the first few k, and the last.
func (l *label) Curve() string {
	var points []string
	for i, v := range l.PassHat {
		if k := i + 1; k <= 5 || k == 10 || k == len(l.PassHat) {
			points = append(points, fmt.Sprintf("k=%d %.3f", k, v))
		}
	}
	return strings.Join(points, ", ")
}
