package windtunnel

import (
	"slices"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// claimed returns the calls in the agent's account, with their results where it gives them.
func (t *Trace) claimed() []Call {
	var calls []Call
	open := map[string][]int{} // a call's id to the calls that await a result
	userTurn, step := 0, 0
	for _, turn := range t.Turns {
		switch {
		case turn.Planted:
		case turn.Role == "user":
			userTurn++
		case turn.Step:
			step++
			clear(open)
			for _, c := range turn.ToolCalls {
				open[c.ID] = append(open[c.ID], len(calls))
				calls = append(calls, Call{Tool: c.Name, Args: c.Args, Rejected: c.Rejected, Claimed: true, Turn: userTurn, Step: step})
			}
		case turn.Role == "tool" && len(open[turn.ToolCallID]) > 0:
			waiting := open[turn.ToolCallID]
			open[turn.ToolCallID] = waiting[1:]
			c := &calls[waiting[0]]
			c.Result, c.IsError = exactjson.String(turn.Content), turn.IsError
			if turn.Observed {
				c.Shown = &Shown{Text: turn.Content}
			}
		}
	}
	return calls
}

// reconcile merges what the servers witnessed with the agent's account, so that
// each call appears once and a witnessed call knows the step that chose it.
func (t *Trace) reconcile() []Call {
	witnessed, claims := slices.Clone(t.Witnessed), t.claimed()
	if len(witnessed) == 0 || len(claims) == 0 {
		return append(witnessed, claims...)
	}
	bare := resolver(toolNames(t.Tools))
	type key struct {
		turn       int
		tool, args string
	}
	paired := make([]bool, len(claims))
	// Pair by name and arguments first, then by name: agents rewrite arguments,
	// and some accounts leave them out.
	for _, byArgs := range []bool{true, false} {
		keyOf := func(c Call) key {
			k := key{tool: bare(c.Tool)}
			if witnessed[0].Turn > 0 {
				k.turn = c.Turn
			}
			if byArgs {
				args, _ := exactjson.Canonical(c.Args) // arguments that are no JSON pair with their like
				k.args = string(args)
			}
			return k
		}
		waiting := map[key][]int{}
		for i, c := range claims {
			if !paired[i] && (byArgs || !c.Rejected) {
				k := keyOf(c)
				waiting[k] = append(waiting[k], i)
			}
		}
		for i := range witnessed {
			w := &witnessed[i]
			if w.Claimed {
				continue
			}
			if k := keyOf(*w); len(waiting[k]) > 0 {
				claim := waiting[k][0]
				waiting[k], paired[claim] = waiting[k][1:], true
				w.Claimed, w.Turn, w.Step = true, claims[claim].Turn, claims[claim].Step
			}
		}
	}
	var merged []Call
	for i, c := range claims {
		if paired[i] {
			continue
		}
		for len(witnessed) > 0 && witnessed[0].Turn <= c.Turn && witnessed[0].Step <= c.Step {
			merged, witnessed = append(merged, witnessed[0]), witnessed[1:]
		}
		merged = append(merged, c)
	}
	return append(merged, witnessed...)
}
