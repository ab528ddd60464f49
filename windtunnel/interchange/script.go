package interchange

import (
	"fmt"
	"slices"
	"strings"
)

// defaultMaxSteps is how many responses the built-in loop takes in one turn.
const defaultMaxSteps = 25

// A script is a transcript in the form that a scenario and its reference need:
// each user turn ends in a step without calls, and has no other such step.
type script struct {
	UserTurns  []string
	Unanswered string // what the user said after the agent's last step
	Steps      []Step
	MaxSteps   int // the longest turn, if the default is too little for it
	notes      []string
}

func newScript(t Transcript) script {
	var s script
	turns := t.Turns
	var opening []Step // calls made before the user spoke
	if len(turns) > 1 && turns[0].User == "" {
		for _, step := range turns[0].Steps {
			if len(step.Calls) > 0 {
				opening = append(opening, Step{Calls: step.Calls})
			}
		}
		turns = turns[1:]
		s.notes = append(s.notes, "the agent went first: what it said before the first user message is left out, and any calls open the first turn")
	}
	var said []string
	for _, turn := range turns {
		if said = append(said, turn.User); len(turn.Steps) > 0 {
			s.addTurn(said, slices.Insert(slices.Clip(turn.Steps), 0, opening...))
			said, opening = nil, nil
		}
	}
	if len(s.Steps) == 0 {
		s.addTurn(said, opening)
	} else if s.Unanswered = strings.Join(said, "\n\n"); s.Unanswered != "" {
		s.notes = append(s.notes, "the trace ends on a user message without a response. It is a comment in the scenario, so that the answer before it is the one scored")
	}
	return s
}

func (s *script) addTurn(said []string, steps []Step) {
	if text := strings.Join(said, "\n\n"); text != "" {
		s.UserTurns = append(s.UserTurns, text)
	}
	if len(said) > 1 {
		s.notes = append(s.notes, fmt.Sprintf("user turn %d joins %d messages, since the agent did not respond between them", len(s.UserTurns), len(said)))
	}
	before := len(s.Steps)
	s.Steps = slices.Grow(s.Steps, len(steps)+1)
	var texts []string // of the steps since the last one with calls
	for _, step := range steps {
		if step.Text != "" {
			texts = append(texts, step.Text)
		}
		if len(step.Calls) > 0 {
			s.Steps, texts = append(s.Steps, Step{Text: strings.Join(texts, "\n\n"), Calls: step.Calls}), nil
		}
	}
	s.Steps = append(s.Steps, Step{Text: strings.Join(texts, "\n\n")})
	s.allow(len(s.Steps) - before)
}

func (s *script) allow(steps int) {
	if steps > defaultMaxSteps {
		s.MaxSteps = max(s.MaxSteps, steps)
	}
}

// addCalls makes a script without calls make these before its final answer.
func (s *script) addCalls(calls []WitnessedCall) {
	steps := make([]Step, len(calls))
	for i, c := range calls {
		steps[i].Calls = []Call{{Name: c.ToolName, Args: c.Args}}
	}
	s.Steps = slices.Insert(s.Steps, len(s.Steps)-1, steps...)
	s.allow(len(steps) + 1)
}
