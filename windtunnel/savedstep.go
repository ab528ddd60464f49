package windtunnel

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/windtunnel/windtunnel/internal/disk"
)

// A savedStep is a response of the trial that a fork is of.
type savedStep struct {
	Step
	turn   int
	aside  bool // see [Turn.Aside]
	waited time.Duration
	served bool
}

// savedSteps returns a trace's responses. Where it does not say how long
// they took, those of a user turn share the time that its tools did not take.
func savedSteps(t *Trace) []savedStep {
	var saved []savedStep
	steps, userTurn, first := t.Steps(), 0, 0
	for _, turn := range t.Turns {
		switch {
		case turn.Planted:
		case turn.Step:
			saved = append(saved, savedStep{Step: steps[len(saved)], turn: max(userTurn, 1), aside: turn.Aside, waited: turn.Waited})
		case turn.Role == "user":
			userTurn, first = userTurn+1, len(saved)
		}
		own := saved[first:]
		if turn.Latency == 0 || t.Source != Live || slices.ContainsFunc(own, func(s savedStep) bool { return s.waited > 0 }) {
			continue
		}
		left := turn.Latency
		for _, c := range t.Witnessed {
			if c.Turn == userTurn {
				left -= c.Duration
			}
		}
		for i := range own {
			own[i].waited = max(0, left) / time.Duration(len(own)+1) // one share is for the agent itself, or for a response that never came
		}
	}
	return saved
}

// again returns the response as a fork serves it. A path in the saved trial's folder is moved to the fork's.
func (s savedStep) again(asked []Message, workDir string) (Step, error) {
	step := Step{Text: s.Text, Calls: slices.Clone(s.Calls), Usage: s.Usage, Truncated: s.Truncated}
	for i := range step.Calls {
		step.Calls[i].Rejected = false // that is for the agent to do again
	}
	then := foldersIn(Message{Content: s.Text, ToolCalls: s.Calls})
	if len(then) == 0 {
		return step, nil
	}
	now := counterparts(then[0], asked, workDir)
	if len(then) > 1 || len(now) != 1 {
		return Step{}, errors.New("the next response names a temporary folder of that trial, and it is not known which is this one's")
	}
	step.Text = strings.ReplaceAll(step.Text, then[0], now[0])
	for i, call := range step.Calls {
		step.Calls[i].Args = bytes.ReplaceAll(call.Args, []byte(then[0]), []byte(now[0]))
	}
	return step, nil
}

// counterparts returns the fork's folders that may stand for a saved one: that with
// the scenario's Files, or else those of the same depth that the model is told of.
func counterparts(saved string, asked []Message, workDir string) []string {
	nested := func(name string) bool { return strings.ContainsAny(name, `/\`) }
	if workDir != "" && !nested(saved) {
		return []string{filepath.Base(workDir)}
	}
	return slices.DeleteFunc(foldersIn(asked...), func(name string) bool { return nested(name) != nested(saved) })
}

// foldersIn returns the name of each agent's folder that the messages speak of, once.
func foldersIn(messages ...Message) (names []string) {
	for _, m := range messages {
		names = append(names, disk.AgentFolderName.FindAllString(m.Content, -1)...)
		for _, call := range m.ToolCalls {
			names = append(names, disk.AgentFolderName.FindAllString(string(call.Args), -1)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
