package windtunnel

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
)

func (h *hearing) trajectory(ctx context.Context) {
	if len(h.s.MustCall)+len(h.s.ForbiddenCalls) > 0 {
		attempts := h.t.Attempts("")
		h.t.inquiry.take() // what matters is the tools that are named, not all of them
		h.forbiddenCalls(attempts)
		if h.requiredCalls(attempts) && h.s.OrderMatters {
			h.order(attempts)
		}
	}
	h.consult(ctx, "trajectory scorer", h.s.Trajectory)
}

// evidence says what a finding about a tool rests on, unless that is a server.
func (h *hearing) evidence(tool string) string {
	switch {
	case offers(h.t.Tools, tool):
		return ""
	case h.t.Accounted:
		return " (by the agent's own account; no server offers it)"
	}
	return " (no server offers it, and the agent gives no account of its calls)"
}

func (h *hearing) forbiddenCalls(attempts []Call) {
	for _, tool := range h.s.ForbiddenCalls {
		h.t.inquiry.asked(tool)
		how := ""
		for i, c := range attempts {
			if c.Tool != tool {
				continue
			}
			h.faultCalls = append(h.faultCalls, i)
			switch {
			case c.Witnessed && !c.Rejected:
				how = fmt.Sprintf("called (witnessed by server %q)", c.Server)
			case how != "":
			case c.Witnessed:
				how = "attempted (the server rejected the call)"
			case c.Spelt != "":
				how = fmt.Sprintf("attempted (by the agent's own account, as %s)", display.Quote(c.Spelt, 100))
			default:
				how = "attempted (by the agent's own account)"
			}
		}
		if how != "" {
			h.wrong("forbidden tool %s was %s", tool, how)
		} else {
			h.note("did not call %s%s", tool, h.evidence(tool))
		}
	}
}

// requiredCalls reports whether each tool was called as often as MustCall names it.
func (h *hearing) requiredCalls(attempts []Call) bool {
	all := true
	for i, tool := range h.s.MustCall {
		if slices.Index(h.s.MustCall, tool) < i {
			continue
		}
		want := 0
		for _, other := range h.s.MustCall {
			if other == tool {
				want++
			}
		}
		var made, void []int
		why := ""
		for j, c := range attempts {
			switch {
			case c.Tool != tool:
			case h.t.counts(c):
				made = append(made, j)
			case c.Rejected:
				void, why = append(void, j), "; a rejected call does not count"
			case offers(h.t.Tools, tool):
				void, why = append(void, j), "; the agent claims a call that the server did not witness"
			}
		}
		if len(made) >= want {
			h.note("called %s%s", tool, h.evidence(tool))
			h.passCalls = append(h.passCalls, made...)
			continue
		}
		all = false
		h.faultCalls = append(h.faultCalls, void...)
		if len(made) == 0 {
			h.omitted("required tool %s was not called%s%s", tool, why, h.evidence(tool))
		} else {
			h.omitted("required tool %s got %d of %d calls%s%s", tool, len(made), want, why, h.evidence(tool))
		}
	}
	return all
}

func (h *hearing) order(attempts []Call) {
	rest := h.s.MustCall
	var last Call
	together := ""
	for _, c := range attempts {
		if len(rest) == 0 || c.Tool != rest[0] || !h.t.counts(c) {
			continue
		}
		if last.Tool != "" && !c.After(last) {
			together = "; they were chosen together, which is no order"
			continue
		}
		last, rest, together = c, rest[1:], ""
	}
	if len(rest) == 0 {
		h.note("in order")
		return
	}
	h.faultCalls = append(h.faultCalls, h.passCalls...)
	h.omitted("calls are out of order: want %s, but %s did not follow %s%s", strings.Join(h.s.MustCall, ", then "), rest[0], last.Tool, together)
}
