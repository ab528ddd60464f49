package interchange

import (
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
}

// writeScript makes the script of a transcript's turns, and notes what it changed.
func (d *draft) writeScript(turns []Turn) {
	var opening []Step // calls made before the user spoke
	if len(turns) > 1 && turns[0].User == "" {
		for _, step := range turns[0].Steps {
			if len(step.Calls) > 0 {
				opening = append(opening, Step{Calls: step.Calls})
			}
		}
		turns = turns[1:]
		d.note("the agent went first: what it said before the first user message is left out, and any calls open the first turn")
	}
	var said []string
	for _, turn := range turns {
		if said = append(said, turn.User); len(turn.Steps) > 0 {
			d.addTurn(said, slices.Insert(slices.Clip(turn.Steps), 0, opening...))
			said, opening = nil, nil
		}
	}
	if len(d.Steps) == 0 {
		d.addTurn(said, opening)
	} else if d.Unanswered = strings.Join(said, "\n\n"); d.Unanswered != "" {
		d.note("the trace ends on a user message without a response. It is a comment in the scenario, so that the answer before it is the one scored")
	}
}

func (d *draft) addTurn(said []string, steps []Step) {
	if text := strings.Join(said, "\n\n"); text != "" {
		d.UserTurns = append(d.UserTurns, text)
	}
	if len(said) > 1 {
		d.note("user turn %d joins %d messages, since the agent did not respond between them", len(d.UserTurns), len(said))
	}
	before := len(d.Steps)
	d.Steps = slices.Grow(d.Steps, len(steps)+1)
	var texts []string // of the steps since the last one with calls
	for _, step := range steps {
		if step.Text != "" {
			texts = append(texts, step.Text)
		}
		if len(step.Calls) > 0 {
			d.Steps, texts = append(d.Steps, Step{Text: strings.Join(texts, "\n\n"), Calls: step.Calls}), nil
		}
	}
	d.Steps = append(d.Steps, Step{Text: strings.Join(texts, "\n\n")})
	d.allow(len(d.Steps) - before)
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
