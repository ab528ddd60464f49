package wttest

import (
	"fmt"
	"slices"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A failureGroup is the trials of a batch that went wrong in the same way. The log describes one of them.
type failureGroup struct {
	fingerprint string
	numbers     []int
	described   string // the name of the trial that was described
	answer      string // of that trial
	loud        bool   // that trial failed its subtests, so go test shows it even without -v
}

type failureGroups []*failureGroup

// add puts a trial in its group. It returns the group if its description
// will do for this trial, and nil if the trial needs its own.
func (groups *failureGroups) add(trial windtunnel.Trial, name string, loud bool) *failureGroup {
	fingerprint := trial.Fingerprint()
	if fingerprint == "" {
		return nil
	}
	i := slices.IndexFunc(*groups, func(g *failureGroup) bool { return g.fingerprint == fingerprint })
	if i < 0 {
		i, *groups = len(*groups), append(*groups, &failureGroup{fingerprint: fingerprint})
	}
	g := (*groups)[i]
	if g.numbers = append(g.numbers, trial.Trace.Trial); g.described == "" || loud && !g.loud {
		g.described, g.answer, g.loud = name, trial.Trace.Answer(), loud
		return nil
	}
	return g
}

// counts has a line for each group of more than one trial, each after a line break.
func (groups failureGroups) counts() (lines string) {
	for _, g := range groups {
		if slices.Sort(g.numbers); len(g.numbers) > 1 {
			lines += fmt.Sprintf("\n%d trials went wrong in the same way, shown at %s: %s", len(g.numbers), g.described, display.TrialNumbers(g.numbers))
		}
	}
	return lines
}
