package report

import (
	"fmt"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A line is a series of shares in a chart. Its coordinates are percentages of the
// chart's size, so the chart can stretch while its dots and text do not.
type line struct {
	Name   string
	Colour int
	Points []point
}

type point struct {
	X, Y, Title string
}

func at(across, share float64, title string) point {
	return point{fmt.Sprintf("%.1f", 100*across), fmt.Sprintf("%.1f", 100-100*share), title}
}

// Path is the line as the points of an SVG polyline.
func (l line) Path() string {
	var path strings.Builder
	for _, p := range l.Points {
		path.WriteString(p.X + "," + p.Y + " ")
	}
	return path.String()
}

// colours is how many the style sheet has for lines.
const colours = 6

// mostK is where the chart of pass^k ends. The JSON format has the whole curve.
const mostK = 20

// passHatLines returns each label's curve, and the largest k among them.
func (s *summary) passHatLines() (lines []line, lastK int) {
	for _, l := range s.Labels {
		lastK = max(lastK, min(mostK, len(l.PassHat)))
	}
	for i, l := range s.Labels {
		curve := line{Name: l.Name, Colour: i % colours}
		for k, v := range l.PassHat[:min(lastK, len(l.PassHat))] {
			curve.Points = append(curve.Points, at(float64(k)/float64(max(1, lastK-1)), v, fmt.Sprintf("%s: pass^%d = %.3f", l.Name, k+1, v)))
		}
		lines = append(lines, curve)
	}
	return lines, lastK
}

// mostHistory is how many of a scenario's batches its history shows.
const mostHistory = 20

type historyKey struct{ scenario, test, label string }

// histories returns the ledger's pass rates by scenario, test and label, oldest
// first. An INVALID or replayed batch is no measurement, and is left out.
func histories(ledger []store.Row) map[historyKey][]store.Row {
	all := map[historyKey][]store.Row{}
	for _, row := range ledger {
		if key := (historyKey{row.Scenario, row.Test, row.Label}); row.Verdict != windtunnel.Invalid && row.Source != windtunnel.Replayed && row.Runs > 0 {
			all[key] = append(all[key], row)
		}
	}
	return all
}

// historyLine returns the latest rates as a line, or nil if there are not two.
func historyLine(rows []store.Row) *line {
	if rows = rows[max(0, len(rows)-mostHistory):]; len(rows) < 2 {
		return nil
	}
	var history line
	var rates []string
	for i, row := range rows {
		rate := float64(row.Passed) / float64(row.Runs)
		title := strings.TrimSpace(fmt.Sprintf("%s: %d/%d %s", row.Time.UTC().Format("2006-01-02 15:04"), row.Passed, row.Runs, row.GitSHA))
		history.Points, rates = append(history.Points, at(float64(i)/float64(len(rows)-1), rate, title)), append(rates, display.Percent(rate))
	}
	history.Name = "History: " + strings.Join(rates, ", ")
	return &history
}
