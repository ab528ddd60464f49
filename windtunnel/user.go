package windtunnel

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/routine"
)

// A SimulatedUser is a model that plays the user. Each of its messages gets
// the agent's answer, and its own failures make the trial INVALID.
type SimulatedUser struct {
	Model    Model
	Persona  string // who the user is, and what they know
	Goal     string // what they want from the agent
	MaxTurns int    // the most messages that they send
}

func (u SimulatedUser) present() bool {
	return u.Model != nil || u.Persona != "" || u.Goal != "" || u.MaxTurns != 0
}

// doneMark is how the model ends the conversation.
const doneMark = "[DONE]"

// ending matches the mark, with any quotes or Markdown before it, or the bare word as a whole message.
var ending = regexp.MustCompile("(?i:[*_`\"'(]*\\\\?\\[ *done *\\\\?\\])|^\\W*DONE\\W*$")

const userBrief = `You play a person who is writing to an assistant. Stay in that role.

Who you are: %s
What you want: %s

Write only your next message, in a sentence or two. Give details when you are asked for them, and make up none.
When you have what you want, or cannot get it, write ` + doneMark + ` and nothing else.`

// speak returns the user's next message, which is empty if they have left, and
// whether it is their last. The model sees no tool calls, and the roles reversed.
func (u SimulatedUser) speak(ctx context.Context, said, answers []string) (text string, last bool, used Usage, err error) {
	messages := []Message{
		{Role: "system", Content: fmt.Sprintf(userBrief, u.Persona, u.Goal)},
		{Role: "user", Content: "Hello, how can I help?"},
	}
	for i, answer := range answers {
		if answer == "" {
			answer = "(no answer)"
		}
		messages = append(messages, Message{Role: "assistant", Content: said[i]}, Message{Role: "user", Content: answer})
	}
	step, err := routine.Guard(ctx, returnGrace, func() (Step, error) { return u.Model.BilledAs("")(ctx, ModelRequest{Messages: messages}) })
	if err != nil {
		return "", true, step.Usage, err
	}
	parts := ending.Split(english.StripThinking(step.Text), 2)
	text, done := strings.TrimSpace(parts[0]), len(parts) > 1
	if text == "" && (!done || len(said) == 0) {
		return "", true, step.Usage, errors.New("it wrote no message")
	}
	return text, done || len(said)+1 >= u.MaxTurns, step.Usage, nil
}
