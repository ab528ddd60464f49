package windtunnel

import (
	"slices"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/modelwatch"
)

// maxReplyBytes is the most that an agent may say in one user turn, its account included.
const maxReplyBytes = 16 << 20

// withinLimits returns the reply if it is within the limits on size. Otherwise
// it fails the trial, and returns only the start of the text.
func (c *conversation) withinLimits(reply Reply) Reply {
	size := 0
	for _, step := range reply.Steps {
		size += len(step.Text)
		for _, call := range step.Calls {
			size += len(call.Name) + len(call.Args)
		}
	}
	switch {
	case max(size, len(reply.Text)) > maxReplyBytes:
		c.trace.markFailed(KindLimit, "its reply is over the limit of %d MiB", maxReplyBytes>>20)
	case max(len(reply.Steps)-1, countCalls(reply.Steps)) > maxCalls:
		c.trace.markFailed(KindLimit, "its account is over the limit of %d steps or calls", maxCalls)
	default:
		return reply
	}
	return Reply{Text: display.Cap(reply.Text, detailLimit)}
}

// record adds a reply to the trace, and to the history of later turns. Observed are the steps that the stand-in saw.
func (c *conversation) record(reply Reply, observed []Step, took time.Duration) {
	t := c.trace
	responses := c.provider.TakeResponses(len(reply.Steps))
	offeredTools := slices.ContainsFunc(responses, func(r modelwatch.Response) bool { return !r.Toolless })
	seen := map[[2]string]bool{}
	for _, step := range observed {
		for _, result := range step.Results {
			seen[[2]string{result.ToolCallID, result.Content}] = true
		}
	}
	t.Accounted = t.Accounted && reply.Steps != nil
	answer := Turn{Message: Message{Role: "assistant", Content: reply.Text}, Latency: took}
	for i, step := range reply.Steps {
		m := Message{Role: "assistant", Content: step.Text, ToolCalls: slices.Clone(step.Calls), Opaque: step.Opaque}
		turn := Turn{
			Message: m, Step: true, Truncated: step.Truncated, Usage: step.Usage,
			Aside: offeredTools && responses[i].Toolless, Waited: responses[i].Waited.Truncate(time.Microsecond), // as a file has it
		}
		if i == len(reply.Steps)-1 && len(step.Calls) == 0 && (step.Text == reply.Text || step.Text == "") {
			turn.Content, turn.ToolCalls, turn.Latency = reply.Text, nil, took
			answer = turn
			break
		}
		t.Turns = append(t.Turns, turn)
		for _, result := range step.Results {
			result.Role = "tool"
			t.Turns = append(t.Turns, Turn{Message: result, Observed: seen[[2]string{result.ToolCallID, result.Content}]})
		}
		c.remember(m, step.Results)
	}
	t.Turns = append(t.Turns, answer)
	c.history = append(c.history, answer.Message)
}

// remember adds a response with calls, and their results, to the history of later turns.
func (c *conversation) remember(m Message, results []Message) {
	if len(results) != len(m.ToolCalls) { // providers refuse a history in which a call has no result
		return
	}
	if c.interceptor != nil { // the agent never had the other calls, and the stand-in puts them back itself
		m.ToolCalls = slices.DeleteFunc(slices.Clone(m.ToolCalls), func(call ToolCall) bool { return !c.interceptor.allows(call.Name) })
		if len(m.ToolCalls) < len(results) {
			m.Opaque = nil // it may hold them too
		}
		results = slices.DeleteFunc(slices.Clone(results), func(result Message) bool {
			return !slices.ContainsFunc(m.ToolCalls, func(call ToolCall) bool { return call.ID == result.ToolCallID })
		})
	}
	if len(m.ToolCalls) == 0 {
		return
	}
	c.history = append(c.history, m)
	for _, result := range results {
		result.Role = "tool"
		c.history = append(c.history, result)
	}
}
