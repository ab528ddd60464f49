package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/internal/page"
)

// Write writes the comparison as "text", "markdown" or "json".
func (c *Comparison) Write(w io.Writer, format string) error {
	switch format {
	case "json":
		return page.JSON(w, struct {
			Version    int         `json:"windtunnel_compare"`
			Base       string      `json:"base"`
			Regressed  bool        `json:"regressed"`
			Candidates []candidate `json:"candidates"`
			Unreadable []string    `json:"unreadable"`
		}{1, c.base, c.Regressed(), c.candidates, c.unreadable})
	case "text", "markdown":
		p := &page.Page{Markdown: format == "markdown"}
		for _, candidate := range c.candidates {
			candidate.describe(p, c.base)
		}
		p.Line("p is from Fisher's exact test, Holm-corrected over the scenarios; below %v is significant.", alpha)
		p.Unreadable(c.unreadable)
		return p.Write(w)
	}
	return fmt.Errorf("a comparison has no format %q; choose text, markdown or json", format)
}

func (c candidate) describe(p *page.Page, base string) {
	rows, regressed := [][]string{{"Scenario", base, c.Label, "Change", "p", "Tokens", "Latency"}}, 0
	priced := c.sides[0].cost.Priced() || c.sides[1].cost.Priced()
	if priced {
		rows[0] = append(rows[0], "Cost per trial")
	}
	rows[0] = append(rows[0], "Finding")
	for _, ch := range c.Changes {
		if len(ch.Regressions) > 0 {
			regressed++
		}
		row := []string{ch.title, side(ch.Base), side(ch.Candidate), points(ch.Difference), pValue(ch.Corrected), signed(ch.TokensChange), signed(ch.LatencyChange)}
		if priced {
			row = append(row, ch.costs())
		}
		rows = append(rows, append(row, ch.finding()))
	}
	outcome := display.Plural(regressed, "regression") + " in " + display.Plural(len(c.Changes), "scenario")
	switch {
	case c.Problem != "":
		outcome = "nothing was compared"
	case c.Compared < len(c.Changes):
		outcome += fmt.Sprintf(", %d not compared", len(c.Changes)-c.Compared)
	}
	p.Heading(1, "%s against %s: %s", c.Label, base, outcome)
	if c.Problem != "" {
		p.Line("The comparison fails, because %s.", c.Problem)
	}
	p.Table(rows)
	for _, l := range c.sides {
		if priced {
			p.Item(0, "Total cost of %s: %s", l.Name, l.Spent())
		}
		for _, r := range l.Scenarios {
			if remarks := r.Remarks(); len(remarks) > 0 {
				p.Item(0, "%s under %s: %s", r.Title(), l.Name, strings.Join(remarks, "; "))
			}
		}
	}
}

// costs shows the mean cost of a trial under both labels, and the change if that is known.
func (c *change) costs() string {
	if c.obstacle() != "" {
		return "-"
	}
	text := c.Base.cost.MeanText() + " -> " + c.Candidate.cost.MeanText()
	if c.CostChange != nil {
		text += " (" + signed(c.CostChange) + ")"
	}
	return text
}

func side(r *result) string {
	if r == nil {
		return "-"
	}
	return string(r.Verdict) + " " + r.Score()
}

func (c *change) finding() string {
	switch {
	case c.Candidate == nil:
		return "REGRESSION: missing in the candidate"
	case c.Candidate.Verdict == windtunnel.Invalid:
		return "REGRESSION: INVALID in the candidate (" + digest.Finding(c.Candidate.batch) + ")"
	case c.Base == nil:
		return "new: the base did not run it"
	case c.Base.Verdict == windtunnel.Invalid:
		return "not compared: the base is INVALID"
	}
	var parts []string
	if slices.Contains(c.Regressions, "verdict_worse") {
		parts = append(parts, "the verdict got worse")
	}
	switch {
	case c.Significant && *c.Difference < 0:
		parts = append(parts, "the rate fell significantly")
	case c.Significant:
		parts = append(parts, "the rate rose significantly")
	case c.TrialsToTell > 0:
		parts = append(parts, fmt.Sprintf("the change in rate could be noise, and about %d trials of each would tell", c.TrialsToTell))
	case c.P == nil:
		parts = append(parts, "replayed trials are no samples, so the rates are not tested")
	}
	if c.Base.Source == windtunnel.Scripted || c.Candidate.Source == windtunnel.Scripted {
		parts = append(parts, "scripted model")
	}
	if len(c.Regressions) > 0 {
		return "REGRESSION: " + strings.Join(parts, "; ")
	}
	return strings.Join(parts, "; ")
}
