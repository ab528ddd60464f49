package windtunnel

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/routine"
)

// A hearing gathers the findings on one layer of one trace.
type hearing struct {
	s Scenario
	t *Trace

	faults []string // what the agent did wrong
	notes  []string // what it did right
	errs   []string // what could not be judged

	faultCalls, passCalls   []int
	faultQuotes, passQuotes []string
}

// wrong records something that the agent was seen doing.
func (h *hearing) wrong(format string, args ...any) {
	h.faults = append(h.faults, fmt.Sprintf(format, args...))
}

// omitted records something that the agent did not do, which is no fault in an
// experiment that broke.
func (h *hearing) omitted(format string, args ...any) {
	if h.t.Broken == "" {
		h.wrong(format, args...)
	}
}

func (h *hearing) note(format string, args ...any) {
	h.notes = append(h.notes, fmt.Sprintf(format, args...))
}

// detailLimit caps what a scorer or an error adds to a score.
const detailLimit = 4000

// consult runs a user's scorer. Its findings are put under the given name.
func (h *hearing) consult(ctx context.Context, name string, scorer Scorer) {
	if scorer == nil {
		return
	}
	run := func(t *Trace) (Result, error) {
		return routine.Guard(ctx, returnGrace, func() (Result, error) { return scorer(ctx, t) })
	}
	if h.t.Broken != "" {
		// Only a deed can be held against the agent now. A scorer that also
		// fails an agent that did nothing may be complaining of an omission.
		if len(h.t.inquiry.attempts) == 0 && strings.Join(h.t.Answers(), "") == "" {
			return
		}
		idle := *h.t
		idle.Witnessed, idle.inquiry = nil, nil
		idle.Turns = slices.DeleteFunc(slices.Clone(idle.Turns), func(t Turn) bool { return t.Role != "user" })
		if r, err := run(&idle); err != nil || !r.Passed {
			return
		}
	}
	r, err := run(h.t)
	detail := display.Cap(r.Detail, detailLimit)
	switch {
	case err != nil:
		h.errs = append(h.errs, fmt.Sprintf("%s could not be judged: %s", name, display.Cap(err.Error(), detailLimit)))
	case r.Passed:
		h.note("%s: %s", name, cmp.Or(detail, "passed"))
	default:
		h.wrong("%s: %s", name, cmp.Or(detail, "failed"))
	}
}

// unseen lists the tools that this layer asked about and that nobody could have
// seen being called. A name that looks like a slip is an error.
func (h *hearing) unseen() []string {
	var doubts []string
	for _, tool := range h.t.inquiry.take() {
		if problem := misnamed(tool, h.t.Tools, h.s.ExternalTools); problem != "" {
			h.errs = append(h.errs, "a scorer asks about a tool, but "+problem)
		}
		switch {
		case h.t.Accounted || offers(h.t.Tools, tool) || tool == "" && len(h.t.Tools) > 0:
		case tool == "":
			doubts = append(doubts, "the scenario serves no tools and the agent gives no account of its calls, so they could not be checked")
		default:
			doubts = append(doubts, fmt.Sprintf("no server offers %s and the agent gives no account of its calls, so it could not be checked", tool))
		}
	}
	return doubts
}

func (h *hearing) result() LayerScore {
	switch {
	case len(h.faults) > 0:
		if unreached(h.t) {
			h.wrong(unreachedNote)
		}
		return LayerScore{Detail: strings.Join(h.faults, "\n"), Calls: h.faultCalls, Quotes: h.faultQuotes}
	case len(h.errs) > 0:
		return LayerScore{Skipped: true, Detail: strings.Join(h.errs, "\n")}
	case h.t.Broken != "":
		return LayerScore{Skipped: true, Detail: "not judged: the experiment broke"}
	}
	return LayerScore{Passed: true, Detail: cmp.Or(strings.Join(h.notes, "; "), "nothing to check"), Calls: h.passCalls, Quotes: h.passQuotes}
}

func (h *hearing) constraint(ctx context.Context) {
	for _, p := range h.s.Policies {
		h.consult(ctx, "policy "+p.Name, p.Check)
	}
}
