// Package gate sets runs against a baseline, and tells a real fall from noise.
// Package baseline is its public face. Reports also use it to set one label
// against another, and to give a decision in short.
package gate

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/stats"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// ErrLabel marks the error for a label that the runs lack, or for none where they have several.
var ErrLabel = errors.New("choose a label")

// A Baseline is how often each scenario of a suite passed, and what a trial of it took.
type Baseline struct {
	label   string
	entries []entry // sorted by name, and then by test
	// ofLabel says that [FromLabel] made it, and gaps has a sentence for each scenario that it left out.
	ofLabel bool
	gaps    map[string]string // by the scenario's name
}

// An entry is one scenario, as the file and the gate's JSON have it.
type entry struct {
	Name string `json:"name"`
	Test string `json:"test,omitempty"`
	count
	// Anchor is the count that the scenario had in the first baseline. Refreshes
	// pass it on, so that many small falls can be seen as one.
	Anchor *count `json:"anchor,omitempty"`
	effort
	Scripted bool `json:"scripted,omitempty"`
}

type count struct {
	Passed int `json:"passed"`
	Trials int `json:"trials"`
}

func (c count) String() string { return fmt.Sprintf("%d/%d", c.Passed, c.Trials) }

func (c count) rate() float64 { return stats.Count(c).Rate() }

func pairOf(before, after count) stats.Pair {
	return stats.Pair{Before: stats.Count(before), After: stats.Count(after)}
}

// anchor returns the earliest count that is known of the scenario.
func (e entry) anchor() count { return *cmp.Or(e.Anchor, &e.count) }

func newEntry(b store.Batch) entry {
	return entry{
		Name: b.Scenario.Name, Test: b.Test, count: count{b.Passed, b.Passed + b.Failed},
		effort: effortOf(b), Scripted: b.Source == windtunnel.Scripted,
	}
}

func byName(a, b entry) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Test, b.Test)) }

// New makes a baseline of the latest batch of each scenario under a label, which
// may be empty if the runs have only one. It refuses INVALID and replayed batches.
func New(runs store.Runs, label string) (*Baseline, error) {
	batches, label, err := batchesOf(runs, label)
	if err != nil {
		return nil, err
	}
	b := &Baseline{label: label}
	for _, batch := range batches {
		b.entries = append(b.entries, newEntry(batch))
	}
	var refused []string
	for i, title := range titles(b.entries) {
		if why := whyNoSample(batches[i]); why != "" {
			refused = append(refused, display.Line(title+" "+why, 1000))
		}
	}
	if len(refused) > 0 {
		return nil, fmt.Errorf("a baseline needs a sound sample of every scenario:\n  %s", strings.Join(shortened(refused), "\n  "))
	}
	slices.SortFunc(b.entries, byName)
	return b, nil
}

// Only returns the baseline of the scenarios that keep accepts, for a run of part of a suite.
// Test is the Go test that ran the scenario.
func (b *Baseline) Only(keep func(scenario, test string) bool) *Baseline {
	return &Baseline{b.label, slices.DeleteFunc(slices.Clone(b.entries), func(e entry) bool { return !keep(e.Name, e.Test) }), b.ofLabel, b.gaps}
}

// Scenarios yields the name of each scenario, and the Go test that ran it.
func (b *Baseline) Scenarios() iter.Seq2[string, string] {
	return func(yield func(scenario, test string) bool) {
		for _, e := range b.entries {
			if !yield(e.Name, e.Test) {
				return
			}
		}
	}
}

// whyNoSample says why a batch tells nothing of a pass rate, or returns "".
func whyNoSample(b store.Batch) string {
	switch {
	case b.Verdict == windtunnel.Invalid:
		return "is INVALID (" + digest.Finding(b) + ")"
	case b.Source == windtunnel.Replayed:
		return "was replayed from a recording, so its trials are no new samples"
	}
	return ""
}

// batchesOf returns the latest batches of a label, or of the only one.
func batchesOf(runs store.Runs, label string) ([]store.Batch, string, error) {
	batches := runs.Latest().Batches
	var labels []string
	for _, b := range batches {
		labels = append(labels, b.Label)
	}
	slices.Sort(labels)
	labels = slices.Compact(labels)
	known := display.Line(strings.Join(labels, ", "), 2000)
	switch {
	case len(labels) == 0:
		return nil, "", errors.New("the runs have no whole batch; self-tests and batches narrowed with -run are left out")
	case label == "" && len(labels) > 1:
		return nil, "", fmt.Errorf("%w: the runs have %s", ErrLabel, known)
	case label != "" && !slices.Contains(labels, label):
		return nil, "", fmt.Errorf("%w that the runs have (%s): there is none named %q", ErrLabel, known, label)
	}
	label = cmp.Or(label, labels[0])
	return slices.DeleteFunc(batches, func(b store.Batch) bool { return b.Label != label }), label, nil
}

// maxListed keeps a list readable, and a page within the size of a comment.
const maxListed = 20

// shortened returns the first few lines of a list, and then a count of the others.
func shortened(lines []string) []string {
	if len(lines) <= maxListed {
		return lines
	}
	return append(slices.Clip(lines[:maxListed]), fmt.Sprintf("and %d more", len(lines)-maxListed))
}
