// Package report turns saved runs into reports, and compares labels.
//
// Read the runs with [store.Scan], then call [Write] or [Compare]. Both use the
// latest batch of each scenario and label; give them [store.Runs.Pooled] for all.
// [Options] set the labels against a base, and a [Live] follows runs as they grow.
package report

import (
	"errors"
	"fmt"
	"io"

	"github.com/windtunnel/windtunnel/windtunnel/baseline"
	"github.com/windtunnel/windtunnel/windtunnel/internal/page"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// Write writes a report as "html", "markdown", "text", "json" or "junit".
// The HTML is one file that works offline. All but JUnit open with each
// label's verdict and its riskiest failures.
func Write(w io.Writer, runs store.Runs, format string) error {
	return Options{}.Write(w, runs, format)
}

// Options say what a report sets each label against. With either a Base or
// a Baseline, it opens with what [baseline.Baseline.Gate] decides of each.
type Options struct {
	// Base is a label of the runs. If they lack it, the error wraps [baseline.ErrLabel].
	Base     string
	Baseline *baseline.Baseline
	// Risk and MinPassRate are those of [baseline.Options].
	Risk, MinPassRate float64
}

// Write is the function [Write], with options.
func (o Options) Write(w io.Writer, runs store.Runs, format string) error {
	if o.Base != "" && o.Baseline != nil {
		return errors.New("a report has a base label or a baseline, and not both")
	}
	s := summarise(runs)
	if err := s.answer(runs, o); err != nil {
		return err
	}
	if format != "junit" { // there a file that cannot be read is an error, and forks decide nothing
		s.readWhys()
	}
	switch format {
	case "html":
		return s.writeHTML(w, runs.Ledger, "")
	case "markdown", "text":
		return s.page(format == "markdown").Write(w)
	case "json":
		return page.JSON(w, s)
	case "junit":
		return s.writeJUnit(w)
	}
	return fmt.Errorf("a report has no format %q; choose html, markdown, text, json or junit", format)
}
