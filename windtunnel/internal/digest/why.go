package digest

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel/internal/page"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// Why returns what WT_WHY has saved beside a failed trial's trace, or nil if it has saved nothing.
func Why(tracePath, runID string) (*store.Why, error) {
	if tracePath == "" { // the trial was never saved
		return nil, nil
	}
	w, err := store.LoadWhy(tracePath)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case w.RunID != runID:
		return nil, fmt.Errorf("%s.why.json: it is of the run %s, and the trace beside it of %s",
			strings.TrimSuffix(tracePath, ".json"), display.Quote(w.RunID, 100), display.Quote(runID, 100))
	}
	return &w, nil
}

// OtherVariant says so if the forks did not run under the trial's own label, or returns "".
func OtherVariant(w *store.Why, label string) string {
	if w.Label == "" || w.Label == label {
		return ""
	}
	return display.Line(fmt.Sprintf("the forks ran on %s, and not on the trial's own variant, %s", display.Name(w.Label), display.Name(label)), 1000)
}

// ListWhy adds to a page's list what the forks of a trial have shown. The title names the trial.
func ListWhy(p *page.Page, w *store.Why, title, label, tracePath string) {
	lines := strings.Split(w.String(), "\n")
	words, plot := lines[:len(lines)-len(w.Forks)], lines[len(lines)-len(w.Forks):]
	p.Item(0, "%s: %s", title, words[0])
	if other := OtherVariant(w, label); other != "" {
		p.Item(1, "%s", other)
	}
	for _, line := range words[1:] {
		p.Item(1, "%s", line)
	}
	p.Item(1, "trace: %s", display.Name(tracePath))
	p.Plot(plot)
}
