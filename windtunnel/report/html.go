package report

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/gate"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

//go:embed page
var pageFiles embed.FS

// pageText joins some of the page's files. Lines end as they do in a browser that hashes
// the script, whatever the checkout did to them.
func pageText(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		data, _ := pageFiles.ReadFile("page/" + name) // it is embedded
		text.WriteString(strings.ReplaceAll(string(data), "\r\n", "\n"))
	}
	return text.String()
}

func shownName(s string) string { return display.Line(display.Name(s), 1000) }

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("report").Funcs(template.FuncMap{
		"name":    shownName,
		"text":    func(s string) string { return display.Line(s, 1000) },
		"percent": percent,
	}).Parse(pageText("report.html")))
})

// A view is what the page's template is given.
type view struct {
	*summary
	Style      template.CSS
	Script     template.JS
	ScriptHash string
	// Edition names the state of the runs, in a page that keeps itself up to date.
	Edition      string
	Rows         []rowView
	Curves       []line
	LastK        int
	Dimensions   []dimensionView
	Tags, Owners []string
	LeftOut      int // how many passing trials cannot be opened

	cells []cellIndex
	jobs  []job
}

type rowView struct {
	Title        string
	Tags, Owners []string
	Cells        []*cellView // nil where the label did not run it
}

type cellView struct {
	*result
	Index   int // into view.cells
	History *line
}

// Bar places the interval and the rate, in percent of the bar's width.
func (c cellView) Bar() map[string]string {
	percent := func(v float64) string { return fmt.Sprintf("%.1f%%", 100*v) }
	return map[string]string{"From": percent(c.Interval[0]), "Width": percent(c.Interval[1] - c.Interval[0]), "At": percent(*c.Rate)}
}

type dimensionView struct {
	Name   string
	Counts []*count
}

func (s *summary) writeHTML(w io.Writer, ledger []store.Row, edition string) error {
	script := pageText("nodes.js", "address.js", "list.js", "trial.js", "why.js", "dialog.js", "live.js", "start.js")
	hash := sha256.Sum256([]byte(script))
	v := &view{
		summary: s, Style: template.CSS(pageText("report.css")), Script: template.JS(script),
		ScriptHash: base64.StdEncoding.EncodeToString(hash[:]), Edition: edition, cells: []cellIndex{},
	}
	v.Curves, v.LastK = s.passHatLines()
	v.layOutGrid(histories(ledger))
	v.layOutDimensions()
	buffered := bufio.NewWriterSize(w, 64<<10)
	if err := pageTemplate().Execute(buffered, v); err != nil {
		return err
	}
	if err := v.writeData(buffered); err != nil {
		return err
	}
	if err := pageTemplate().ExecuteTemplate(buffered, "end", v); err != nil {
		return err
	}
	return buffered.Flush()
}

func (v *view) layOutGrid(history map[historyKey][]store.Row) {
	for _, row := range v.rows {
		laid := rowView{Title: row.Title, Cells: make([]*cellView, len(v.Labels))}
		for i, l := range v.Labels {
			if r := row.results[l.Name]; r != nil {
				laid.Cells[i] = &cellView{r, len(v.cells), historyLine(history[historyKey{r.Name, r.Test, l.Name}])}
				index := r.index()
				v.cells, laid.Tags, laid.Owners = append(v.cells, index), append(laid.Tags, index.Tags...), append(laid.Owners, index.Owner)
				v.chooseTrials(len(v.cells)-1, r)
			}
		}
		laid.Tags, laid.Owners = distinct(laid.Tags), distinct(laid.Owners)
		v.Rows, v.Tags, v.Owners = append(v.Rows, laid), append(v.Tags, laid.Tags...), append(v.Owners, laid.Owners...)
	}
	v.Tags, v.Owners = distinct(v.Tags), distinct(v.Owners)
}

// distinct sorts texts, and drops the repeated and the empty.
func distinct(texts []string) []string {
	slices.Sort(texts)
	return slices.DeleteFunc(slices.Compact(texts), func(s string) bool { return s == "" })
}

func (r *result) index() cellIndex {
	s := r.batch.Scenario
	c := cellIndex{
		Title: shownName(r.Title()), Label: shownName(r.Label()), State: r.State(), Owner: display.Line(r.Owner, 1000),
		Risk: r.urgency(), Rate: r.Rate, Tags: []string{}, Trials: [][4]any{}, Ways: []*way{}, Whys: []whyView{},
	}
	if r.Verdict == windtunnel.Invalid { // the trials that could be judged are no sample
		c.Rate = nil
	}
	c.Text = c.Title + " " + c.Label + " " + shown(strings.Join(slices.Concat([]string{r.Test, r.Pack, r.Owner}, r.Tags), " "))
	c.Prompts = []string{shown(strings.Join(append(slices.Clone(s.UserTurns), s.Prompt), " "))}
	for _, f := range r.forked {
		c.Whys = append(c.Whys, f.view())
	}
	for _, tag := range r.Tags {
		c.Tags = append(c.Tags, display.Line(tag, 1000))
	}
	return c
}

func trialAddress(runID string) string { return "#" + url.Values{"trial": {runID}}.Encode() }

// Address leads to the example's trial, or else to its cell.
func (e example) Address() string {
	if e.Trial.RunID != "" {
		return trialAddress(e.Trial.RunID)
	}
	return "#" + url.Values{"text": {shownName(e.Title())}, "label": {shownName(e.Label())}, "verdict": {e.State()}}.Encode()
}

// Tone returns the class that colours the answer.
func (a *answer) Tone() string {
	switch gate.Verdict(a.Verdict) {
	case gate.Worse:
		return toneFailed
	case gate.NoWorse:
		return tonePassed
	case gate.CannotTell:
		return toneNoted
	}
	return a.Verdict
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
