package interchange

import (
	"encoding/json"
	"strings"

	"github.com/windtunnel/windtunnel/windtunnel/interchange/internal/dialect"
)

// A Transcript is an envelope's messages in the shape of a test: what the
// agent was asked, and what it did about it.
type Transcript struct {
	// System joins the system and developer messages, each different one once.
	System string
	// Turns has one entry for each user message with text. Whatever the agent
	// did before the first of them is a turn whose User is empty.
	Turns []Turn
}

// A Turn is a user's message and the agent's steps until the next. It has no
// steps if the agent did not respond, and may end on a step with calls.
type Turn struct {
	User  string
	Steps []Step
}

// A Step is one response of the model: text, calls chosen together, or both.
type Step struct {
	Text  string
	Calls []Call
}

// A Call is a tool call together with its result.
type Call struct {
	ID, Name string
	Args     json.RawMessage // an object
	Result   json.RawMessage // nil if the trace has none
	IsError  *bool           // nil if the trace does not say
}

// Transcript pairs each response with the oldest open call of its id, else by
// position, and groups the messages into turns. It leaves out responses without
// a call and text under other roles, and [Envelope.Lint] warns of both.
func (e *Envelope) Transcript() Transcript {
	answers := e.pair().answers
	var t Transcript
	var system []string
	seen := map[string]bool{}
	for i, m := range e.Messages {
		party := partyOf(m.Role)
		var step Step
		endStep := func() {
			if strings.TrimSpace(step.Text) != "" || len(step.Calls) > 0 {
				if len(t.Turns) == 0 {
					t.Turns = []Turn{{}}
				}
				turn := &t.Turns[len(t.Turns)-1]
				turn.Steps = append(turn.Steps, step)
			}
			step = Step{}
		}
		if party == "system" || party == "user" {
			switch text := joinTexts(m.Parts); {
			case strings.TrimSpace(text) == "":
			case party == "user":
				t.Turns = append(t.Turns, Turn{User: text})
			case !seen[text]:
				seen[text] = true
				system = append(system, text)
			}
		}
		from := 0 // the first part of the step
		for j, p := range m.Parts {
			if p.Type == CallPart {
				call := Call{ID: p.ID, Name: p.Name, Args: p.Arguments}
				if answer := answers[place{i, j}]; answer != nil {
					call.Result, call.IsError = answer.Response, answer.IsError
				}
				step.Calls = append(step.Calls, call)
			}
			// What follows a response in one message was written after it.
			if p.Type == ResponsePart || j == len(m.Parts)-1 {
				if party == "assistant" {
					step.Text = joinTexts(m.Parts[from : j+1])
				}
				endStep()
				from = j + 1
			}
		}
	}
	t.System = strings.Join(system, "\n\n")
	return t
}

// UserTurns returns what the user said, in order.
func (t Transcript) UserTurns() []string {
	var texts []string
	for _, turn := range t.Turns {
		if turn.User != "" {
			texts = append(texts, turn.User)
		}
	}
	return texts
}

// Calls returns every call, in order.
func (t Transcript) Calls() []Call {
	var calls []Call
	for _, turn := range t.Turns {
		for _, step := range turn.Steps {
			calls = append(calls, step.Calls...)
		}
	}
	return calls
}

// Answer returns the text of the agent's last step. It is empty if that step
// has calls, because the trace then ends before the agent answered.
func (t Transcript) Answer() string {
	for i := len(t.Turns) - 1; i >= 0; i-- {
		if steps := t.Turns[i].Steps; len(steps) > 0 {
			if last := steps[len(steps)-1]; len(last.Calls) == 0 {
				return last.Text
			}
			break
		}
	}
	return ""
}

func joinTexts(parts []Part) string {
	var texts []string
	for _, p := range parts {
		if p.Type == TextPart && p.Content != "" {
			texts = append(texts, p.Content)
		}
	}
	return strings.Join(texts, "\n")
}

// partyOf returns "system", "user" or "assistant" for the roles that mean one
// of them, and "" for any other.
func partyOf(role string) string {
	if party := dialect.Party(role); party != "tool" {
		return party
	}
	return ""
}
