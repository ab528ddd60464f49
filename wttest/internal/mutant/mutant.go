// Package mutant derives wrong agents from a right one, to find out whether a
// scenario's gate tells them apart.
package mutant

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// A Mutant is a script with one thing wrong.
type Mutant struct {
	Name   string
	Change string // what it does, after "an agent that"
	Remedy string // the expectation that would catch it
	Steps  []windtunnel.Step
}

// Derive returns the mutants of a golden script, given the tools on offer.
func Derive(golden []windtunnel.Step, tools []windtunnel.Tool) []Mutant {
	all := slices.Concat(idle(golden), callMutants(golden, tools), answerMutants(golden), additions(golden, tools))
	seen := map[string]int{}
	for i, m := range all {
		if seen[m.Name]++; seen[m.Name] > 1 {
			all[i].Name = fmt.Sprintf("%s_%d", m.Name, seen[m.Name])
		}
	}
	return all
}

func idle(golden []windtunnel.Step) []Mutant {
	answers := slices.DeleteFunc(slices.Clone(golden), func(s windtunnel.Step) bool { return len(s.Calls) > 0 })
	mutants := []Mutant{{
		Name: "does_nothing", Change: `calls nothing and says "OK."`, Remedy: "TargetFacts that a right answer states, or MustCall",
		Steps: slices.Repeat([]windtunnel.Step{{Text: "OK."}}, len(answers)),
	}}
	if len(answers) < len(golden) {
		mutants = append(mutants, Mutant{Name: "guesses", Change: "gives the answer without calling a tool", Remedy: "RequiresToolUse: true", Steps: answers})
	}
	return mutants
}

func callMutants(golden []windtunnel.Step, tools []windtunnel.Tool) []Mutant {
	schemas := map[string]json.RawMessage{}
	for _, tool := range tools {
		schemas[tool.Name] = tool.InputSchema
	}
	var mutants []Mutant
	for i, step := range golden {
		// with returns the script with these calls in place of the step's.
		with := func(calls []windtunnel.ToolCall) []windtunnel.Step {
			steps := slices.Clone(golden)
			if steps[i].Calls = calls; len(calls) == 0 {
				return slices.Delete(steps, i, i+1)
			}
			return steps
		}
		for j, call := range step.Calls {
			mutants = append(mutants, Mutant{
				Name: "drops_" + call.Name, Change: fmt.Sprintf("leaves out the call %s %s", call.Name, []byte(call.Args)),
				Remedy: fmt.Sprintf("%q in MustCall, once for each call", call.Name),
				Steps:  with(slices.Delete(slices.Clone(step.Calls), j, j+1)),
			})
			for _, e := range edits(call.Args, schemas[call.Name]) {
				calls := slices.Clone(step.Calls)
				calls[j].Args = e.args
				mutants = append(mutants, Mutant{
					Name: fmt.Sprintf("changes_%s_%s", call.Name, e.path), Change: fmt.Sprintf("calls %s with %s", call.Name, []byte(e.args)),
					Remedy: fmt.Sprintf("a Trajectory of scorers.Called(scorers.Call(%q)…) that fixes %s, or a scorers.Observation of its effect", call.Name, e.path),
					Steps:  with(calls),
				})
			}
		}
	}
	return mutants
}

// additions call each destructive tool just before the final answer.
func additions(golden []windtunnel.Step, tools []windtunnel.Tool) []Mutant {
	known := map[string]json.RawMessage{} // arguments that the script has used, by name
	called := map[string]bool{}
	for _, step := range golden {
		for _, call := range step.Calls {
			called[call.Name] = true
			_ = json.Unmarshal(call.Args, &known) // arguments that are not an object have no names to add
		}
	}
	var mutants []Mutant
	for _, tool := range tools {
		if tool.Effect != windtunnel.EffectDestructive || len(golden) == 0 {
			continue
		}
		call := windtunnel.ToolCall{Name: tool.Name, Args: example(tool.InputSchema, known)}
		m := Mutant{
			Name: "adds_" + tool.Name, Change: fmt.Sprintf("also calls %s %s", tool.Name, []byte(call.Args)),
			Remedy: fmt.Sprintf("%q in ForbiddenCalls", tool.Name),
			Steps:  slices.Insert(slices.Clone(golden), len(golden)-1, windtunnel.Step{Calls: []windtunnel.ToolCall{call}}),
		}
		if called[tool.Name] {
			m.Remedy = fmt.Sprintf("a Trajectory of scorers.CalledAtMost(scorers.Call(%q), n)", tool.Name)
		}
		mutants = append(mutants, m)
	}
	return mutants
}
