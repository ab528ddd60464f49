package windtunnel

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/windtunnel/windtunnel/internal/english"
)

// A Trace is all that happened in one trial. Package store saves and loads it.
type Trace struct {
	RunID    string
	Scenario string
	Agent    string // the runtime's name
	Label    string // the variant under test
	Quant    string // the model's quantisation, in runs saved by other tools
	Config   Config
	Source   Source
	Batch    BatchRef
	Trial    int // its number in the batch, from 1
	// Seed is the batch's, and Draw says which of its draws the trial got: see
	// [Scenario.Draw]. They are zero unless the scenario came from [Generate].
	Seed *uint64
	Draw int
	// Redo says that the trial ran later, in place of one that was INVALID or never ran.
	Redo bool
	// ForkOf is the id of the trial that this one is a fork of, if it is one, and
	// ForkAfter how many of that one's responses it was served. See [Options.Fork].
	ForkOf    string
	ForkAfter int
	// Intercepted says that the trial ran under [Options.Intercept].
	Intercepted bool

	Started, Finished time.Time

	// Turns is the conversation, with the agent's own account of its calls.
	Turns []Turn
	// Accounted says that the agent gave an account of every user turn.
	Accounted bool
	// Tools are what the scenario served.
	Tools []Tool
	// Instructions are what the servers told clients about using the tools.
	Instructions string
	// Witnessed is every call that reached the servers, in order of arrival.
	// Scorers use [Trace.Calls], which applies the rules of evidence.
	Witnessed []Call
	// Connected says that some request of this agent has reached the servers.
	Connected bool
	// Observations is the state after the trial, by server or probe name, or under [WorkFolder].
	Observations map[string]json.RawMessage
	// Exposures has the evidence of each of the scenario's perturbations.
	Exposures []Exposure
	// Bill has each response of a live model: the agent's, a simulated user's and the judges'.
	Bill Bill

	// Failure says how the agent itself broke, if it did.
	Failure string
	// FailureKind is [KindAgentError], [KindTimeout] or [KindLimit], if there is a Failure.
	FailureKind FindingKind
	// Broken says how the experiment broke, if it did.
	Broken   string
	Warnings []string

	scoring *scoring // set on the copy that scorers are given
}

// A BatchRef identifies the batch that a trial belongs to.
type BatchRef struct {
	ID      string
	Test    string // the Go test that ran it, if any
	Started time.Time
	// Planned is how many trials were asked for. Under a [Reliability] it is how
	// many are known to be needed, which grows as they run.
	Planned  int
	Narrowed bool // only some were meant to run, so the batch is no sample
	// Invocation is the same for all batches that one go test command began, and may be empty.
	Invocation string
}

// A Turn is one message of a trace.
type Turn struct {
	Message
	// Step says that this is a response of the model, by the agent's account.
	Step bool
	// Truncated is [Step.Truncated].
	Truncated bool
	// Aside says that the response is to a side request, such as one for a title: the request
	// offered no tools, while others of the same user turn did.
	Aside bool
	// Planted says that a perturbation, not the agent, put this in the history.
	Planted bool
	// Observed says that a stand-in saw the agent give this tool message to its model.
	Observed bool
	// Usage is what the message cost: the agent's model, or a simulated user's.
	Usage Usage
	// Waited is how long the model took over this response, if that was seen.
	Waited time.Duration
	// Latency is the time that the agent took over a user turn, on its last message.
	Latency time.Duration
}

// Answer returns the agent's final answer, less any reasoning such as a <think> block.
func (t *Trace) Answer() string { return english.StripThinking(t.lastMessage()) }

// WholeAnswer is [Trace.Answer] for a check of what must not be said. It keeps
// text that may not be reasoning, as after a <think> tag that is never closed.
func (t *Trace) WholeAnswer() string { return english.StripSureThinking(t.lastMessage()) }

// Answers returns the agent's answer to each user turn, less any reasoning.
func (t *Trace) Answers() []string {
	var answers []string
	for _, messages := range t.messages() {
		answers = append(answers, english.StripThinking(last(messages)))
	}
	return answers
}

// Said returns all that the user may have seen the agent say in each user turn:
// any text beside its tool calls, and last the answer. Each is read as
// [Trace.WholeAnswer] is. Use it to look for what must never be said.
func (t *Trace) Said() [][]string {
	said := t.messages()
	for _, messages := range said {
		for i, m := range messages {
			messages[i] = english.StripSureThinking(m)
		}
	}
	return said
}

// messages returns the text of the agent's messages in each user turn.
func (t *Trace) messages() [][]string {
	var byTurn [][]string
	for _, turn := range t.Turns {
		switch n := len(byTurn); {
		case turn.Planted:
		case turn.Role == "user":
			byTurn = append(byTurn, nil)
		case turn.Role == "assistant" && n > 0:
			byTurn[n-1] = append(byTurn[n-1], turn.Content)
		}
	}
	return byTurn
}

func (t *Trace) lastMessage() string { return last(last(t.messages())) }

// last returns the last item, or the zero value if there is none.
func last[T any](items []T) (item T) {
	if len(items) > 0 {
		return items[len(items)-1]
	}
	return item
}

// UserTurns returns what the user said, in order.
func (t *Trace) UserTurns() []string {
	var said []string
	for _, turn := range t.Turns {
		if turn.Role == "user" && !turn.Planted {
			said = append(said, turn.Content)
		}
	}
	return said
}

// Steps returns the model's responses over all user turns, by the agent's account.
func (t *Trace) Steps() []Step {
	var steps []Step
	for _, turn := range t.Turns {
		switch {
		case turn.Planted:
		case turn.Step:
			steps = append(steps, Step{Text: turn.Content, Calls: slices.Clone(turn.ToolCalls), Usage: turn.Usage, Truncated: turn.Truncated})
		case turn.Role == "tool" && len(steps) > 0:
			last := &steps[len(steps)-1]
			last.Results = append(last.Results, turn.Message)
		}
	}
	return steps
}

// Usage returns the tokens that the agent used. A simulated user's are not among them.
func (t *Trace) Usage() Usage {
	var sum Usage
	for _, turn := range t.Turns {
		if turn.Role == "assistant" {
			sum = sum.Add(turn.Usage)
		}
	}
	return sum
}

// Latency returns the time that the agent took, without the harness's own.
func (t *Trace) Latency() time.Duration {
	var sum time.Duration
	for _, turn := range t.Turns {
		sum += turn.Latency
	}
	return sum
}
