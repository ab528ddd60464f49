package triage

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel/internal/page"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// An Agreement is how a classifier did on labelled failures.
type Agreement struct {
	Agreed, Total int
	// Confusion counts failures by their label, and then by what the classifier said.
	Confusion map[Category]map[Category]int
	// Missed names the files on which the two differ.
	Missed []string
}

// Measure runs a classifier on each *.json file in a folder of labelled failures:
// {"expected_category", "trace", "scenario", "score"}. A file that cannot be
// read is an error, since leaving it out would bend the figure.
func Measure(ctx context.Context, c Classifier, dir string) (Agreement, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return Agreement{}, err
	}
	a := Agreement{Confusion: map[Category]map[Category]int{}}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		want, f, err := readLabelled(path)
		if err != nil {
			return Agreement{}, fmt.Errorf("reading the labelled failure %s: %w", path, err)
		}
		got := Classify(ctx, c, f).Category
		if a.Confusion[want] == nil {
			a.Confusion[want] = map[Category]int{}
		}
		a.Confusion[want][got]++
		if a.Total++; got == want {
			a.Agreed++
		} else {
			a.Missed = append(a.Missed, path)
		}
	}
	if a.Total == 0 {
		return Agreement{}, fmt.Errorf("%s holds no labelled failure (*.json)", dir)
	}
	return a, nil
}

func readLabelled(path string) (Category, Failure, error) {
	text, err := disk.ReadJSON(path)
	if err != nil {
		return "", Failure{}, err
	}
	var file struct {
		Expected        Category `json:"expected_category"`
		Trace, Scenario json.RawMessage
		Score           map[string]json.RawMessage
	}
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return "", Failure{}, err
	}
	if _, known := categories[file.Expected]; !known {
		return "", Failure{}, fmt.Errorf("expected_category %q is not in the list of categories", file.Expected)
	}
	if file.Trace == nil || file.Score == nil {
		return "", Failure{}, errors.New("it lacks a trace or a score")
	}
	if file.Scenario != nil { // a saved score holds its scenario
		file.Score["scenario"] = file.Scenario
	}
	whole, _ := json.Marshal(file.Score) // it was just decoded
	trace, traceErr := store.DecodeTrace(file.Trace)
	score, scoreErr := store.DecodeScore(whole)
	return file.Expected, Failure{Scenario: score.Scenario, Trace: trace, Score: score}, cmp.Or(traceErr, scoreErr)
}

// String returns the share of agreement and the confusion table.
func (a Agreement) String() string {
	said := map[Category]bool{}
	for _, row := range a.Confusion {
		for got := range row {
			said[got] = true
		}
	}
	columns := slices.Sorted(maps.Keys(said))
	rows := [][]string{{"labelled \\ classified"}}
	for _, got := range columns {
		rows[0] = append(rows[0], string(got))
	}
	for _, want := range slices.Sorted(maps.Keys(a.Confusion)) {
		row := []string{string(want)}
		for _, got := range columns {
			row = append(row, strconv.Itoa(a.Confusion[want][got]))
		}
		rows = append(rows, row)
	}
	var p page.Page
	p.Line("agrees on %d of %d (%s)", a.Agreed, a.Total, display.Percent(float64(a.Agreed)/float64(max(1, a.Total))))
	p.Table(rows)
	for _, path := range a.Missed {
		p.Item(0, "missed %s", path)
	}
	var text strings.Builder
	_ = p.Write(&text) // a builder takes all
	return text.String()
}
