package triage

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/internal/page"
)

// Write writes the report as "text", "markdown" or "json". The first two begin with
// what forks have shown, and then group the failures by cause, the commonest first.
func (r *Report) Write(w io.Writer, format string) error {
	switch format {
	case "json":
		counts := map[Category]int{}
		for _, f := range r.Failures {
			counts[f.Category]++
		}
		return page.JSON(w, struct {
			Version    int              `json:"windtunnel_triage"`
			Trials     int              `json:"trials"`
			Counts     map[Category]int `json:"categories"`
			Failures   []Finding        `json:"failures"`
			Invalid    []Problem        `json:"invalid"`
			Unreadable []string         `json:"unreadable"`
		}{1, r.trials, counts, append([]Finding{}, r.Failures...), append([]Problem{}, r.Invalid...), page.Errors(r.Unreadable)})
	case "text", "markdown":
		return r.page(format == "markdown").Write(w)
	}
	return fmt.Errorf("triage has no format %q; choose text, markdown or json", format)
}

// mostPaths is how many traces of one scenario and cause are named. JSON has all.
const mostPaths = 5

func (r *Report) page(markdown bool) *page.Page {
	p, where := &page.Page{Markdown: markdown}, r.namer()
	p.Heading(1, "Triage: %d of %s failed", len(r.Failures), display.Plural(r.trials, "trial"))
	forked := withWhy(r.Failures, true)
	if len(forked) > 0 {
		p.Heading(2, "Shown by forks: %s", display.Plural(len(forked), "failure"))
	}
	for _, f := range forked {
		digest.ListWhy(p, f.Why, fmt.Sprintf("%s, filed below under %s", where(f.Run), f.Category), f.Label, f.Path)
	}
	causes := groups(r.Failures, func(f Finding) string { return string(f.Category) })
	slices.SortStableFunc(causes, func(a, b []Finding) int { return len(b) - len(a) })
	for _, cause := range causes {
		p.Heading(2, "%s: %s", cause[0].Category, display.Plural(len(cause), "failure"))
		if cause[0].Category == Unknown {
			p.Line("No known cause fits, or the classifier failed.")
		} else {
			p.Line("The agent %s.", categories[cause[0].Category].meaning)
		}
		for _, same := range groups(cause, func(f Finding) string { return where(f.Run) }) {
			surest := slices.MaxFunc(same, func(a, b Finding) int { return cmp.Compare(a.Confidence, b.Confidence) })
			p.Item(0, "%s: %s, confidence %.2f", where(surest.Run), display.Plural(len(same), "failure"), surest.Confidence)
			for _, line := range surest.Evidence {
				p.Item(1, "%s", line)
			}
			if surest.Fix != nil {
				p.Item(1, "fix (%s): %s", surest.Fix.Vector, surest.Fix.Rationale)
			}
			listPaths(p, append(withWhy(same, true), withWhy(same, false)...), func(f Finding) string {
				if f.Why != nil {
					return f.Path + " (its forks are above)"
				}
				return f.Path
			})
		}
	}
	if len(r.Invalid) > 0 {
		p.Heading(2, "INVALID: %s of the harness, not of the agent", display.Plural(len(r.Invalid), "problem"))
	}
	headline := func(problem Problem) string {
		cause, _, _ := strings.Cut(problem.Cause, "\n")
		return where(problem.Run) + ": " + cause
	}
	for _, same := range groups(r.Invalid, headline) {
		if p.Item(0, "%s", headline(same[0])); same[0].Path != "" {
			listPaths(p, same, func(problem Problem) string { return problem.Path })
		}
	}
	p.Unreadable(page.Errors(r.Unreadable))
	return p
}

// withWhy returns the failures that were forked, or those that were not.
func withWhy(failures []Finding, forked bool) []Finding {
	return slices.DeleteFunc(slices.Clone(failures), func(f Finding) bool { return (f.Why != nil) != forked })
}

// namer names a run's scenario and label, and its test if the report has several.
func (r *Report) namer() func(Run) string {
	tests := map[[2]string][]string{} // by scenario and label
	note := func(run Run) {
		if key := [2]string{run.Scenario, run.Label}; !slices.Contains(tests[key], run.Test) {
			tests[key] = append(tests[key], run.Test)
		}
	}
	for _, f := range r.Failures {
		note(f.Run)
	}
	for _, problem := range r.Invalid {
		note(problem.Run)
	}
	return func(run Run) string {
		if len(tests[[2]string{run.Scenario, run.Label}]) > 1 {
			return fmt.Sprintf("%s in %s (%s)", run.Scenario, run.Test, run.Label)
		}
		return fmt.Sprintf("%s (%s)", run.Scenario, run.Label)
	}
}

func listPaths[T any](p *page.Page, items []T, path func(T) string) {
	for _, item := range items[:min(len(items), mostPaths)] {
		p.Item(1, "trace: %s", path(item))
	}
	if more := len(items) - mostPaths; more > 0 {
		p.Item(1, "and %d more, which the JSON format lists", more)
	}
}

// groups splits items by a key, in the order in which each key first appears.
func groups[T any](items []T, key func(T) string) [][]T {
	var all [][]T
	index := map[string]int{}
	for _, item := range items {
		k := key(item)
		if _, ok := index[k]; !ok {
			index[k], all = len(all), append(all, nil)
		}
		all[index[k]] = append(all[index[k]], item)
	}
	return all
}
