package windtunnel

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/secret"
)

// A course holds a fork to what the agent and the tools did in the saved trial.
// Each of its errors says how the fork departs from that.
type course struct {
	saved    *Trace
	attempts []Call // the saved trial's
	recorder *recorder

	made    []bool // by attempt, whether the fork has made it again
	checked int    // how many of the fork's calls have been found among them
}

func newCourse(saved *Trace, r *recorder) course {
	attempts := saved.Attempts("")
	return course{saved: saved, attempts: attempts, recorder: r, made: make([]bool, len(attempts))}
}

// checkCalls compares the witnessed calls with those that followed the saved responses up to
// step. Their order is free, since an agent may make the calls of one response at once. A call
// that no response asked for, such as the agent's own retry, is due only once a later one is.
func (c *course) checkCalls(step, turn int, turnIsOver bool) error {
	allowed := slices.IndexFunc(c.attempts, func(a Call) bool { return a.Witnessed && (a.Step > step || a.Turn > turn) })
	if allowed < 0 {
		allowed = len(c.attempts)
	}
	calls := c.recorder.callsFrom(c.checked)
	c.checked += len(calls)
	for _, now := range calls {
		if err := c.find(now, allowed); err != nil {
			return err
		}
	}
	due := turnIsOver
	var missing error
	for i, a := range slices.Backward(c.attempts[:allowed]) {
		if due = due || a.Witnessed && a.Step > 0; due && a.Witnessed && !c.made[i] {
			missing = fmt.Errorf("the agent did not call %s, though it did then", nameCall(a))
		}
	}
	return missing
}

// find looks for a call of the fork, with the same result, in c.attempts[:among], and marks that attempt as made.
func (c *course) find(now Call, among int) error {
	open, sameCall := -1, -1
	for i, then := range c.attempts[:among] {
		switch {
		case c.made[i] || !then.Witnessed:
		case then.Tool != now.Tool || !sameValue(then.Args, now.Args):
			if open < 0 {
				open = i
			}
		case then.Result == nil || now.Result == nil || then.IsError == now.IsError && sameValue(then.Result, now.Result): // nil while it runs
			c.made[i] = true
			return nil
		case sameCall < 0:
			sameCall = i
		}
	}
	switch {
	case sameCall >= 0:
		then := c.attempts[sameCall]
		return fmt.Errorf("%s has another result\n%s", nameCall(now), contrast(resultText(then), resultText(now)))
	case open >= 0:
		return fmt.Errorf("the agent made another call\n%s", contrast(nameCall(c.attempts[open]), nameCall(now)))
	}
	return fmt.Errorf("the agent called %s, which it did not do then", nameCall(now))
}

// checkShown compares the results that a request newly shows the model with those that it was
// shown in the saved trial. That is the only evidence of a tool that the agent runs itself.
func (c *course) checkShown(asked []Message, served []savedStep) error {
	newest := len(asked)
	for newest > 0 && asked[newest-1].Role != "assistant" {
		newest--
	}
	seen := map[string]bool{}
	for _, now := range asked[newest:] {
		if now.Role != "tool" || seen[now.ToolCallID] { // some servers give all calls one id, or none
			continue
		}
		seen[now.ToolCallID] = true
		for i, step := range slices.Backward(served) {
			if j := slices.IndexFunc(step.Calls, func(call ToolCall) bool { return call.ID == now.ToolCallID }); j >= 0 {
				if err := c.checkResult(i+1, step.Step, step.Calls[j], now); err != nil {
					return err
				}
				break
			}
		}
	}
	return nil
}

func (c *course) checkResult(number int, step Step, call ToolCall, now Message) error {
	name := nameCall(Call{Tool: call.Name, Args: call.Args})
	results := slices.DeleteFunc(slices.Clone(step.Results), func(m Message) bool { return m.ToolCallID != call.ID })
	switch {
	case slices.ContainsFunc(results, func(then Message) bool { return sameText(then.Content, now.Content) }):
		return nil
	case len(results) > 0:
		return fmt.Errorf("the model is shown another result of %s\n%s", name, contrast(results[0].Content, now.Content))
	case number < len(c.saved.Steps()) && slices.ContainsFunc(c.attempts, func(a Call) bool { return a.Step == number && !a.Witnessed && a.Result == nil }):
		return fmt.Errorf("the agent answered %s, of which the trace has no result; the provider may have run it then", name)
	}
	return nil
}

// checkAnswer compares the answer to a user turn on which later saved responses rest.
func (c *course) checkAnswer(turn int, now string) error {
	if said := c.saved.messages(); turn <= len(said) && !sameText(last(said[turn-1]), now) {
		return fmt.Errorf("the agent gave another answer in user turn %d\n%s", turn, contrast(last(said[turn-1]), now))
	}
	return nil
}

// sameValue reports whether a file's JSON is today's, which was masked and made valid if it was saved.
// Each trial's folder has another name.
func sameValue(then, now json.RawMessage) bool {
	if bytes.Equal(then, now) {
		return true
	}
	then, now = disk.AgentFolderName.ReplaceAll(then, nil), disk.AgentFolderName.ReplaceAll(now, nil)
	return exactjson.Equal(then, now) || exactjson.Equal(then, secret.MaskJSON(now)) ||
		exactjson.Text(then) == strings.ToValidUTF8(exactjson.Text(now), "\uFFFD")
}

// sameText is [sameValue] for an agent's text, in which ports, durations and the like may differ.
func sameText(then, now string) bool {
	if then == now || exactjson.Equal([]byte(then), []byte(now)) {
		return true
	}
	plain := func(text string) string {
		text = disk.AgentFolderName.ReplaceAllString(text, "")
		return incidental.ReplaceAllString(strings.ToValidUTF8(secret.Known().MaskText(text), "\uFFFD"), "")
	}
	return plain(then) == plain(now)
}

func nameCall(c Call) string {
	return display.Line(c.Tool, 100) + " " + display.Line(string(c.Args), 2000)
}

func resultText(c Call) string {
	if c.IsError {
		return "error: " + exactjson.Text(c.Result)
	}
	return exactjson.Text(c.Result)
}

// contrast sets two texts one above the other, from near where they first differ.
func contrast(then, now string) string {
	const limit, lead = 300, 60
	then, now = secret.Mask(then), secret.Mask(now) // before a cut can split a credential
	if same := display.CommonPrefix(then, now); same > limit/2 {
		then, now = "…"+strings.ToValidUTF8(then[same-lead:], ""), "…"+strings.ToValidUTF8(now[same-lead:], "")
	}
	return "then: " + display.Line(then, limit) + "\nnow:  " + display.Line(now, limit)
}
