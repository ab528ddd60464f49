package report

import (
	"bufio"
	"crypto/sha256"
	_ "embed" // for the page's files
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

var (
	//go:embed page/report.html
	pageSource string
	//go:embed page/report.css
	pageStyle string
	//go:embed page/report.js
	pageScript string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("report").Funcs(template.FuncMap{
		"name":    func(s string) string { return display.Line(display.Name(s), 1000) },
		"text":    func(s string) string { return display.Line(s, 1000) },
		"percent": percent,
	}).Parse(pageSource))
})

// A view is what the page's template is given.
type view struct {
	*summary
	Style        template.CSS
	Script       template.JS
	ScriptHash   string
	Rows         []rowView
	Cells        []cellIndex
	Curves       []line
	LastK        int
	Dimensions   []dimensionView
	Tags, Owners []string
	Opens        []string // the ids of the passing trials that can be opened
	LeftOut      int      // how many cannot
	jobs         []job
}

type rowView struct {
	Title string
	Cells []*cellView // nil where the label did not run it
}

type cellView struct {
	*result
	Index   int // into view.Cells
	History *line
}

// Bar places the interval and the rate, in percent of the bar's width.
func (c cellView) Bar() map[string]string {
	percent := func(v float64) string { return fmt.Sprintf("%.1f%%", 100*v) }
	return map[string]string{"From": percent(c.Interval[0]), "Width": percent(c.Interval[1] - c.Interval[0]), "At": percent(*c.Rate)}
}

// A cellIndex is what the script needs to draw a cell's marks, and to filter it.
type cellIndex struct {
	Title   string             `json:"title"`
	Label   string             `json:"label"`
	Verdict windtunnel.Verdict `json:"verdict"`
	Text    string             `json:"text"`
	Tags    []string           `json:"tags"`
	Owner   string             `json:"owner"`
	Trials  [][4]any           `json:"trials"` // run id, number, verdict, whether it was redone
}

type dimensionView struct {
	Name   string
	Counts []*count
}

func (s *summary) writeHTML(w io.Writer, ledger []store.Row) error {
	script := strings.ReplaceAll(pageScript, "\r\n", "\n") // as a browser hashes it, whatever the checkout did
	hash := sha256.Sum256([]byte(script))
	v := &view{summary: s, Style: template.CSS(pageStyle), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:])}
	v.Curves, v.LastK = s.passHatLines()
	v.layOutGrid(histories(ledger))
	v.layOutDimensions()
	v.chooseTrials()
	buffered := bufio.NewWriterSize(w, 64<<10)
	if err := pageTemplate().Execute(buffered, v); err != nil {
		return err
	}
	return buffered.Flush()
}

func (v *view) layOutGrid(history map[historyKey][]store.Row) {
	tags, owners := map[string]bool{}, map[string]bool{}
	for _, row := range v.rows {
		cells := make([]*cellView, len(v.Labels))
		for i, l := range v.Labels {
			if r := row.results[l.Name]; r != nil {
				cells[i] = &cellView{r, len(v.Cells), historyLine(history[historyKey{r.Name, r.Test, l.Name}])}
				index := r.index()
				v.Cells, owners[index.Owner] = append(v.Cells, index), true
				for _, tag := range index.Tags {
					tags[tag] = true
				}
			}
		}
		v.Rows = append(v.Rows, rowView{row.Title, cells})
	}
	delete(owners, "")
	v.Tags, v.Owners = slices.Sorted(maps.Keys(tags)), slices.Sorted(maps.Keys(owners))
}

func (r *result) index() cellIndex {
	s := r.batch.Scenario
	c := cellIndex{
		Title: shown(display.Name(r.Title())), Label: shown(display.Name(r.Label())), Verdict: r.Verdict, Owner: display.Line(r.Owner, 1000), Tags: []string{}, Trials: [][4]any{},
		Text: shown(strings.Join(slices.Concat([]string{display.Name(r.Title()), display.Name(r.Label()), r.Test, r.Pack, r.Owner}, r.Tags, s.UserTurns, []string{s.Prompt}), " ")),
	}
	for _, tag := range r.Tags {
		c.Tags = append(c.Tags, display.Line(tag, 1000))
	}
	for i, t := range r.batch.Trials {
		c.Trials = append(c.Trials, [4]any{t.RunID, r.number(i), t.Verdict, t.Redo})
	}
	return c
}

func (v *view) layOutDimensions() {
	counts := map[string][]*count{}
	for i, l := range v.Labels {
		for _, d := range l.Dimensions {
			if counts[d.Name] == nil {
				counts[d.Name] = make([]*count, len(v.Labels))
			}
			counts[d.Name][i] = &d.count
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		v.Dimensions = append(v.Dimensions, dimensionView{name, counts[name]})
	}
}

// AnyPerturbed reports whether some label has a robustness to show.
func (v *view) AnyPerturbed() bool {
	return slices.ContainsFunc(v.Labels, func(l *label) bool { return l.Robustness != nil })
}

// Particulars lists the layers that fell short, and the mean tokens and latency
// of a trial. If the report is priced, it adds the mean cost.
func (c cellView) Particulars(priced bool) string {
	var parts []string
	for _, l := range windtunnel.Layers() {
		if rate := c.Layers[l]; rate != nil && *rate < 1 {
			parts = append(parts, string(l)+" "+percent(rate))
		}
	}
	if len(parts) == 0 && c.Trials > 0 {
		parts = append(parts, "all layers 100%")
	}
	if c.Tokens != nil {
		parts = append(parts, tokens(c.Tokens)+" tokens")
	}
	if c.Latency != nil {
		parts = append(parts, latency(c.Latency))
	}
	if priced && c.judged() > 0 {
		parts = append(parts, "cost "+c.cost.MeanText())
	}
	return strings.Join(parts, " · ")
}
