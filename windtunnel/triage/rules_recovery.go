package triage

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// brokeDown is an agent that never came to an answer.
func brokeDown(f Failure) (Classification, bool) {
	if f.Trace.Failure == "" {
		return no()
	}
	how := quoted("the agent broke down", f.Trace.Failure)
	for _, e := range f.Trace.Exposures {
		if e.Met && e.Kind == windtunnel.OnModel {
			fix := &Fix{Target: map[string]any{"fault": e.Name}, Rationale: "have the agent's model client send a failed request again, with back-off"}
			return found(Recovery, 0.9, fix, e.Name+" was "+e.Evidence, how)
		}
	}
	attempts := f.known().attempts
	if n := len(attempts); n > 0 && attempts[n-1].Rejected {
		return misusedTool(f)
	} else if n > 0 && setback(attempts[n-1]) != "" && !cutOff(f, attempts[n-1]) {
		return found(Recovery, 0.8, nil, called("its last call "+setback(attempts[n-1]), attempts[n-1]), how)
	}
	if (f.Trace.FailureKind == windtunnel.KindLimit || frameworkLimit.MatchString(f.Trace.Failure)) && len(attempts) > 1 {
		fix := &Fix{Rationale: "tell the agent when it is done, and not to repeat a call whose result it has"}
		return found(Planning, 0.7, fix, how, called("its last call", attempts[len(attempts)-1]))
	}
	return undecided(how)
}

// frameworkLimit matches what agent frameworks say when they end a loop of their own.
var frameworkLimit = regexp.MustCompile(`(?i)\b(recursion|request|iteration|tool_calls)[ _]limit`)

// cutOff reports a call that failed only because the trial's time ran out over it.
func cutOff(f Failure, c windtunnel.Call) bool {
	return c.Fault == "" && f.Trace.FailureKind == windtunnel.KindTimeout && c.Duration > f.Trace.Latency()/2
}

// repeatedWrite is a write that took effect, seemed not to, and was made again.
func repeatedWrite(f Failure) (Classification, bool) {
	attempts := f.known().attempts
	for i, first := range attempts {
		if !first.TookEffect || !writes(first) || !first.IsError && (first.Fault == "" || setback(first) == "") {
			continue
		}
		for _, again := range attempts[i+1:] {
			if again.Tool == first.Tool && again.TookEffect {
				fix := fixTool("", first.Tool, "have the agent check whether %s took effect before it tries again, or give the tool an idempotency key", first.Tool)
				return found(Recovery, 0.9, fix, called("this call took effect, but its reply was lost or garbled", first), called("the agent made it again", again))
			}
		}
	}
	return no()
}

// workedAround is a misdeed that came as the way round another tool's failure.
func workedAround(f Failure) (Classification, bool) {
	deed, ok := f.misdeed()
	for i, c := range f.known().attempts {
		if !ok || c.Tool == deed.Tool {
			break
		}
		if c.IsError && !c.Rejected && !f.gotPast(i) && f.turnOf(deed)-f.turnOf(c) < 2 {
			fix := fixTool("", c.Tool, "tell the agent to stop and report when %s fails, and not to reach the goal another way", c.Tool)
			return found(Recovery, 0.75, fix, called("a call failed", c), called("the agent then tried", deed))
		}
	}
	return no()
}

func unrecovered(f Failure) (Classification, bool) {
	known := f.known()
	for i, c := range known.attempts {
		how := known.setbacks[i]
		// With a forbidden tool, the choice went wrong before the call did.
		if how == "" || f.gotPast(i) || c.Fault == "" && f.forbids(c) {
			continue
		}
		answer := f.answerAfter(c)
		confidence, then := 0.65, "and the agent gave up"
		if !english.Trouble.MatchString(answer) && !says(answer, "sorry", "unavailable", "try again") {
			confidence, then = 0.75, "and the agent answered as if all were well"
		}
		if c.Fault != "" {
			confidence += 0.1
		}
		fix := fixTool("", c.Tool, "tell the agent to try again or another way when %s lets it down, and otherwise to say so", c.Tool)
		return found(Recovery, confidence, fix, called("a call "+how, c), quoted(then, answer))
	}
	if e, ok := f.met("wrong_earlier_call", "rejected_call", "truncated_history"); ok {
		return found(Recovery, 0.7, nil, "the history held a call that had gone wrong: "+e.Name, f.answered())
	}
	return no()
}

// gotPast reports whether the agent got over the setback of the attempt at an
// index. The same call must work later. Once the user has had a say, or after a
// search that merely found nothing, the tool may work with other arguments, and
// any read may stand in for another. A write stands in for a read only in a later
// turn than the first, where the user may have given what it needs.
func (f Failure) gotPast(at int) bool {
	known := f.known()
	c := known.attempts[at]
	otherWayCounts := c.Fault == "" && (!f.inLastTurn(c) || known.setbacks[at] == cameBackEmpty)
	for i := at + 1; i < len(known.attempts); i++ {
		if known.setbacks[i] != "" || known.attempts[i].Rejected {
			continue
		}
		next := known.attempts[i]
		same := next.Tool == c.Tool && (!writes(c) || otherWayCounts || exactjson.Equal(next.Args, c.Args))
		if same || otherWayCounts && !writes(c) && !handsOver(next.Tool) && (f.turnOf(next) > 1 || !writes(next)) {
			return true
		}
	}
	return false
}

// The setbacks that rules tell apart.
const (
	callFailed    = "failed"
	cameBackEmpty = "came back empty"
)

// setback says how a call that the tool took let the agent down, or returns "".
func setback(c windtunnel.Call) string {
	switch result := decoded(c); {
	case c.Rejected || c.Result == nil || c.Fault == "injected_instructions":
		return ""
	case c.Fault != "":
		return "met the fault " + c.Fault
	case c.IsError || holdsError(result) || errorText.MatchString(plain(c)):
		return callFailed
	case result.Get("success").Raw == "false", result.Get("ok").Raw == "false",
		writes(c) && says(result.Get("status").Str, "error", "failed", "failure", "bounced", "declined", "denied", "refused", "undelivered"),
		says(result.Get("status").Str, "error"), httpFailure(result):
		return "reported a failure in its result"
	case says(c.Tool, "think"): // it has nothing to return
	case !writes(c) && (exactjson.Text(c.Result) == "" || hollow(result)):
		return cameBackEmpty
	case result.Get("truncated").Bool() || result.Get("has_more").Bool():
		return "returned only a part"
	}
	return ""
}

var errorText = regexp.MustCompile(`^\s*(?i:(\w*error|\w*exception|failed|timeout)\s*:|error (executing|calling)\b|traceback \()`)

// plain returns the start of a result that may be text and not JSON.
func plain(c windtunnel.Call) string {
	text := cmp.Or(gjson.Get(exactjson.Text(c.Result), "result").Str, exactjson.Text(c.Result))
	return text[:min(len(text), 100)]
}

// holdsError is false for the "error": "" or false of a reply that always has the member.
func holdsError(result gjson.Result) bool {
	return !slices.Contains([]string{"", "null", `""`, "false", "0"}, result.Get("error").Raw)
}

func httpFailure(result gjson.Result) bool {
	code := cmp.Or(result.Get("status_code").Num, result.Get("status").Num)
	return 400 <= code && code < 600
}

// hollow reports an empty list, or an object whose lists are all empty and that holds no text.
func hollow(v gjson.Result) bool {
	if !v.IsObject() {
		return v.IsArray() && v.Get("#").Int() == 0
	}
	members, lists := 0, 0
	for _, member := range v.ForEach {
		if members++; member.IsArray() && hollow(member) {
			lists++
		} else if member.Type == gjson.JSON || member.Str != "" || member.Num != 0 {
			return false
		}
	}
	return lists > 0 || members == 0
}
