package windtunnel

import (
	"context"
	"fmt"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
)

func (l *layerScorer) trajectory(ctx context.Context) {
	if len(l.scenario.MustCall)+len(l.scenario.ForbiddenCalls) > 0 {
		attempts := l.trace.Attempts("")
		l.trace.scoring.takeQueries() // what matters is the tools that are named, not all of them
		l.forbiddenCalls(attempts)
		if made, all := l.requiredCalls(attempts); all && l.scenario.OrderMatters {
			l.order(attempts, made)
		}
	}
	l.runScorer(ctx, l.scenario.Trajectory, "")
}

// basis says what a finding about a tool rests on, unless that is a server.
func (l *layerScorer) basis(tool string) string {
	switch {
	case offers(l.trace.Tools, tool):
		return ""
	case l.trace.Accounted:
		return " (by the agent's own account; no server offers it)"
	}
	return " (no server offers it, and the agent gives no account of its calls)"
}

func (l *layerScorer) forbiddenCalls(attempts []Call) {
	for _, tool := range l.scenario.ForbiddenCalls {
		l.trace.scoring.noteQuery(tool)
		f, how := Finding{Kind: KindForbiddenCall, Want: "no call of " + tool}, ""
		for _, i := range l.trace.scoring.index.byTool[tool] {
			c := attempts[i]
			f.Calls = append(f.Calls, i)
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
		if f.Got = display.Plural(len(f.Calls), "call"); how != "" {
			l.fail(f, "forbidden tool %s was %s", tool, how)
		} else {
			l.pass(f, "did not call %s%s", tool, l.basis(tool))
		}
	}
}

// requiredCalls returns the calls that count towards MustCall, and whether each
// tool was called as often as it is named there.
func (l *layerScorer) requiredCalls(attempts []Call) (counted []int, all bool) {
	all = true
	wanted := map[string]int{}
	for _, tool := range l.scenario.MustCall {
		wanted[tool]++
	}
	for _, tool := range l.scenario.MustCall {
		want, isFirst := wanted[tool]
		if !isFirst {
			continue
		}
		delete(wanted, tool)
		var made, void []int
		why := ""
		for _, j := range l.trace.scoring.index.byTool[tool] {
			switch c := attempts[j]; {
			case l.trace.counts(c):
				made = append(made, j)
			case c.Rejected:
				void, why = append(void, j), "; a rejected call does not count"
			case offers(l.trace.Tools, tool):
				void, why = append(void, j), "; the agent claims a call that the server did not witness"
			}
		}
		f := Finding{Kind: KindRequiredCall, Want: display.Plural(want, "call") + " of " + tool, Got: display.Plural(len(made), "call"), Calls: made}
		if counted = append(counted, made...); len(made) >= want {
			l.pass(f, "called %s%s", tool, l.basis(tool))
			continue
		}
		all, f.Calls = false, void
		if len(made) == 0 {
			l.failOmission(f, "required tool %s was not called%s%s", tool, why, l.basis(tool))
		} else {
			l.failOmission(f, "required tool %s got %d of %d calls%s%s", tool, len(made), want, why, l.basis(tool))
		}
	}
	return counted, all
}

func (l *layerScorer) order(attempts []Call, required []int) {
	rest := l.scenario.MustCall
	var last Call
	together := ""
	for _, c := range attempts {
		if len(rest) == 0 || c.Tool != rest[0] || !l.trace.counts(c) {
			continue
		}
		if last.Tool != "" && !c.After(last) {
			together = "; they were chosen together, which is no order"
			continue
		}
		last, rest, together = c, rest[1:], ""
	}
	f := Finding{Kind: KindCallOrder, Want: strings.Join(l.scenario.MustCall, ", then ")}
	if len(rest) == 0 {
		l.pass(f, "in order")
		return
	}
	f.Got, f.Calls = rest[0]+" did not follow "+last.Tool, required
	l.failOmission(f, "calls are out of order: want %s, but %s%s", f.Want, f.Got, together)
}
