// Package report turns saved runs into reports, and compares labels.
//
// Read the runs with [store.Scan], then call [Write] or [Compare]. Both use the
// latest batch of each scenario and label; give them [store.Runs.Pooled] for all.
package report

import (
	"fmt"
	"io"

	"github.com/windtunnel/windtunnel/windtunnel/internal/page"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// Write writes a report as "html", "markdown", "text", "json" or "junit".
// The HTML is one file that works offline.
func Write(w io.Writer, runs store.Runs, format string) error {
	switch s := summarise(runs); format {
	case "html":
		return s.writeHTML(w, runs.Ledger)
	case "markdown", "text":
		return s.page(format == "markdown").Write(w)
	case "json":
		return page.JSON(w, s)
	case "junit":
		return s.writeJUnit(w)
	}
	return fmt.Errorf("a report has no format %q; choose html, markdown, text, json or junit", format)
}
