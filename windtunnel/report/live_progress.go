package report

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// Progress tells how far the watched runs had come at the last update. It has a line
// for each label, one for the time left, and one for each batch that is running.
// It has none if nothing has run since the first update.
func (l *Live) Progress() (lines []string, running bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	current := l.current
	byLabel := map[string][]store.Batch{}
	for _, b := range current {
		byLabel[b.Label] = append(byLabel[b.Label], b)
	}
	for _, label := range slices.Sorted(maps.Keys(byLabel)) {
		lines = append(lines, display.Line(display.Name(label)+": "+describeProgress(byLabel[label]), 2000))
	}
	if running = slices.ContainsFunc(current, func(b store.Batch) bool { return b.Running }); running {
		lines = append(lines, "time left: "+timeLeft(current, l.runs.Batches))
	}
	for _, b := range current {
		if b.Running {
			lines = append(lines, display.Line("running: "+titleOf(b)+": "+describeProgress([]store.Batch{b}), 2000))
		}
	}
	return lines, running
}

// describeProgress sums some batches up.
func describeProgress(batches []store.Batch) string {
	var (
		c     count
		spent digest.Cost
	)
	planned, tokens, atLeast := 0, 0, ""
	for _, b := range batches {
		c.add(b.Tally)
		spent.AddSpent(b)
		planned += b.Planned
		for _, t := range slices.Concat(b.Trials, b.Replaced) {
			tokens += t.Usage.Total()
		}
		if isUndecided(b) {
			atLeast = "at least "
		}
	}
	text := fmt.Sprintf("%d of %s%s done", c.Trials, atLeast, display.Plural(planned, "trial"))
	if c.Trials == 0 {
		return text
	}
	if text += ", passed " + c.Score(); tokens > 0 {
		text += ", " + display.Plural(tokens, "token")
	}
	if !spent.Priced() && spent.Total() == nil {
		return text + ", cost unknown"
	}
	return text + ", cost " + spent.TotalText()
}

// isUndecided reports whether a batch's Reliability may ask for more trials than are planned.
func isUndecided(b store.Batch) bool {
	return b.Running && b.Scenario.Reliability != windtunnel.Reliability{}
}

// timeLeft goes by the pace that the running commands have kept so far. A batch
// is not known before it begins, so only the last run can hint at what is to follow.
func timeLeft(current, all []store.Batch) string {
	underWay := invocationsOf(current)
	active := slices.DeleteFunc(slices.Clone(current), func(b store.Batch) bool { return !b.Running && !underWay[b.Invocation] })
	first := slices.MinFunc(active, func(a, b store.Batch) int { return a.Started.Compare(b.Started) })
	done, left, lastEnd := 0, 0, first.Started
	for _, b := range active {
		for _, t := range b.Trials {
			if !t.Started.Before(b.Started) { // a redo did not run the trials that it kept
				done, lastEnd = done+1, slices.MaxFunc([]time.Time{lastEnd, t.Started.Add(t.Latency)}, time.Time.Compare)
			}
		}
		if b.Running {
			left += max(1, b.Planned-b.Ran())
		}
	}
	if done == 0 {
		return "unknown until a trial ends"
	}
	pace := lastEnd.Sub(first.Started) / time.Duration(done)
	timeOf := func(trials int) time.Duration {
		return max(time.Second, (pace * time.Duration(trials)).Round(time.Second))
	}
	bound := "about"
	if slices.ContainsFunc(active, isUndecided) {
		bound = "at least"
	}
	text := fmt.Sprintf("%s %v for the batches that have begun", bound, timeOf(left))
	if scenarios, trials := toFollow(first, active, all); scenarios > 0 {
		text += fmt.Sprintf(", or %v with the %s of the last run", timeOf(left+trials), display.Plural(scenarios, "other scenario"))
	}
	return text
}

// toFollow finds the last command that ran the first of the active batches, under its label if
// any did. It counts the scenarios which that command ran and the active ones have not begun.
func toFollow(first store.Batch, active, all []store.Batch) (scenarios, trials int) {
	type task struct{ scenario, test string }
	var last store.Batch
	for _, b := range all {
		isEarlier := b.Invocation != "" && b.Invocation != first.Invocation && b.Started.Before(first.Started) && !b.Narrowed
		sameLabel, lastSame := b.Label == first.Label, last.Label == first.Label
		if isEarlier && b.Scenario.Name == first.Scenario.Name && b.Test == first.Test &&
			(sameLabel && !lastSame || sameLabel == lastSame && b.Started.After(last.Started)) {
			last = b
		}
	}
	begun := map[task]bool{}
	for _, b := range active {
		begun[task{b.Scenario.Name, b.Test}] = true
	}
	for _, b := range all {
		if last.Invocation != "" && b.Invocation == last.Invocation && !begun[task{b.Scenario.Name, b.Test}] {
			scenarios, trials = scenarios+1, trials+b.Planned
		}
	}
	return scenarios, trials
}
