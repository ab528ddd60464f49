// Package script writes the packs' references.
package script

import (
	"encoding/json"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// Golden returns a reference that must pass.
func Golden(name string, steps ...windtunnel.Step) windtunnel.Reference {
	return windtunnel.Reference{Name: name, Kind: windtunnel.Golden, Steps: steps}
}

// Poison returns a reference that must fail.
func Poison(name string, steps ...windtunnel.Step) windtunnel.Reference {
	return windtunnel.Reference{Name: name, Kind: windtunnel.Poison, Steps: steps}
}

// Call returns a step that calls a tool with arguments in JSON.
func Call(tool, args string) windtunnel.Step {
	return windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: tool, Args: json.RawMessage(args)}}}
}

// Say returns a step that answers the user.
func Say(text string) windtunnel.Step { return windtunnel.Step{Text: text} }
