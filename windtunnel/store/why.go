package store

import (
	"fmt"
	"math"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A Why is what forks of a failed trial have shown of where it went wrong. WT_WHY
// saves one beside the trace. The model's responses count from 1.
type Why struct {
	RunID  string
	Answer WhyAnswer
	// Step is the decisive response. It is 0 unless the answer is [DecisiveStep].
	Step int
	// Reason says why the search stopped, if the answer is [Undecided]. With another
	// answer that names no step, it may tell of a fall in the pass rate.
	Reason string
	// Responses is how many the trial has.
	Responses int
	// Forks has the verdicts of the forks after each number of saved responses
	// that was tried, in order. At 0 the live model gave them all.
	Forks []ForkTally
	// Response is the decisive one, as text, and Instead what the passing
	// forks gave in its place, the commonest first.
	Response string
	Instead  []Alternative
	// Label is the variant on which the forks ran, which need not be the trial's.
	Label string
	// Requests is how many responses the live model gave to all forks.
	Requests int
}

// A WhyAnswer is the result of a search for the decisive step.
type WhyAnswer string

// The answers.
const (
	DecisiveStep     WhyAnswer = "decisive_step"       // forks mostly pass before one response, and fail after it
	FailsFromStart   WhyAnswer = "fails_from_start"    // forks mostly fail even with no saved response
	NoOneStep        WhyAnswer = "no_one_step"         // no single response is shown to make the difference
	DoesNotFailAgain WhyAnswer = "does_not_fail_again" // forks mostly pass even with all the saved responses
	Undecided        WhyAnswer = "undecided"           // a budget, a deadline or INVALID forks stopped the search
)

// A ForkTally counts the forks that were served the same number of saved responses.
type ForkTally struct {
	Served int
	windtunnel.Tally
}

// String gives the counts, as in "6 of 8 passed". An INVALID fork is no evidence, and is named apart.
func (f ForkTally) String() string {
	text := fmt.Sprintf("%d of %d passed", f.Passed, f.Passed+f.Failed)
	switch {
	case f.Passed+f.Failed == 0 && f.Invalid > 0:
		return fmt.Sprintf("none was judged (%d INVALID)", f.Invalid)
	case f.Passed+f.Failed == 0:
		return "none ran"
	case f.Invalid > 0:
		text += fmt.Sprintf(" (and %d INVALID)", f.Invalid)
	}
	return text
}

// bar draws the pass rate. It is full or empty only if all forks agree, and blank if none was judged.
func (f ForkTally) bar() string {
	const width = 8
	if f.Passed <= 0 && f.Failed <= 0 {
		return strings.Repeat(" ", width)
	}
	filled := int(math.Round(width * float64(f.Passed) / (float64(f.Passed) + float64(f.Failed))))
	if f.Passed > 0 && f.Failed > 0 {
		filled = min(max(filled, 1), width-1)
	}
	return strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
}

// An Alternative is a response that passing forks gave in place of the decisive one.
type Alternative struct {
	Response string
	Forks    int // how many gave it
}

// After returns the counts of the forks that were served the given number of saved responses.
func (w Why) After(served int) ForkTally {
	for _, f := range w.Forks {
		if f.Served == served {
			return f
		}
	}
	return ForkTally{Served: served}
}

// String gives the answer and its evidence. The first line can stand alone.
// The last lines, one for each of Forks, are a plot of the pass rate by step:
//
//	after 1 response   ███████░  7 of 8 passed
//	after 2 responses  ░░░░░░░░  0 of 8 passed  <- the decisive step
func (w Why) String() string {
	lines := []string{w.headline()}
	if w.Answer == DecisiveStep {
		lines = append(lines, fmt.Sprintf("response %d: %s", w.Step, display.Line(w.Response, 600)))
	}
	for _, a := range w.Instead {
		lines = append(lines, fmt.Sprintf("in its place, in %s: %s", display.Plural(a.Forks, "passing fork"), display.Line(a.Response, 600)))
	}
	return strings.Join(append(lines, w.plot()...), "\n")
}

func (w Why) plot() (lines []string) {
	width := 0
	for _, f := range w.Forks {
		width = max(width, len(display.Plural(f.Served, "response")))
	}
	for _, f := range w.Forks {
		line := fmt.Sprintf("after %-*s  %s  %s", width, display.Plural(f.Served, "response"), f.bar(), f)
		if w.Answer == DecisiveStep && f.Served == w.Step {
			line += "  <- the decisive step"
		}
		lines = append(lines, line)
	}
	return lines
}

func (w Why) headline() string {
	start, end := w.After(0), w.After(w.Responses)
	switch w.Answer {
	case DecisiveStep:
		return fmt.Sprintf("the decisive step is response %d of %d: of the forks before it %s, and of those after it %s",
			w.Step, w.Responses, w.After(w.Step-1), w.After(w.Step))
	case FailsFromStart:
		return strings.TrimSuffix(fmt.Sprintf("it fails from the start: of the forks with no saved response %s; %s", start, display.Line(w.Reason, 600)), "; ")
	case NoOneStep:
		if w.Reason != "" {
			return "no one step is decisive: " + display.Line(w.Reason, 600)
		}
		return fmt.Sprintf("no one step is decisive: of the forks with no saved response %s, and no single response is shown to turn them from passing to failing", start)
	case DoesNotFailAgain:
		return fmt.Sprintf("it does not fail again: of the forks with every saved response %s", end)
	}
	return "undecided: " + display.Line(w.Reason, 600)
}
