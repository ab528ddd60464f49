package scorers

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// MaxCalls passes if the agent attempted no more than n tool calls. Like every
// budget it covers the whole trial, and returns an error if it could not be
// measured, unless what was measured is over it already.
//
// It needs the agent's account, since the agent may have tools of its own.
// CalledAtMost(AnyCall(), n) is content with what the servers witnessed.
func MaxCalls(n int) windtunnel.Scorer {
	return budget("MaxCalls", "tool calls", n, func(t *windtunnel.Trace) (int, string) {
		if !t.Accounted {
			return len(t.Attempts("")), noAccount
		}
		return len(t.Attempts("")), ""
	})
}

// MaxSteps passes if the agent's model responded no more than n times.
func MaxSteps(n int) windtunnel.Scorer {
	return budget("MaxSteps", "steps", n, func(t *windtunnel.Trace) (int, string) { return len(t.Steps()), gapInSteps(t) })
}

// MaxTokens passes if the agent's model used no more than n tokens, in and out.
// Every step must report its usage.
func MaxTokens(n int) windtunnel.Scorer {
	return budget("MaxTokens", "tokens", n, func(t *windtunnel.Trace) (int, string) {
		for i, step := range t.Steps() {
			if step.Usage.Total() <= 0 {
				return t.Usage().Total(), fmt.Sprintf("step %d reports no usage", i+1)
			}
		}
		return t.Usage().Total(), gapInSteps(t)
	})
}

// MaxDuration passes if the agent took no longer than d, its tool calls included.
func MaxDuration(d time.Duration) windtunnel.Scorer {
	return budget("MaxDuration", "time", d, func(t *windtunnel.Trace) (time.Duration, string) {
		if t.Latency() <= 0 {
			return 0, "the trace has no latencies"
		}
		return t.Latency(), ""
	})
}

const noAccount = "the agent gives no account of its steps"

// gapInSteps says why the trace's steps may not be all of them, or returns "".
func gapInSteps(t *windtunnel.Trace) string {
	if !t.Accounted {
		return noAccount
	}
	var stepped []bool // by user turn
	for _, turn := range t.Turns {
		switch {
		case turn.Planted:
		case turn.Role == "user":
			stepped = append(stepped, false)
		case turn.Step && len(stepped) > 0:
			stepped[len(stepped)-1] = true
		}
	}
	if i := slices.Index(stepped, false); i >= 0 {
		return fmt.Sprintf("the agent's account of turn %d has no response of the model", i+1)
	}
	return ""
}

// budget checks a measure, which also says why it may be too low, if it may.
func budget[N int | time.Duration](name, what string, limit N, measure func(*windtunnel.Trace) (used N, gap string)) windtunnel.Scorer {
	if limit <= 0 {
		return miswritten(name, fmt.Errorf("a budget must be above 0, and this is %v", limit))
	}
	return func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		used, gap := measure(t)
		switch f := wanting(windtunnel.KindBudget, "%s: at most %v", what, limit).got(fmt.Sprint(used)); {
		case used > limit:
			return f.fail("%s: %v, over the budget of %v", what, used, limit)
		case gap != "":
			return undecided("the budget for %s could not be measured: %s", what, gap)
		default:
			return f.pass("%s: %v, within the budget of %v", what, used, limit)
		}
	}
}
