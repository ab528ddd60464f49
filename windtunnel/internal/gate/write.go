package gate

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/internal/page"
)

// maxFallen is how many of the scenarios that fell a page shows. The JSON has all.
const maxFallen = 5

// Write writes the decision as "text", "markdown" or "json".
func (d *Decision) Write(w io.Writer, format string) error {
	switch format {
	case "json":
		return page.JSON(w, struct {
			Version     int       `json:"windtunnel_gate"`
			Verdict     Verdict   `json:"verdict"`
			Label       string    `json:"label"`
			Risk        float64   `json:"risk"`
			MinPassRate float64   `json:"min_pass_rate"`
			Reasons     []string  `json:"reasons"`
			Suite       *overall  `json:"suite"`
			Total       count     `json:"total"`
			USD         *float64  `json:"cost_usd"`
			Scenarios   []*change `json:"scenarios"`
			Notes       []string  `json:"notes"`
			Unreadable  []string  `json:"unreadable"`
		}{
			1, d.Verdict, d.label, d.options.Risk, d.options.MinPassRate, append([]string{}, d.reasons...),
			d.suite, d.total, d.spent.Total(), d.changes, append([]string{}, d.notes...), d.unreadable,
		})
	case "text", "markdown":
		p := &page.Page{Markdown: format == "markdown"}
		d.describe(p)
		return p.Write(w)
	}
	return fmt.Errorf("the gate has no format %q; choose text, markdown or json", format)
}

func (d *Decision) describe(p *page.Page) {
	p.Heading(1, "%s against the baseline: %s", d.label, d.Verdict)
	list(p, d.reasons)
	if s := d.suite; s != nil {
		p.Line("The pass rate of %s went from %s to %s: %s.", display.Plural(s.Scenarios, "scenario"), percent(s.Before), percent(s.After), d.difference())
		p.Line("%s", s.reach())
	}
	if effort := d.effort(); effort != "" {
		p.Line("%s", effort)
	}
	for _, note := range d.notes {
		p.Line("%s", note)
	}
	d.describeFallen(p)
	var added []string
	for _, c := range d.changes {
		if c.Status == statusNew {
			added = append(added, c.title+": "+c.After.String())
		}
	}
	if len(added) > 0 {
		p.Heading(2, "New, and not compared")
		list(p, added)
	}
	p.Unreadable(d.unreadable)
}

// difference gives the change in the pass rate of the compared scenarios, with its interval.
func (d *Decision) difference() string {
	s := d.suite
	return fmt.Sprintf("%s points (%.4g%% interval %s to %s)", points(s.Change), 100*(1-d.options.Risk), points(s.Interval[0]), points(s.Interval[1]))
}

func list(p *page.Page, items []string) {
	for _, item := range shortened(items) {
		p.Item(0, "%s", item)
	}
}

// reach says how large a fall the trials could have missed.
func (s *overall) reach() string {
	text := "These trials could have missed a fall of any size."
	if s.Detectable != nil {
		text = fmt.Sprintf("These trials could have missed a fall of under %.0f points; a larger one is found at least four times in five.", math.Ceil(100**s.Detectable))
	}
	if s.Unguarded > 0 && s.Scenarios > 1 {
		text += fmt.Sprintf(" In %d of the %d scenarios, the loss of all passes would not be enough by itself.", s.Unguarded, s.Scenarios)
	}
	return text
}

func (d *Decision) effort() string {
	var sentences []string
	if d.suite != nil && d.suite.Effort.String() != "" {
		sentences = append(sentences, "A trial takes "+d.suite.Effort.String()+".")
	}
	if d.spent.Priced() {
		sentences = append(sentences, "Total cost: "+d.spent.TotalText()+".")
	}
	return strings.Join(sentences, " ")
}

func (d *Decision) describeFallen(p *page.Page) {
	fallen := slices.DeleteFunc(slices.Clone(d.changes), func(c *change) bool { return c.Risk <= 0 })
	if len(fallen) == 0 {
		return
	}
	p.Heading(2, "Fell most, by risk")
	for _, c := range fallen[:min(maxFallen, len(fallen))] {
		p.Item(0, "%s: %s to %s, risk +%.2g", c.title, c.Before.count, c.After.count, c.Risk)
		p.Item(1, "%s", digest.Finding(c.batch))
		p.Item(1, "trace: %s", display.Name(c.Trace))
	}
	if more := len(fallen) - maxFallen; more > 0 {
		p.Item(0, "and %d more", more)
	}
}

// percent has a decimal, since the steps of a slow slide are small.
func percent(share float64) string {
	return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*share), ".0") + "%"
}

// points shows a difference of two shares, with its sign unless it rounds to zero.
func points(difference float64) string {
	if math.Abs(difference) < 0.0005 {
		return "0"
	}
	return fmt.Sprintf("%+.1f", 100*difference)
}
