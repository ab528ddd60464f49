package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// mostPassing is about how many passing trials the page can open. All others always can.
const mostPassing = 1000

// A job is a trial to put in the page.
type job struct {
	opener
	cell  int
	trial store.Summary
}

// A cellIndex is what the script needs to draw a cell's trials, and to filter and rank it.
type cellIndex struct {
	Title  string   `json:"title"`
	Label  string   `json:"label"`
	State  string   `json:"verdict"`
	Text   string   `json:"text"`
	Tags   []string `json:"tags"`
	Owner  string   `json:"owner"`
	Risk   float64  `json:"risk"`
	Rate   *float64 `json:"rate"`
	Trials [][4]any `json:"trials"` // run id, number, verdict, whether it was redone
	// Closed counts the passing trials that are left out of Trials.
	Closed int       `json:"closed"`
	Ways   []*way    `json:"ways"`
	Whys   []whyView `json:"whys"`
	// Prompts are searched with Text. A Generated scenario has one for each trial that opens.
	Prompts   []string `json:"prompts"`
	Generated bool     `json:"generated,omitempty"`
}

// A way is the trials of a cell that went wrong alike.
type way struct {
	Cause string   `json:"cause"`
	IDs   []string `json:"ids"`

	fingerprint string
}

// chooseTrials gives a cell its trials. It shares the passing ones out evenly, if there are too many.
func (v *view) chooseTrials(cell int, r *result) {
	room, index := mostPassing, &v.cells[cell]
	if v.Passed > mostPassing {
		room = max(1, mostPassing/v.resultCount())
	}
	o := r.opener(v.summary)
	for i, t := range r.batch.Trials {
		if t.Verdict == windtunnel.Pass {
			if room--; room < 0 {
				v.LeftOut, index.Closed = v.LeftOut+1, index.Closed+1
				continue
			}
		}
		index.Trials = append(index.Trials, [4]any{t.RunID, r.number(i), t.Verdict, t.Redo})
		v.jobs = append(v.jobs, job{o, cell, t})
	}
}

// writeData writes the chosen trials by run id, a few at a time, so that only those few are
// ever in memory, here and in the browser. The cells come last, when their ways are known.
func (v *view) writeData(w io.Writer) error {
	for chunk := range slices.Chunk(v.jobs, 128) {
		opened, members, errs := make([]detail, len(chunk)), make([][]byte, len(chunk)), make([]error, len(chunk))
		routine.ForEach(len(chunk), func(i int) {
			opened[i] = chunk[i].open(chunk[i].trial)
			members[i], errs[i] = json.Marshal(map[string]*detail{chunk[i].trial.RunID: &opened[i]})
		})
		if err := cmp.Or(errs...); err != nil {
			return err
		}
		for i, j := range chunk {
			v.cells[j.cell].addDraw(opened[i].drawn)
			if members[i] = members[i][1 : len(members[i])-1]; j.trial.Verdict != windtunnel.Pass {
				v.cells[j.cell].group(j.trial.RunID, opened[i])
			}
		}
		clear(chunk)
		if _, err := fmt.Fprintf(w, dataScript, "details", slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))); err != nil {
			return err
		}
	}
	cells, err := json.Marshal(v.cells)
	if err == nil {
		_, err = fmt.Fprintf(w, dataScript, "cells", cells)
	}
	return err
}

// dataScript embeds JSON in the page. The encoder escapes "<", so no text can end the element.
const dataScript = "<script class=%q type=\"application/json\">%s\n</script>\n"

// addDraw takes what the user said in a generated trial, in place of the prompt that stood for the whole batch.
func (c *cellIndex) addDraw(said []string) {
	if said == nil {
		return
	}
	if !c.Generated {
		c.Generated, c.Prompts = true, nil
	}
	c.Prompts = append(c.Prompts, display.Line(strings.Join(said, " "), 1000))
}

func (c *cellIndex) group(id string, d detail) {
	i := slices.IndexFunc(c.Ways, func(w *way) bool { return w.fingerprint == d.fingerprint })
	if i < 0 {
		i, c.Ways = len(c.Ways), append(c.Ways, &way{Cause: d.Cause, fingerprint: d.fingerprint})
	}
	c.Ways[i].IDs = append(c.Ways[i].IDs, id)
}
